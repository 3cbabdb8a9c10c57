import { z } from 'zod';
import type { AgentSetting } from '../../../shared/contracts/index.ts';
import type { SandboxCommand } from '../../../shared/sandbox/index.ts';
import type { Task } from '../../../shared/task/index.ts';
import type { Json, ProviderName } from '../gateway/index.ts';
import type { Release } from '../installation.ts';

/** What an agent finds in its sandbox. */
export const agentPaths = {
  instruction: '/frontier/instruction.md',
  /** From the second round on. */
  feedback: '/frontier/feedback.md',
  /** What it is being told now. */
  prompt: '/frontier/prompt.md',
};

/** It stands for the gateway's address in a command's arguments and variables, until the relay knows its port. */
export const gatewayUrl = 'http://gateway.frontier.invalid';

export interface Assignment {
  setting: AgentSetting;
  task: Task;
  /** The task's `solution/` on this host. Null unless the adapter asks for it. */
  solutionFolder: string | null;
  /** The words that run the adapter's release in the sandbox, with the prompt on stdin. */
  program: string[];
  /** From 1. */
  round: number;
  /** The conversation to go on with, or null to begin one. */
  conversation: string | null;
}

/** What an agent's output says of its last run. */
export interface Report {
  conversation: string | null;
  /** Why it ended with an error, if the reason is its own. After any other error it is resumed. */
  ownEnd?: 'context-full' | 'limit';
  complaint?: string;
}

/** A maker's command-line agent, which keeps its conversation on disk and prints JSON lines. */
export interface Product {
  provider: ProviderName;
  release(options: AgentSetting['options']): Release;
  /** The report after one more line of output. */
  read(report: Report, line: Json): Report;
}

/** All that differs from one agent to the next. */
export interface Adapter {
  /** What `--ak` may hold. */
  options: z.ZodType;
  needsSolution: boolean;
  product?: Product;
  /** Whether it can go on from where it was stopped. */
  resumes(setting: AgentSetting): boolean;
  /** What to run in `/app`, or null to leave it as it is. */
  command(assignment: Assignment): SandboxCommand | null;
}

export const versionSchema = z.string().regex(/^\d+\.\d+\.\d+(-[a-z\d.]+)?$/, 'give an exact version, such as 1.2.3');

export function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}
