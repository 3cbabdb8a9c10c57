import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { type Stats, chmodSync, constants, lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { writeCanonicalJson } from '../json/index.ts';
import type { Lines } from './channels.ts';
import { SideFailure } from './side-failure.ts';

/** Ten times what a fixture may hold. */
const limits = { entries: 100_000, bytes: 640 * 2 ** 20, pathBytes: 3500 };
const slash = Buffer.from('/');

/** The published tree channel. Whoever wrote the workspace must have ended, so that no entry turns into a link. */
export function treeLines(workspace: string, exclude: readonly string[]): Lines {
  const root = Buffer.from(`${workspace}/`);
  const lines: Lines = [];
  let bytes = 0;
  const visit = (folder: Buffer): void => {
    for (const name of readdirSync(folder, 'buffer')) {
      if (exclude.includes(name.toString())) continue;
      const path = Buffer.concat([folder, name]);
      const stats = lstatSync(path);
      bytes += stats.size;
      if (lines.length >= limits.entries || bytes > limits.bytes || path.length > limits.pathBytes) {
        throw new SideFailure('left a file tree too large to compare', '');
      }
      lines.push(writeCanonicalJson([textOf(path.subarray(root.length)), describe(path, stats)]));
      if (stats.isDirectory()) whileReadable(path, stats, () => visit(Buffer.concat([path, slash])));
    }
  };
  whileReadable(root, lstatSync(workspace), () => visit(root));
  return lines.sort();
}

function describe(path: Buffer, stats: Stats): string {
  if (stats.isDirectory()) return 'directory';
  if (stats.isSymbolicLink()) return `link ${textOf(readlinkSync(path, 'buffer'))}`;
  if (!stats.isFile()) return `special ${(stats.mode & constants.S_IFMT).toString(8)}`;
  const hash = createHash('sha256').update(whileReadable(path, stats, () => readFileSync(path)));
  return `file ${stats.mode & 0o111 ? 'x' : '-'} ${stats.size} ${hash.digest('hex')}`;
}

/** Without root we must unlock what a program locked, and lock it again for the next step. */
function whileReadable<T>(path: Buffer, stats: Stats, read: () => T): T {
  const needed = stats.isDirectory() ? 0o500 : 0o400;
  if ((stats.mode & needed) === needed) return read();
  chmodSync(path, stats.mode | needed);
  try {
    return read();
  } finally {
    chmodSync(path, stats.mode);
  }
}

/** A file name as Python has it: each byte that is not UTF-8 becomes a lone surrogate. */
function textOf(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  const length = [1, 2, 3, 4].find((bytes) => isUtf8(name.subarray(0, bytes)));
  const first = length ? name.toString('utf8', 0, length) : String.fromCharCode(0xdc00 + name[0]!);
  return first + textOf(name.subarray(length ?? 1));
}
