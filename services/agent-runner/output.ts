import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

/** The whole output is kept beside the trajectory, which stays small enough to open. */
const excerptBytes = 64 * 1024;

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
