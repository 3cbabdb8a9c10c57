import { InputError } from '../errors/index.ts';

export interface SizeLimits {
  entries: number;
  bytes: number;
}

/** Room for a large repository with its dependencies and build output. */
export const folderLimits: SizeLimits = { entries: 500_000, bytes: 4 * 2 ** 30 };

/** A submission leaves room for what its build adds. */
export const submissionLimits: SizeLimits = { entries: 450_000, bytes: 3.5 * 2 ** 30 };

/** Returns a function to call with each entry's size. It throws as soon as the limits are passed. */
export function sizeGuard(what: string, limits: SizeLimits): (bytes: number) => void {
  const total = { entries: 0, bytes: 0 };
  return (bytes) => {
    total.entries += 1;
    total.bytes += bytes;
    if (total.entries > limits.entries || total.bytes > limits.bytes) {
      throw new InputError(`${what}: holds over ${limits.entries} files or ${limits.bytes / 2 ** 20} MiB; remove some`);
    }
  };
}
