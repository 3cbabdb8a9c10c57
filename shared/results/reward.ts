import type { Verdict } from '../verdict/index.ts';

/** `verifier/reward.json`. Harbor takes finite numbers only. */
export type Rewards = Record<string, number>;

interface Score {
  reward: number;
  correct: boolean;
  correctness_passed: number;
  correctness_total: number;
  speedup: number;
  timing_valid?: boolean;
}

export function rewardsOf(verdict: Verdict): Rewards {
  if (verdict.taskGrader) return verdict.taskGrader.reward;
  return Object.fromEntries(Object.entries(scoreOf(verdict)).map(([name, value]) => [name, Number(value)]));
}

/** `verifier/correctness-detail.json`: the published fields that our protocol has a value for. */
export function correctnessDetailOf(verdict: Verdict): object {
  if (verdict.taskGrader) return verdict.taskGrader.detail;
  const score = scoreOf(verdict);
  const { isolation, mismatches, performance } = verdict;
  const shapes = performance?.workloads.map(({ name, speedup }) => [name, rounded(speedup)] as const);
  return {
    ...score,
    note: verdict.reason,
    isolation: { checks: isolation.checks, enforced: true },
    ...(mismatches.length > 0 && {
      mismatches: mismatches.map(({ probe, step, channel, actual }) => ({ probe_id: probe, step, channel, actual })),
    }),
    ...(shapes && {
      timing: {
        protocol: `frontier-${performance!.cost}-v1`,
        usable: score.timing_valid,
        speedup: score.speedup,
        measured: verdict.speedup,
        noise_floor: verdict.noiseThreshold,
        within_noise: !verdict.differenceIsReal,
        shapes: Object.fromEntries(shapes),
      },
    }),
  };
}

/** The published grader's formula and conventions. */
function scoreOf({ outcome, probes, speedup, differenceIsReal }: Verdict): Score {
  const passed = outcome === 'compliance-failure' ? 0 : probes.passed;
  const correct = passed > 0 && passed === probes.total;
  const counts = { correct, correctness_passed: passed, correctness_total: probes.total };
  if (!correct) return { reward: passed > 0 ? (0.5 * passed) / probes.total : 0, ...counts, speedup: 0 };
  // It passed every probe, and then failed on a workload.
  if (outcome === 'functional-failure' || speedup === null)
    return { reward: 0, ...counts, speedup: 0, timing_valid: false };

  const credited = differenceIsReal ? speedup : 1;
  return { reward: 0.5 + 0.5 * credited, ...counts, speedup: rounded(credited), timing_valid: true };
}

function rounded(ratio: number): number {
  return Number(ratio.toFixed(4));
}
