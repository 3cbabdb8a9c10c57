import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { openCorePool, time } from '../services/timing/index.ts';
import { verify } from '../services/verifier/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import type { StageContext } from '../shared/stage/index.ts';
import { loadTask } from '../shared/task/index.ts';
import type { Verdict } from '../shared/verdict/index.ts';
import { benchFolder, run } from './subjects.ts';

export const quietContext: StageContext = { signal: new AbortController().signal, hidden: [], progress: () => {} };

export interface Timed {
  seconds: number;
  verdict: Verdict;
}

/** Verifies a candidate once, and returns a function that times it afresh. The baseline is timing alone, too. */
export async function ourTiming(taskFolder: string, candidate: string): Promise<() => Promise<Timed>> {
  const task = await loadTask(taskFolder);
  await using build = await scratchFolder();
  const verification = await verify(task, candidate, build.path, quietContext);
  if (verification.kind === 'rejected') throw new Error(`a subject was rejected: ${verification.verdict.reason}`);
  return async () => {
    const start = performance.now();
    const verdict = await time(task, candidate, verification.report, openCorePool(), quietContext);
    if (!verdict.performance) throw new Error(`a subject was not timed: ${verdict.reason}`);
    return { seconds: (performance.now() - start) / 1000, verdict };
  };
}

export interface Baseline {
  seconds: number;
  /** Absent when only some pairs were taken. */
  speedup?: number;
  callSeconds?: number;
}

/** The published protocol. With `pairs`, its time is scaled up from that many of its 26 pairs of samples. */
export async function baselineTiming(taskFolder: string, candidate: string, pairs?: number): Promise<Baseline> {
  const { stdout } = await run('python3', [
    join(benchFolder, 'baseline.py'),
    taskFolder,
    candidate,
    ...(pairs ? [String(pairs)] : []),
  ]);
  return JSON.parse(stdout) as Baseline;
}

/** In a session of its own, as another user's job would be. */
export function busyNeighbour(): Disposable {
  const neighbour = spawn('python3', [join(benchFolder, 'neighbour.py')], { stdio: 'ignore', detached: true });
  return { [Symbol.dispose]: () => neighbour.kill() };
}

export function isSuccess({ verdict }: Timed): boolean {
  return verdict.outcome === 'strict-success';
}
