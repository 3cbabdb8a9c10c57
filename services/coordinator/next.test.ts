import { expect, test } from 'vitest';
import { someWork, trialState } from '../../test/support/trials.ts';
import { next } from './next.ts';

const sandbox = { site: 'here' };

test.each([
  ['provision', {}],
  ['agent', { sandbox }],
  ['verify', { sandbox, work: someWork }],
  ['time', { sandbox, work: someWork, verified: {} }],
])('the next stage is %s when the ones before it have left their results', (stage, results) => {
  expect(next(trialState(results))).toEqual({ kind: 'queue', stage });
});

test('a trial that is given a submission needs no sandbox', () => {
  expect(next(trialState({ work: someWork }))).toEqual({ kind: 'queue', stage: 'verify' });
});

test('a verdict from the first gates ends the trial untimed', () => {
  expect(next(trialState({ work: someWork, verdict: {} }))).toEqual({ kind: 'done', fault: null });
});

test('a fault ends the trial wherever it is', () => {
  const fault = { code: 'run-timeout' };
  expect(next(trialState({ sandbox, fault }))).toEqual({ kind: 'done', fault });
});

test('a lost sandbox is made again, but not for ever', () => {
  expect(next(trialState({ sandboxesLost: 2 }))).toEqual({ kind: 'queue', stage: 'provision' });
  expect(next(trialState({ sandboxesLost: 3 })).fault.code).toBe('sandbox-lost');
});
