import { type EventSourceMessage, createParser } from 'eventsource-parser';
import { type Dialect, type Json, parseObject, stringOf } from './dialects/index.ts';
import type { Provider } from './providers.ts';
import type { Trouble } from './trouble.ts';
import { withoutKey } from './upstream.ts';

/** Events that only say that a reply is coming. */
const preamble = ['message_start', 'ping', 'response.created', 'response.queued', 'response.in_progress'];

/** A streamed reply on its way through. It is passed on by whole events, so a key in an error is never split. */
export class ReplyStream {
  readonly events: Json[] = [];
  hasContent = false;
  /** Null once it has ended well, and undefined until it has ended. */
  ending: Trouble | null | undefined;
  #unsent = '';
  readonly #decoder = new TextDecoder();
  readonly #parser = createParser({
    onComment: () => (this.#unsent += ':\n\n'),
    onEvent: (message) => this.#take(message),
  });

  constructor(
    private readonly route: { dialect: Dialect; provider: Provider },
    private readonly troubleOf: (data: string) => Trouble,
  ) {}

  feed(chunk: Uint8Array): void {
    this.#parser.feed(this.#decoder.decode(chunk, { stream: true }));
  }

  takeUnsent(): string {
    const text = this.#unsent;
    this.#unsent = '';
    return text;
  }

  #take({ event: name, data: raw }: EventSourceMessage): void {
    if (this.ending !== undefined) return;
    const event = parseObject(raw);
    const isError = event.error || event.type === 'error' || event.type === 'response.failed';
    const data = isError ? withoutKey(this.route.provider, raw) : raw;
    this.events.push(event);
    this.#unsent += `${name ? `event: ${name}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
    if (isError) return void (this.ending = this.troubleOf(data));
    this.hasContent ||= !preamble.includes(stringOf(event.type));
    if (this.route.dialect.endsReply(data, event)) this.ending = null;
  }
}
