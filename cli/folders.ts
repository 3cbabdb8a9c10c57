import { access, constants, mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, messageOf } from '../shared/errors/index.ts';

/** Makes a folder that a flag names, so that a bad one is refused before the work and not after it. */
export async function writableFolder(flag: string, path: string): Promise<string> {
  try {
    await mkdir(path, { recursive: true });
    await access(path, constants.W_OK);
    return resolve(path);
  } catch (error) {
    throw new InputError(`${flag} ${path}: cannot write there (${messageOf(error)}); choose another`, { cause: error });
  }
}
