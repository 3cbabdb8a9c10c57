import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';

const conflictCodes: number[] = [
  JetStreamApiCodes.StreamWrongLastSequence,
  JetStreamApiCodes.StreamWrongLastSequenceUnknown,
];

/** The result of a conditional write, or null if someone else wrote first. */
export async function unlessOvertaken<T>(write: Promise<T>): Promise<T | null> {
  try {
    return await write;
  } catch (error) {
    if (error instanceof JetStreamApiError && conflictCodes.includes(error.code)) return null;
    throw error;
  }
}
