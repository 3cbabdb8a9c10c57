import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

export interface FolderEntry {
  /** Relative to the folder. */
  path: string;
  stats: Stats;
}

/** A folder's files, folders and links, parents first and in a fixed order. Links are not followed. */
export async function* entriesOf(folder: string, only?: string[], parent = ''): AsyncGenerator<FolderEntry> {
  const names = (await readdir(join(folder, parent))).filter((name) => only?.includes(name) ?? true).sort();
  const entries = await Promise.all(
    names.map(async (name) => ({ path: join(parent, name), stats: await lstat(join(folder, parent, name)) })),
  );
  for (const entry of entries) {
    const { path, stats } = entry;
    if (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) yield entry;
    if (stats.isDirectory()) yield* entriesOf(folder, undefined, path);
  }
}
