import type { CallProbe, Language } from '../../../shared/task/index.ts';
import type { Both, SideName } from './job.ts';
import type { Pair } from './pair.ts';

export interface WarmUp {
  /** What a call now takes the slower side. */
  callNs: number;
  /** What warming up took the reference. */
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
 * Warms both sides up. They get the same number of calls, so that what a runtime does on its thousandth falls in the
 * same slice of both. A slow candidate drops out, and never cuts the reference's warm-up short.
 */
export async function warmUp(pair: Pair, order: SideName[], inputs: CallProbe[], language: Language): Promise<WarmUp> {
  for (const name of order) await pair.start(name);
  const laps: Both<Lap[]> = { reference: [], candidate: [] };
  const spentNs = { reference: 0, candidate: 0 };
  const lastCallNs = (names: SideName[]): number =>
    Math.max(...names.map((name) => laps[name].at(-1)?.callNs ?? lapNs));
  const running = (): SideName[] => order.filter((name) => spentNs[name] < longestNs);
  const shortest = shortestNs[language];
  const isWarm = (): boolean => {
    if (shortest === undefined) return spentNs.reference > lapNs / 2;
    // A candidate may use its untimed moments to heat its own compiler, so the reference gets about as long.
    const headStartNs = pair.startNs.candidate + spentNs.candidate - 1.5 * (pair.startNs.reference + spentNs.reference);
    const isSettled = spentNs.reference > shortest && running().every((name) => hasSettled(laps[name]));
    return spentNs.reference >= longestNs || (isSettled && headStartNs <= 0);
  };

  while (inputs.length > 0 && !isWarm()) {
    const length = Math.ceil(lapNs / lastCallNs(running()));
    const probes = Array.from({ length }, (_, call) => inputs[call % inputs.length]!);
    for (const name of running()) {
      laps[name].push(await runLap(pair, name, probes));
      spentNs[name] += length * lastCallNs([name]);
    }
  }
  return { callNs: lastCallNs(order), spentNs: spentNs.reference };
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
