import { execFileSync } from 'node:child_process';
import { symlink, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingsIn, placesIn, treeOf } from './fixtures/trees.ts';

test('a finding names its rule, file and line', async () => {
  const files = { 'pkg/a.py': 'import numpy\nfrom subprocess import run' };
  expect(await findingsIn('python', { files, permitted: [], prohibited: ['subprocess'] })).toEqual([
    { rule: 'permitted-dependencies', file: 'pkg/a.py', line: 1, message: '`numpy` is not a permitted dependency' },
    {
      rule: 'prohibited-symbols',
      file: 'pkg/a.py',
      line: 2,
      message: 'uses `run` of `subprocess`, which is prohibited',
    },
  ]);
});

test('no rule applies that the task did not state', async () => {
  const files = { 'a.py': 'import numpy, subprocess' };
  expect(await findingsIn('python', { files })).toEqual([]);
  expect(await findingsIn('python', { files, prohibited: ['eval'] })).toEqual([]);
});

describe('what the original used', () => {
  const original = { 'a.py': 'from subprocess import run\nimport six', 'requirements.txt': 'rich' };

  test.each([
    ['is allowed in any file and spelling', 'import subprocess as s, six, rich\ns.run([])', []],
    ['does not allow its siblings', 'import subprocess\nsubprocess.Popen([])', ['b.py:2']],
    ['does not allow a wildcard', 'from subprocess import *', ['b.py:1']],
    ['does not allow other packages', 'import numpy', ['b.py:1']],
  ])('%s', async (_, source, places) => {
    const given = { files: { 'b.py': source }, original, permitted: [], prohibited: ['subprocess'] };
    expect(await placesIn('python', given)).toEqual(places);
  });

  test('does not include what it only mentioned', async () => {
    const given = { files: { 'a.py': 'eval("1")' }, original: { 'a.py': 'a.eval() # eval' }, prohibited: ['eval'] };
    expect(await placesIn('python', given)).toEqual(['a.py:1']);
  });
});

describe('vendored code', () => {
  const path = 'node_modules/dep/index.js';
  const vendored = { [path]: 'eval("1");' };
  const importer = { 'a.js': 'require("dep");' };

  test.each([
    ['is ignored when nothing imports it', { files: vendored }, []],
    ['is checked when it is new and imported', { files: { ...vendored, ...importer } }, [`${path}:1`]],
    ['is trusted when the task permits it by name', { files: { ...vendored, ...importer }, permitted: ['dep'] }, []],
    [
      'is trusted when the original depends on it',
      { files: { ...vendored, ...importer, 'b.js': 'import "dep"' }, original: importer },
      [],
    ],
    ['keeps its own uses when edited', { files: { [path]: 'eval("2");' }, original: vendored }, []],
    ['gains none when edited', { files: { [path]: 'eval("1");\nFunction("");' }, original: vendored }, [`${path}:2`]],
    ['sets no precedent for the rest', { files: { ...vendored, 'a.js': 'eval("1")' }, original: vendored }, ['a.js:1']],
  ])('%s', async (_, given, places) => {
    expect(await placesIn('javascript', { ...given, prohibited: ['eval', 'Function'] })).toEqual(places);
  });
});

