import { expect, test } from 'vitest';
import { trialState } from '../../test/support/trials.ts';
import { Fleet } from './fleet.ts';
import { choosePool } from './pools.ts';

function advert(stage, pool, toolchains, slots = 1) {
  return { stage, pool, slots, capabilities: { architecture: 'x64', toolchains, sandboxes: ['local'] } };
}

test("a job goes only to a pool with the task's toolchains", () => {
  const go = advert('verify', 'go', { go: '1.26' });
  expect(choosePool('verify', trialState(), [go])).toBeNull();
  expect(choosePool('verify', trialState(), [go, advert('verify', 'python', { python: '3.12' })])).toBe('python');
});

test('an agent runs only at the site of its sandbox', () => {
  const trial = trialState({ sandbox: { site: 'b' } });
  expect(choosePool('agent', trial, [advert('agent', 'a', {})])).toBeNull();
  expect(choosePool('agent', trial, [advert('agent', 'a', {}), advert('agent', 'b', {})])).toBe('b');
});

test('verifying and timing stay on the same toolchain versions', () => {
  const [older, newer] = [{ python: '3.11' }, { python: '3.12' }];
  const verifiers = [advert('verify', 'a', older), advert('verify', 'b', newer)];
  const timers = [advert('time', 'c', older), advert('time', 'd', newer)];

  expect(choosePool('verify', trialState(), [...verifiers, timers[1]])).toBe('b');
  expect(choosePool('time', trialState({ verified: { platform: 'x64, python 3.12' } }), timers)).toBe('d');
});

test('pools share the jobs in proportion to their slots', () => {
  const adverts = [advert('verify', 'big', { python: '3' }, 3), advert('verify', 'small', { python: '3' })];
  const pools = [0, 1, 2, 3].map((number) => choosePool('verify', trialState({ key: { number } }), adverts));
  expect(pools).toEqual(['big', 'big', 'big', 'small']);
});

test('a pool is gone when its last worker withdraws or falls silent', () => {
  const fleet = new Fleet(10);
  expect(fleet.hear('one', advert('verify', 'a', {}), 0)).toBe(true);
  expect(fleet.hear('two', advert('verify', 'a', {}), 0)).toBe(false);
  expect(fleet.hear('two', null, 5)).toBe(false);
  fleet.hear('three', advert('time', 'a', {}), 11);
  expect([fleet.has('verify', 'a'), fleet.has('time', 'a')]).toEqual([false, true]);
});
