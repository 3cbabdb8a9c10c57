import {
  type Reply,
  type Side,
  type SideContext,
  SideFailure,
  compareReplies,
  frozenMismatch,
  openObserver,
  startSession,
} from '../../../shared/subject/index.ts';
import type { CallProbe, CallSuite, Task } from '../../../shared/task/index.ts';
import type { Mismatch } from '../../../shared/verdict/index.ts';
import type { Gate } from './gate.ts';
import { Scorecard } from './scorecard.ts';

/** The reference must give its frozen digests. Its live replies are then what a candidate is held to. */
export function callGate(task: Task, suite: CallSuite): Gate {
  const answers = new Map<CallProbe, Reply>();

  async function pass(
    side: Side,
    context: SideContext,
    check: (probe: CallProbe, reply: Reply) => Mismatch | null,
  ): Promise<Scorecard> {
    const card = new Scorecard(suite);
    await using observer = await openObserver(task, suite.observesArguments, context);
    // The side serves this pass alone, so it can write in place, where renaming a folder works as it did for the agent.
    await using session = await startSession(side, { keepFiles: true });
    for (const probe of suite.probes) {
      try {
        card.mark(check(probe, (await observer.observe(session, probe.args)).reply));
      } catch (error) {
        if (!(error instanceof SideFailure)) throw error;
        card.abandon(error, probe.id);
        break;
      }
    }
    return card;
  }

  return {
    tryReference: (side, context) =>
      pass(side, context, (probe, reply) => {
        const mismatch = frozenMismatch(probe, reply);
        if (!mismatch) answers.set(probe, reply);
        return mismatch;
      }),
    tryCandidate: (side, context) =>
      pass(side, context, (probe, reply) => compareReplies(probe.id, answers.get(probe)!, reply, suite.tolerance)),
  };
}
