import { type CallSession, replyOf } from '../../../shared/subject/index.ts';
import type { CallProbe, CallSuite, CallWorkload } from '../../../shared/task/index.ts';

/** Graded probes that are put to use in timing, but are never timed themselves. */
export interface UntimedInputs {
  /** The quickest. Its reply shows that a side has started. */
  greeting: CallProbe | null;
  /** Sent after each resume, to absorb the cost of waking. Null when every probe is too slow to be worth it. */
  wakeUp: CallProbe | null;
  /** For each workload with a single input, others of like size and cost to warm up on. */
  siblings: Map<CallWorkload, CallProbe[]>;
}

const triedForEach = 6;
const siblingsKept = 3;
const slowestWakeUpNs = 2e6;
/** Slow probes are tried only until this is spent. */
const searchBudgetNs = 100e6;

/** The graded probes that equal no timed input, shortest first. */
export function untimedProbes(suite: CallSuite): CallProbe[] {
  const timed = new Set(suite.workloads.flatMap(({ inputs }) => inputs.map(({ args }) => args)));
  return suite.probes
    .filter(({ args }) => !timed.has(args))
    .sort((left, right) => left.args.length - right.args.length);
}

/** Chooses by trying a few likely probes on the reference, since a short input need not be a quick one. */
export async function chooseUntimedInputs(suite: CallSuite, reference: CallSession): Promise<UntimedInputs> {
  const probes = untimedProbes(suite);
  const siblings: UntimedInputs['siblings'] = new Map();
  if (probes[0]) await reference.send(probes[0].args);

  const [quickest] = await rank(reference, probes, (_, costNs) => costNs);
  for (const workload of suite.workloads.filter(({ inputs }) => inputs.length === 1)) {
    const { args } = workload.inputs[0]!;
    const { elapsedNs } = await reference.send(args);
    const unlikeness = (probe: CallProbe): number =>
      distance(probe.args.length, args.length) + (operationOf(probe.args) === operationOf(args) ? 0 : 1);
    const likely = probes.toSorted((left, right) => unlikeness(left) - unlikeness(right));
    const ranked = await rank(reference, likely, (probe, costNs) => unlikeness(probe) + distance(costNs, elapsedNs));
    siblings.set(
      workload,
      ranked.slice(0, siblingsKept).map(({ probe }) => probe),
    );
  }
  const greeting = quickest?.probe ?? null;
  return { greeting, wakeUp: quickest && quickest.costNs < slowestWakeUpNs ? greeting : null, siblings };
}

/** Tries the first few probes. Those that return come before those that raise, and then the lowest score first. */
async function rank(
  reference: CallSession,
  probes: CallProbe[],
  score: (probe: CallProbe, costNs: number) => number,
): Promise<{ probe: CallProbe; costNs: number }[]> {
  const tried = [];
  let spentNs = 0;
  for (const probe of probes.slice(0, triedForEach)) {
    const raw = await reference.send(probe.args);
    tried.push({ probe, costNs: raw.elapsedNs, raises: !replyOf(raw, false).ok, score: score(probe, raw.elapsedNs) });
    if ((spentNs += raw.elapsedNs) > searchBudgetNs) break;
  }
  return tried.sort((left, right) => Number(left.raises) - Number(right.raises) || left.score - right.score);
}

function distance(left: number, right: number): number {
  return Math.abs(Math.log(left / right));
}

/** In a package task the first argument names the operation. */
function operationOf(args: string): string | undefined {
  return /^\["[\w.]+"/.exec(args)?.[0];
}
