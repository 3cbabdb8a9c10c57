import { DeliverPolicy, type JetStreamClient } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { type ProgressEvent, type TrialKey, progressEventSchema, schemaVersion } from '../contracts/index.ts';
import { follow } from './following.ts';
import { type TrialFilter, streams, trialTokens } from './layout.ts';

export interface ProgressFeed {
  /** Waits for nothing: no stage is held up, or fails, for the sake of a display. */
  report(trial: TrialKey, activity: string): void;
  follow(trials: TrialFilter, signal: AbortSignal): Promise<AsyncIterable<ProgressEvent>>;
}

const longestActivity = 200;

export function progressFeed(connection: NatsConnection, client: JetStreamClient): ProgressFeed {
  const subjectOf = (trials: TrialFilter): string => `progress.${trialTokens(trials)}`;
  return {
    report(trial, activity) {
      const event: ProgressEvent = {
        schemaVersion,
        trial,
        at: Date.now(),
        activity: activity.slice(0, longestActivity),
      };
      if (!connection.isClosed()) connection.publish(subjectOf(trial), JSON.stringify(event));
    },
    follow(trials, signal) {
      const source = { stream: streams.progress, subject: subjectOf(trials), from: DeliverPolicy.LastPerSubject };
      return follow(client, source, (message) => progressEventSchema.parse(message.json()), signal);
    },
  };
}
