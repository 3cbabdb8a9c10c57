import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { BlobReference } from '../contracts/index.ts';
import { scratchFolder } from '../scratch/index.ts';
import { type Task, loadTask } from '../task/index.ts';
import type { Blobs } from './blobs.ts';

export interface TaskCache extends AsyncDisposable {
  /** No jail may see it. */
  folder: string;
  /** One part of a packed task. The same `Task` comes back each time, since grading remembers things by it. */
  load(name: string, part: BlobReference): Promise<Task>;
}

export async function openTaskCache(blobs: Blobs): Promise<TaskCache> {
  const scratch = await scratchFolder();
  const tasks = new Map<string, Promise<Task>>();

  async function unpack(name: string, part: BlobReference): Promise<Task> {
    const folder = join(await mkdtemp(join(scratch.path, 'task-')), name);
    await blobs.getFolder(part, folder);
    return loadTask(folder);
  }

  return {
    folder: scratch.path,
    load(name, part) {
      const key = `${part.digest}/${name}`;
      const task = tasks.get(key) ?? unpack(name, part);
      tasks.set(key, task);
      task.catch(() => tasks.delete(key));
      return task;
    },
    [Symbol.asyncDispose]: () => scratch[Symbol.asyncDispose](),
  };
}
