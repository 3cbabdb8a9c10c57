import type { ServerResponse } from 'node:http';
import { messageOf } from '../../../shared/errors/index.ts';
import type { Backoff } from './backoff.ts';
import { type Dialect, type Json, parseObject } from './dialects/index.ts';
import type { Overseer } from './overseer.ts';
import type { Provider } from './providers.ts';
import { ReplyStream } from './reply-stream.ts';
import { type Trouble, troubleOf, unavailable } from './trouble.ts';
import { type Answer, type Call, send, withoutKey } from './upstream.ts';

export interface Route {
  provider: Provider;
  dialect: Dialect;
  model: string;
  /** Counting a request's tokens costs nothing, and is no step. */
  isFree: boolean;
}

export interface Line {
  overseer: Overseer;
  backoff: Backoff;
  /** How long calls may keep failing before the model is paused. */
  patienceMs: number;
  closing: AbortSignal;
  /** When the provider was last heard from, for each call that is with it. */
  heardAt: Map<Exchange, number>;
  /** What the provider said, if it rejected the last call. */
  rejection: string | null;
}

/** An agent takes this status as final, and ends with its conversation saved. */
export function refuse(response: ServerResponse, message: string, status = 400): void {
  const error = { type: 'invalid_request_error', message: `frontier: ${message}` };
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
  response.end(JSON.stringify({ type: 'error', error }));
}

/**
 * One request of an agent, sent as often as it takes. Once a reply has begun it is read to its end, even if the agent
 * hangs up, since only its end says what it cost.
 */
export class Exchange {
  #askedWaitMs = 0;

  constructor(
    private readonly line: Line,
    private readonly route: Route,
    private readonly response: ServerResponse,
  ) {}

  async run(call: Call): Promise<void> {
    const { overseer, backoff, closing, heardAt } = this.line;
    while (!this.response.headersSent) {
      await backoff.wait(closing);
      if (this.response.destroyed) return;
      if (!(await overseer.permits(this.route.model)))
        return refuse(this.response, 'this trial may make no more calls');
      const startedAt = Date.now();
      heardAt.set(this, startedAt);
      const trouble = await this.#try(call).finally(() => heardAt.delete(this));
      closing.throwIfAborted();
      await this.#dealWith(trouble, startedAt);
    }
    this.response.end();
  }

  async #dealWith(trouble: Trouble | null, startedAt: number): Promise<void> {
    const { overseer, backoff, patienceMs } = this.line;
    if (trouble?.kind === 'lasting') return overseer.pause(trouble.fault);
    if (trouble?.kind !== 'passing') {
      if (this.route.isFree) return;
      this.line.rejection = trouble?.message ?? null;
      return backoff.succeed();
    }
    await overseer.delayed(backoff.fail(startedAt, this.#askedWaitMs), trouble.message);
    if (backoff.streakMs > patienceMs) await overseer.pause(unavailable(this.route.provider.name, trouble.message));
  }

  async #try(call: Call): Promise<Trouble | null> {
    let answer: Answer | undefined;
    let body: string | null = null;
    try {
      answer = await send(this.route.provider, call, this.line.closing);
      const isStream = answer.statusCode === 200 && String(answer.headers['content-type']).includes('event-stream');
      if (!isStream) body = await answer.body.text();
    } catch (error) {
      const mayBeBilled = answer ? answer.statusCode === 200 : this.line.closing.aborted;
      if (mayBeBilled && !this.route.isFree) await this.#record({}, false);
      return this.#broken(error);
    }
    this.#askedWaitMs = 1000 * (Number(answer.headers['retry-after']) || 0);
    return body === null ? this.#stream(answer) : this.#deliver(answer.statusCode, body);
  }

  async #deliver(status: number, text: string): Promise<Trouble | null> {
    const body = status === 200 ? text : withoutKey(this.route.provider, text);
    const isBilled = status === 200 && !this.route.isFree;
    const trouble = status === 200 || this.route.isFree ? null : this.#troubleOf(status, body);
    if (trouble && trouble.kind !== 'own') return trouble;
    if (isBilled) await this.#record(parseObject(body), true);
    this.response.writeHead(status, { 'content-type': 'application/json' }).write(body);
    return trouble;
  }

  /** Nothing is passed on until the reply has content, so that a call which fails before then can be sent again. */
  async #stream({ body }: Answer): Promise<Trouble | null> {
    const stream = new ReplyStream(this.route, (data) => this.#troubleOf(null, data));
    const passOn = (): void => {
      if (!this.response.headersSent) this.response.writeHead(200, { 'content-type': 'text/event-stream' });
      this.response.write(stream.takeUnsent());
    };
    let cut: Trouble = { kind: 'passing', message: 'the reply broke off' };
    try {
      for await (const chunk of body.iterator({ destroyOnReturn: false })) {
        this.line.heardAt.set(this, Date.now());
        stream.feed(chunk as Buffer);
        // The last event waits until the call is on record, so that the agent's next call is checked against its cost.
        if (stream.ending !== undefined) break;
        if (stream.hasContent) passOn();
      }
    } catch (error) {
      cut = this.#broken(error);
    }
    // Read to its end, the connection serves the next call.
    body.on('error', () => {}).resume();

    const { ending = cut, hasContent, events } = stream;
    const wasTurnedAway = stream.ending && !hasContent;
    if (!wasTurnedAway) await this.#record(this.route.dialect.assemble(events), ending === null);
    if (hasContent || ending?.kind === 'own') passOn();
    return ending;
  }

  #record(body: Json, whole: boolean): Promise<void> {
    const { dialect, model } = this.route;
    return this.line.overseer.sawCall({
      ...dialect.read(body),
      provider: dialect.provider,
      flavor: dialect.flavor,
      model,
      whole,
    });
  }

  #troubleOf(status: number | null, body: string): Trouble {
    return troubleOf({ provider: this.route.provider.name, model: this.route.model, status, body });
  }

  #broken(error: unknown): Trouble {
    return { kind: 'passing', message: withoutKey(this.route.provider, messageOf(error)) };
  }
}
