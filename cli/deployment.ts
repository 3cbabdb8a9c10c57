import { EventEmitter, once } from 'node:events';
import { join, resolve } from 'node:path';
import { reserveCoresForTiming } from '../services/timing/index.ts';
import { type Bus, connectBus, ensureServerProgram, startPrivateServer, together } from '../shared/bus/index.ts';
import { type CampaignRequest, type SkippedTask, splitByToolchain } from '../shared/campaign/index.ts';
import { services } from '../shared/contracts/index.ts';
import { Fault } from '../shared/errors/index.ts';
import { checkIsolation, checkJailHost } from '../shared/jail/index.ts';
import { type Task, languagesOf } from '../shared/task/index.ts';
import { openLog } from '../shared/telemetry/index.ts';
import { variableValues } from './agent-variables.ts';
import type { RunFlags } from './commands/run.ts';
import { tell } from './display/text.ts';
import { writableFolder } from './folders.ts';
import { type HostSettings, runService } from './services.ts';

/** Where a campaign runs: on services that this process starts, or on a fleet of the same services. */
export interface Deployment {
  bus: Bus;
  /** The request's tasks that can run there, and the rest. */
  runnable: Task[];
  skipped: SkippedTask[];
  /** Has the services working on a campaign for as long as `work` takes. */
  during<T>(campaign: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

type Use<T> = (deployment: Deployment) => Promise<T>;

export async function withFleet<T>(
  url: string,
  { tasks }: CampaignRequest,
  signal: AbortSignal,
  use: Use<T>,
): Promise<T> {
  await using bus = await connectBus(url);
  await bus.createLayout();
  if ((await bus.leases.list()).length === 0) tell('No coordinator is running yet; the campaign will wait for one');
  return await use({ bus, runnable: tasks, skipped: [], during: (_, work) => work(signal) });
}

export async function withOwnServices<T>(
  flags: RunFlags,
  request: CampaignRequest,
  signal: AbortSignal,
  use: Use<T>,
): Promise<T> {
  const secrets = variableValues(flags.agentEnv ?? []);
  const stateFolder = await writableFolder('--state-dir', flags.stateDir);
  const log = openLog(join(stateFolder, 'frontier.log'));
  const [{ runnable, skipped }] = await Promise.all([
    splitByToolchain(request.tasks),
    checkJailHost().then(() => checkIsolation()),
  ]);
  for (const { task, reason, remedy } of skipped) {
    if (runnable.length === 0) throw new Fault('toolchain-missing', `cannot run ${task}: ${reason}`, { remedy });
    tell(`Skipping ${task}: ${reason}; ${remedy}`);
  }

  const program = await ensureServerProgram(tell, signal);
  const cores = reserveCoresForTiming();
  await using server = await startPrivateServer(program.path, flags.stateDir);
  await using bus = await connectBus(server.urlOf('operator'), server.ended);
  const host: HostSettings = {
    urlOf: (service) => server.urlOf(service),
    busEnded: server.ended,
    log,
    stateFolder,
    hidden: [stateFolder, resolve(flags.harvestDir), resolve('.env'), ...request.tasks.map(({ folder }) => folder)],
    languages: [...new Set(runnable.flatMap(languagesOf))],
    sandboxSlots: request.limits.concurrency,
    cores: () => cores,
    secrets,
    // Whoever presses Ctrl-C means the agents too. After any other end they work on, and the next run picks them up.
    abandon: signal,
  };
  const running = AbortSignal.any([signal, server.ended]);
  try {
    return await use({
      bus,
      runnable,
      skipped,
      during: (onlyCampaign, work) =>
        together(running, [work, (serving) => runAll({ ...host, onlyCampaign }, serving)]),
    });
  } catch (error) {
    server.ended.throwIfAborted();
    throw error;
  }
}

/** The coordinator starts once all four workers are there, so that it never reports one as missing. */
async function runAll(host: HostSettings, signal: AbortSignal): Promise<never> {
  const workers = services.filter((service) => service !== 'coordinator');
  const readiness = new EventEmitter();
  await together(signal, [
    async (serving) => {
      await Promise.all(workers.map((service) => once(readiness, service, { signal: serving })));
      await runService('coordinator', host, serving);
    },
    ...workers.map(
      (service) => (serving: AbortSignal) => runService(service, host, serving, () => readiness.emit(service)),
    ),
  ]);
  throw signal.reason;
}
