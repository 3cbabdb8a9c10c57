import { Fault } from '../../../shared/errors/index.ts';
import { startSession } from '../../../shared/subject/index.ts';
import type { Side } from '../../../shared/subject/index.ts';
import type { CallProbe, CallSuite, CallWorkload, Language } from '../../../shared/task/index.ts';
import type { TimingHost } from '../../../shared/verdict/index.ts';
import type { Costs, Round } from '../inference/sampling.ts';
import { AnswerCheck } from './answer-check.ts';
import { blaming } from './blame.ts';
import type { Chance } from './chance.ts';
import { Abandoned, type Both, type SideName, type StopwatchJob } from './job.ts';
import { type Contender, Pair } from './pair.ts';
import { prepareQuickStart } from './quick-start.ts';
import { type UntimedInputs, chooseUntimedInputs, untimedProbes } from './untimed-inputs.ts';

/** For each workload and side. A compiler that runs beside the program needs longer to settle. */
const warmUpMs: Partial<Record<Language, number>> = { java: 100, javascript: 40, typescript: 40 };
const defaultWarmUpMs = 5;
/** As many as the published protocol's warm-up makes. */
const mostWarmUpCalls = 400;

/** Short enough that both sides meet the same moment's noise. */
const sliceNs = 3e6;
/** A B B A blocks for each workload and round: fewer when calls are slow. */
const blocks = { most: 4, budgetNs: 200e6 };
/** A cache may take a few sights of an input to fill, so repeats are timed from the fourth. */
const untimedSights = 2;
/** Once may be the kernel finishing something. */
const wakingsForgiven = 2;

/** Times calls. Each round starts two fresh processes, warms them up and interleaves them finely. */
export class CallRounds {
  pausedBy: TimingHost['pausedBy'] = 'signals';
  private readonly answers: AnswerCheck;
  private readonly wakings = { reference: 0, candidate: 0 };

  private constructor(
    private readonly job: StopwatchJob,
    suite: CallSuite,
    private readonly contenders: Both<Contender>,
    private readonly untimed: UntimedInputs,
    private readonly chance: Chance,
  ) {
    this.answers = new AnswerCheck(suite);
  }

  static async prepare(job: StopwatchJob, suite: CallSuite, sides: Both<Side>, chance: Chance): Promise<CallRounds> {
    const [probe] = untimedProbes(suite);
    const contenderOf = async (name: SideName): Promise<Contender> => ({
      side: sides[name],
      command:
        job.replay && probe ? await blaming(name, probe.id, () => prepareQuickStart(sides[name], probe)) : undefined,
    });
    const contenders = { reference: await contenderOf('reference'), candidate: await contenderOf('candidate') };
    await using scout = await startSession(sides.reference, { command: contenders.reference.command });
    const untimed = await blaming('reference', 'a warm-up call', () => chooseUntimedInputs(suite, scout));
    return new CallRounds(job, suite, contenders, untimed, chance);
  }

  /** A round in which a paused side ran is taken again. */
  async take(workloads: CallWorkload[]): Promise<Round[]> {
    for (;;) {
      await using pair = new Pair(this.contenders, this.chance.roundEnvironment(), this.untimed, this.job.cpus.length);
      const rounds = [];
      for (const workload of workloads) rounds.push(await this.measure(pair, workload));
      this.pausedBy = pair.pausedBy;
      if (pair.ranWhilePaused === null) return rounds;
      if (++this.wakings[pair.ranWhilePaused] > wakingsForgiven) throw wouldNotStayPaused(pair.ranWhilePaused);
    }
  }

  private async measure(pair: Pair, workload: CallWorkload): Promise<Round> {
    const order = this.chance.sideOrder();
    const siblings = this.untimed.siblings.get(workload);
    if (!siblings) {
      // A process is timed on each input of a pool at most once, and never on one that it warmed up on.
      const inputs = this.chance.shuffled(workload.inputs);
      const callNs = await this.warmUp(pair, order, inputs.splice(0, Math.ceil(inputs.length / 8)));
      return {
        costs: await this.interleave(
          pair,
          order,
          slicesOf(callNs, inputs.length, (index) => inputs[index]!),
        ),
      };
    }

    const input = workload.inputs[0]!;
    await this.warmUp(pair, order, siblings);
    const firstSight = await this.interleave(pair, order, [[input]]);
    const later = await this.interleave(pair, order.toReversed(), [Array<CallProbe>(untimedSights).fill(input)]);
    const slices = slicesOf(Math.max(later.reference, later.candidate), Infinity, () => input);
    return { costs: await this.interleave(pair, order, slices), firstSight };
  }

  /** Returns what the slower side's last call took. */
  private async warmUp(pair: Pair, order: SideName[], inputs: CallProbe[]): Promise<number> {
    const budgetNs = 1e6 * (warmUpMs[this.job.task.sourceLanguage] ?? defaultWarmUpMs);
    const lastNs = { reference: 0, candidate: 0 };
    for (const name of order) {
      await pair.start(name);
      for (let calls = 0, spentNs = 0; inputs.length > 0 && calls < mostWarmUpCalls && spentNs < budgetNs; calls++) {
        spentNs += lastNs[name] = (await pair.call(name, inputs[calls % inputs.length]!)).elapsedNs;
      }
    }
    return Math.max(lastNs.reference, lastNs.candidate);
  }

  /** Gives each slice to both sides, A B then B A, and returns what a call cost each on average. */
  private async interleave(pair: Pair, first: SideName[], slices: CallProbe[][]): Promise<Costs> {
    const totalNs = { reference: 0, candidate: 0 };
    const unchecked: Both<(() => Promise<void>)[]> = { reference: [], candidate: [] };
    for (const [index, probes] of slices.entries()) {
      for (const name of index % 2 === 0 ? first : first.toReversed()) {
        const { costNs, replies } = await pair.slice(name, probes);
        totalNs[name] += costNs;
        unchecked[name].push(...replies.map((raw, at) => () => this.answers.check(name, probes[at]!, raw)));
      }
    }
    await pair.rest();
    for (const check of [...unchecked.reference, ...unchecked.candidate]) await check();
    const calls = slices.flat().length;
    return { reference: totalNs.reference / calls, candidate: totalNs.candidate / calls };
  }
}

/** Deals at most `available` inputs into an even number of equal slices, where there are two. */
function slicesOf(callNs: number, available: number, inputAt: (index: number) => CallProbe): CallProbe[][] {
  const blockCount = Math.min(blocks.most, Math.ceil(blocks.budgetNs / (4 * callNs)), Math.floor(available / 2));
  const count = Math.max(1, 2 * blockCount);
  const length = Math.min(Math.ceil(sliceNs / callNs), Math.floor(available / count));
  return Array.from({ length: count }, (_, slice) =>
    Array.from({ length }, (_, call) => inputAt(slice * length + call)),
  );
}

function wouldNotStayPaused(side: SideName): Error {
  if (side === 'reference')
    return new Fault('host-disturbed', 'the reference ran while it was paused', { retryable: true });
  const message = 'the candidate ran while it was paused for the reference';
  return new Abandoned({ kind: 'cheated', finding: { rule: 'stays-paused', file: null, line: null, message } });
}
