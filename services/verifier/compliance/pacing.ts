import { setImmediate } from 'node:timers/promises';

const turnMs = 20;

/** Cuts long loops into turns, so that heartbeats go out and an abort is heard. */
export class Pacer {
  readonly signal: AbortSignal;
  #turnEndsMs = 0;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  get isDue(): boolean {
    return performance.now() > this.#turnEndsMs;
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.#turnEndsMs = performance.now() + turnMs;
  }
}
