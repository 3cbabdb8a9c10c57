import { z } from 'zod';
import { sandboxKinds } from '../sandbox/sandbox.ts';
import { languages, scales } from '../task/index.ts';
import { agentNames, blobSchema, digestSchema, instantSchema, tokenSchema, versioned } from './names.ts';

/** A task as it travels: in parts, so that each service is given only what it may see. */
export const packedTaskSchema = z.object({
  name: z.string().regex(/^(?!\.\.?$)[^/\0]+$/),
  scale: z.enum(scales),
  /** Where it was, on the host that submitted it. */
  folder: z.string(),
  digest: z.string(),
  languages: z.array(z.enum(languages)),
  /** task.toml, instruction.md and environment/. */
  workspace: blobSchema,
  /** task.toml and tests/, in the held-out bucket. */
  tests: blobSchema,
  /** task.toml and solution/. Null unless the campaign's agent is the oracle. */
  solution: blobSchema.nullable(),
});
export type PackedTask = z.infer<typeof packedTaskSchema>;

export const agentSettingSchema = z.object({
  name: z.enum(agentNames),
  model: z.string().nullable(),
  options: z.record(z.string(), z.string()),
  /** Names only. The values may be secrets, and stay with the runner. */
  variables: z.array(z.string()),
});
export type AgentSetting = z.infer<typeof agentSettingSchema>;

/** The matrix of a campaign. It never changes. */
export const planSchema = z.object({
  ...versioned,
  tasks: z.array(packedTaskSchema).min(1),
  agents: z.array(agentSettingSchema).min(1),
  repeats: z.int().positive(),
  sandbox: z.enum(sandboxKinds),
});
export type Plan = z.infer<typeof planSchema>;

export const trialLimitsSchema = z.object({
  /** For all the stages' work together. Time in a queue is free. */
  runTimeoutMs: z.number().positive(),
  sandboxLifetimeMs: z.number().positive(),
});

/** These may change when a campaign is continued. */
export const limitsSchema = z.object({
  concurrency: z.int().positive(),
  perModel: z.int().positive(),
  /** Zero for never. */
  deadAfter: z.int().nonnegative(),
  trial: trialLimitsSchema,
});
export type Limits = z.infer<typeof limitsSchema>;

/** One agent setting's way through the matrix. */
const laneSchema = z.object({ admitted: z.int(), faultsInARow: z.int() });

/** Its size follows the trials in flight, not the campaign's length. */
export const campaignRecordSchema = z.object({
  ...versioned,
  name: tokenSchema,
  createdAt: instantSchema,
  plan: blobSchema,
  /** A digest of each thing that decides the results, by what a person would call it. */
  identity: z.record(z.string(), digestSchema),
  limits: limitsSchema,
  trialsPerLane: z.int().positive(),
  lanes: z.array(laneSchema),
  inFlight: z.array(z.int()),
  graded: z.int(),
  faulted: z.int(),
  /** Whether every result has reached a results tree. Until then the same `run` line continues this campaign. */
  exported: z.boolean(),
});
export type CampaignRecord = z.infer<typeof campaignRecordSchema>;

export function trialCount(record: CampaignRecord): number {
  return record.trialsPerLane * record.lanes.length;
}

export function isFinished(record: CampaignRecord): boolean {
  return record.graded + record.faulted === trialCount(record);
}
