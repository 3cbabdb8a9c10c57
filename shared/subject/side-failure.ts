import { Fault } from '../errors/index.ts';
import { type Ending, describeEnding, wasKilled } from '../jail/index.ts';
import type { Mismatch } from '../verdict/index.ts';
import { excerpt } from './excerpt.ts';

/** A side crashed, hung or broke the protocol. The message has nothing held out in it; the evidence may. */
export class SideFailure extends Error {
  override readonly name = 'SideFailure';

  constructor(
    message: string,
    readonly evidence: string,
    /** By a SIGKILL that we did not send, which is the side's own doing only if it happens again. */
    readonly killed = false,
  ) {
    super(message);
  }

  static of(ending: Ending, stderr: Buffer): SideFailure {
    return new SideFailure(describeEnding(ending), stderr.subarray(-1500).toString(), wasKilled(ending));
  }

  toMismatch(probe: string, step: number | null = null): Mismatch {
    return { probe, step, channel: 'process', summary: this.message, expected: '', actual: excerpt(this.evidence) };
  }
}

/** A reference that fails its own expectations gives no verdict, and no model is blamed. */
export function referenceFault({ probe, summary, channel, actual }: Mismatch): Fault {
  const lastWords = channel === 'process' ? actual.trim().split('\n').at(-1) : '';
  return new Fault(
    'reference-failed',
    `the task's reference ${summary} on "${probe}"${lastWords ? ` (${lastWords})` : ''}`,
    {
      remedy: 'install what the reference needs on this host, or freeze the task again',
    },
  );
}
