import { createLogUpdate } from 'log-update';
import { type Bus, together } from '../../shared/bus/index.ts';
import { labelOf } from '../../shared/campaign/index.ts';
import { type CampaignRecord, type LogEntry, type TrialState, trialCount } from '../../shared/contracts/index.ts';
import { printable, ratio, tell } from './text.ts';

interface LiveTrial {
  state: TrialState;
  activity: string;
}

const redrawMs = 200;
const mostLiveRows = 20;

/** A campaign's progress on stderr: a block that is redrawn on a terminal, and plain lines elsewhere. */
export class ProgressDisplay implements Disposable {
  readonly #campaign: CampaignRecord;
  readonly #live = new Map<number, LiveTrial>();
  readonly #screen =
    process.stderr.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(process.stderr, { showCursor: true }) : null;
  readonly #timer = this.#screen ? setInterval(() => this.#draw(), redrawMs) : undefined;
  readonly #startedAt = Date.now();
  #done = 0;

  constructor(campaign: CampaignRecord) {
    this.#campaign = campaign;
  }

  /** Shows what happens until the signal fires, and then throws its reason. */
  follow(bus: Bus, signal: AbortSignal): Promise<never> {
    const trials = { campaign: this.#campaign.name };
    return together(signal, [
      async (watching) => {
        for await (const entry of await bus.trials.follow(trials, watching)) this.#onEntry(entry);
      },
      async (watching) => {
        for await (const event of await bus.progress.follow(trials, watching))
          this.#onActivity(event.trial.number, event.activity);
      },
    ]) as Promise<never>;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#screen?.clear();
  }

  #onEntry({ event, state }: LogEntry): void {
    const { key, job, verdict } = state;
    if (event === 'done') {
      this.#live.delete(key.number);
      this.#done += 1;
      const result = verdict
        ? `${verdict.outcome}${verdict.speedup ? ` ${ratio(verdict.speedup)}` : ''}`
        : `no verdict: ${state.fault?.message}`;
      return this.#keep(`[${this.#done}/${trialCount(this.#campaign)}] ${nameOf(state)}: ${result}`);
    }
    const activity =
      event === 'checkpoint' ? (this.#live.get(key.number)?.activity ?? '') : job && !job.holder ? 'queued' : '';
    this.#live.set(key.number, { state, activity });
    if (event === 'started' && !this.#screen) {
      tell(`${nameOf(state)}: ${job!.stage}${job!.attempts > 1 ? `, attempt ${job!.attempts}` : ''}`);
    }
  }

  #onActivity(number: number, activity: string): void {
    const trial = this.#live.get(number);
    if (!trial || trial.activity === activity) return;
    trial.activity = activity;
    // Plain lines leave out what a worker is busy with, but not that a trial has no worker to go to.
    if (!this.#screen && activity.startsWith('waiting:')) tell(`${nameOf(trial.state)}: ${activity}`);
  }

  #keep(line: string): void {
    if (this.#screen) this.#screen.persist(printable(line));
    else tell(line);
  }

  #draw(): void {
    const trials = [...this.#live.values()].slice(0, mostLiveRows);
    const width = Math.max(0, ...trials.map(({ state }) => nameOf(state).length));
    const rows = trials.map(({ state, activity }) =>
      ['', nameOf(state).padEnd(width), (state.job?.stage ?? '').padEnd('provision'.length), activity].join('  '),
    );
    const elapsedSeconds = Math.round((Date.now() - this.#startedAt) / 1000);
    const total = `${this.#done} of ${trialCount(this.#campaign)} done, ${this.#live.size} in flight, ${elapsedSeconds} s`;
    const columns = process.stderr.columns || undefined;
    this.#screen!([...rows, total].map((row) => printable(row).slice(0, columns)).join('\n'));
  }
}

function nameOf({ task, agent, repeat, repeats }: TrialState): string {
  return [labelOf(task), agent.model, repeats > 1 && `#${repeat}`].filter(Boolean).join(' ');
}
