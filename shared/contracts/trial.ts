import { z } from 'zod';
import { sandboxHandleSchema, sandboxKinds } from '../sandbox/sandbox.ts';
import { verdictSchema } from '../verdict/index.ts';
import { agentSettingSchema, packedTaskSchema, trialLimitsSchema } from './campaign.ts';
import { blobSchema, instantSchema, stages, tokenSchema, trialKeySchema, versioned } from './names.ts';

const stageSchema = z.enum(stages);

const traceSchema = z.object({ traceId: z.string().length(32), spanId: z.string().length(16) });
export type TraceIds = z.infer<typeof traceSchema>;

const assignmentSchema = z.object({
  stage: stageSchema,
  pool: tokenSchema,
  attempts: z.int(),
  /** The attempt that may write the result. Null while the job waits. */
  holder: z.string().nullable(),
});

const faultSchema = z.object({
  /** Null for a trial that never began. */
  stage: stageSchema.nullable(),
  code: z.string(),
  message: z.string(),
  remedy: z.string().nullable(),
});
export type TrialFault = z.infer<typeof faultSchema>;

const sandboxSchema = z.object({
  site: tokenSchema,
  handle: sandboxHandleSchema,
  /** Both are written before the fact, so that a runner that takes over knows what it is looking at. */
  agentStartedAt: instantSchema.nullable(),
  agentTimedOut: z.boolean(),
  /** The limit that ended the turn. It becomes the trial's fault once the agent's work is stored. */
  cutShortBy: faultSchema.optional(),
});
export type TrialSandbox = z.infer<typeof sandboxSchema>;

export function cutShort(sandbox: TrialSandbox, fault: TrialFault): TrialSandbox {
  return { ...sandbox, agentTimedOut: true, cutShortBy: fault };
}

const agentEndingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('exited'), exitCode: z.int() }),
  z.object({ kind: z.literal('timed-out') }),
]);
export type AgentEnding = z.infer<typeof agentEndingSchema>;

const workSchema = z.object({
  /** An archive of `/app`. */
  submission: blobSchema,
  trajectory: blobSchema,
  /** Null for an agent that ran nothing. */
  output: blobSchema.nullable(),
  ending: agentEndingSchema,
  agentVersion: z.string(),
  steps: z.int(),
});

const verifiedSchema = z.object({
  report: blobSchema,
  candidate: blobSchema,
  /** The verifier's architecture and toolchains, which the timing pool should share. */
  platform: z.string(),
});

const periodSchema = z.object({ startedAt: instantSchema, finishedAt: instantSchema.nullable() });
export type Period = z.infer<typeof periodSchema>;

/**
 * All that is known of a trial. It stays small, and holds no secret and no held-out file. It is still not for agents:
 * a `reference-failed` fault quotes the reference's last line of stderr, which the task's author needs.
 */
export const trialStateSchema = z.object({
  key: trialKeySchema,
  id: z.uuid(),
  task: packedTaskSchema,
  agent: agentSettingSchema,
  repeat: z.int().positive(),
  repeats: z.int().positive(),
  sandboxKind: z.enum(sandboxKinds),
  limits: trialLimitsSchema,
  trace: traceSchema,
  admittedAt: instantSchema,

  /** Counts the trial's jobs. Only a job with the latest ticket is live. */
  ticket: z.int(),
  job: assignmentSchema.nullable(),
  periods: z.partialRecord(stageSchema, periodSchema),
  workedMs: z.number(),
  retries: z.int(),

  sandbox: sandboxSchema.nullable(),
  sandboxesLost: z.int(),
  work: workSchema.nullable(),
  verified: verifiedSchema.nullable(),
  verdict: verdictSchema.pick({ outcome: true, reason: true, speedup: true }).extend({ detail: blobSchema }).nullable(),
  fault: faultSchema.nullable(),
});
export type TrialState = z.infer<typeof trialStateSchema>;

/** What a stage may change. */
export type StageResult = Partial<
  Pick<TrialState, 'sandbox' | 'sandboxesLost' | 'work' | 'verified' | 'verdict' | 'fault'>
>;

/** The coordinator writes `admitted`, `queued` and `done`. Workers write the rest. */
export const logEvents = ['admitted', 'queued', 'started', 'checkpoint', 'released', 'finished', 'done'] as const;
export type LogEvent = (typeof logEvents)[number];

export const logEntrySchema = z.object({
  ...versioned,
  event: z.enum(logEvents),
  at: instantSchema,
  state: trialStateSchema,
});
export type LogEntry = z.infer<typeof logEntrySchema>;
