import { createHash } from 'node:crypto';
import { type Json, type JsonObject, readJson, writeCanonicalJson } from '../json/index.ts';

/** A call's observed behaviour. */
export interface Reply {
  ok: boolean;
  value: Json;
  error: Json;
  /** The arguments after the call. Absent unless the task observes them. */
  args?: Json;
}

/** A side broke the wire protocol, so nothing more that it says can be matched to a request. */
export class ProtocolError extends Error {}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const moduleFailure = /Cannot find module|module resolution failed|ERR_MODULE_NOT_FOUND/;

/** Reads the reply to request `id` as the published grader does. */
export function readReply(line: Uint8Array, id: number, observesArguments: boolean): Reply {
  const envelope = readEnvelope(line);
  const replyId = envelope.get('id');
  if (!(typeof replyId === 'bigint' || typeof replyId === 'number') || Number(replyId) !== id) {
    throw new ProtocolError("replied with another request's id");
  }
  const reply: Reply = isTruthy(envelope.get('ok') ?? null)
    ? { ok: true, value: envelope.get('value') ?? null, error: '' }
    : { ok: false, value: null, error: envelope.has('error') ? normalizeError(envelope.get('error')!) : '' };
  return observesArguments ? { ...reply, args: envelope.get('args') ?? null } : reply;
}

export function canonicalReply(reply: Reply): string {
  return writeCanonicalJson(new Map(Object.entries(reply)));
}

export function digestReply(reply: Reply): string {
  return digestOf(canonicalReply(reply));
}

export function digestOf(content: string | Uint8Array): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}

function readEnvelope(line: Uint8Array): JsonObject {
  let envelope: Json;
  try {
    envelope = readJson(utf8.decode(line));
  } catch (cause) {
    throw new ProtocolError('wrote a line that is not JSON', { cause });
  }
  if (!(envelope instanceof Map)) throw new ProtocolError('wrote a line that is not a JSON object');
  return envelope;
}

/** Python's truth, in which NaN is true and an empty list is false. */
function isTruthy(value: Json): boolean {
  if (value instanceof Map) return value.size > 0;
  if (Array.isArray(value)) return value.length > 0;
  return Boolean(value) || Number.isNaN(value);
}

/** Evens out the two messages that differ between versions of Python and of Node. */
function normalizeError(error: Json): Json {
  if (error === 'ValueError: max() iterable argument is empty') return 'ValueError: max() arg is an empty sequence';
  return typeof error === 'string' && moduleFailure.test(error) ? 'Error: module resolution failed' : error;
}
