import type { Command } from '../../../shared/jail/index.ts';
import { readKernelFile } from '../../../shared/linux/index.ts';
import { type CallSession, type Side, startSession } from '../../../shared/subject/index.ts';
import type { CallProbe } from '../../../shared/task/index.ts';

/**
 * Published launchers compile on every start. This runs one once, on a probe that is not timed, and keeps what it
 * wrote. Returns the command that it ended in, if that serves as well when started alone.
 */
export async function prepareQuickStart(side: Side, probe: CallProbe): Promise<Command | undefined> {
  let command: Command | null;
  let behaviour: string;
  {
    await using launched = await startSession(side, { keepFiles: true });
    behaviour = await behaviourOf(launched, probe);
    command = launched.process.currentCommand();
  }
  if (command === null) return undefined;
  try {
    await using replayed = await startSession(side, { command });
    return (await behaviourOf(replayed, probe)) === behaviour ? command : undefined;
  } catch {
    // The command is the side's own word, so even a jail that it breaks means only that the launcher is needed.
    return undefined;
  }
}

/** A side's reply with its limits. A launcher may have raised one, such as the stack's, which no command line shows. */
async function behaviourOf(session: CallSession, probe: CallProbe): Promise<string> {
  const { line } = await session.send(probe.args);
  const limits = session.process.hostPids().map((pid) => readKernelFile(`/proc/${pid}/limits`));
  return [line.toString(), ...limits.sort()].join();
}
