import { expect, test } from 'vitest';
import { someWork, trialState } from '../../test/support/trials.ts';
import { needsSandbox } from './need.ts';
import { originOf, sandboxId } from './sandbox-names.ts';

const id = sandboxId({ trial: trialState().key, fence: 7 });
const sandbox = { handle: { id } };

test.each([
  ['while the attempt that makes it holds the job', 7, {}, true],
  ['after that attempt was taken over', 8, {}, false],
  ['while the agent works', 9, { sandbox }, true],
  ['once the submission is stored', 9, { sandbox, work: someWork }, false],
  ['after a fault', 9, { sandbox, fault: {} }, false],
  ['when the trial has another', 9, { sandbox: { handle: { id: 'study-0-8' } } }, false],
])('whether a sandbox is needed %s', (_, sequence, changes, needed) => {
  expect(needsSandbox({ sequence, state: trialState(changes) }, id)).toBe(needed);
});

test("a sandbox's name leads back to its trial, even when the campaign's name ends in numbers", () => {
  const origin = { trial: { campaign: 'oracle-2027-01-02', number: 3 }, fence: 40 };
  expect(originOf(sandboxId(origin))).toEqual(origin);
  expect(originOf('stray')).toBeNull();
});
