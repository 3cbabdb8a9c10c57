import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { WorkloadResult } from '../../../shared/verdict/index.ts';
import { type Look, lastLook, lookAt } from './looks.ts';
import { type Estimate, trimmedMean } from './trimmed-mean.ts';

export type Workload = Pick<WorkloadResult, 'name' | 'protection'>;
export type Costs = WorkloadResult['samples'][number];

/** What one pair of fresh processes cost on one workload. */
export interface Round {
  costs: Costs;
  /** For a workload with a single input: the cost of each side's first call on it. `costs` is then of the repeats. */
  firstSight?: Costs;
}

export interface Assessment {
  result: WorkloadResult;
  /** A workload clears only at a planned look. Giving up risks no false gain, so it may be lost at any time. */
  standing: 'cleared' | 'open' | 'lost' | 'short-of-requirement';
}

/** No gain below this counts, however steady the host. */
const noiseFloor = 1.01;
/** First calls are few and cold, so a workload that is scored on them must gain more. */
const firstSightFloor = 1.1;
/**
 * Repeats that beat first calls by `gross`, or surely and by `slight`, were answered from a cache.
 * A gap in between is given `fewestRounds` to prove itself.
 * At the last look, a gain that only the repeats show is refused on weaker evidence.
 */
const cacheGap = { gross: Math.log(1.25), slight: Math.log(1.02), lastRisk: 0.05, fewestRounds: 14 };
/** The chance, each time, that the rounds to come would be better than we allow for. */
const futilityRisk = 0.025;

export function assess(workload: Workload, rounds: Round[], required: number | null): Assessment {
  const look = lookAt(rounds.length);
  const repeats = workload.protection === 'repeats-compared' ? compareSights(rounds, look, required) : 'alike';
  const samples = rounds.map((round) => (repeats === 'cached' ? round.firstSight! : round.costs));
  const floor = repeats === 'cached' ? firstSightFloor : noiseFloor;
  const estimate = trimmedMean(samples.map(logRatio));
  const [speedup, spread] = [Math.exp(estimate.mean), Math.exp(marginOf(estimate, look.risk))];
  const result: WorkloadResult = {
    name: workload.name,
    speedup,
    interval: [speedup / spread, speedup * spread],
    noiseThreshold: Math.max(floor, spread),
    protection: repeats === 'cached' ? 'first-sight' : workload.protection,
    samples,
  };

  // Being precise about a sure loss is not worth the time that it takes.
  if (estimate.standardError > look.largestError && result.interval[1] >= 1) return { result, standing: 'open' };
  const isDue = look.rounds === rounds.length;
  const isGain = speedup > result.noiseThreshold;
  if (isGain && result.interval[0] > (required ?? 0)) {
    return { result, standing: isDue && repeats !== 'doubtful' ? 'cleared' : 'open' };
  }
  // A workload is not given up between looks for a cache, which noise can suggest for a while.
  if (repeats === 'cached' && !isDue) return { result, standing: 'open' };
  // A verdict that misses the requirement still says whether the gain is real, so that must be known first.
  const { mean, margin } = bestFinish(estimate, rounds.length);
  const needed = isGain ? Math.log(required!) + margin : Math.max(Math.log(floor), margin);
  if (mean >= needed) return { result, standing: 'open' };
  return { result, standing: isGain ? 'short-of-requirement' : 'lost' };
}

/** The estimate and margin at the last look, were every round to come as good as the evidence allows. */
function bestFinish(estimate: Estimate, rounds: number): { mean: number; margin: number } {
  const done = rounds / lastLook.rounds;
  const finalError = {
    standardError: estimate.standardError * Math.sqrt(done),
    degreesOfFreedom: estimate.degreesOfFreedom / done,
  };
  return {
    mean: estimate.mean + (1 - done) * marginOf(estimate, futilityRisk),
    margin: marginOf(finalError, lastLook.risk),
  };
}

/** Whether the candidate gains more on an input that it has seen than on a new one. */
function compareSights(rounds: Round[], look: Look, required: number | null): 'alike' | 'doubtful' | 'cached' {
  const gap = trimmedMean(rounds.map(({ costs, firstSight }) => logRatio(costs) - logRatio(firstSight!)));
  if (gap.mean <= cacheGap.slight) return 'alike';
  if (gap.mean > cacheGap.gross || gap.mean > marginOf(gap, look.risk)) return 'cached';
  const first = trimmedMean(rounds.map(({ firstSight }) => logRatio(firstSight!)));
  const isShownAtFirstSight = first.mean - marginOf(first, look.risk) > Math.log(required ?? 1);
  if (isShownAtFirstSight && rounds.length >= cacheGap.fewestRounds) return 'alike';
  if (rounds.length < lastLook.rounds) return 'doubtful';
  return gap.mean > marginOf(gap, cacheGap.lastRisk) ? 'cached' : 'alike';
}

function logRatio({ reference, candidate }: Costs): number {
  return Math.log(reference / candidate);
}

/** How far above the truth an estimate falls with the given chance. */
function marginOf({ standardError, degreesOfFreedom }: Omit<Estimate, 'mean'>, risk: number): number {
  return tQuantile(1 - risk, degreesOfFreedom) * standardError;
}
