import type { Round, StepOf, TrialState } from '../../shared/contracts/index.ts';

export type Prompt = Pick<StepOf<'prompt'>, 'purpose' | 'text'>;

const nudge =
  'You were interrupted, and a command that was running may have been stopped. Continue where you left off.';

/** What to say to an agent that is being started. `remembers` is whether it has a conversation to go on with. */
export function promptFor(
  trial: Pick<TrialState, 'rounds' | 'usage'>,
  instruction: string,
  remembers: boolean,
): Prompt {
  const last = trial.rounds.at(-1);
  if (!remembers) return { purpose: 'opening', text: last ? `${instruction}\n\n${feedbackOn(last)}` : instruction };
  const hasHeard = !last || trial.usage?.calls !== last.usage?.calls;
  return hasHeard ? { purpose: 'nudge', text: nudge } : { purpose: 'feedback', text: feedbackOn(last) };
}

/** The outcome, the count of failed probes and the speedup. It names no probe or workload, and quotes nothing held out. */
export function feedbackOn({ verdict }: Pick<Round, 'verdict'>): string {
  return [
    `The code in /app has been graded. Outcome: ${verdict.outcome}.`,
    findingsOf(verdict),
    'Go on working in /app. It will be graded again when you finish.',
  ].join('\n');
}

function findingsOf({ outcome, reason, probes, speedup, requiredSpeedup, differenceIsReal }: Round['verdict']): string {
  // A finding is about the agent's own files.
  if (outcome === 'compliance-failure') return `It breaks a rule of the task, so it was not run: ${reason}`;
  const failed = `Failed probes: ${probes.total - probes.passed} of ${probes.total}.`;
  if (speedup === null) {
    return `${failed} ${probes.passed < probes.total ? 'It was not timed.' : 'It then failed on a timed workload.'}`;
  }
  const noise = differenceIsReal ? '' : ', which is within the noise';
  const required = requiredSpeedup === null ? '' : ` The task requires more than ${requiredSpeedup}x.`;
  return `${failed} Speedup on the worst workload: ${speedup.toFixed(3)}x${noise}.${required}`;
}
