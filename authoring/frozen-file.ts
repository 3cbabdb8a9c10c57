import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../shared/task/index.ts';

/** Deep enough to give each probe a line of its own, which keeps a refreeze's diff readable. */
const levelsSpreadOut = 2;

export function writeFrozenFile(task: Task, name: string, value: unknown): Promise<void> {
  return writeFile(join(task.folder, 'tests', name), `${layOut(value, 0)}\n`);
}

function layOut(value: unknown, level: number): string {
  if (level === levelsSpreadOut || typeof value !== 'object' || value === null || Object.keys(value).length === 0) {
    return JSON.stringify(value);
  }
  const isList = Array.isArray(value);
  const indent = '  '.repeat(level);
  const lines = Object.entries(value).map(
    ([key, item]) => `${indent}  ${isList ? '' : `${JSON.stringify(key)}: `}${layOut(item, level + 1)}`,
  );
  return `${isList ? '[' : '{'}\n${lines.join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}
