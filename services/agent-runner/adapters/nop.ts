import { z } from 'zod';
import type { Adapter } from './adapter.ts';

/** Submits the task as it was given: the baseline. */
export const nop: Adapter = {
  options: z.strictObject({}),
  needsSolution: false,
  resumes: () => false,
  command: () => null,
};
