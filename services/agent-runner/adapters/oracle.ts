import { z } from 'zod';
import type { Adapter } from './adapter.ts';

/** Runs the task's own solution. */
export const oracle: Adapter = {
  options: z.strictObject({}),
  needsSolution: true,
  resumes: () => false,
  command: ({ task, solutionFolder }) => ({
    argv: ['bash', '/solution/solve.sh'],
    environment: task.solutionEnvironment,
    readOnly: { '/solution': solutionFolder! },
  }),
};
