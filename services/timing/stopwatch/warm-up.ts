import type { CallProbe, Language } from '../../../shared/task/index.ts';
import type { SideName } from './job.ts';
import type { Pair } from './pair.ts';

/** Where a compiler runs beside the program, warming up takes at least this long, and then until the cost has settled. */
const shortestNs: Partial<Record<Language, number>> = { java: 200e6, javascript: 20e6, typescript: 20e6 };
const settled = { laps: 3, within: 1.1 };
const lapNs = 8e6;
/** For each workload and side. Beyond it, what has not settled is part of the cost. */
const longestNs = 400e6;

export interface WarmUp {
  /** What a call now takes the slower side. */
  callNs: number;
  /** What warming up took that side. */
  spentNs: number;
}

/**
 * Warms both sides up.
 * They get the same number of calls, so that what a runtime does on its thousandth falls in the same slice of both.
 */
export async function warmUp(pair: Pair, order: SideName[], inputs: CallProbe[], language: Language): Promise<WarmUp> {
  for (const name of order) await pair.start(name);
  if (inputs.length === 0) return { callNs: 0, spentNs: 0 };

  const laps = { reference: [] as number[], candidate: [] as number[] };
  const shortest = shortestNs[language];
  let [calls, spentNs] = [1, 0];
  const isWarm = (name: SideName): boolean => {
    const last = laps[name].slice(-settled.laps);
    if (shortest === undefined) return last.length > 1 || last[0]! > lapNs;
    return (
      spentNs >= shortest && last.length === settled.laps && Math.max(...last) < settled.within * Math.min(...last)
    );
  };
  let callNs: number;
  do {
    for (const name of order) {
      let totalNs = 0;
      for (let call = 0; call < calls; call++)
        totalNs += (await pair.call(name, inputs[call % inputs.length]!)).elapsedNs;
      laps[name].push(totalNs / calls);
    }
    callNs = Math.max(...order.map((name) => laps[name].at(-1)!));
    spentNs += calls * callNs;
    calls = Math.ceil(lapNs / callNs);
  } while (spentNs < longestNs && !order.every(isWarm));
  return { callNs, spentNs };
}
