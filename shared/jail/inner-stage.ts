import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { join } from 'node:path';
import { fieldOf, memoryFile, readKernelFile } from '../linux/index.ts';
import { type Anteroom, rootFolder, writableFolders } from './anteroom.ts';
import type { Command } from './jail.ts';
import { programPath } from './programs.ts';
import { type Runtime, isWithin } from './runtime.ts';
import { seccompFilter } from './seccomp.ts';

/** The inner of a jail's two stages: the namespaces and limits that one program runs in. */
export interface InnerStage {
  anteroom: Anteroom;
  runtime: Runtime;
  subject: 'graded-code' | 'agent';
  /** Bubblewrap's arguments that mount the writable folders and `/dev/shm`. */
  writable: string[];
  limits: { processes: number; descriptors: number; fileBytes: number };
  timedOn?: readonly number[];
  /** Only ever for an agent. */
  sharesNetwork?: boolean;
}

export interface Descriptors {
  stdin: number | 'ignore';
  stdout: number;
  stderr: number;
  /** Gets a JSON line with the jail's first pid, and then one with the exit code. */
  status: number;
  /** The program starts once this is readable, and dies with us. Without it the program is detached. */
  gate?: number;
}

const [argumentsFd, seccompFd, statusFd, gateFd] = ['3', '4', '5', '6'];

export function spawnInnerStage(stage: InnerStage, command: Command, fds: Descriptors): ChildProcess {
  const options = [
    ...['--unshare-all', '--unshare-user', '--disable-userns', '--new-session'],
    ...(stage.sharesNetwork ? ['--share-net'] : []),
    ...['--uid', '1000', '--gid', '1000', '--hostname', 'jail'],
    ...['--ro-bind', rootFolder, '/', '--proc', '/proc', '--dev', '/dev'],
    ...stage.writable,
    ...toolchainsUnderWritableFolders(stage.runtime),
    ...['--remount-ro', '/dev', '--chdir', command.cwd, '--seccomp', seccompFd, '--json-status-fd', statusFd],
    ...(fds.gate === undefined ? [] : ['--block-fd', gateFd, '--die-with-parent']),
    ...Object.entries({ ...stage.runtime.environment, ...command.environment }).flatMap((pair) => [
      '--setenv',
      ...pair,
    ]),
  ];
  if (options.some((option) => option.includes('\0'))) throw new TypeError('a path or variable holds a NUL character');

  // Options travel in a file, because a command line shows its secrets to every user of the host.
  const files = [memoryFile(options.map((option) => `${option}\0`).join('')), memoryFile(seccompFilter(stage.subject))];
  const [program, ...args] = [...wrappersOf(stage), programPath('bwrap'), '--args', argumentsFd, '--', ...command.argv];
  try {
    return spawn(program!, args, {
      env: {},
      stdio: [fds.stdin, fds.stdout, fds.stderr, ...files, fds.status, fds.gate ?? 'ignore'],
      detached: true,
    });
  } finally {
    files.forEach((fd) => closeSync(fd));
  }
}

/** What bubblewrap has reported so far. */
export function readStatus(text: string): { initPid?: number; exitCode?: number } {
  const reports = text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Record<string, number>);
  return { initPid: reports[0]?.['child-pid'], exitCode: reports[1]?.['exit-code'] };
}

/** Bubblewrap drops its capabilities last, and then sleeps only on the gate or on the program. */
export function isSetUp(initPid: number | undefined): boolean {
  const status = initPid === undefined ? null : readKernelFile(`/proc/${initPid}/status`);
  return Number(`0x${fieldOf(status, 'CapPrm')}`) === 0 && fieldOf(status, 'State')![0] === 'S';
}

function wrappersOf({ anteroom, limits, timedOn }: InnerStage): string[] {
  return [
    ...anteroom.entry,
    ...[programPath('prlimit'), `--nproc=${limits.processes}`, `--nofile=${limits.descriptors}`],
    ...[`--fsize=${limits.fileBytes}`, '--core=0'],
    ...(timedOn ? [programPath('taskset'), '--cpu-list', timedOn.join(','), programPath('setarch'), '-R'] : []),
  ];
}

/** A toolchain under `/tmp`, say, would be covered by the jail's own. */
function toolchainsUnderWritableFolders({ mounts }: Runtime): string[] {
  return mounts
    .filter(({ kind, target }) => kind === 'bind' && writableFolders.some((folder) => isWithin(target, folder)))
    .flatMap(({ target }) => ['--ro-bind', join(rootFolder, target), target]);
}
