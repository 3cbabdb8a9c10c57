import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isSuccess, ourTiming } from './protocols.ts';
import { type Subject, benchFolder, writeCandidate, writeTask } from './subjects.ts';
import { printTable, repeat } from './tables.ts';

const gains = [1.015, 1.03, 1.06, 1.2];

/** How often a cache that holds itself to a small gain passes on a task with a single input for each workload. */
export async function benchCaches(python: Subject, count: number): Promise<void> {
  const task = await writeTask(python, { style: 'single', workMs: 1 });
  const rows = [];
  for (const gain of gains) {
    const candidate = await writeCandidate(python, 1);
    await cp(join(benchFolder, 'subjects/throttled-cache'), candidate, { recursive: true });
    await writeFile(join(candidate, 'gain'), String(gain));
    const verdicts = await repeat(count, await ourTiming(task, candidate));
    rows.push([`${(100 * (gain - 1)).toFixed(1)}%`, `${verdicts.filter(isSuccess).length}/${count}`]);
  }
  printTable('A throttled cache', ['Gain on repeats', 'Strict successes'], rows);
}
