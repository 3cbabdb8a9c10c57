import { z } from 'zod';
import type { Task } from '../task/index.ts';

export const sandboxKinds = ['local'] as const;
export type SandboxKind = (typeof sandboxKinds)[number];

/** All that another process on the same site needs to find a sandbox again. */
export const sandboxHandleSchema = z.object({ kind: z.enum(sandboxKinds), id: z.string() });
export type SandboxHandle = z.infer<typeof sandboxHandleSchema>;

/** The agent's name among a sandbox's commands. */
export const agentCommand = 'agent';

export interface SandboxCommand {
  /** Runs in `/app`. */
  argv: string[];
  environment: Record<string, string>;
  /** Host folders to show read-only, by their path inside. They may be removed once the command has started. */
  readOnly: Record<string, string>;
}

export type CommandState =
  | { kind: 'not-started' }
  | { kind: 'running' }
  | { kind: 'exited'; exitCode: number }
  /** It died with its host, and left no exit code. */
  | { kind: 'lost' };

/**
 * Where an agent works. Commands run detached and are known by a name, so they outlive the process that started
 * them and any process on the site can pick them up.
 */
export interface Sandbox {
  /** Starts a command, in place of any earlier one of that name. */
  start(name: string, command: SandboxCommand): Promise<void>;
  state(name: string): Promise<CommandState>;
  /** Resolves once the command is no longer running. An abort ends the wait, not the command. */
  wait(name: string, signal: AbortSignal): Promise<CommandState>;
  /** Kills all that the command started, and resolves once it is gone. */
  stop(name: string): Promise<void>;
  /** The command's stdout and stderr so far, merged. */
  output(name: string): AsyncIterable<Uint8Array>;
  /** Packs `/app` into an archive on this host. Stop every command first. Returns the paths that did not fit. */
  snapshot(archiveFile: string): Promise<string[]>;
}

export interface SandboxProvider {
  /** Makes a sandbox whose `/app` is the task's `environment/`, in place of any other with that id. */
  create(id: string, task: Task): Promise<SandboxHandle>;
  /** Null when the sandbox no longer exists. */
  attach(handle: SandboxHandle): Promise<Sandbox | null>;
  /** This site's sandboxes, and never another's. */
  list(): Promise<SandboxHandle[]>;
  destroy(handle: SandboxHandle): Promise<void>;
}
