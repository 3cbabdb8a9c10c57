import type { Stage, TrialFault, TrialState } from '../../shared/contracts/index.ts';

export type Step = { kind: 'queue'; stage: Stage } | { kind: 'done'; fault: TrialFault | null };

/** An agent that brings its own sandbox down would otherwise be started for ever. */
const mostSandboxesLost = 3;

const keepsLosingSandboxes: TrialFault = {
  stage: 'agent',
  code: 'sandbox-lost',
  message: `the agent's sandbox was lost ${mostSandboxesLost} times`,
  remedy: "check the host's memory, and that nothing else kills the sandbox",
};

/** What a trial needs, from what it has. It does not matter how the trial came by it. */
export function next(state: TrialState): Step {
  if (state.fault || state.verdict) return { kind: 'done', fault: state.fault };
  if (state.verified) return { kind: 'queue', stage: 'time' };
  if (state.work) return { kind: 'queue', stage: 'verify' };
  if (state.sandbox) return { kind: 'queue', stage: 'agent' };
  if (state.sandboxesLost >= mostSandboxesLost) return { kind: 'done', fault: keepsLosingSandboxes };
  return { kind: 'queue', stage: 'provision' };
}

/** The new ticket makes every earlier job of the trial stale. */
export function queued(state: TrialState, stage: Stage, pool: string): TrialState {
  return { ...state, ticket: state.ticket + 1, job: { stage, pool, attempts: 0, holder: null } };
}
