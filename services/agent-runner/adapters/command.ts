import { z } from 'zod';
import { type Adapter, agentPaths } from './adapter.ts';

const missing = "give the shell line to run, as --ak run='…'";
const optionsSchema = z.strictObject({
  run: z.string(missing).min(1, missing),
  resume: z.string().min(1).optional(),
  reasoning_effort: z.string().optional(),
});

/** Runs the user's shell line. */
export const command: Adapter = {
  options: optionsSchema,
  needsSolution: false,
  resumes: ({ options }) => 'resume' in options,
  command({ setting, round, conversation }) {
    const { run, resume, reasoning_effort } = optionsSchema.parse(setting.options);
    return {
      argv: ['bash', '-c', (conversation && resume) || run],
      environment: {
        FRONTIER_INSTRUCTION: agentPaths.instruction,
        FRONTIER_PROMPT: agentPaths.prompt,
        FRONTIER_ROUND: String(round),
        ...(round > 1 && { FRONTIER_FEEDBACK: agentPaths.feedback }),
        ...(setting.model && { FRONTIER_MODEL: setting.model }),
        ...(reasoning_effort && { FRONTIER_EFFORT: reasoning_effort }),
      },
      readOnly: {},
    };
  },
};
