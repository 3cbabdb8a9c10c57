import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot, starterTasksFolder } from '../shared/package/index.ts';
import { smallTask } from './fixtures/small-task.ts';
import { agents, model, running, spoil } from './support/agents.ts';
import { workplace } from './support/cli.ts';

/** `make test-slow` installs it. */
const harborPython = join(packageRoot, 'node_modules/.cache/harbor/bin/python');

test("Harbor's own models accept our results, trajectories and starter tasks", async () => {
  await using task = await smallTask();
  const { folder, frontier } = await workplace();
  const [working, idle] = [await model(running(spoil)), await model(running())];
  await frontier(['run', task.folder, '--agent', 'oracle']);
  await frontier(['run', task.folder, ...agents[0].flags, '--feedback-rounds', '1'], working.environment);
  await frontier(['run', task.folder, ...agents[1].flags], idle.environment);

  const judge = [join(import.meta.dirname, 'fixtures/harbor_judge.py'), join(folder, 'results'), starterTasksFolder];
  const { stdout } = await promisify(execFile)(harborPython, judge, { env: { HOME: folder } });
  expect(JSON.parse(stdout)).toEqual({ JobResult: 3, TrialResult: 3, TrialConfig: 3, Trajectory: 4, Task: 5 });
});
