import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../shared/errors/index.ts';
import { packageRoot } from '../shared/package/index.ts';
import type { Language, Suite, Task } from '../shared/task/index.ts';

const shimsFolder = join(packageRoot, 'authoring', 'shims');

/** Languages whose shim serves an original. The other shims are skeletons for a port. */
const servedLanguages: Language[] = ['python', 'javascript'];

const simulatorFolder = 'environment/simulator';
const notPartOfProgram = new Set(['Dockerfile', '.dockerignore', '__pycache__']);

/** Copies the shims into a task, then the original and its simulator from the agent's side to the held-out one. */
export async function assemble(task: Task, style: Suite['style']): Promise<void> {
  await copyShims(task, style);
  await replaceFolder(join(task.folder, 'tests', 'reference'), join(task.folder, originalFolder(task)));
  if (task.cost === 'cycles') {
    await replaceFolder(join(task.folder, 'tests', 'simulator'), join(task.folder, simulatorFolder));
  }
}

export async function copyShims(task: Task, style: Suite['style']): Promise<void> {
  if (style === 'process') return;
  const copy = (language: Language, folder: string): Promise<void> =>
    copyProgram(join(shimsFolder, language), join(task.folder, folder));
  await copy(task.sourceLanguage, originalFolder(task));
  if (task.targetLanguage) await copy(task.targetLanguage, 'environment');
  if (task.cost === 'cycles') await copy(task.sourceLanguage, simulatorFolder);
}

async function replaceFolder(folder: string, source: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await copyProgram(source, folder);
}

/** Refuses a task that `assemble` could not make runnable. */
export function checkSources(task: Task, style: Suite['style']): void {
  if (style === 'call' && !servedLanguages.includes(task.sourceLanguage)) {
    throw new InputError(
      `${join(task.folder, 'task.toml')}: metadata.source_language: no shim serves ${task.sourceLanguage}; ` +
        `use ${servedLanguages.join(' or ')}, or the process style`,
    );
  }
  for (const folder of [originalFolder(task), ...(task.cost === 'cycles' ? [simulatorFolder] : [])]) {
    const launcher = join(task.folder, folder, 'run.sh');
    if (!existsSync(launcher)) throw new InputError(`${launcher}: missing; add a script that starts the program`);
  }
}

function originalFolder(task: Task): string {
  return task.targetLanguage ? 'environment/original' : 'environment';
}

function copyProgram(from: string, to: string): Promise<void> {
  const filter = (path: string): boolean => !notPartOfProgram.has(basename(path));
  return cp(from, to, { recursive: true, verbatimSymlinks: true, filter });
}
