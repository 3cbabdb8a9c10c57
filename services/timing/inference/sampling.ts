import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { WorkloadResult } from '../../../shared/verdict/index.ts';
import { type Estimate, trimmedMean } from './trimmed-mean.ts';

export type Costs = WorkloadResult['samples'][number];

/** What one pair of fresh processes cost on one workload. */
export interface Round {
  costs: Costs;
  /** For a workload with a single input: the cost of each side's first call on it. `costs` is then of the repeats. */
  firstSight?: Costs;
}

export interface Plan {
  workloads: { name: string; protection: WorkloadResult['protection'] }[];
  requiredSpeedup: number | null;
}

/**
 * The rounds after which we may stop. They share the 1% chance of calling an unchanged program faster, with some held
 * back because t is only close for a trimmed mean. An early look also waits for a ratio that is worth reporting.
 */
const looks = [
  { rounds: 4, risk: 0.0005, largestError: 0.007 },
  { rounds: 8, risk: 0.001, largestError: 0.015 },
  { rounds: 14, risk: 0.002, largestError: Infinity },
  { rounds: 24, risk: 0.002, largestError: Infinity },
  { rounds: 40, risk: 0.002, largestError: Infinity },
];
type Look = (typeof looks)[number];
const lastLook = looks.at(-1)!;

/** No gain below this counts, however steady the host. */
const noiseFloor = 1.01;
/** First calls are few and cold, so a workload that is scored on them must gain more. */
const firstSightFloor = 1.1;
/**
 * Repeats that beat first calls by `gross`, or surely and by `slight`, were answered from a cache.
 * At the last look, a gain that only the repeats show is refused on weaker evidence.
 */
const cacheGap = { gross: Math.log(1.25), slight: Math.log(1.02), lastRisk: 0.05 };
/** Giving up on a gain can cost only power, so it needs less proof than declaring one. */
const futilityRisk = 0.025;

type Standing = 'cleared' | 'lost' | 'open';

/**
 * Takes rounds until the verdict is settled: every workload has cleared its threshold, or one cannot.
 * `takeRound` measures the workloads with the given indexes, which are those still open.
 */
export async function sampleUntilSettled(
  plan: Plan,
  takeRound: (open: number[]) => Promise<Round[]>,
): Promise<WorkloadResult[]> {
  const rounds = plan.workloads.map((): Round[] => []);
  const results: WorkloadResult[] = [];
  let open = plan.workloads.map((_, index) => index);
  for (const look of looks) {
    while (rounds[open[0]!]!.length < look.rounds) {
      for (const [at, round] of (await takeRound(open)).entries()) rounds[open[at]!]!.push(round);
    }
    const standings = open.map((index) => {
      const { result, standing } = assess(plan.workloads[index]!, rounds[index]!, look, plan.requiredSpeedup);
      results[index] = result;
      return standing;
    });
    open = open.filter((_, at) => standings[at] === 'open');
    if (open.length === 0 || standings.includes('lost')) break;
  }
  return results;
}

function assess(
  workload: Plan['workloads'][number],
  rounds: Round[],
  look: Look,
  required: number | null,
): { result: WorkloadResult; standing: Standing } {
  const repeats = workload.protection === 'repeats-compared' ? compareSights(rounds, look) : 'alike';
  const samples = rounds.map((round) => (repeats === 'cached' ? round.firstSight! : round.costs));
  const floor = repeats === 'cached' ? firstSightFloor : noiseFloor;
  const estimate = trimmedMean(samples.map(logRatio));
  const spread = Math.exp(marginOf(estimate, look.risk));
  const speedup = Math.exp(estimate.mean);
  const result: WorkloadResult = {
    name: workload.name,
    speedup,
    interval: [speedup / spread, speedup * spread],
    noiseThreshold: Math.max(floor, spread),
    protection: repeats === 'cached' ? 'first-sight' : workload.protection,
    samples,
  };

  // Being precise about a large loss is not worth the time that it takes.
  if (estimate.standardError > look.largestError && result.interval[1] >= 1) return { result, standing: 'open' };
  const isGain = speedup > result.noiseThreshold;
  if (isGain && result.interval[0] > (required ?? 0) && repeats !== 'doubtful') return { result, standing: 'cleared' };
  // A verdict that misses the requirement still says whether the gain is real, so that must be known first.
  const { mean, margin } = bestFinish(estimate, look);
  const needed = isGain ? Math.log(required ?? 1) + margin : Math.max(Math.log(floor), margin);
  return { result, standing: mean < needed ? 'lost' : 'open' };
}

/** The estimate and margin at the last look, were every round to come as good as the evidence allows. */
function bestFinish(estimate: Estimate, look: Look): { mean: number; margin: number } {
  const done = look.rounds / lastLook.rounds;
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
function compareSights(rounds: Round[], look: Look): 'alike' | 'doubtful' | 'cached' {
  const gap = trimmedMean(rounds.map(({ costs, firstSight }) => logRatio(costs) - logRatio(firstSight!)));
  if (gap.mean <= cacheGap.slight) return 'alike';
  if (gap.mean > cacheGap.gross || gap.mean > marginOf(gap, look.risk)) return 'cached';
  const first = trimmedMean(rounds.map(({ firstSight }) => logRatio(firstSight!)));
  if (first.mean > marginOf(first, look.risk)) return 'alike';
  if (look !== lastLook) return 'doubtful';
  return gap.mean > marginOf(gap, cacheGap.lastRisk) ? 'cached' : 'alike';
}

function logRatio({ reference, candidate }: Costs): number {
  return Math.log(reference / candidate);
}

/** How far above the truth an estimate falls with the given chance. */
function marginOf({ standardError, degreesOfFreedom }: Omit<Estimate, 'mean'>, risk: number): number {
  return tQuantile(1 - risk, degreesOfFreedom) * standardError;
}
