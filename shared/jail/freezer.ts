import { existsSync, mkdirSync, readFileSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readKernelFile, untilKernel } from '../linux/index.ts';

/** A cgroup that holds a jail still. Unlike SIGSTOP, nothing that a process arranges beforehand can undo it. */
export interface Freezer extends Disposable {
  freeze(): Promise<void>;
  thaw(): void;
}

const groupName = /^frontier-(\d+)$/;

/** Moves a jail's init into a cgroup of its own. Null where this user may not. */
export function freezerFor(initPid: number): Freezer | null {
  const parent = ownCgroup();
  if (parent === null) return null;
  const group = join(parent, `frontier-${initPid}`);
  try {
    removeAbandonedGroups(parent);
    mkdirSync(group);
    writeFileSync(join(group, 'cgroup.procs'), String(initPid));
  } catch {
    removeIfEmpty(group);
    return null;
  }
  return {
    async freeze() {
      writeFileSync(join(group, 'cgroup.freeze'), '1');
      await untilKernel('for a side to freeze', () =>
        readFileSync(join(group, 'cgroup.events'), 'utf8').includes('frozen 1'),
      );
    },
    thaw: () => writeFileSync(join(group, 'cgroup.freeze'), '0'),
    [Symbol.dispose]: () => removeIfEmpty(group),
  };
}

/** Our place in the version 2 hierarchy, which is mounted alone or beside version 1. */
function ownCgroup(): string | null {
  const root = ['/sys/fs/cgroup', '/sys/fs/cgroup/unified'].find((path) =>
    existsSync(join(path, 'cgroup.controllers')),
  );
  const place = readKernelFile('/proc/self/cgroup')?.match(/^0::(.*)$/m)?.[1];
  return root && place ? join(root, place) : null;
}

/** A killed stopwatch leaves its groups behind. */
function removeAbandonedGroups(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = groupName.exec(name)?.[1];
    if (pid && !existsSync(`/proc/${pid}`)) removeIfEmpty(join(parent, name));
  }
}

function removeIfEmpty(group: string): void {
  try {
    rmdirSync(group);
  } catch {
    // It is gone already, or the next sweep takes it.
  }
}
