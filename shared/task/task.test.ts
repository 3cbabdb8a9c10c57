import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { smallCommandTask, smallTask } from '../../test/fixtures/small-task.ts';
import { InputError } from '../errors/index.ts';
import { checkTask, findTasks, loadSuite, loadTask } from './index.ts';

const [calls, command] = [await smallTask(), await smallCommandTask()];
afterAll(() => Promise.all([calls, command].map((task) => task[Symbol.asyncDispose]())));

const check = async (folder) => checkTask(await loadTask(folder));
const editJson = (edit) => (text) => JSON.stringify(edit(JSON.parse(text)));
const asWindowsSavesIt = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`;

describe('a file as people save it', () => {
  test('task.toml may have a byte-order mark, CRLF and other letter case', async () => {
    const folder = await calls.variant({
      'task.toml': (text) => asWindowsSavesIt(text.replace('"python"', '"Python"')),
    });
    expect(await loadTask(folder)).toEqual({ ...(await loadTask(calls.folder)), folder, name: expect.any(String) });
  });

  test.each([
    [calls, 'tests/expectations.json'],
    [command, 'tests/scenarios.jsonl'],
    [command, 'tests/timed.json'],
  ])('a held-out file gives the same suite (%#)', async (task, file) => {
    const saved = await task.variant({ [file]: asWindowsSavesIt });
    expect(await loadSuite(await loadTask(saved))).toEqual(await loadSuite(await loadTask(task.folder)));
  });
});

test('arguments keep their floats, large integers and key order', async () => {
  const args = '[-1000.0, 9007199254740993, {"2": NaN, "1": "\\u00e9"}]';
  const folder = await calls.variant({
    'tests/expectations.json': (text) => text.replace(/"tiny":\s*\[\s*0\s*\]/, `"tiny": ${args}`),
  });
  expect((await loadSuite(await loadTask(folder))).probes[0].args).toBe(args);
});

test.each([
  [calls, 'task.toml', 'scale = ', /task\.toml: line 1: /],
  [calls, 'task.toml', (text) => text.replace('"kernel"', '"huge"'), /task\.toml: metadata\.scale: .*"kernel"/],
  [calls, 'task.toml', (text) => text.replace('prohibited_symbols', 'banned'), /metadata\.frontier: .*banned/],
  [calls, 'task.toml', Buffer.from('\ufeff[task]', 'utf16le'), /not UTF-8/],
  [calls, 'task.toml', (text) => text.replace('cores = 1', 'cost = "cycles"'), /simulator\/run\.sh: missing/],
  [calls, 'tests/expectations.json', '{"probes": ', /expectations\.json: not valid JSON/],
  [calls, 'tests/expectations.json', editJson((file) => ({ ...file, graded: [] })), /graded: .*at least one/],
  [calls, 'tests/expectations.json', editJson((file) => ({ ...file, timed: ['gone'] })), /probes\.gone: /],
  [calls, 'tests/expectations.json', editJson((file) => ({ ...file, comparison: 'envelope' })), /numeric_policy: /],
  [command, 'tests/scenarios.jsonl', (text) => `${text}{"probe_id": "x"}`, /scenarios\.jsonl: line 4: steps: /],
  [
    command,
    'tests/scenarios.jsonl',
    (text) => text.replaceAll('sorted.txt', '--help'),
    /sorting: no step can be timed/,
  ],
  [command, 'tests/fixtures/words.tar.gz', 'not an archive', /words\.tar\.gz: cannot be read/],
])('a broken task is refused in one line that names the place (%#)', async (task, file, change, message) => {
  const error = await check(await task.variant({ [file]: change })).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('\n');
});

test('a task that lost its task.toml does not drop out of a folder unnoticed', async () => {
  await using task = await smallTask();
  rmSync(join(await task.variant({}), 'task.toml'));
  await expect(findTasks(join(task.folder, '..'))).rejects.toThrow(/task\.toml: no such file/);
});
