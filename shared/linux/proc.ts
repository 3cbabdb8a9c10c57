import { readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { hasCode } from '../errors/index.ts';

/** Runs a look at /proc or /sys, where what is looked at may end, or be somebody else's. */
function unlessGone<T>(look: () => T): T | null {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'EINVAL')) return null;
    throw error;
  }
}

export function readKernelFile(path: string): string | null {
  return unlessGone(() => readFileSync(path, 'utf8'));
}

export function readKernelLink(path: string): string | null {
  return unlessGone(() => readlinkSync(path));
}

/** The process or thread ids in a /proc folder. */
export function idsIn(folder: string): number[] {
  return (unlessGone(() => readdirSync(folder)) ?? []).map(Number).filter(Number.isInteger);
}

/** The fields of a `stat` file from the state on. The name before it may hold anything. */
export function statFields(processFolder: string): string[] {
  const stat = readKernelFile(`${processFolder}/stat`);
  return stat ? stat.slice(stat.lastIndexOf(')') + 2).split(' ') : [];
}

/** One value of a file of `Name: value` lines, such as `status`. */
export function fieldOf(text: string | null, name: string): string | undefined {
  return text?.match(new RegExp(`^${name}\\s*:\\s*(.*)$`, 'm'))?.[1];
}

/** The CPUs that this process may run on, in the kernel's notation. */
export function ownCpuList(): string {
  return fieldOf(readKernelFile('/proc/self/status'), 'Cpus_allowed_list')!;
}
