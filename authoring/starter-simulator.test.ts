import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toPlain } from '../shared/json/index.ts';
import { starterTasksFolder } from '../shared/package/index.ts';
import { openSimulatorSide, replyOf, startSession } from '../shared/subject/index.ts';
import { loadTask } from '../shared/task/index.ts';

let side, session;

beforeAll(async () => {
  const task = await loadTask(join(starterTasksFolder, 'kernel/vliw-scheduler-opt'));
  side = await openSimulatorSide(task, { signal: new AbortController().signal, hidden: [] });
  session = await startSession(side);
});

afterAll(async () => {
  await session?.[Symbol.asyncDispose]();
  await side?.[Symbol.asyncDispose]();
});

async function simulate(program, schedule) {
  const { ok, value, error } = replyOf(await session.send(`[[${JSON.stringify(program)}], ${schedule}]`), false);
  return ok ? toPlain(value) : error;
}

const square = [
  ['const', 7],
  ['mul', 0, 0],
  ['store', 9, 1],
];

test('counts cycles until the last bundle is issued and the last result is ready', async () => {
  expect(await simulate(square, '[[0], [1], [], [], [], [2]]')).toEqual({ output: [[9, 49]], cycles: 6 });
  expect(await simulate(square, '[[0], [1], [], [], [], [2], []]')).toEqual({ output: [[9, 49]], cycles: 7 });
  expect(await simulate([['load', 0]], '[[0]]')).toEqual({ output: [], cycles: 5 });
});

test('a load that does not wait for the store before it computes something else', async () => {
  const program = [
    ['const', 7],
    ['store', 0, 0],
    ['load', 0],
    ['store', 1, 2],
  ];
  const patient = await simulate(program, '[[0], [1], [2], [], [], [], [], [3]]');
  const hasty = await simulate(program, '[[0], [1, 2], [], [], [], [], [3]]');
  expect(patient.output[1]).toEqual([1, 7]);
  expect(hasty.output[1]).not.toEqual([1, 7]);
});

test.each([
  ['a result read a cycle early', square, '[[0], [1], [], [], [2]]', /reads 1 before it is ready/],
  ['a result read before it is started', square, '[[2], [0], [1]]', /before it is ready/],
  ['an instruction left out', square, '[[0], [1]]', /exactly once/],
  ['an instruction issued twice', square, '[[0], [0], [1]]', /exactly once/],
  ['a negative index', square, '[[0], [1], [], [], [], [-1]]', /exactly once/],
  ['an enormous index', square, `[[0], [1], [${'9'.repeat(5000)}]]`, /exactly once/],
  ['a unit over its slots', Array(3).fill(['load', 0]), '[[0, 1, 2]]', /3 operations on the memory unit/],
  [
    'two stores to one word',
    [
      ['const', 1],
      ['store', 0, 0],
      ['store', 0, 0],
    ],
    '[[0], [1, 2]]',
    /two stores/,
  ],
  ['an answer to a malformed program', [['div']], '[[0]]', /no schedule/],
  ['too many bundles', [], JSON.stringify(Array(100_001).fill([])), /at most/],
])('refuses %s', async (_, program, schedule, reason) => {
  expect(await simulate(program, schedule)).toMatch(reason);
});

test.each(['null', '{"cycles": 1}', '"0"', '[0]', '[[false]]', '[[0.0]]', '[[NaN]]', '[[[0]]]', '[{"0": 0}]'])(
  'refuses %s as a schedule',
  async (schedule) => {
    expect(await simulate([['const', 1]], schedule)).toMatch(/^IllegalSchedule: /);
  },
);
