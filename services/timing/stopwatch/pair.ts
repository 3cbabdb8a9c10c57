import type { Command } from '../../../shared/jail/index.ts';
import { type CallSession, type RawReply, type Side, startSession } from '../../../shared/subject/index.ts';
import type { CallProbe } from '../../../shared/task/index.ts';
import { blaming } from './blame.ts';
import type { Both, SideName } from './job.ts';
import type { UntimedInputs } from './untimed-inputs.ts';

export interface Contender {
  side: Side;
  /** Runs in place of its launcher. */
  command: Command | undefined;
}

/** The two tiny calls that follow a pause. The second shows what such a call costs a side that is awake. */
export interface Waking {
  firstNs: number;
  secondNs: number;
}

export interface Slice {
  costNs: number;
  /** Null if the side was awake already. */
  waking: Waking | null;
  replies: RawReply[];
}

/** Less than any process needs to wake and stop again, and more than a clock's rounding. */
const idleToleranceNs = 20_000;

/** One round's two fresh processes. Only one is ever awake. */
export class Pair implements AsyncDisposable {
  /** The side whose CPU clock moved while it was paused, if one's did. */
  ranWhilePaused: SideName | null = null;
  /** How long each side took to give its first reply. */
  readonly startNs = { reference: 0, candidate: 0 };
  private readonly sessions: Partial<Both<CallSession>> = {};
  private awake: SideName | null = null;

  constructor(
    private readonly contenders: Both<Contender>,
    private readonly environment: Record<string, string>,
    private readonly untimed: UntimedInputs,
    private readonly cores: number,
  ) {}

  get pausedBy(): CallSession['process']['pausedBy'] {
    return this.sessions.candidate!.process.pausedBy;
  }

  /** Makes sure that a side is up, so that no timed call waits for it to start. */
  async start(name: SideName): Promise<void> {
    await this.turnTo(name);
  }

  pageFaults(name: SideName): number {
    return this.sessions[name]!.process.pageFaults();
  }

  /** An untimed call. */
  async call(name: SideName, probe: CallProbe): Promise<RawReply> {
    await this.turnTo(name);
    return this.send(name, probe);
  }

  /** Times calls to one side. It is billed the greater of their wall time and its CPU time for each core. */
  async slice(name: SideName, probes: CallProbe[]): Promise<Slice> {
    const waking = await this.turnTo(name);
    const session = this.sessions[name]!;
    const otherName = name === 'reference' ? 'candidate' : 'reference';
    const other = this.sessions[otherName]!.process;
    const before = { other: other.cpuTimeNs(), own: session.process.cpuTimeNs() };
    const replies = [];
    for (const probe of probes) replies.push(await this.send(name, probe));
    const cpuNs = session.process.cpuTimeNs() - before.own;
    if (Math.abs(other.cpuTimeNs() - before.other) > idleToleranceNs) this.ranWhilePaused = otherName;

    const wallNs = replies.reduce((sum, { elapsedNs }) => sum + elapsedNs, 0);
    return { costNs: Math.max(wallNs, cpuNs / this.cores), waking, replies };
  }

  /** Pauses whichever side is awake, so that it gains nothing from the time that we spend on other things. */
  async rest(): Promise<void> {
    if (this.awake) await this.sessions[this.awake]!.process.pause();
    this.awake = null;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(Object.values(this.sessions).map((session) => session[Symbol.asyncDispose]()));
  }

  private async turnTo(name: SideName): Promise<Waking | null> {
    if (this.awake === name) return null;
    await this.rest();
    this.awake = name;
    const { greeting, wakeUp } = this.untimed;
    const tinyCallNs = async (probe: CallProbe | null): Promise<number> =>
      probe ? (await this.send(name, probe)).elapsedNs : 0;
    if (this.sessions[name]) {
      this.sessions[name].process.resume();
      return { firstNs: await tinyCallNs(wakeUp), secondNs: await tinyCallNs(wakeUp) };
    }
    const { side, command } = this.contenders[name];
    this.sessions[name] = await startSession(side, { command, environment: this.environment, pausable: true });
    this.startNs[name] = await tinyCallNs(greeting);
    return null;
  }

  private send(name: SideName, probe: CallProbe): Promise<RawReply> {
    return blaming(name, probe.id, () => this.sessions[name]!.send(probe.args));
  }
}
