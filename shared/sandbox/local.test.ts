import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { unpackArchive } from '../archive/index.ts';
import { packageRoot } from '../package/index.ts';
import { scratchFolder } from '../scratch/index.ts';
import { loadTask } from '../task/index.ts';
import { localSandboxes } from './index.ts';

const task = await loadTask(join(packageRoot, 'test/fixtures/small-task'));
const forever = new AbortController().signal;
const shell = (line, more = {}) => ({ argv: ['bash', '-c', line], environment: {}, readOnly: {}, ...more });
const site = () => localSandboxes({ folder: join(scratch.path, 'site'), hidden: [] });

let scratch, handle, sandbox;
beforeEach(async () => {
  scratch = await scratchFolder();
  handle = await site().create('one', { task, network: 'model-only' });
  sandbox = await site().attach(handle);
});
afterEach(async () => {
  await site().destroy(handle);
  await scratch[Symbol.asyncDispose]();
});

test('another provider on the site picks up a running command, its output and its exit code', async () => {
  expect(await sandbox.state('agent')).toEqual({ kind: 'not-started' });
  await sandbox.start(
    'agent',
    shell('until [ -e go ]; do sleep 0.01; done; echo $WORD; echo err >&2; exit 7', { environment: { WORD: 'out' } }),
  );

  const again = await site().attach(handle);
  expect(await again.state('agent')).toEqual({ kind: 'running' });
  await again.start('other', shell('touch go'));
  expect(await again.wait('agent', forever)).toEqual({ kind: 'exited', exitCode: 7 });
  expect(await text(again.output('agent'))).toBe('out\nerr\n');
});

test('an agent has sockets and what it is shown, but no held-out file', async () => {
  mkdirSync(join(scratch.path, 'shown'), { mode: 0o700 });
  writeFileSync(join(scratch.path, 'shown/note'), 'hello\n', { mode: 0o600 });
  const line = `cat /shown/note; touch /shown/x 2>&-; echo $?; python3 -c 'import socket; socket.socket()'; ls '${task.folder}' 2>&-; ls`;
  await sandbox.start('agent', shell(line, { readOnly: { '/shown': join(scratch.path, 'shown') } }));
  await sandbox.wait('agent', forever);
  expect(await text(sandbox.output('agent'))).toBe('hello\n1\nrun.sh\nsubject.py\n');
});

test('what a command is shown outlasts the original', async () => {
  const shown = join(scratch.path, 'shown');
  mkdirSync(shown);
  writeFileSync(join(shown, 'note'), 'hello');
  await sandbox.start(
    'agent',
    shell('until [ -e go ]; do sleep 0.01; done; cat /shown/note', { readOnly: { '/shown': shown } }),
  );
  rmSync(shown, { recursive: true });
  await sandbox.start('other', shell('touch go'));
  await sandbox.wait('agent', forever);
  expect(await text(sandbox.output('agent'))).toBe('hello');
});

test('a stop ends a detached child, and the snapshot holds what was written', async () => {
  await sandbox.start('agent', shell('echo >log; setsid sh -c "while :; do echo >>log; done" & mkdir -m 0 locked'));
  await sandbox.wait('agent', forever);
  await sandbox.stop('agent');

  const logs = [];
  for (const name of ['first', 'second']) {
    await sandbox.snapshot(join(scratch.path, 'app.tgz'));
    await unpackArchive(join(scratch.path, 'app.tgz'), join(scratch.path, name));
    logs.push(readFileSync(join(scratch.path, name, 'log')).length);
  }
  expect(logs[0]).toBe(logs[1]);
  expect(existsSync(join(scratch.path, 'first/locked'))).toBe(true);
});

test('the process that takes too much memory dies, and the agent goes on', async () => {
  const small = await site().attach(
    await site().create('one', { task: { ...task, memoryBytes: 2 ** 26 }, network: 'model-only' }),
  );
  await small.start('agent', shell(`python3 -c 'import time; x = b"x" * 2**28; time.sleep(30)'; exit $(($? - 100))`));
  expect(await small.wait('agent', forever)).toEqual({ kind: 'exited', exitCode: 37 });
});

test('a destroyed sandbox is neither listed nor attached', async () => {
  await sandbox.start('agent', shell('sleep 60'));
  expect(await site().list()).toEqual([handle]);
  await site().destroy(handle);
  expect([await site().list(), await site().attach(handle), readdirSync(join(scratch.path, 'site'))]).toEqual([
    [],
    null,
    [],
  ]);
});
