import type { CampaignRecord, TraceIds, TrialFault, TrialState } from '../../shared/contracts/index.ts';
import { type Cell, laneOf } from './order.ts';

/** The record with as many more trials in flight as its limits allow, or null if that is none. */
export function admit(record: CampaignRecord): CampaignRecord | null {
  const { limits, trialsPerLane } = record;
  const lanes = record.lanes.map((lane) => ({ ...lane }));
  const inFlight = [...record.inFlight];
  const busy = lanes.map((_, lane) => inFlight.filter((number) => laneOf(number, lanes.length) === lane).length);

  while (inFlight.length < limits.concurrency) {
    const due = lanes.flatMap(({ admitted }, lane) =>
      admitted < trialsPerLane && busy[lane]! < limits.perModel ? [admitted * lanes.length + lane] : [],
    );
    if (due.length === 0) break;
    const number = Math.min(...due);
    const lane = laneOf(number, lanes.length);
    inFlight.push(number);
    lanes[lane]!.admitted += 1;
    busy[lane]! += 1;
  }
  return inFlight.length > record.inFlight.length ? { ...record, lanes, inFlight } : null;
}

/** The record with a trial that is done counted in, or null if it already is. */
export function settle(
  record: CampaignRecord,
  { key, fault }: Pick<TrialState, 'key' | 'fault'>,
): CampaignRecord | null {
  if (!record.inFlight.includes(key.number)) return null;
  const own = laneOf(key.number, record.lanes.length);
  return {
    ...record,
    inFlight: record.inFlight.filter((number) => number !== key.number),
    lanes: record.lanes.map((lane, index) =>
      index === own ? { ...lane, faultsInARow: fault ? lane.faultsInARow + 1 : 0 } : lane,
    ),
    graded: record.graded + (fault ? 0 : 1),
    faulted: record.faulted + (fault ? 1 : 0),
  };
}

export interface Birth extends Cell, Pick<TrialState, 'id' | 'repeats' | 'sandboxKind' | 'admittedAt'> {
  number: number;
  trace: TraceIds;
}

/** A dead model's trial is born with its fault, so it shows in the results like any other that has no verdict. */
export function newTrial(record: CampaignRecord, { number, ...birth }: Birth): TrialState {
  return {
    ...birth,
    key: { campaign: record.name, number },
    limits: record.limits.trial,
    ticket: 0,
    job: null,
    periods: {},
    workedMs: 0,
    retries: 0,
    sandbox: null,
    sandboxesLost: 0,
    work: null,
    verified: null,
    verdict: null,
    fault: deadModelFault(record, number),
  };
}

function deadModelFault({ lanes, limits: { deadAfter } }: CampaignRecord, number: number): TrialFault | null {
  if (deadAfter === 0 || lanes[laneOf(number, lanes.length)]!.faultsInARow < deadAfter) return null;
  return {
    stage: null,
    code: 'skipped-dead-model',
    message: `skipped after ${deadAfter} of this model's trials in a row had no verdict`,
    remedy: 'mend their fault, or raise --dead-after',
  };
}