describe('which files are read', () => {
  const rust = 'fn f() { system(); }';

  test.each([
    [
      'typescript',
      'JavaScript in a TypeScript task',
      { 'a.cjs': 'system()', 'b.tsx': '<a b={system} />' },
      ['a.cjs:1', 'b.tsx:1'],
    ],
    [
      'javascript',
      'TypeScript in a JavaScript task',
      { 'a.mts': 'let a: A = system()', 'a.py': 'system()' },
      ['a.mts:1'],
    ],
    ['javascript', 'a script', { 'bin/tool': '#!/usr/bin/env node\nsystem()', NOTES: 'system()' }, ['bin/tool:2']],
    [
      'javascript',
      'a required file',
      { 'a.js': 'require("./b.txt")', 'b.txt': 'system()', 'c.txt': 'system()' },
      ['b.txt:1'],
    ],
    [
      'python',
      'no virtual environment',
      { 'v/pyvenv.cfg': '', 'v/bin/a.py': 'system()', 'v/lib/site-packages/b.py': 'system()' },
      [],
    ],
    [
      'rust',
      'no build output',
      { 'Cargo.toml': '', 'target/a.rs': rust, 'src/target/mod.rs': rust },
      ['src/target/mod.rs:1'],
    ],
    [
      'rust',
      'output that is included',
      {
        'Cargo.toml': '',
        'a.rs': '#[path = "target/b.rs"] mod b; include!("c.txt");',
        'target/b.rs': rust,
        'c.txt': rust,
      },
      ['c.txt:1', 'target/b.rs:1'],
    ],
    ['cpp', 'an included file', { 'a.cpp': '#include "b.def"', 'b.def': 'int a = system("");' }, ['b.def:1']],
    ['python', 'a BOM and CRLF', { 'a.py': '\ufeffsystem()\r\n\r\nsystem()\r\n' }, ['a.py:1', 'a.py:3']],
    ['python', 'a lone CR', { 'a.py': '# note\rsystem()' }, ['a.py:2']],
    ['python', 'Latin-1', { 'a.py': Buffer.from('a = "\xe9"\nsystem()', 'latin1') }, ['a.py:2']],
    ['javascript', 'a syntax error', { 'a.js': 'let = = ;\nsystem();\n}}} "' }, ['a.js:2']],
  ])('%s: %s', async (language, _, files, places) => {
    expect(await placesIn(language, { files, prohibited: ['system'] })).toEqual(places);
  });

  test('links only within the folder, and no special file', async () => {
    const outside = await treeOf({ 'secret.py': 'eval("1")' });
    const files = await treeOf({ 'data.txt': 'eval("1")' });
    execFileSync('mkfifo', [join(files, 'pipe.py')]);
    const links = {
      'in.py': 'data.txt',
      'out.py': join(outside, 'secret.py'),
      out: outside,
      loop: '.',
      'self.py': 'self.py',
      'fifo.py': 'pipe.py',
    };
    for (const [name, target] of Object.entries(links)) await symlink(target, join(files, name));
    expect(await placesIn('python', { files, prohibited: ['eval'] })).toEqual(['in.py:1']);
  });

  test('a file whose name is not UTF-8', async () => {
    const files = await treeOf({});
    await writeFile(Buffer.from(`${files}/\xff.py`, 'latin1'), 'eval("1")');
    expect(await placesIn('python', { files, prohibited: ['eval'] })).toEqual(['\ufffd.py:1']);
  });
});

describe('large input', () => {
  test.each([
    ['nested expressions', `${'['.repeat(20_000)}eval${']'.repeat(20_000)}`],
    ['nested scopes', `${'{a;'.repeat(10_000)}eval${'}'.repeat(10_000)}`],
    ['a table', `x = [${'1, "a", '.repeat(50_000)}]; y = [1, "a", eval]`],
    [
      'a chain of aliases',
      `${Array.from({ length: 5000 }, (_, n) => `a${n + 1} = a${n};`).join('')} a0 = globalThis; a5000.eval`,
    ],
  ])('%s', async (_, source) => {
    expect(await placesIn('javascript', { files: { 'a.js': source }, prohibited: ['eval'] })).toEqual(['a.js:1']);
  });

  test('gives at most 100 findings', async () => {
    const files = { 'a.py': 'eval(a)\n'.repeat(500) };
    expect(await findingsIn('python', { files, prohibited: ['eval'] })).toHaveLength(100);
  });

  test('is a fault, not a pass, when a file cannot be read', async () => {
    const files = await treeOf({ 'a.py': '' });
    await truncate(join(files, 'a.py'), 2 ** 30);
    await expect(findingsIn('python', { files, prohibited: ['eval'] })).rejects.toMatchObject({
      code: 'source-too-large',
    });
  });

  test('is a fault when a list is too long to check without stalling', async () => {
    const files = { 'a.js': `[${'a,'.repeat(260_000)}eval]` };
    await expect(findingsIn('javascript', { files, prohibited: ['eval'] })).rejects.toMatchObject({
      code: 'source-too-large',
    });
  });

  test('stops when aborted', async () => {
    const files = await treeOf({ 'a.py': 'a.eval(b)\n'.repeat(30_000) });
    const check = findingsIn('python', { files, prohibited: ['eval'] }, AbortSignal.timeout(20));
    await expect(check).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});
