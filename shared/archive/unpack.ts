import { mkdir, realpath, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, normalize } from 'node:path';
import { type ReadEntry, extract, list } from 'tar';
import { InputError, messageOf } from '../errors/index.ts';
import { type SizeLimits, folderLimits, sizeGuard } from './limits.ts';

export interface UnpackRules extends SizeLimits {
  /** A submission may link to the system that it will run on. A fixture may not. */
  linksMayEscape: boolean;
}

type Member = Pick<ReadEntry, 'path' | 'type' | 'size' | 'linkpath'>;

const ordinaryTypes = new Set(['File', 'OldFile', 'ContiguousFile', 'Directory', 'SymbolicLink', 'Link']);

/** Unpacks a tar archive, compressed or not. Nothing is ever written outside the folder or through a link. */
export async function unpackArchive(
  archiveFile: string,
  folder: string,
  rules: UnpackRules = { ...folderLimits, linksMayEscape: true },
): Promise<void> {
  const members = await checkArchive(archiveFile, rules);
  await mkdir(folder, { recursive: true });
  await extract({
    file: archiveFile,
    cwd: folder,
    strict: true,
    // The paths are checked above. Tar's own check also refuses names that only Windows reads as paths.
    preservePaths: true,
    preserveOwner: false,
    chmod: true,
    processUmask: 0,
    maxDecompressionRatio: Infinity,
    filter: (_, entry) => (entry as ReadEntry).type !== 'SymbolicLink',
  });
  const root = await realpath(folder);
  for (const { path, linkpath } of members.filter(({ type }) => type === 'SymbolicLink')) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await symlink(linkpath!, join(root, path));
  }
}

/** Lists an archive's members, or refuses it with the first that breaks the rules. */
export async function checkArchive(archiveFile: string, rules: UnpackRules): Promise<Member[]> {
  const members = await membersOf(archiveFile, rules);
  const links = new Set(members.filter(({ type }) => type === 'SymbolicLink').map(({ path }) => path));
  const seen = new Set<string>();
  for (const { path, type, linkpath = '' } of members) {
    const refuse = (why: string): never => {
      throw new InputError(`${archiveFile}: member ${JSON.stringify(path)} ${why}; pack the archive again without it`);
    };
    if (!ordinaryTypes.has(type)) refuse('is a special file');
    if (escapes(path) || ancestorsOf(path).some((parent) => links.has(parent))) refuse('lies outside the folder');
    if (type === 'Link' && (!seen.has(normalize(linkpath)) || escapes(linkpath))) refuse('links outside the folder');
    if (type !== 'Directory' && seen.has(path)) refuse('is there twice');
    if (type === 'SymbolicLink' && !rules.linksMayEscape) {
      if (isAbsolute(linkpath) || escapes(join(dirname(path), linkpath))) refuse('links outside the folder');
    }
    seen.add(path);
  }
  return members;
}

async function membersOf(archiveFile: string, limits: SizeLimits): Promise<Member[]> {
  const count = sizeGuard(archiveFile, limits);
  const members: Member[] = [];
  try {
    await list({
      file: archiveFile,
      strict: true,
      maxDecompressionRatio: Infinity,
      onReadEntry: ({ path, type, size, linkpath }) =>
        members.push({ path: escapes(path) ? path : normalize(path).replace(/(?<=.)\/$/, ''), type, size, linkpath }),
    });
  } catch (error) {
    throw new InputError(`${archiveFile}: cannot be read as a tar archive (${messageOf(error)})`, { cause: error });
  }
  for (const { size } of members) count(size);
  return members;
}

function escapes(path: string): boolean {
  return isAbsolute(path) || path.split('/').includes('..');
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === '.' || parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
