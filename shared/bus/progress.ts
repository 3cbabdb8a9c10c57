import { DeliverPolicy, type JetStreamClient } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { type ProgressEvent, type TrialState, progressEventSchema, schemaVersion } from '../contracts/index.ts';
import { follow } from './following.ts';
import { type TrialFilter, streams, trialTokens } from './layout.ts';

export interface ProgressFeed {
  /** Waits for nothing: no stage is held up, or fails, for the sake of a display. */
  report(trial: TrialState, kind: ProgressEvent['kind'], activity: string): void;
  follow(trials: TrialFilter, signal: AbortSignal): Promise<AsyncIterable<ProgressEvent>>;
}

const longestActivity = 200;

export function progressFeed(connection: NatsConnection, client: JetStreamClient): ProgressFeed {
  const subjectOf = (trials: TrialFilter): string => `progress.${trialTokens(trials)}`;
  return {
    report({ key, ticket }, kind, text) {
      const activity = text.slice(0, longestActivity);
      const event: ProgressEvent = { schemaVersion, trial: key, ticket, at: Date.now(), kind, activity };
      if (!connection.isClosed()) connection.publish(subjectOf(key), JSON.stringify(event));
    },
    follow(trials, signal) {
      const source = { stream: streams.progress, subject: subjectOf(trials), from: DeliverPolicy.LastPerSubject };
      return follow(client, source, (message) => progressEventSchema.parse(message.json()), signal);
    },
  };
}
