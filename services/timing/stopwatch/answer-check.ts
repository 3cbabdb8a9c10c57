import { type RawReply, type Reply, compareReplies, frozenMismatch, replyOf } from '../../../shared/subject/index.ts';
import type { CallProbe, CallSuite } from '../../../shared/task/index.ts';
import { blaming, requireMatch } from './blame.ts';
import type { Both, SideName } from './job.ts';

/** Checks every timed reply. One that repeats a checked reply byte for byte need not be read again. */
export class AnswerCheck {
  private readonly expected = new Map<CallProbe, Reply>();
  private readonly accepted: Both<Map<CallProbe, Buffer>> = { reference: new Map(), candidate: new Map() };

  constructor(private readonly suite: CallSuite) {}

  /** The reference's reply to an input must be checked before the candidate's. */
  async check(side: SideName, probe: CallProbe, raw: RawReply): Promise<void> {
    const body = bodyOf(raw);
    if (body && this.accepted[side].get(probe)?.equals(body)) return;

    const reply = await blaming(side, probe.id, () => replyOf(raw, this.suite.observesArguments));
    const expected = this.expected.get(probe);
    requireMatch(
      side,
      expected ? compareReplies(probe.id, expected, reply, this.suite.tolerance) : frozenMismatch(probe, reply),
    );
    if (!expected) this.expected.set(probe, reply);
    if (body) this.accepted[side].set(probe, body);
  }
}

/** What follows the id, in a reply that begins with the right one. */
function bodyOf({ line, id }: RawReply): Buffer | null {
  const head = /^\{"id": ?([1-9]\d*),/.exec(line.toString('latin1', 0, 24));
  return head && Number(head[1]) === id ? line.subarray(head[0].length) : null;
}
