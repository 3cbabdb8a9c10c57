import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { listFolder } from '../archive/index.ts';
import { InputError } from '../errors/index.ts';
import type { Task } from '../task/index.ts';
import { packedNames, parts } from './packing.ts';

/** Refuses paths that would travel with a task. Each is keyed by what a person calls it, and need not exist yet. */
export function refuseIfPacked(tasks: Task[], paths: Record<string, string | undefined>): void {
  const packed = tasks.flatMap(({ folder }) => packedNames.map((name) => realPathOf(join(folder, name))));
  for (const [what, path] of Object.entries(paths)) {
    if (path === undefined) continue;
    const real = realPathOf(resolve(path));
    const part = packed.find((one) => holds(one, real));
    if (part) {
      throw new InputError(
        `${what} ${path}: lies in ${part}, and would be packed with the task; move it, or run from another folder`,
      );
    }
  }
}

/** A task's top-level links are followed. Deeper ones travel as links, and each part is unpacked apart from the rest. */
export async function checkLinks({ folder }: Task): Promise<void> {
  for (const path of packedNames.map((name) => join(folder, name))) {
    if (lstatSync(path, { throwIfNoEntry: false }) && !existsSync(path)) {
      throw new InputError(`${path}: is a link that leads nowhere; mend or remove it`);
    }
  }
  for (const heldOut of [join(folder, 'tests'), join(folder, 'solution')]) {
    const shown = parts.workspace.find((name) => holds(realPathOf(join(folder, name)), realPathOf(heldOut)));
    if (shown) throw new InputError(`${heldOut}: lies in ${shown}, which the agent sees; move it out`);
  }
  for (const { path, stats } of await listFolder(folder, ['tests'])) {
    if (!stats.isSymbolicLink()) continue;
    const link = join(folder, path);
    const target = await readlink(link);
    if (isAbsolute(target) || !holds('tests', join(dirname(path), target))) {
      throw new InputError(`${link}: is a link that leads out of tests/, or is absolute; put a copy in its place`);
    }
  }
}

function holds(folder: string, path: string): boolean {
  return relative(folder, path).split('/')[0] !== '..';
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}
