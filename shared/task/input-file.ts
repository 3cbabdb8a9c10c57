import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { InputError, hasCode, messageOf } from '../errors/index.ts';

/** Reads and parses one of a user's text files. Any failure is one line that names the file. */
export async function readInputFile<T>(file: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file)));
  } catch (error) {
    throw new InputError(`${file}: ${describe(error)}`, { cause: error });
  }
}

/** Checks a value against a schema, and names the first field that does not fit. */
export function conform<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  ...field: string[]
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const where = [...field, ...path].join('.');
  throw new InputError(where ? `${where}: ${message}` : message);
}

function describe(error: unknown): string {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return 'no such file; check the path or add the file';
  if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return 'not UTF-8 text; save it as UTF-8';
  const where = error instanceof Error && 'line' in error ? `line ${String(error.line)}: ` : '';
  return where + messageOf(error).split('\n')[0];
}
