import { writeCanonicalJson } from '../json/index.ts';
import type { CallProbe, Tolerance } from '../task/index.ts';
import type { Mismatch } from '../verdict/index.ts';
import { excerpt, excerptsOfDifference } from './excerpt.ts';
import { type Reply, canonicalReply, digestReply } from './reply.ts';
import { isWithinTolerance } from './tolerance.ts';

/** Null when the candidate's reply is as good as the reference's. */
export function compareReplies(
  probe: string,
  expected: Reply,
  actual: Reply,
  tolerance: Tolerance | null,
): Mismatch | null {
  const same = (part: 'value' | 'error' | 'args'): boolean => {
    const [ours, theirs] = [expected[part] ?? null, actual[part] ?? null];
    if (tolerance && part !== 'error') return isWithinTolerance(ours, theirs, tolerance);
    return writeCanonicalJson(ours) === writeCanonicalJson(theirs);
  };
  const mismatch = (channel: 'reply' | 'arguments', summary: string): Mismatch => {
    const textOf = (reply: Reply): string =>
      writeCanonicalJson(channel === 'arguments' ? reply.args! : reply.ok ? reply.value : reply.error);
    return { probe, step: null, channel, summary, ...excerptsOfDifference(textOf(expected), textOf(actual)) };
  };
  if (expected.ok !== actual.ok)
    return mismatch('reply', actual.ok ? 'returned where it should fail' : 'failed where it should return');
  if (!same('value')) return mismatch('reply', 'returned a different value');
  if (!same('error')) return mismatch('reply', 'raised a different error');
  if (!same('args')) return mismatch('arguments', 'left its arguments in a different state');
  return null;
}

/** Null when a reply is the one that was frozen. */
export function frozenMismatch(probe: CallProbe, reply: Reply): Mismatch | null {
  if (probe.digest === null || digestReply(reply) === probe.digest) return null;
  const summary = 'did not give the frozen answer';
  const actual = excerpt(canonicalReply(reply));
  return { probe: probe.id, step: null, channel: 'reply', summary, expected: probe.digest, actual };
}
