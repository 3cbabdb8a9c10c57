import { hasCode } from '../errors/index.ts';
import {
  POLLIN,
  PollSet,
  killProcess,
  fieldOf,
  idsIn,
  processCpuTimeNs,
  readKernelFile,
  readKernelLink,
  statFields,
  untilKernel,
} from '../linux/index.ts';
import type { Command } from './jail.ts';

/** Stopped, dead, or held in the kernel, from where a thread with a stop pending never returns to its own code. */
const haltedStates = new Set(['T', 't', 'Z', 'X', 'D', undefined]);

/** Shared pages are worked out for this many processes at most. That takes their locks, which a fork bomb never frees. */
const mostSharers = 64;

/** Every process in one jail's pid namespace, whatever its group or session. */
export class ProcessTree {
  private readonly namespace: string | null;
  /** The jail's own /proc, which lists just its processes. */
  private readonly proc: string;
  private known = { listing: '', hostPids: [] as number[] };

  constructor(private readonly initPid: number) {
    this.namespace = readKernelLink(`/proc/${initPid}/ns/pid`);
    this.proc = `/proc/${initPid}/root/proc`;
  }

  /** Searching the host's /proc is slow, so it is done only when the jail's own has changed. */
  hostPids(): number[] {
    const listing = idsIn(this.proc).join();
    if (listing !== this.known.listing || !this.known.hostPids.every((pid) => this.holds(pid))) {
      this.known = { listing, hostPids: idsIn('/proc').filter((pid) => this.holds(pid)) };
    }
    return this.known.hostPids;
  }

  /** A process may fork as it is signalled, so this goes on until one pass finds nothing new and nothing running. */
  async stop(): Promise<void> {
    await untilKernel('for a side to stop', () => {
      const pids = this.hostPids();
      for (const pid of pids) send(pid, 'SIGSTOP');
      return pids.every(isHalted) && this.hostPids() === pids;
    });
  }

  continue(): void {
    for (const pid of this.hostPids()) send(pid, 'SIGCONT');
  }

  pageFaults(): number {
    return idsIn(this.proc).reduce((total, pid) => total + Number(statFields(`${this.proc}/${pid}`)[7] ?? 0), 0);
  }

  size(): number {
    return idsIn(this.proc).length;
  }

  cpuTimeNs(): number {
    return this.hostPids().reduce((total, pid) => total + processCpuTimeNs(pid), 0);
  }

  /** Resident sizes are cheap to read but count a shared page once for each process, so they only raise the question. */
  usesMoreThan(bytes: number): boolean {
    const pids = idsIn(this.proc);
    const total = (file: string, field: string): number =>
      pids.reduce((sum, pid) => sum + 1024 * kibibytesOf(`${this.proc}/${pid}`, file, field), 0);
    return total('status', 'VmRSS') > bytes && (pids.length > mostSharers || total('smaps_rollup', 'Pss') > bytes);
  }

  /** Enforces a limit as a container would: the process that took the memory dies, and the agent that ran it lives. */
  killLargestAbove(bytes: number): void {
    if (!this.usesMoreThan(bytes)) return;
    const sizes = this.hostPids().map((pid) => ({ pid, size: kibibytesOf(`/proc/${pid}`, 'status', 'VmRSS') }));
    const [largest] = sizes.sort((left, right) => right.size - left.size);
    if (largest) send(largest.pid, 'SIGKILL');
  }

  /** What the one process beside the init runs. */
  soleCommand(): Command | null {
    const [pid, ...others] = this.hostPids().filter((member) => member !== this.initPid);
    const words = (file: string): string[] => readKernelFile(`/proc/${pid}/${file}`)?.split('\0').slice(0, -1) ?? [];
    const [argv, cwd] = [words('cmdline'), readKernelLink(`/proc/${pid}/cwd`)];
    if (others.length > 0 || argv.length === 0 || cwd === null) return null;
    const variables = words('environ').flatMap((pair) => (pair.includes('=') ? [pair.split(/=(.*)/s, 2)] : []));
    return { argv, cwd, environment: Object.fromEntries(variables) as Record<string, string> };
  }

  private holds(pid: number): boolean {
    return this.namespace !== null && readKernelLink(`/proc/${pid}/ns/pid`) === this.namespace;
  }
}

function isHalted(pid: number): boolean {
  return idsIn(`/proc/${pid}/task`).every((thread) => haltedStates.has(statFields(`/proc/${pid}/task/${thread}`)[0]));
}

/** Asks the last thread, because the first shows no memory once it has left the others running. */
function kibibytesOf(processFolder: string, file: string, field: string): number {
  const thread = idsIn(`${processFolder}/task`).at(-1);
  return parseInt(fieldOf(readKernelFile(`${processFolder}/task/${thread}/${file}`), field) ?? '0');
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}

/** Kills a pid namespace through a descriptor of its init, which the kernel lets end only after all the others. */
export async function killNamespace(initFd: number): Promise<void> {
  const ended = new PollSet(1);
  ended.watch(0, initFd, POLLIN);
  killProcess(initFd);
  await untilKernel('for a jail to end', () => ended.wait(0));
}
