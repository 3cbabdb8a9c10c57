import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

/** The whole output is kept beside the trajectory, which stays small enough to open. */
const excerptBytes = 64 * 1024;
const mostPathsNamed = 10;

/** Writes an agent's output to a file, and returns its end as text. */
export async function saveOutput(chunks: AsyncIterable<Uint8Array>, file: string): Promise<string> {
  let end = Buffer.alloc(0);
  async function* passing(): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      end = Buffer.concat([end, chunk]).subarray(-excerptBytes);
      yield chunk;
    }
  }
  await pipeline(passing, createWriteStream(file));
  return end.toString();
}

/** The agent's output, and then a line on what its submission lacks, if anything. */
export async function* withOmissions(chunks: AsyncIterable<Uint8Array>, leftOut: string[]): AsyncIterable<Uint8Array> {
  yield* chunks;
  if (leftOut.length === 0) return;
  const named = leftOut.slice(0, mostPathsNamed).map((path) => JSON.stringify(path));
  const rest = leftOut.length > named.length ? ` and ${leftOut.length - named.length} more` : '';
  yield Buffer.from(`\nfrontier: /app is too large, and is submitted without ${named.join(', ')}${rest}\n`);
}
