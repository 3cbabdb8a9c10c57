import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFinished } from '../../shared/contracts/index.ts';
import { campaignRecord, trialState } from '../../test/support/trials.ts';
import { admit, settle } from './admission.ts';

const done = (number, fault = null) => ({ key: { number }, fault });

test('in whatever order trials end, each is admitted once and no limit is passed', () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const shape = fc.record({ lanes: upTo(4), trialsPerLane: upTo(9), concurrency: upTo(7), perModel: upTo(4) });
  const property = fc.property(shape, fc.infiniteStream(fc.nat()), (limits, choices) => {
    const ended = [];
    let record = campaignRecord(limits);
    while (!isFinished(record)) {
      record = admit(record) ?? record;
      const number = record.inFlight[choices.next().value % record.inFlight.length];
      const sameModel = record.inFlight.filter((other) => other % limits.lanes === number % limits.lanes);
      expect(record.inFlight.length).toBeLessThanOrEqual(limits.concurrency);
      expect(sameModel.length).toBeLessThanOrEqual(limits.perModel);
      ended.push(number);
      record = settle(record, done(number));
    }
    expect(ended.sort((a, b) => a - b)).toEqual([...Array(limits.lanes * limits.trialsPerLane).keys()]);
  });
  fc.assert(property, { seed: 1 });
});

test('a slow model does not hold up the others', () => {
  const record = admit(campaignRecord({ lanes: 2, trialsPerLane: 3, concurrency: 2, perModel: 1 }));
  expect(admit(settle(record, done(1))).inFlight).toEqual([0, 3]);
});

test('a trial is counted once', () => {
  expect(settle(settle(admit(campaignRecord()), done(0)), done(0))).toBeNull();
});

test('a model is skipped after enough faults in a row, and the others are not', () => {
  const start = admit(campaignRecord({ lanes: 2, trialsPerLane: 9, deadAfter: 2 }));
  const after = (...trials) => trials.reduce(settle, start);

  expect(trialState({}, after(done(0, {}), done(2, {})), 8).fault.code).toBe('skipped-dead-model');
  expect(trialState({}, after(done(0, {}), done(2, {})), 9).fault).toBeNull();
  expect(trialState({}, after(done(0, {}), done(2), done(4, {})), 8).fault).toBeNull();
});
