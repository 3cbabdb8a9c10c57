import { cp, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../shared/errors/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import { type Task, checkTask } from '../shared/task/index.ts';
import { assemble, checkSources, copyShims } from './assemble.ts';
import { freezeCalls } from './freeze-calls.ts';
import { freezeScenarios } from './freeze-scenarios.ts';
import { generateInputs } from './inputs.ts';
import type { Frozen } from './repeats.ts';

const wholeTree = { recursive: true, verbatimSymlinks: true };
const generatedFolders = ['reference', 'simulator', 'fixtures'];

/**
 * Generates a task's inputs, runs its original on them in the jail, and writes down what repeats.
 * The work is done on a copy, so a task that is refused stays as it was.
 */
export async function freezeTask(task: Task, signal: AbortSignal): Promise<Frozen> {
  const inputs = await generateInputs(task);
  checkSources(task, inputs.style);

  await using scratch = await scratchFolder();
  const draft = { ...task, folder: join(scratch.path, task.name) };
  const context = { signal, hidden: [task.folder] };
  await cp(await realpath(task.folder), draft.folder, wholeTree);
  try {
    await assemble(draft, inputs.style);
    const frozen = await (inputs.style === 'call'
      ? freezeCalls(draft, inputs, context)
      : freezeScenarios(draft, inputs, context));
    await checkTask(draft);
    await copyShims(task, inputs.style);
    await replaceTests(task, draft);
    return frozen;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${task.folder}: ${error.message.replaceAll(`${draft.folder}/`, '')}`, { cause: error });
  }
}

async function replaceTests(task: Task, draft: Task): Promise<void> {
  const tests = join(task.folder, 'tests');
  for (const name of generatedFolders) await rm(join(tests, name), { recursive: true, force: true });
  await cp(join(draft.folder, 'tests'), tests, wholeTree);
}
