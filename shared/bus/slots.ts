import { EventEmitter, once } from 'node:events';

/** Bounds how much a worker has in hand. */
export class Slots {
  readonly capacity: number;
  readonly #held = new Set<Promise<void>>();
  readonly #events = new EventEmitter();

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** Takes a slot, even beyond the capacity, until the work ends. The work handles its own errors. */
  hold(work: Promise<void>): void {
    const held = work.finally(() => {
      this.#held.delete(held);
      this.#events.emit('freed');
    });
    this.#held.add(held);
  }

  async vacancy(signal: AbortSignal): Promise<void> {
    while (this.#held.size >= this.capacity) await once(this.#events, 'freed', { signal });
  }

  async allFreed(): Promise<void> {
    while (this.#held.size > 0) await once(this.#events, 'freed');
  }
}
