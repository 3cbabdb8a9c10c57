import { expect, test } from 'vitest';
import { matchesRule } from '../shared/subject/index.ts';
import { ruleOf } from './repeats.ts';

test('a line that differs in a single run is masked, and its neighbours are still graded', () => {
  const rule = ruleOf(['1', '1', '1', '2', '1'].map((line) => ['a', line, 'z']));
  expect(rule).toMatchObject({ graded: true, masked: [1], line_count: 3 });
  expect(matchesRule(['a', 'anything', 'z'], rule)).toBe(true);
  expect(matchesRule(['a', '1', 'y'], rule)).toBe(false);
  expect(matchesRule(['a', 'z'], rule)).toBe(false);
});

test('a channel that is always empty must stay empty', () => {
  const rule = ruleOf([[], []]);
  expect(matchesRule([], rule)).toBe(true);
  expect(matchesRule(['noise'], rule)).toBe(false);
});

test('a channel with nothing steady in it is not graded', () => {
  expect(ruleOf([['a'], ['b']])).toMatchObject({ graded: false, digest: '', reason: 'every line varies' });
  expect(ruleOf([['a'], ['a', 'b']])).toMatchObject({ graded: false, reason: 'its number of lines varies' });
});
