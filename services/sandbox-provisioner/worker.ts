import { setTimeout as sleep } from 'node:timers/promises';
import {
  type LoggedEntry,
  type ServiceContext,
  Slots,
  hostCapabilities,
  openTaskCache,
  persist,
  poolOf,
  runWorker,
  together,
} from '../../shared/bus/index.ts';
import type { TrialKey } from '../../shared/contracts/index.ts';
import { type SandboxHandle, agentCommand } from '../../shared/sandbox/index.ts';
import type { Site } from '../../shared/site/index.ts';
import type { Language } from '../../shared/task/index.ts';
import { needsSandbox, outlived } from './need.ts';
import { originOf, sandboxId } from './sandbox-names.ts';

export interface ProvisionerOptions {
  site: Site;
  /** How many sandboxes may exist at once. */
  slots: number;
  languages: readonly Language[];
  /** Other campaigns' sandboxes are tended too, but hold no slot, since nobody would free it. */
  onlyCampaign?: string;
}

/** How often a sandbox that is past its lifetime, with no agent at work, is looked at again. */
const overdueCheckMs = 1000;

export async function runProvisioner(service: ServiceContext, options: ProvisionerOptions): Promise<void> {
  const { site, languages, onlyCampaign } = options;
  const capabilities = await hostCapabilities(languages, ['local']);
  await using tasks = await openTaskCache(service.bus.blobs);

  // A sandbox holds a slot for as long as it exists, so none is made until an agent can use it.
  const slots = new Slots(options.slots);
  const others: Promise<void>[] = [];
  for (const handle of await site.sandboxes.list()) {
    const trial = originOf(handle.id)?.trial;
    if (!trial) continue;
    const tending = tend(service, site, handle, trial);
    if (trial.campaign === (onlyCampaign ?? trial.campaign)) slots.hold(tending);
    else others.push(tending);
  }

  await runWorker(service, {
    stage: 'provision',
    pool: poolOf(capabilities),
    capabilities,
    slots,
    async perform({ key, task }, { fence, progress }) {
      progress('making the sandbox');
      const workspace = await tasks.load(task.name, task.workspace);
      const handle = await site.sandboxes.create(sandboxId({ trial: key, fence }), workspace);
      slots.hold(tend(service, site, handle, key));
      return { sandbox: { site: site.id, handle, agentStartedAt: null, agentTimedOut: false } };
    },
  });
  await Promise.all(others);
}

/** Destroys a sandbox once its trial no longer needs it. If the service stops first, its next start takes over. */
async function tend(service: ServiceContext, site: Site, handle: SandboxHandle, trial: TrialKey): Promise<void> {
  const { bus, log, signal } = service;
  // Time with no provisioner does not count, or a campaign that is continued the next day would lose its work.
  const tendedSince = Date.now();

  /** Returns the entry that still needs the sandbox, or null once it is destroyed. */
  const reap = async (): Promise<LoggedEntry | null> => {
    const last = await bus.trials.last(trial);
    if (last && needsSandbox(last, handle.id)) return last;
    await site.sandboxes.destroy(handle);
    return null;
  };
  const unneeded = async (watching: AbortSignal): Promise<void> => {
    for await (const entry of await bus.trials.follow(trial, watching)) if (!needsSandbox(entry, handle.id)) return;
  };

  /** Only an agent at work is cut short. One that has finished waits for a runner, and loses nothing. */
  const expire = async (last: LoggedEntry): Promise<void> => {
    const sandbox = await site.sandboxes.attach(handle);
    if (!sandbox || (await sandbox.state(agentCommand)).kind !== 'running') return;
    // The runner is fenced out first, so that it cannot take the stop for the agent's own end.
    const isLogged =
      last.state.sandbox?.agentTimedOut || (await bus.trials.append(last, 'finished', outlived(last.state)));
    if (isLogged) await sandbox.stop(agentCommand);
  };

  await persist('tend a sandbox', log, signal, async () => {
    for (let last = await reap(); last; last = await reap()) {
      const leftMs = tendedSince + last.state.limits.sandboxLifetimeMs - Date.now();
      if (leftMs <= 0) await expire(last);
      const waitMs = leftMs > 0 ? leftMs : overdueCheckMs;
      await together(signal, [unneeded, (watching) => sleep(waitMs, undefined, { signal: watching })]);
    }
  });
  // A campaign's last entry and the stop that follows it may arrive in either order.
  if (signal.aborted) await reap().catch((error: unknown) => log.warn({ err: error }, 'a sandbox is left in place'));
}
