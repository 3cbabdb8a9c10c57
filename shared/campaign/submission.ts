import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import type { Bus } from '../bus/index.ts';
import { type CampaignRecord, type Limits, type Plan, schemaVersion, trialCount } from '../contracts/index.ts';
import { InputError } from '../errors/index.ts';
import { scratchFolder } from '../scratch/index.ts';
import type { Task } from '../task/index.ts';
import { type Identity, type Matrix, differenceBetween, identityOf } from './identity.ts';
import { digestTask, packTask } from './packing.ts';
import { labelOf } from './selection.ts';

export interface CampaignRequest extends Matrix {
  name: string | undefined;
  tasks: Task[];
  withSolutions: boolean;
  limits: Limits;
  packConcurrency: number;
  scratchFolder: string | undefined;
}

/** Continues the campaign that the request describes, or else begins it. */
export async function openCampaign(
  bus: Bus,
  request: CampaignRequest,
  tell: (note: string) => void,
): Promise<CampaignRecord> {
  const digests = await pLimit(request.packConcurrency).map(request.tasks, digestTask);
  const identity = identityOf(
    request,
    request.tasks.map((task, index) => [labelOf(task), digests[index]!]),
  );
  const earlier = request.name ? await named(bus, request.name, identity) : await unfinished(bus, identity, tell);
  if (earlier) {
    tell(
      `Continuing campaign ${earlier.name}: ${earlier.graded + earlier.faulted} of ${trialCount(earlier)} trials are done`,
    );
    return (await bus.campaigns.update(earlier.name, (record) => record && { ...record, limits: request.limits }))!;
  }

  const record = await newRecord(bus, request, identity, digests);
  if (!(await bus.campaigns.update(record.name, (existing) => (existing ? null : record)))) {
    throw new InputError(`--name ${record.name}: someone else has just begun a campaign of that name; choose another`);
  }
  tell(`Campaign ${record.name}: ${trialCount(record)} ${trialCount(record) === 1 ? 'trial' : 'trials'}`);
  return record;
}

async function named(bus: Bus, name: string, identity: Identity): Promise<CampaignRecord | null> {
  const record = await bus.campaigns.get(name);
  const difference = record && differenceBetween(record.identity, identity);
  if (difference) {
    throw new InputError(
      `--name ${name}: that campaign differs in ${difference}; undo the change, or choose another name`,
    );
  }
  return record;
}

async function unfinished(bus: Bus, identity: Identity, tell: (note: string) => void): Promise<CampaignRecord | null> {
  const records = (await bus.campaigns.list())
    .filter(({ exported }) => !exported)
    .sort((a, b) => b.createdAt - a.createdAt);
  const same = records.find((record) => !differenceBetween(record.identity, identity));
  const [latest] = records;
  if (!same && latest) {
    tell(
      `Not continuing campaign ${latest.name}: it differs in ${differenceBetween(latest.identity, identity)}. ` +
        'It is kept for its own line, and so are any agents at work, until their --lifetime ends',
    );
  }
  return same ?? null;
}

async function newRecord(
  bus: Bus,
  request: CampaignRequest,
  identity: Identity,
  digests: string[],
): Promise<CampaignRecord> {
  const { agents, repeats, sandbox, limits } = request;
  await using scratch = await scratchFolder();
  const packing = { withSolution: request.withSolutions, scratchFolder: request.scratchFolder ?? scratch.path };
  const tasks = await pLimit(request.packConcurrency).map(request.tasks, (task, index) =>
    packTask(bus.blobs, task, digests[index]!, packing),
  );
  const plan: Plan = { schemaVersion, tasks, agents, repeats, sandbox };
  const createdAt = Date.now();
  const day = new Date(createdAt).toISOString().slice(0, 10);
  return {
    schemaVersion,
    name: request.name ?? `${agents[0]!.name}-${day}-${randomBytes(3).toString('hex')}`,
    createdAt,
    plan: await bus.blobs.putJson('open', plan),
    identity,
    limits,
    trialsPerLane: tasks.length * repeats,
    lanes: agents.map(() => ({ admitted: 0, faultsInARow: 0 })),
    inFlight: [],
    graded: 0,
    faulted: 0,
    exported: false,
  };
}
