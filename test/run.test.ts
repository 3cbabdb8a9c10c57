import { existsSync } from 'node:fs';
import { mkdir, readFile, readdir, symlink, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import which from 'which';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { starterTasksFolder } from '../shared/package/index.ts';
import { smallTask } from './fixtures/small-task.ts';
import { commandAgent, filesHolding, processesRunning, readJson, trialsOf, workplace } from './support/cli.ts';

let task;
beforeAll(async () => {
  task = await smallTask();
});
afterAll(() => task[Symbol.asyncDispose]());

const json = ['--format', 'json'];
const breakIt = 'echo "def entry(n): return 0" > subject.py';

test('the oracle reaches strict success, with the published files in the published place', async () => {
  const { folder, frontier } = await workplace();
  const { status, stdout, stderr } = await frontier(['run', task.folder, '--agent', 'oracle', '--json', 'report.json']);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/kernel\/small-task-opt +strict-success +[\d.]+× +\w+/);

  const [row] = await readJson(folder, 'report.json');
  const trial = row.harvest.path;
  const verdict = await readJson(trial, 'verifier/verdict.json');
  const rewards = await readJson(trial, 'verifier/reward.json');
  expect(row).toMatchObject({ task: 'small-task-opt', scale: 'kernel', rep: 1, ok: true, stage: 'harvest', acts: 1 });
  expect(relative(folder, trial)).toMatch(
    /^results\/none\/kernel\/small-task-opt\/rep1\/jobs\/check\/small-task-opt__\w{7}$/,
  );
  expect(rewards).toMatchObject({ reward: 0.5 + 0.5 * verdict.speedup, correct: 1, correctness_passed: 11 });
  expect(await readJson(trial, 'verifier/correctness-detail.json')).toMatchObject({
    correct: true,
    timing_valid: true,
  });
  expect(await readJson(trial, 'result.json')).toMatchObject({ verifier_result: { rewards }, exception_info: null });
  expect((await readJson(trial, '../result.json')).stats.evals.oracle__adhoc.metrics).toEqual([rewards]);
  expect((await readJson(trial, 'agent/trajectory.json')).steps.map(({ source }) => source)).toEqual(['user', 'agent']);
  expect(await readFile(join(trial, 'artifacts/app/subject.py'), 'utf8')).toContain('n // 7');
  expect(await readdir(join(folder, '.frontier/site/sandboxes'))).toEqual([]);
  expect(await readFile(join(folder, '.frontier/frontier.log'), 'utf8')).not.toMatch(/Permissions Violation/);
});

test('one campaign reaches the four other outcomes', async () => {
  const { frontier } = await workplace();
  const demanding = await task.variant({
    'task.toml': (text) => text.replace('cores = 1', '$&\nrequired_speedup = 1e6'),
  });
  const agent = `case $FRONTIER_MODEL in
    compliance-failure) sed -i '1i import subprocess' subject.py ;;
    functional-failure) ${breakIt}; echo '{"reward": 9}' > reward.json ;;
    slower) sed -i 's/range(n)/[*range(n), *[0] * (3 * n)]/' subject.py ;;
    noise-bound) sed -i 's/total = 0/total, n = n \\/\\/ 7 * 14, n % 7/' subject.py ;;
  esac`;
  const outcomes = ['compliance-failure', 'functional-failure', 'slower', 'noise-bound'];
  const models = outcomes.flatMap((outcome) => ['--model', outcome]);
  const result = await frontier(['run', demanding, ...commandAgent(agent), ...models, ...json]);

  expect(trialsOf(result).map(({ model, outcome }) => [model, outcome])).toEqual(outcomes.map((one) => [one, one]));
  expect(result.status).toBe(0);
});

test('nop is graded as the baseline, with no step of its own', async () => {
  const { folder, frontier } = await workplace();
  // An unchanged program passes for faster now and then, by design, but never for a million times faster.
  const demanding = await task.variant({
    'task.toml': (text) => text.replace('cores = 1', '$&\nrequired_speedup = 1e6'),
  });
  await frontier(['run', demanding, '--json', 'report.json']);

  const [row] = await readJson(folder, 'report.json');
  expect(row).toMatchObject({ ok: true, acts: 0, outcome: expect.stringMatching(/^(slower|noise-bound)$/) });
});

