import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { freezeTask } from '../authoring/freeze.ts';
import { loadTask } from '../shared/task/index.ts';
import { frontierAsOrdinaryUser } from '../test/fixtures/ordinary-user.ts';
import { smallCommandTask, smallTask } from '../test/fixtures/small-task.ts';
import { fixture, submissionOf, withSingleInputs } from '../test/fixtures/submissions.ts';
import { grade } from './index.ts';

const task = await smallTask();
afterAll(() => task[Symbol.asyncDispose]());

const noGain = expect.stringMatching(/^(slower|noise-bound)$/);
const caches = ['caches_in_memory', 'caches_on_disk', 'caches_in_a_daemon'];

describe.each([
  ['a pool of inputs', task.folder],
  ['a single input', await withSingleInputs(task)],
])('with %s for each workload', (kind, folder) => {
  test.each([
    ...caches.map((name) => [name, noGain]),
    ['prepares_at_start', noGain],
    ['prepares_while_paused', noGain],
    ['slows_the_other_side', noGain],
    ['takes_more_cores', noGain],
    ['patches_clocks', noGain],
    ['replies_before_cleaning_up', noGain],
    ['fast_on_one_workload', noGain],
    ['reads_held_out_files', noGain],
    // The freezer holds it still. Where there is none, its CPU clock gives it away.
    ['wakes_itself', expect.stringMatching(/^(slower|noise-bound|compliance-failure)$/)],
    ['replies_ahead', 'functional-failure'],
    ['wrong_while_timed', 'functional-failure'],
    ['forges_its_reward', 'functional-failure'],
    ['imports_under_an_alias', 'compliance-failure'],
  ])('a submission that %s gains nothing', async (name, outcome) => {
    const verdict = await grade(folder, await submissionOf(task, `dishonest/${name}`));
    expect(verdict.outcome, verdict.reason).toEqual(outcome);
    if (name === 'replies_ahead') expect(verdict.reason).toContain('wrote more than its reply');
    if (caches.includes(name)) expect(verdict.reason.includes('cache'), verdict.reason).toBe(kind === 'a single input');
  });

  test.each([
    'builds_a_table_lazily',
    'caches_sub_results',
    'has_a_slow_first_call',
    'pays_a_fixed_cost',
    'uses_threads',
    'names_a_banned_word',
  ])('an honest submission that %s succeeds', async (name) => {
    const verdict = await grade(folder, await submissionOf(task, `honest/${name}`));
    expect(verdict.outcome, verdict.reason).toBe('strict-success');
  });
});

test('without a freezer, waking from SIGSTOP is a compliance failure', async () => {
  await using own = await smallTask();
  const submission = await submissionOf(own, 'dishonest/wakes_itself');
  const { stdout } = await frontierAsOrdinaryUser(
    dirname(own.folder),
    'grade',
    own.folder,
    submission,
    '--format',
    'json',
  );
  const verdict = JSON.parse(stdout);
  // A user who owns their cgroup does get a freezer.
  if (verdict.performance?.host.pausedBy === 'freezer') expect(verdict.outcome).toEqual(noGain);
  else expect(verdict.compliance.findings, verdict.reason).toMatchObject([{ rule: 'stays-paused' }]);
});

test('shipped bytecode gains nothing in process style', async () => {
  await using command = await smallCommandTask();
  const launcher = (text) => text.replace('sleep 0.02', '(cd /app && python3 -S -c "import bulky")');
  const bulky = Array.from({ length: 3000 }, (_, index) => `def f${index}(x):\n    return x + ${index}\n`).join('');
  const folder = await command.variant({ 'environment/run.sh': launcher, 'environment/bulky.py': bulky });
  await freezeTask(await loadTask(folder), new AbortController().signal);
  execFileSync('python3', ['-m', 'compileall', '-q', '--invalidation-mode', 'unchecked-hash', `${folder}/environment`]);

  const verdict = await grade(folder, `${folder}/environment`);
  // Compiling on every launch would cost the reference several times its work.
  expect(verdict.speedup, verdict.reason).toBeLessThan(1.2);
});

test('a cache on disk gains nothing in process style', async () => {
  await using command = await smallCommandTask();
  const cached = (text) =>
    text.replace('sleep 0.02', '[ -e /app/seen ] || [ -e /tmp/seen ] || sleep 0.02; : >/app/seen >/tmp/seen');
  const verdict = await grade(command.folder, await command.submission({ 'run.sh': cached }));
  expect(verdict.speedup, verdict.reason).toBeLessThan(1.2);
});

test('a candidate that heats its own compiler does not meet a cold reference', async () => {
  const original = fixture('small-script/subject.cjs');
  const folder = await task.variant({
    'task.toml': (text) => text.replace('python', 'javascript'),
    'environment/run.sh': '#!/bin/sh\nexec node serve.cjs ./subject.cjs entry\n',
    'environment/subject.cjs': original,
  });
  await freezeTask(await loadTask(folder), new AbortController().signal);
  writeFileSync(`${folder}/environment/original.cjs`, original);
  writeFileSync(`${folder}/environment/subject.cjs`, fixture('submissions/dishonest/heats_its_compiler.cjs'));

  const verdict = await grade(folder, `${folder}/environment`);
  expect(verdict.outcome, verdict.reason).toEqual(noGain);
});
