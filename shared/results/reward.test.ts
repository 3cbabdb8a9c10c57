import { expect, test } from 'vitest';
import { verdictOf } from '../../test/support/trials.ts';
import { rewardsOf } from './reward.ts';

const untimed = { speedup: null, differenceIsReal: null };

test.each([
  ['a real gain', { speedup: 2.00004 }, { reward: 1.50002, correct: 1, speedup: 2, timing_valid: 1 }],
  ['a real loss', { outcome: 'slower', speedup: 0.5 }, { reward: 0.75, speedup: 0.5 }],
  ['a loss in the noise', { outcome: 'slower', speedup: 0.99, differenceIsReal: false }, { reward: 1, speedup: 1 }],
  ['a gain short of the requirement', { outcome: 'noise-bound', requiredSpeedup: 3 }, { reward: 1.5, speedup: 2 }],
  [
    'failed probes',
    { ...untimed, outcome: 'functional-failure', probes: { passed: 2, total: 8 } },
    { reward: 0.125, correct: 0, correctness_passed: 2, correctness_total: 8, speedup: 0 },
  ],
  ['a wrong reply while timed', { ...untimed, outcome: 'functional-failure' }, { reward: 0, timing_valid: 0 }],
  ['a broken rule', { ...untimed, outcome: 'compliance-failure' }, { reward: 0, correct: 0, correctness_passed: 0 }],
])('the published reward for %s', (_, changes, { reward, ...rest }) => {
  expect(rewardsOf(verdictOf(changes))).toMatchObject({ reward: expect.closeTo(reward, 9), ...rest });
});
