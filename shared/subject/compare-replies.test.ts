import { expect, test } from 'vitest';
import { readJson } from '../json/index.ts';
import { compareReplies } from './compare-replies.ts';

const returning = (text, args) => ({
  ok: true,
  value: readJson(text),
  error: '',
  ...(args && { args: readJson(args) }),
});
const raising = (error) => ({ ok: false, value: null, error });
const tolerance = { kind: 'float-tolerance', rtol: 1e-3, atol: 1e-6, equal_nan: true };

test.each([
  ['1.0', '1.0009', true],
  ['1.0', '1.002', false],
  ['0.0', '1e-7', true],
  ['3.0', '3', true],
  ['3', '3.0', false],
  ['1.0', 'true', false],
  ['NaN', 'NaN', true],
  ['1.0', 'NaN', false],
  ['Infinity', '1e308', false],
  ['[1.0]', '[1.0, 1.0]', false],
  ['{"a": 1.0, "b": "x"}', '{"b": "x", "a": 1.0001}', true],
  ['{"a": null}', '{"b": null}', false],
])('within a tolerance, %s against %s passes: %s', (expected, actual, passes) => {
  expect(compareReplies('p', returning(expected), returning(actual), tolerance) === null).toBe(passes);
});

test('NaN never passes where the task says so', () => {
  expect(compareReplies('p', returning('NaN'), returning('NaN'), { ...tolerance, equal_nan: false })).not.toBeNull();
});

test.each([
  [returning('1'), returning('1.0'), 'returned a different value'],
  [returning('[1, 2]'), returning('[2, 1]'), 'returned a different value'],
  [returning('null'), raising('KeyError: 1'), 'failed where it should return'],
  [raising('KeyError: 1'), raising('IndexError: 1'), 'raised a different error'],
  [returning('1', '[[]]'), returning('1', '[[1]]'), 'left its arguments in a different state'],
])('a difference is named (%#)', (expected, actual, summary) => {
  expect(compareReplies('p', expected, actual, null)).toMatchObject({ probe: 'p', summary });
});

test('a long answer is shown from near its first difference', () => {
  const [expected, actual] = ['a', 'b'].map((end) => returning(`"${'.'.repeat(9000)}${end}"`));
  const mismatch = compareReplies('p', expected, actual, null);
  expect(mismatch.expected).toMatch(/^…\.{200}a"$/);
  expect(mismatch.actual).toMatch(/^…\.{200}b"$/);
});
