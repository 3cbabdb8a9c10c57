import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, readdir, realpath, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Ecosystem } from './ecosystem.ts';
import { largestSourceBytes, tooLarge } from './limits.ts';
import type { Pacer } from './pacing.ts';

export interface SourceFile {
  /** Relative to the tree. */
  path: string;
  /** Bytes, because a file's name need not be UTF-8. */
  location: Buffer;
  role: 'own' | 'vendored' | 'output';
  /** The canonical name of the package that a vendored file is part of. */
  package: string | null;
}

const slash = Buffer.from('/');

/** Lists regular files, and links to those within the folder. Nothing else is ever opened. */
export async function listFiles(folder: string, ecosystem: Ecosystem, pacer: Pacer): Promise<Map<string, SourceFile>> {
  const root = Buffer.concat([await realpath(folder, 'buffer'), slash]);
  const files = new Map<string, SourceFile>();
  const folders = [{ path: '', location: root, role: 'own' as SourceFile['role'], vendoredAt: 0 }];
  for (const parent of folders) {
    const entries = await readdir(parent.location, { encoding: 'buffer', withFileTypes: true });
    const siblings = new Set(entries.map((entry) => entry.name.toString()));
    for (const entry of entries) {
      if (pacer.isDue) await pacer.rest();
      const path = parent.path + entry.name.toString();
      const location = Buffer.concat([parent.location, entry.name]);
      if (entry.isDirectory()) {
        const role = path.endsWith('.frf-vendor') ? 'vendored' : ecosystem.roleOf(path, siblings);
        folders.push({
          path: `${path}/`,
          location: Buffer.concat([location, slash]),
          role: role ?? parent.role,
          vendoredAt: role === 'vendored' ? path.length + 1 : parent.vendoredAt,
        });
      } else if (entry.isFile() || (entry.isSymbolicLink() && (await leadsToFileWithin(root, location)))) {
        const [name = null] =
          parent.role === 'vendored' ? ecosystem.namesOf(ecosystem.packageOf(path.slice(parent.vendoredAt))) : [];
        files.set(path, { path, location, role: parent.role, package: name });
      }
    }
  }
  return files;
}

async function leadsToFileWithin(root: Buffer, link: Buffer): Promise<boolean> {
  const target = await realpath(link, 'buffer').catch(() => null);
  return target !== null && target.subarray(0, root.length).equals(root) && (await stat(target)).isFile();
}

export async function isSource(file: SourceFile, ecosystem: Ecosystem): Promise<boolean> {
  if (ecosystem.sources.test(file.path)) return true;
  if (!ecosystem.interpreter || posix.extname(file.path) !== '' || file.path.startsWith('.git/')) return false;
  const start = await buffer(createReadStream(file.location, { end: 255 }));
  return ecosystem.interpreter.test(start.toString());
}

export async function readText(file: SourceFile): Promise<string> {
  if ((await stat(file.location)).size > largestSourceBytes) throw tooLarge(file.path);
  // Python, JavaScript, Java and C++ end a comment at a lone carriage return, which not every grammar knows.
  return new TextDecoder().decode(await readFile(file.location)).replace(/\r\n?/g, '\n');
}

export async function haveSameBytes(one: SourceFile, other: SourceFile): Promise<boolean> {
  const [{ size }, { size: otherSize }] = await Promise.all([stat(one.location), stat(other.location)]);
  if (size !== otherSize) return false;
  const [digest, otherDigest] = await Promise.all([digestOf(one), digestOf(other)]);
  return digest === otherDigest;
}

async function digestOf(file: SourceFile): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file.location)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
