import { InputError } from '../shared/errors/index.ts';
import type { Assignment } from './options.ts';

/** The names of the `--ae` variables. */
export function variableNames(assignments: Assignment[]): string[] {
  if (assignments.some(([name]) => !/^[A-Za-z_]\w*$/.test(name))) {
    throw new InputError('--ae: not a variable name; write NAME=VALUE, or NAME to take the value from the environment');
  }
  return [...new Set(assignments.map(([name]) => name))];
}

/** Their values. A bare name takes its value from our own environment, which includes `.env`. */
export function variableValues(assignments: Assignment[]): Map<string, string> {
  const given = new Map(assignments);
  return new Map(
    variableNames(assignments).map((name) => {
      const value = given.get(name) ?? process.env[name];
      if (value === undefined) throw new InputError(`--ae ${name}: has no value; set it in the environment or in .env`);
      return [name, value];
    }),
  );
}
