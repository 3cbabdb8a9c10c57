// Freezes tasks: node dist/authoring/main.js [TASK...]. With no argument it freezes the starter tasks.
import { Fault, InputError } from '../shared/errors/index.ts';
import { starterTasksFolder } from '../shared/package/index.ts';
import { findTasks } from '../shared/task/index.ts';
import { freezeTask } from './freeze.ts';

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interruption.abort());

try {
  const paths = process.argv.length > 2 ? process.argv.slice(2) : [starterTasksFolder];
  for (const task of (await Promise.all(paths.map(findTasks))).flat()) {
    const { probes, workloads, omissions } = await freezeTask(task, interruption.signal);
    console.log(`${task.scale}/${task.name}: ${probes} probes, ${workloads} workloads`);
    for (const omission of omissions) console.log(`  ${omission}`);
  }
} catch (error) {
  process.exitCode = report(error);
}

/** Says what went wrong, and returns the exit status. */
function report(error: unknown): number {
  if (interruption.signal.aborted) return 130;
  if (error instanceof InputError) {
    console.error(error.message);
    return 2;
  }
  if (!(error instanceof Fault)) throw error;
  console.error(error.remedy ? `${error.message}; ${error.remedy}` : error.message);
  return 1;
}
