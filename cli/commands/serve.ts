import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { type Service, services } from '../../shared/contracts/names.ts';
import { InputError } from '../../shared/errors/index.ts';
import { languages } from '../../shared/task/manifest.ts';
import { writableFolder } from '../folders.ts';
import type { Invocation } from '../invocation.ts';
import { type Assignment, agentVariableOption, natsOption, stateFolderOption, wholeNumber } from '../options.ts';
import type { HostSettings } from '../services.ts';
import { runDefaults } from './run.ts';

interface ServeFlags {
  nats: string;
  stateDir: string;
  slots?: number;
  cpus?: string;
  agentEnv?: Assignment[];
}

export function addTo(program: Command, invocation: Invocation): void {
  program
    .command('serve')
    .description('run services as part of a fleet, until stopped')
    .addArgument(new Argument('<services...>', 'which to run in this process').choices(services))
    .addOption(natsOption("the fleet's bus, as nats://user:password@host:port").makeOptionMandatory())
    .addOption(stateFolderOption())
    .option('--slots <n>', 'sandboxes, agents or verifications at once', wholeNumber(1))
    .option('--cpus <list>', 'the cores that timing may lease, such as 2-7 (default: all but one)')
    .addOption(agentVariableOption('a variable that campaigns may ask for'))
    .action((names: Service[], flags: ServeFlags) => serve([...new Set(names)], flags, invocation.signal));
}

async function serve(names: Service[], flags: ServeFlags, signal: AbortSignal): Promise<void> {
  refuseIdleFlags(names, flags);
  const { openCorePool } = await import('../../services/timing/index.ts');
  const { together } = await import('../../shared/bus/index.ts');
  const { Engine } = await import('../../shared/docker/index.ts');
  const { checkIsolation, checkJailHost } = await import('../../shared/jail/index.ts');
  const { openLog } = await import('../../shared/telemetry/index.ts');
  const { credentialsOf } = await import('../agent-variables.ts');
  const { runService } = await import('../services.ts');

  if (names.includes('sandbox-provisioner') || names.includes('agent-runner')) {
    await writableFolder('--state-dir', flags.stateDir);
  }
  const engine = new Engine();
  const usesDocker = names.includes('sandbox-provisioner') || names.includes('timing');
  const hasDocker =
    usesDocker &&
    (await engine.check().then(
      () => true,
      () => false,
    ));
  const host: HostSettings = {
    engine,
    kinds: hasDocker ? ['local', 'docker'] : ['local'],
    urlOf: () => flags.nats,
    log: openLog(),
    stateFolder: resolve(flags.stateDir),
    hidden: [resolve(flags.stateDir), resolve('.env')],
    languages,
    sandboxSlots: flags.slots ?? runDefaults.concurrency,
    verifierSlots: flags.slots,
    cores: () => openCorePool(flags.cpus),
    ...credentialsOf(flags.agentEnv ?? []),
  };
  // A worker that cannot make jails would turn every job that it took into a fault.
  if (names.some((name) => name !== 'coordinator')) await checkJailHost().then(() => checkIsolation());
  await together(
    signal,
    names.map((name) => (serving) => runService(name, host, serving)),
  );
}

function refuseIdleFlags(names: Service[], { slots, cpus, agentEnv }: ServeFlags): void {
  const uses: [flag: string, value: unknown, users: Service[]][] = [
    ['--slots', slots, ['sandbox-provisioner', 'agent-runner', 'verifier']],
    ['--cpus', cpus, ['timing']],
    ['--ae', agentEnv, ['agent-runner']],
  ];
  for (const [flag, value, users] of uses) {
    if (value !== undefined && !users.some((user) => names.includes(user))) {
      throw new InputError(`${flag}: is only for ${users.join(', ')}; leave it out`);
    }
  }
}
