import { type Providers, keyVariables, providersFrom } from '../services/agent-runner/index.ts';
import { InputError } from '../shared/errors/index.ts';
import type { Assignment } from './options.ts';

export interface Credentials {
  /** The values of the agent's variables. */
  secrets: Map<string, string>;
  providers: Providers;
}

/** The names of the `--ae` variables that are for the agent. A provider's key is for the gateway. */
export function variableNames(assignments: Assignment[]): string[] {
  if (assignments.some(([name]) => !/^[A-Za-z_]\w*$/.test(name))) {
    throw new InputError('--ae: not a variable name; write NAME=VALUE, or NAME to take the value from the environment');
  }
  return [...new Set(assignments.map(([name]) => name))].filter((name) => !keyVariables.includes(name));
}

/** A bare name takes its value from our own environment, which includes `.env`. */
export function credentialsOf(assignments: Assignment[]): Credentials {
  const values = { ...process.env, ...Object.fromEntries(assignments.filter(([, value]) => value !== undefined)) };
  const secrets = new Map(
    variableNames(assignments).map((name) => {
      const value = values[name];
      if (value === undefined) throw new InputError(`--ae ${name}: has no value; set it in the environment or in .env`);
      return [name, value];
    }),
  );
  return { secrets, providers: providersFrom(values) };
}
