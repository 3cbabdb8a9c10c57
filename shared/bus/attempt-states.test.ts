import { expect, test } from 'vitest';
import { trialState } from '../../test/support/trials.ts';
import { concluded, exhausted, mostAttempts } from './attempt-states.ts';

const job = { stage: 'agent', attempts: mostAttempts };
const fullDisk = { kind: 'failed', error: new Error('no space left') };

test('an agent stage that runs out of attempts is paused if it has been paid for, and is a fault otherwise', () => {
  for (const end of [exhausted, (state) => concluded(state, fullDisk, 0, 1).state]) {
    expect(end(trialState({ job, usage: {} }))).toMatchObject({ fault: null, pausedBy: { stage: 'agent' } });
    expect(end(trialState({ job }))).toMatchObject({ fault: { stage: 'agent' }, pausedBy: null });
  }
});
