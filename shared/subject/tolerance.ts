import type { Json } from '../json/index.ts';
import type { Tolerance } from '../task/index.ts';

/** The published numeric policy: only where the reference gives a float may the candidate be merely close. */
export function isWithinTolerance(expected: Json, actual: Json, tolerance: Tolerance): boolean {
  if (typeof expected === 'number') {
    if (typeof actual !== 'number' && typeof actual !== 'bigint') return false;
    if (Number.isNaN(expected)) return tolerance.equal_nan && Number.isNaN(actual);
    if (!Number.isFinite(expected)) return actual === expected;
    return Math.abs(expected - Number(actual)) <= tolerance.atol + tolerance.rtol * Math.abs(expected);
  }
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return false;
    return expected.every((item, index) => isWithinTolerance(item, actual[index]!, tolerance));
  }
  if (expected instanceof Map) {
    if (!(actual instanceof Map) || actual.size !== expected.size) return false;
    return [...expected].every(
      ([key, item]) => actual.has(key) && isWithinTolerance(item, actual.get(key)!, tolerance),
    );
  }
  return expected === actual;
}
