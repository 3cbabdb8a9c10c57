import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeRules } from '../services/verifier/index.ts';
import { digestFolder, listFolder } from '../shared/archive/index.ts';
import { findToolchain } from '../shared/jail/index.ts';
import { starterTasksFolder } from '../shared/package/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import { findTasks, languagesOf, loadSuite, loadTask } from '../shared/task/index.ts';
import { freezeTask } from './freeze.ts';

const asProse = (text) => text.replace(/\s+/g, ' ').trim();

describe.each(await findTasks(starterTasksFolder))('$name', (task) => {
  test('is current: if this fails, run `make tasks`', async ({ skip }) => {
    const toolchains = await Promise.all(languagesOf(task).map(findToolchain));
    skip(!toolchains.every(Boolean), 'this host lacks a toolchain');

    await using scratch = await scratchFolder();
    await cp(task.folder, scratch.path, { recursive: true });
    await freezeTask(await loadTask(scratch.path), new AbortController().signal);
    expect(await digestFolder(scratch.path)).toBe(await digestFolder(task.folder));
  });

  test('states its rules, its cost and what it requires', async () => {
    const instruction = asProse(await readFile(join(task.folder, 'instruction.md'), 'utf8'));
    const { tolerance } = await loadSuite(task);

    expect(instruction).toContain(asProse(describeRules(task.rules)));
    expect(instruction).toContain(task.cost === 'cycles' ? 'The cost is simulator cycles' : 'The cost is time');
    expect(instruction).toContain(
      task.requiredSpeedup ? `The required speedup is ${task.requiredSpeedup}x` : 'No particular speedup is required',
    );
    if (tolerance) expect(instruction).toContain(`<= ${tolerance.atol} + ${tolerance.rtol} * |original|`);
  });

  test('holds no link, which npm would drop', async () => {
    expect((await listFolder(task.folder)).filter(({ stats }) => stats.isSymbolicLink())).toEqual([]);
  });
});
