import type { z } from 'zod';
import type { AgentSetting } from '../../../shared/contracts/index.ts';
import type { SandboxCommand } from '../../../shared/sandbox/index.ts';
import type { Task } from '../../../shared/task/index.ts';

export interface Assignment {
  setting: AgentSetting;
  task: Task;
  /** The task's `solution/` on this host. Null unless the adapter asks for it. */
  solutionFolder: string | null;
}

/** All that differs from one agent to the next. */
export interface Adapter {
  /** What `--ak` may hold. */
  options: z.ZodType;
  needsSolution: boolean;
  /** What to run in `/app`, or null to leave it as it is. */
  command(assignment: Assignment): SandboxCommand | null;
}
