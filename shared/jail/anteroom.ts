import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Fault } from '../errors/index.ts';
import { memoryFile } from '../linux/index.ts';
import { type Role, homeFolder } from './jail.ts';
import { hostUidOf } from './ownership.ts';
import { programPath } from './programs.ts';
import { type Mount, systemMountsWith } from './runtime.ts';

/** Where the anteroom lays the runtime out, to become a jail's root. */
export const rootFolder = '/jail';
export const writableFolders = ['/app', '/tmp', homeFolder, '/workspace'];

/** Storage for a jail's writable folders: memory of a fixed size, or a host folder that lasts. */
export type Store = { target: string } & ({ bytes: number; noExec?: boolean } | { hostFolder: string });

/**
 * The outer of a jail's two stages: a mount and user namespace that no untrusted code sees.
 * It shows a role's uid the toolchains that lie under a private home, counts the role's processes apart from
 * everyone else's, and holds the stores, which therefore vanish however this process ends.
 */
export interface Anteroom extends AsyncDisposable {
  /** The words that run a program in it, as the role. */
  entry: string[];
  hostPath(path: string): string;
}

const infoFd = 3;

export async function openAnteroom(role: Role, mounts: Mount[], stores: Store[]): Promise<Anteroom> {
  const uid = hostUidOf(role);
  const files: number[] = [];
  const passFile = (content: string): number => infoFd + files.push(memoryFile(content));
  const args = [
    ...ownSystem().flatMap((mount) => mountArguments(mount, '/', passFile)),
    ...['--bind', '/proc', '/proc', '--dev-bind', '/dev', '/dev', '--dir', '/tmp'],
    ...['/', '/proc', '/dev', ...writableFolders].flatMap((path) => openFolders(join(rootFolder, path))),
    ...mounts.flatMap((mount) => mountArguments(mount, rootFolder, passFile)),
    ...stores.flatMap(storeArguments),
    ...['--info-fd', String(infoFd)],
    ...forbidExec(stores, uid),
    ...(uid === null ? [] : becomeUser(uid)),
    // It keeps the namespaces alive until its stdin closes.
    '/bin/cat',
  ];
  const holder = spawn(programPath('bwrap'), args, {
    env: {},
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', ...files],
    // In a group of its own, so that Ctrl-C reaches only us.
    detached: true,
  });
  files.forEach((fd) => closeSync(fd));

  const closed = once(holder, 'close');
  const [info, complaint] = [text(holder.stdio[infoFd] as Readable), text(holder.stderr!)];
  holder.stdin!.on('error', () => {}).write('\n');
  if (!(await Promise.race([once(holder.stdout!, 'data'), closed.then(() => null)]))) throw setupFault(await complaint);

  const pid = (JSON.parse(await info) as { 'child-pid': number })['child-pid'];
  const credentials = uid === null ? ['--preserve-credentials'] : [`--setuid=${uid}`, `--setgid=${uid}`];
  return {
    entry: [programPath('nsenter'), `--target=${pid}`, '--mount', '--user', ...credentials],
    hostPath: (path) => `/proc/${pid}/root${path}`,
    async [Symbol.asyncDispose]() {
      holder.stdin!.end();
      await closed;
    },
  };
}

export function setupFault(complaint: string): Fault {
  return new Fault('jail-failed', `a jail could not be set up: ${complaint.trim().split('\n')[0] || 'it was killed'}`, {
    remedy: 'run "frontier doctor"',
    retryable: true,
  });
}

/** What the programs of the inner stage need, wherever they were installed. */
function ownSystem(): Mount[] {
  const folders = [dirname(programPath('bwrap')), dirname(programPath('prlimit'))];
  return systemMountsWith(folders.flatMap((folder) => [folder, join(folder, '../lib')]));
}

/** Bubblewrap has no such flag. Once set here, it is locked for the inner stage. */
function forbidExec(stores: Store[], uid: number | null): string[] {
  const store = stores.find((one) => 'noExec' in one && one.noExec);
  if (!store) return ['--'];
  const remount = '"$0" --no-mtab -o remount,bind,noexec,nosuid,nodev "$1" && shift && exec "$@"';
  const capability = uid === null ? ['--cap-add', 'CAP_SYS_ADMIN'] : [];
  return [...capability, '--', '/bin/sh', '-c', remount, programPath('mount'), store.target];
}

function becomeUser(uid: number): string[] {
  const switchUser = [programPath('setpriv'), `--reuid=${uid}`, `--regid=${uid}`, '--clear-groups', '--no-new-privs'];
  return [...switchUser, programPath('unshare'), '--map-current-user'];
}

function mountArguments(mount: Mount, root: string, passFile: (content: string) => number): string[] {
  const target = join(root, mount.target);
  const parents = openFolders(dirname(target));
  switch (mount.kind) {
    case 'bind':
      return [...parents, '--ro-bind', mount.source, target];
    case 'link':
      return [...parents, '--symlink', mount.source, target];
    case 'empty-folder':
      return ['--tmpfs', target];
    case 'file':
      return [...parents, '--perms', '0644', '--ro-bind-data', String(passFile(mount.content)), target];
  }
}

function storeArguments(store: Store): string[] {
  if ('hostFolder' in store) return ['--bind', store.hostFolder, store.target];
  return ['--size', String(store.bytes), '--tmpfs', store.target];
}

/** Makes a folder and its parents so that any uid can pass. Those that a mount makes are private. */
function openFolders(path: string): string[] {
  return path === '/' ? [] : ['--perms', '0755', '--dir', path];
}
