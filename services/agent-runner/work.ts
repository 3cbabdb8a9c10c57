import { join } from 'node:path';
import {
  type AgentEnding,
  type BlobReference,
  type TrialState,
  type Work,
  agentCommandOf,
} from '../../shared/contracts/index.ts';
import { packageVersion } from '../../shared/package/index.ts';
import { trajectoryOf } from '../../shared/results/index.ts';
import type { Sandbox } from '../../shared/sandbox/index.ts';
import { scratchFolder } from '../../shared/scratch/index.ts';
import { adapters } from './adapters/index.ts';
import type { Journal } from './journal.ts';
import { saveOutput, withOmissions } from './output.ts';
import { masked } from './secrets.ts';

export interface Store {
  putFile(file: string): Promise<BlobReference>;
  putJson(value: unknown): Promise<BlobReference>;
  /** What must not be in anything that is stored. */
  secrets: string[];
}

export interface FinishedTurn {
  trial: TrialState;
  sandbox: Sandbox;
  journal: Journal;
  /** Null for an agent that ran nothing. */
  argv: string[] | null;
  ending: AgentEnding;
}

/** Stores `/app`, the output and the trajectory of an agent that has stopped. */
export async function storeWork(store: Store, { trial, sandbox, journal, argv, ending }: FinishedTurn): Promise<Work> {
  const { agent } = trial;
  const { product } = adapters[agent.name];
  await using scratch = await scratchFolder();
  const [archiveFile, outputFile] = [join(scratch.path, 'app'), join(scratch.path, 'output')];
  const printed = withOmissions(sandbox.output(agentCommandOf(trial)), await sandbox.snapshot(archiveFile));
  const output = await saveOutput(masked(printed, store.secrets), outputFile);
  if (argv && !product && journal.steps.at(-1)?.kind === 'prompt')
    await journal.add({ kind: 'command', argv, output, ending });

  const agentVersion = product?.release(agent.options).version ?? packageVersion;
  const trajectory = trajectoryOf(trial.id, agent, agentVersion, journal.steps);
  return {
    submission: await store.putFile(archiveFile),
    trajectory: await store.putJson(trajectory),
    output: argv && (await store.putFile(outputFile)),
    ending,
    agentVersion,
    steps: trajectory.steps.filter(({ source }) => source === 'agent').length,
  };
}
