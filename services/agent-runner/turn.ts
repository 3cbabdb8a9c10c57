import type { AgentEnding, TrialSandbox } from '../../shared/contracts/index.ts';
import { type Sandbox, type SandboxCommand, agentCommand } from '../../shared/sandbox/index.ts';

/** What the trial's log knows of the turn. */
export type TurnRecord = Pick<TrialSandbox, 'agentStartedAt' | 'agentTimedOut'>;

export interface Turn {
  sandbox: Sandbox;
  command: SandboxCommand;
  timeoutMs: number;
  record: TurnRecord;
  remember(record: TurnRecord): Promise<void>;
}

/** A timer set for longer than this fires at once. */
const longestTimerMs = 2 ** 31 - 1;

/**
 * Starts the agent, or picks up the one that an earlier runner started, and sees it to its end. Nothing of it is running
 * afterwards, unless the signal fired. Null means that it died from outside, so what it left says nothing about it.
 */
export async function takeTurn(turn: Turn, signal: AbortSignal): Promise<AgentEnding | null> {
  const { sandbox, record } = turn;
  const ending = record.agentTimedOut ? ({ kind: 'timed-out' } as const) : await runUntilDeadline(turn, signal);
  await sandbox.stop(agentCommand);
  return ending;
}

async function runUntilDeadline(turn: Turn, signal: AbortSignal): Promise<AgentEnding | null> {
  const { sandbox } = turn;
  let { agentStartedAt } = turn.record;
  if (agentStartedAt === null || (await sandbox.state(agentCommand)).kind === 'not-started') {
    agentStartedAt = Date.now();
    await turn.remember({ agentStartedAt, agentTimedOut: false });
    await sandbox.start(agentCommand, turn.command);
  }

  await waitAtMost(sandbox, agentStartedAt + turn.timeoutMs - Date.now(), signal);
  const state = await sandbox.state(agentCommand);
  if (state.kind === 'exited') return state;
  if (state.kind !== 'running') return null;
  // Logged before the stop: afterwards a stopped agent looks just like one that died with its host.
  await turn.remember({ agentStartedAt, agentTimedOut: true });
  return { kind: 'timed-out' };
}

async function waitAtMost(sandbox: Sandbox, waitMs: number, signal: AbortSignal): Promise<void> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(Math.max(0, waitMs), longestTimerMs));
  try {
    await sandbox.wait(agentCommand, AbortSignal.any([signal, deadline.signal]));
  } catch (error) {
    if (!deadline.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
  signal.throwIfAborted();
}
