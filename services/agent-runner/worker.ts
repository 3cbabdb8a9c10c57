import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type AttemptContext,
  type Blobs,
  type ServiceContext,
  Slots,
  type TaskCache,
  faultOf,
  hostCapabilities,
  openTaskCache,
  runWorker,
} from '../../shared/bus/index.ts';
import { type AgentEnding, type StageResult, type TrialState, cutShort } from '../../shared/contracts/index.ts';
import { Fault, hasCode } from '../../shared/errors/index.ts';
import { type Sandbox, type SandboxCommand, agentCommand } from '../../shared/sandbox/index.ts';
import { scratchFolder } from '../../shared/scratch/index.ts';
import type { Site } from '../../shared/site/index.ts';
import type { Task } from '../../shared/task/index.ts';
import { adapters } from './adapters/index.ts';
import { saveOutput, withOmissions } from './output.ts';
import { type Secrets, masked, secretsNamed } from './secrets.ts';
import { trajectoryOf } from './trajectory.ts';
import { type Turn, takeTurn } from './turn.ts';

export interface RunnerOptions {
  site: Site;
  slots: number;
  secrets: Secrets;
  /** Agents outlive the service, and its next start picks them up, unless this has fired by the time that it stops. */
  abandon?: AbortSignal;
}

interface Runner extends RunnerOptions {
  blobs: Blobs;
  tasks: TaskCache;
}

interface Finished {
  instruction: string;
  command: SandboxCommand | null;
  ending: AgentEnding;
}

export async function runAgentRunner(service: ServiceContext, options: RunnerOptions): Promise<void> {
  const { blobs } = service.bus;
  await using tasks = await openTaskCache(blobs);
  await runWorker(service, {
    stage: 'agent',
    pool: options.site.id,
    capabilities: await hostCapabilities([], ['local']),
    slots: new Slots(options.slots),
    async perform(trial, context) {
      try {
        return await runWithinTimeout({ ...options, blobs, tasks }, trial, context);
      } catch (error) {
        if (options.abandon?.aborted && (await stopMidway(options.site, trial))) return { sandbox: null };
        throw error;
      }
    },
  });
}

/** When the trial's time runs out, what the agent has done is stored with the fault. */
async function runWithinTimeout(runner: Runner, trial: TrialState, context: AttemptContext): Promise<StageResult> {
  try {
    return await runAgent(runner, trial, context);
  } catch (error) {
    if (!hasCode(error, 'run-timeout')) throw error;
    const sandbox = cutShort(trial.sandbox!, faultOf(trial, error));
    await context.checkpoint({ sandbox });
    return runAgent(runner, { ...trial, sandbox }, context);
  }
}

async function runAgent(runner: Runner, trial: TrialState, context: AttemptContext): Promise<StageResult> {
  const held = trial.sandbox!;
  const sandbox = await runner.site.sandboxes.attach(held.handle);
  // A command has no conversation to resume, and running it again over its own half-done work would grade neither run.
  const startOver = { sandbox: null, sandboxesLost: trial.sandboxesLost + 1 };
  if (!sandbox) return startOver;

  const task = await runner.tasks.load(trial.task.name, trial.task.workspace);
  const instruction = await readFile(join(task.folder, 'instruction.md'), 'utf8');
  const command = await commandFor(runner, trial, task);
  context.progress(`${trial.agent.name} is working`);
  const remember: Turn['remember'] = (record) => context.checkpoint({ sandbox: { ...held, ...record } });
  const ending = command
    ? await takeTurn({ sandbox, command, timeoutMs: task.agentTimeoutMs, record: held, remember }, context.signal)
    : ({ kind: 'exited', exitCode: 0 } as const);
  if (!ending) return startOver;

  context.progress('storing the submission');
  const work = await storeWork(runner, trial, sandbox, { instruction, command, ending });
  return { work, fault: held.cutShortBy ?? null };
}

async function commandFor({ tasks, secrets }: Runner, trial: TrialState, task: Task): Promise<SandboxCommand | null> {
  const { name, solution } = trial.task;
  const adapter = adapters[trial.agent.name];
  if (adapter.needsSolution && !solution) throw new Fault('solution-missing', `${name} was sent without its solution`);
  const solutionFolder = adapter.needsSolution ? join((await tasks.load(name, solution!)).folder, 'solution') : null;
  const command = adapter.command({ setting: trial.agent, task, solutionFolder });
  const variables = secretsNamed(trial.agent.variables, secrets);
  return command && { ...command, environment: { ...command.environment, ...variables } };
}

async function storeWork(
  { blobs, secrets }: Runner,
  trial: TrialState,
  sandbox: Sandbox,
  { instruction, command, ending }: Finished,
): Promise<TrialState['work']> {
  await using scratch = await scratchFolder();
  const [archiveFile, outputFile] = [join(scratch.path, 'app'), join(scratch.path, 'output')];
  const printed = withOmissions(sandbox.output(agentCommand), await sandbox.snapshot(archiveFile));
  const output = command && (await saveOutput(masked(printed, [...secrets.values()]), outputFile));
  const action = command && { argv: command.argv, output: output ?? '', ending };
  const trajectory = trajectoryOf(trial.id, trial.agent, instruction, action);
  return {
    submission: await blobs.putFile('open', archiveFile),
    trajectory: await blobs.putJson('open', trajectory),
    output: command && (await blobs.putFile('open', outputFile)),
    ending,
    agentVersion: trajectory.agent.version,
    steps: trajectory.steps.filter(({ source }) => source === 'agent').length,
  };
}

/** Says whether there was an unfinished agent to stop. One that has finished keeps its sandbox, and so its work. */
async function stopMidway(site: Site, trial: TrialState): Promise<boolean> {
  const sandbox = await site.sandboxes.attach(trial.sandbox!.handle);
  if ((await sandbox?.state(agentCommand))?.kind !== 'running') return false;
  await site.sandboxes.destroy(trial.sandbox!.handle);
  return true;
}
