import { SideFailure } from '../../../shared/subject/index.ts';
import type { Mismatch } from '../../../shared/verdict/index.ts';
import { Abandoned, type SideName } from './job.ts';

/** Runs one side's part, and ends the measurement with its name if it breaks. */
export async function blaming<T>(side: SideName, probe: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof SideFailure)) throw error;
    throw new Abandoned({ kind: 'misbehaved', side, mismatch: error.toMismatch(probe), mayBeAccident: true });
  }
}

export function requireMatch(side: SideName, mismatch: Mismatch | null, mayBeAccident = false): void {
  if (mismatch) throw new Abandoned({ kind: 'misbehaved', side, mismatch, mayBeAccident });
}
