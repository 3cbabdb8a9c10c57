import type { CallProbe, Language } from '../../../shared/task/index.ts';
import type { Both, SideName } from './job.ts';
import type { Pair } from './pair.ts';

export interface WarmUp {
  /** What a call now takes the slower side. */
  callNs: number;
  /** What warming up took that side. */
  spentNs: number;
}

interface Lap {
  callNs: number;
  pageFaults: number;
}

const lapNs = 8e6;
/** Where a compiler runs beside the program, warming up takes at least this long, and then until the cost has settled. */
const shortestNs: Partial<Record<Language, number>> = { java: 150e6, javascript: 20e6, typescript: 20e6 };
/** A heap that is still growing has a steady cost too, but not the one that it will keep. */
const settled = { laps: 3, within: 1.1, pageFaults: 500 };
/** For each workload and side. Beyond it, what has not settled is part of the cost. */
const longestNs = 800e6;

/**
 * Warms both sides up. They get the same number of calls, so that what a runtime does on its thousandth
 * falls in the same slice of both.
 */
export async function warmUp(pair: Pair, order: SideName[], inputs: CallProbe[], language: Language): Promise<WarmUp> {
  for (const name of order) await pair.start(name);
  const warm = { callNs: 0, spentNs: 0 };
  const laps: Both<Lap[]> = { reference: [], candidate: [] };
  const shortest = shortestNs[language];
  const isWarm = (): boolean =>
    shortest === undefined
      ? warm.spentNs > lapNs / 2
      : warm.spentNs > longestNs || (warm.spentNs > shortest && order.every((name) => hasSettled(laps[name])));

  for (let calls = 1; inputs.length > 0 && !isWarm(); calls = Math.ceil(lapNs / warm.callNs)) {
    const probes = Array.from({ length: calls }, (_, call) => inputs[call % inputs.length]!);
    for (const name of order) laps[name].push(await runLap(pair, name, probes));
    warm.callNs = Math.max(...order.map((name) => laps[name].at(-1)!.callNs));
    warm.spentNs += calls * warm.callNs;
  }
  return warm;
}

async function runLap(pair: Pair, name: SideName, probes: CallProbe[]): Promise<Lap> {
  const faultsBefore = pair.pageFaults(name);
  let totalNs = 0;
  for (const probe of probes) totalNs += (await pair.call(name, probe)).elapsedNs;
  return { callNs: totalNs / probes.length, pageFaults: pair.pageFaults(name) - faultsBefore };
}

function hasSettled(laps: Lap[]): boolean {
  const costs = laps.slice(-settled.laps).map(({ callNs }) => callNs);
  const isSteady = costs.length === settled.laps && Math.max(...costs) < settled.within * Math.min(...costs);
  return isSteady && laps.at(-1)!.pageFaults < settled.pageFaults;
}
