import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { InputError } from '../shared/errors/index.ts';
import { readInputFile } from '../shared/task/input-file.ts';

/** A folder of that name is usually a Python environment. */
export function dotEnvFile(): string | undefined {
  return statSync('.env', { throwIfNoEntry: false })?.isFile() ? '.env' : undefined;
}

/** Variables that are already set win. */
export async function loadDotEnv(): Promise<void> {
  const file = dotEnvFile();
  const variables = file ? await readInputFile(file, parseVariables) : {};
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  if (process.env.FRONTIER_NATS_URL === '') delete process.env.FRONTIER_NATS_URL;
}

function parseVariables(text: string): NodeJS.Dict<string> {
  // UTF-16 with no byte order mark decodes as UTF-8, with a NUL beside each letter.
  if (text.includes('\0')) throw new InputError('not UTF-8 text; save it as UTF-8');
  return parseEnv(text);
}
