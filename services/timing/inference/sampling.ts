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

/** The rounds after which we may stop. They share the 1% chance of calling an unchanged program faster. */
const looks = [
  { rounds: 8, risk: 0.0025 },
  { rounds: 14, risk: 0.0025 },
  { rounds: 24, risk: 0.0025 },
  { rounds: 40, risk: 0.0025 },
];
type Look = (typeof looks)[number];

/** No gain below this counts, however steady the host. */
const noiseFloor = 1.01;
/** First calls are few and cold, so a workload that is scored on them must gain more. */
const firstSightFloor = 1.1;
/** Repeats that beat first calls by `gross`, or surely and by `slight`, were answered from a cache. */
const cacheGap = { gross: Math.log(1.25), slight: Math.log(1.02) };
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

  const isGain = speedup > result.noiseThreshold;
  const atBest = speedup * Math.exp(marginOf(estimate, futilityRisk));
  if (isGain && result.interval[0] > (required ?? 0) && repeats !== 'doubtful') return { result, standing: 'cleared' };
  // A verdict that misses the requirement still says whether the gain is real, so that must be known first.
  return { result, standing: atBest < (isGain ? (required ?? 0) : floor) ? 'lost' : 'open' };
}

/** Whether the candidate gains more on an input that it has seen than on a new one. */
function compareSights(rounds: Round[], look: Look): 'alike' | 'doubtful' | 'cached' {
  const gap = trimmedMean(rounds.map(({ costs, firstSight }) => logRatio(costs) - logRatio(firstSight!)));
  if (gap.mean <= cacheGap.slight) return 'alike';
  if (gap.mean > cacheGap.gross || gap.mean > marginOf(gap, look.risk)) return 'cached';
  const first = trimmedMean(rounds.map(({ firstSight }) => logRatio(firstSight!)));
  return first.mean > marginOf(first, look.risk) ? 'alike' : 'doubtful';
}

function logRatio({ reference, candidate }: Costs): number {
  return Math.log(reference / candidate);
}

/** How far above the truth an estimate falls with the given chance. */
function marginOf({ standardError, degreesOfFreedom }: Estimate, risk: number): number {
  return tQuantile(1 - risk, degreesOfFreedom) * standardError;
}
