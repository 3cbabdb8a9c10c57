import { z } from 'zod';
import type { Adapter } from './adapter.ts';

const missing = "give the shell line to run, as --ak run='…'";
const options = z.strictObject({ run: z.string(missing).min(1, missing) });

/** Runs the user's shell line. */
export const command: Adapter = {
  options,
  needsSolution: false,
  command: ({ setting }) => ({
    argv: ['bash', '-c', options.parse(setting.options).run],
    environment: { ...(setting.model && { FRONTIER_MODEL: setting.model }) },
    readOnly: {},
  }),
};
