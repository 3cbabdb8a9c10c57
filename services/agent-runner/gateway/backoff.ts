import { setTimeout as sleep } from 'node:timers/promises';

const firstDelayMs = 500;
const longestDelayMs = 60_000;
/** A provider that asks for a longer wait is asked again after this long. */
const longestAskedMs = 300_000;

/** One trial's run of failed calls. It spans requests, since an agent sends a broken stream's request again itself. */
export class Backoff {
  #failures = 0;
  #notBefore = 0;
  #streakMs = 0;

  /** How many calls have failed since one last succeeded. */
  get failures(): number {
    return this.#failures;
  }

  /** The time that has been lost since a call last succeeded. */
  get streakMs(): number {
    return this.#streakMs;
  }

  async wait(signal: AbortSignal): Promise<void> {
    const leftMs = this.#notBefore - Date.now();
    if (leftMs > 0) await sleep(leftMs, undefined, { signal });
  }

  /** Returns the time that this failure and its wait take, less what a call beside it has taken already. */
  fail(startedAt: number, askedMs = 0): number {
    // Trials that failed together must not all come back together.
    const ownMs = Math.min(firstDelayMs * 2 ** this.#failures++, longestDelayMs) * (0.5 + Math.random() / 2);
    const notBefore = Math.max(
      this.#notBefore,
      Date.now() + Math.round(Math.max(ownMs, Math.min(askedMs, longestAskedMs))),
    );
    const lostMs = notBefore - Math.max(startedAt, this.#notBefore);
    this.#notBefore = notBefore;
    this.#streakMs += lostMs;
    return lostMs;
  }

  succeed(): void {
    this.#failures = 0;
    this.#streakMs = 0;
  }
}
