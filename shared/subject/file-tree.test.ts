import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scratch/index.ts';
import { treeLines } from './file-tree.ts';

const hashOf = (text) => createHash('sha256').update(text).digest('hex');

test('a tree lists each entry as the published grader does, and follows no link', async () => {
  await using scratch = await scratchFolder();
  const { path } = scratch;
  mkdirSync(`${path}/src/.git`, { recursive: true });
  writeFileSync(`${path}/src/.git/HEAD`, 'x');
  writeFileSync(`${path}/src/ü.sh`, 'go', { mode: 0o710 });
  writeFileSync(Buffer.from(`${path}/a\xff\xc3\xa9`, 'latin1'), '', { mode: 0 });
  symlinkSync('/etc', `${path}/out`);
  execFileSync('mkfifo', [`${path}/pipe`]);

  expect(treeLines(path, ['.git'])).toEqual([
    `["a\\udcff\\u00e9","file - 0 ${hashOf('')}"]`,
    '["out","link /etc"]',
    '["pipe","special 10000"]',
    '["src","directory"]',
    `["src/\\u00fc.sh","file x 2 ${hashOf('go')}"]`,
  ]);
});
