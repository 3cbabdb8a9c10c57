import { writeFile } from 'node:fs/promises';

/** Synced, so that a rename which follows cannot outlive the contents in a power cut. */
export function writeJsonFile(file: string, value: unknown): Promise<void> {
  return writeFile(file, `${JSON.stringify(value, null, 2)}\n`, { flush: true });
}
