import { randomUUID } from 'node:crypto';
import { DeliverPolicy, type JetStreamManager } from '@nats-io/jetstream';
import pRetry from 'p-retry';
import { z } from 'zod';
import { type Step, type TrialKey, blobSchema, schemaVersion, stepSchema, versioned } from '../contracts/index.ts';
import type { Blobs } from './blobs.ts';
import { follow } from './following.ts';
import { streams, trialTokens, writeRetries } from './layout.ts';

/** What agents do, as they do it. It is kept, since a trajectory and a bill span attempts and sites. */
export interface StepLog {
  append(trial: TrialKey, step: Step): Promise<void>;
  /** A trial's steps so far. */
  read(trial: TrialKey, signal: AbortSignal): Promise<Step[]>;
}

const messageSchema = z.union([
  z.object({ ...versioned, step: stepSchema }),
  z.object({ ...versioned, blob: blobSchema }),
]);

/** A message holds 1 MiB. A larger step than this travels as a blob. */
const largestInlineBytes = 512 * 1024;

export function stepLog(manager: JetStreamManager, blobs: Blobs, isClosed: () => boolean): StepLog {
  const client = manager.jetstream();
  const subjectOf = (trial: TrialKey): string => `step.${trialTokens(trial)}`;
  return {
    async append(trial, step) {
      const fits = Buffer.byteLength(JSON.stringify(step)) <= largestInlineBytes;
      const message = { schemaVersion, ...(fits ? { step } : { blob: await blobs.putJson('open', step) }) };
      const options = { msgID: randomUUID() };
      await pRetry(() => client.publish(subjectOf(trial), JSON.stringify(message), options), {
        retries: writeRetries,
        shouldRetry: () => !isClosed(),
      });
    },
    async read(trial, signal) {
      const source = { stream: streams.steps, subject: subjectOf(trial), from: DeliverPolicy.All };
      const last = await manager.streams.getMessage(source.stream, { last_by_subj: source.subject });
      const steps: Step[] = [];
      if (!last) return steps;
      for await (const stored of await follow(client, source, (message) => message, signal)) {
        const message = messageSchema.parse(stored.json());
        steps.push('step' in message ? message.step : await blobs.getJson(message.blob, stepSchema));
        if (stored.seq >= last.seq) break;
      }
      return steps;
    },
  };
}
