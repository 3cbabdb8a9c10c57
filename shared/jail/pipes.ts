import { closeSync, fchmodSync, readSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { POLLIN, POLLOUT, PollSet, growPipe, makeNonBlocking, makePipe, writeSome } from '../linux/index.ts';

const outputs = ['stdout', 'stderr', 'status'] as const;
type Output = (typeof outputs)[number];
const stdinSlot = outputs.length;

/** Most requests and replies then pass in one write. */
const pipeBytes = 256 * 1024;
const incoming = Buffer.allocUnsafe(pipeBytes);
const newline = 0x0a;

/** Our ends of a jailed process's streams. They are served by poll(2), with no event loop in between. */
export class Pipes implements Disposable {
  /** The ends to hand to the process. */
  readonly theirs: Record<Output | 'stdin', number>;
  /** Bytes of stdout and stderr that have not been taken. */
  heldBytes = 0;
  holdsLine = false;
  status = '';

  private readonly ours = new Map<Output | 'stdin', number>();
  private readonly chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  private readonly ready = new PollSet(outputs.length + 1);
  private unsent: Uint8Array = new Uint8Array();
  private closeWhenSent = false;

  constructor() {
    const [stdin, stdout, stderr, status] = [makePipe(), makePipe(), makePipe(), makePipe()];
    this.theirs = { stdin: stdin.readFd, stdout: stdout.writeFd, stderr: stderr.writeFd, status: status.writeFd };
    this.ours
      .set('stdin', stdin.writeFd)
      .set('stdout', stdout.readFd)
      .set('stderr', stderr.readFd)
      .set('status', status.readFd);
    makeNonBlocking(stdin.writeFd);
    for (const { readFd } of [stdin, stdout]) growPipe(readFd, pipeBytes);
    // Opening /dev/stdin or /dev/stdout checks the pipe's own mode against the jail's uid.
    for (const { readFd } of [stdin, stdout, stderr]) fchmodSync(readFd, 0o666);
    outputs.forEach((name, slot) => this.ready.watch(slot, this.ours.get(name)!, POLLIN));
  }

  isOpen(name: Output): boolean {
    return this.ours.has(name);
  }

  send(input: Uint8Array, thenClose: boolean): void {
    this.unsent = input;
    this.closeWhenSent = thenClose;
    this.writeStdin();
  }

  /** Moves what can be moved, blocking this thread for at most the timeout. False if nothing could. */
  transfer(timeoutMs: number): boolean {
    if (!this.ready.wait(timeoutMs)) return false;
    if (this.ready.isReady(stdinSlot)) this.writeStdin();
    for (let slot = 0; slot < outputs.length; slot++) if (this.ready.isReady(slot)) this.read(slot);
    return true;
  }

  /** The same for a process with other work to do: a quick reply is still caught at once, a slow one by timer. */
  async transferPolitely(quietMs: number): Promise<boolean> {
    if (this.transfer(quietMs < 1 ? 1 : 0)) return true;
    await setTimeout(Math.min(1 + quietMs / 20, 20));
    return this.transfer(0);
  }

  take(): { stdout: Buffer; stderr: Buffer } {
    this.heldBytes = 0;
    this.holdsLine = false;
    return { stdout: Buffer.concat(this.chunks.stdout.splice(0)), stderr: Buffer.concat(this.chunks.stderr.splice(0)) };
  }

  [Symbol.dispose](): void {
    for (const name of this.ours.keys()) this.close(name);
  }

  private writeStdin(): void {
    const fd = this.ours.get('stdin');
    if (fd === undefined) return;
    const written = writeSome(fd, this.unsent);
    this.unsent = this.unsent.subarray(written ?? this.unsent.length);
    if (this.unsent.length > 0) return this.ready.watch(stdinSlot, fd, POLLOUT);
    this.ready.ignore(stdinSlot);
    if (this.closeWhenSent) this.close('stdin');
  }

  private read(slot: number): void {
    const name = outputs[slot]!;
    const bytes = incoming.subarray(0, readSync(this.ours.get(name)!, incoming));
    if (bytes.length === 0) {
      this.ready.ignore(slot);
      this.close(name);
    } else if (name === 'status') {
      this.status += bytes.toString();
    } else {
      this.chunks[name].push(Buffer.from(bytes));
      this.heldBytes += bytes.length;
      this.holdsLine ||= name === 'stdout' && bytes.includes(newline);
    }
  }

  private close(name: Output | 'stdin'): void {
    closeSync(this.ours.get(name)!);
    this.ours.delete(name);
  }
}