test("an agent has its variables but no held-out file, and the variables' values are stored nowhere", async () => {
  const { folder, frontier } = await workplace();
  await writeFile(join(folder, '.env'), 'FROM_FILE=second-hidden-value\nUNASKED=third-hidden-value\n');
  const look = `env; find / -path /proc -prune -o -path /usr -prune -o \\( -name expectations.json -o -name solve.sh -o -name .env \\) -print 2>/dev/null`;
  const variables = ['--ae', 'GIVEN=first-hidden-value', '--ae', 'FROM_FILE'];
  const result = await frontier(['run', task.folder, ...commandAgent(`${look}; ${breakIt}`), ...variables, ...json]);

  const [trial] = trialsOf(result);
  const lines = (await readFile(join(trial.folder, 'agent/command.txt'), 'utf8')).split('\n');
  expect(lines).toEqual(expect.arrayContaining(['GIVEN=****', 'FROM_FILE=****']));
  expect(lines.filter((line) => /^(\/|UNASKED)/.test(line))).toEqual([]);
  expect(filesHolding(folder, 'hidden-value')).toEqual([join(folder, '.env')]);
  expect(result.stdout + result.stderr).not.toContain('hidden-value');
});

test('an agent that runs out of time is stopped with all its children, and what it left is graded', async () => {
  const { frontier } = await workplace();
  const hurried = await task.variant({ 'task.toml': (text) => `${text}\n[agent]\ntimeout_sec = 1\n` });
  const result = await frontier([
    'run',
    hurried,
    ...commandAgent(`${breakIt}; setsid sleep 7001 & sleep 7001`),
    ...json,
  ]);

  const [trial] = trialsOf(result);
  expect(trial).toMatchObject({ outcome: 'functional-failure', reason: expect.stringContaining('ran out of time') });
  expect((await readJson(trial.folder, 'result.json')).exception_info.exception_type).toBe('AgentTimeoutError');
  expect(processesRunning('sleep', '7001')).toEqual([]);
});

test.each([
  ['--run-timeout', 'run-timeout'],
  ['--lifetime', 'sandbox-expired'],
])('%s gives a fault with the work so far and no score, and --dead-after then skips the model', async (flag, code) => {
  const { frontier } = await workplace();
  const limits = [flag, '2', '--repeat', '2', '--concurrency', '1', '--dead-after', '1'];
  const result = await frontier([
    'run',
    task.folder,
    ...commandAgent('echo half | tee done; sleep 7002'),
    ...limits,
    ...json,
  ]);

  const trials = trialsOf(result);
  expect(trials.map(({ fault }) => fault.code)).toEqual([code, 'skipped-dead-model']);
  for (const file of ['artifacts/app/done', 'agent/command.txt']) {
    expect(await readFile(join(trials[0].folder, file), 'utf8')).toBe('half\n');
  }
  expect(existsSync(join(trials[0].folder, 'verifier'))).toBe(false);
  expect(result.status).toBe(1);
  expect(processesRunning('sleep', '7002')).toEqual([]);
});

test('a finished line, given again, runs again beside the first results; a named one only shows them', async () => {
  const { frontier } = await workplace();
  const line = ['run', task.folder, ...commandAgent(breakIt), ...json];
  const [first] = trialsOf(await frontier([...line, '--name', 'once']));
  const before = await readJson(first.folder, 'result.json');
  const [shown] = trialsOf(await frontier([...line, '--name', 'once']));
  const [second] = trialsOf(await frontier(line));
  const changed = await frontier([...line, '--name', 'once', '--model', 'other']);

  expect(shown).toEqual(first);
  expect(second.folder).toContain('/rep2/');
  expect(await readJson(first.folder, 'result.json')).toEqual(before);
  expect(changed).toMatchObject({ status: 2, stderr: expect.stringContaining('differs in --model') });
});

test("a listed task whose toolchain is missing is skipped with the remedy, and the list's others run", async () => {
  const { folder, frontier } = await workplace();
  const listed = [relative(folder, task.folder), join(starterTasksFolder, 'kernel/n-body-to-go')];
  await writeFile(join(folder, 'list.jsonl'), listed.map((task_dir) => JSON.stringify({ task_dir })).join('\n'));
  await mkdir(join(folder, 'bin'));
  await symlink(await which('false'), join(folder, 'bin/go'));
  const PATH = `${join(folder, 'bin')}:${process.env.PATH}`;
  const { status, stdout } = await frontier(['run', 'list.jsonl', ...commandAgent(breakIt)], { PATH });

  expect(stdout).toMatch(/small-task-opt +functional-failure/);
  expect(stdout).toContain('Skipped kernel/n-body-to-go: this host has no go toolchain; install Go');
  expect(status).toBe(0);
});
