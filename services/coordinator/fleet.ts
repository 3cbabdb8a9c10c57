import type { Advert, Stage } from '../../shared/contracts/index.ts';

/** The workers that have been heard from lately. */
export class Fleet {
  readonly #silenceMs: number;
  readonly #workers = new Map<string, { advert: Advert; heardAt: number }>();
  #pools = '';

  constructor(silenceMs: number) {
    this.#silenceMs = silenceMs;
  }

  get adverts(): Advert[] {
    return [...this.#workers.values()].map(({ advert }) => advert);
  }

  has(stage: Stage, pool: string): boolean {
    return this.adverts.some((advert) => advert.stage === stage && advert.pool === pool);
  }

  /** Takes in an advert, or null for one that was withdrawn. Says whether a pool has come or gone. */
  hear(worker: string, advert: Advert | null, now: number): boolean {
    if (advert) this.#workers.set(worker, { advert, heardAt: now });
    else this.#workers.delete(worker);
    for (const [silent, { heardAt }] of this.#workers) {
      if (now - heardAt > this.#silenceMs) this.#workers.delete(silent);
    }
    const before = this.#pools;
    this.#pools = [...new Set(this.adverts.map(({ stage, pool }) => `${stage}.${pool}`))].sort().join();
    return this.#pools !== before;
  }
}
