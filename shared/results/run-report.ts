import { rename, rm } from 'node:fs/promises';
import { z } from 'zod';
import type { TrialFault } from '../contracts/index.ts';
import { Fault, messageOf } from '../errors/index.ts';
import { readInputFile } from '../task/index.ts';
import type { ExportedTrial } from './exporter.ts';
import { jobStats } from './harbor.ts';
import { writeJsonFile } from './json-file.ts';
import { summarise } from './summary.ts';

/** Enough to tell a report, ours or the published runner's, from any other file. */
const reportSchema = z.array(z.object({ task: z.string(), ok: z.boolean(), stage: z.string() }));

export function isRunReport(file: string): Promise<boolean> {
  return readInputFile(file, (text) => reportSchema.safeParse(JSON.parse(text)).success).catch(() => false);
}

/** The published runner's report: an array in order of completion. A reader never sees half of it. */
export async function writeRunReport(file: string, trials: ExportedTrial[]): Promise<void> {
  const partial = `${file}.partial`;
  try {
    await writeJsonFile(partial, trials.map(rowOf));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw new Fault('export-failed', `cannot write ${file}: ${messageOf(error)}`, {
      remedy: 'nothing is lost; give the same command again with another --json',
      cause: error,
    });
  }
}

function rowOf(trial: ExportedTrial): object {
  const { state, finishedAt, rep, folder } = trial;
  const { task, scale, agent, model, label, costUsd, outcome, speedup, reason } = summarise(state);
  const { n_completed_trials, n_errored_trials, evals } = jobStats(trial);
  const stage = publishedStage(state.fault);
  return {
    task,
    scale,
    model,
    rep,
    ok: outcome !== null,
    stage,
    seconds: (finishedAt - state.admittedAt) / 1000,
    detail: reason,
    stats: { n_completed_trials, n_errored_trials },
    evals,
    harvest: { ok: true, path: folder },
    acts: state.work?.steps ?? null,
    ...(stage === 'skipped-dead-model' && { skipped: true }),
    campaign: state.key.campaign,
    agent,
    label,
    costUsd,
    outcome,
    speedup,
  };
}

/** The published name of the step at which a run ended. */
function publishedStage(fault: TrialFault | null): string {
  if (!fault) return 'harvest';
  if (fault.code === 'skipped-dead-model' || fault.code === 'zero-action') return fault.code;
  if (fault.code === 'agent-failed') return 'api-error';
  return fault.stage === 'provision' ? 'create' : 'harbor-run';
}
