import { expect, test } from 'vitest';
import { describeRules } from './describe-rules.ts';

test('says nothing when there are no rules', () => {
  expect(describeRules({ permittedDependencies: null, prohibitedSymbols: [] })).toBe('');
});

test('an empty list of dependencies is a rule', () => {
  const text = describeRules({ permittedDependencies: [], prohibitedSymbols: [] });
  expect(text).toContain('no dependency but the standard library and your own modules.');
  expect(text).not.toContain('Do not import or use');
});

test('names every dependency and symbol, in bullets', () => {
  const text = describeRules({ permittedDependencies: ['numpy'], prohibitedSymbols: ['eval', 'os.system'] });
  expect(text).toContain('your own modules and `numpy`.');
  expect(text).toContain('`eval` or `os.system`');
  expect(text.split('\n').filter((line) => !line.startsWith('- '))).toEqual([]);
});
