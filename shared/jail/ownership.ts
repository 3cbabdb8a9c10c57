import { execFile } from 'node:child_process';
import { chownSync, mkdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { unlockTree } from '../scratch/index.ts';
import type { Role } from './jail.ts';

const run = promisify(execFile);

/** The two sides have the published grader's uids. */
const uids: Record<Role, number> = { candidate: 50001, reference: 50002, agent: 50003 };

/** The host uid and gid of a role. Null without root, where everything runs as this user. */
export function hostUidOf(role: Role): number | null {
  return process.getuid?.() === 0 ? uids[role] : null;
}

export function makeFolderFor(role: Role, path: string): void {
  mkdirSync(path, { mode: 0o755 });
  const uid = hostUidOf(role);
  if (uid !== null) chownSync(path, uid, uid);
}

/** Copies a folder's contents with their modes, times and links, and hands the copy to a role. */
export async function copyFolderFor(role: Role, source: string, target: string): Promise<void> {
  await run('cp', ['-RP', '--preserve=mode,timestamps', '--', `${source}/.`, target]);
  const uid = hostUidOf(role);
  if (uid !== null) await run('chown', ['-hR', `+${uid}:+${uid}`, '--', target]);
}

/** An `/app` is writable, even if it comes from a read-only installation. */
export async function copyAppFor(role: Role, source: string, target: string): Promise<void> {
  await copyFolderFor(role, source, target);
  await unlockTree(target);
}
