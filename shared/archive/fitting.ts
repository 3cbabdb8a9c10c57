import type { FolderEntry } from './entries.ts';
import type { SizeLimits } from './limits.ts';

/** What must go for the rest to fit: the deepest entries past the count, and then the largest files. */
export function excessOf(entries: FolderEntry[], limits: SizeLimits): FolderEntry[] {
  // A parent sorts before all that it holds, so nothing is kept without its folder.
  const byDepth = entries
    .map((entry) => ({ entry, depth: entry.path.split('/').length }))
    .sort((a, b) => a.depth - b.depth)
    .map(({ entry }) => entry);
  const counted = byDepth.slice(0, limits.entries);

  const largest = [];
  let bytes = counted.reduce((sum, { stats }) => sum + stats.size, 0);
  for (const file of counted.filter(({ stats }) => stats.isFile()).sort((a, b) => b.stats.size - a.stats.size)) {
    if (bytes <= limits.bytes) break;
    bytes -= file.stats.size;
    largest.push(file);
  }
  return largest.concat(byDepth.slice(limits.entries));
}
