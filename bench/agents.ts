import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot, starterTasksFolder } from '../shared/package/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import { startModel } from '../test/doubles/model.ts';
import { run } from './subjects.ts';
import { median, printTable } from './tables.ts';

const models = { 'claude-code': 'claude-opus-5', codex: 'gpt-5.5' };
const trials = 9;

/** From a trial's admission to its agent's first model call, through `frontier run`. The agent's own start is part of it. */
export async function benchAgents(): Promise<void> {
  const rows = [];
  for (const [agent, model] of Object.entries(models)) {
    // This one may fetch the agent.
    await overheadsMs(agent, model, 1);
    const [first, ...later] = await overheadsMs(agent, model, trials);
    rows.push([agent, first!, median(later), Math.max(...later)]);
  }
  printTable(
    "From dispatch to the agent's first model call, ms",
    ['Agent', 'First trial', 'Later, median', 'Later, worst'],
    rows,
  );
}

async function overheadsMs(agent: string, model: string, count: number): Promise<number[]> {
  await using scratch = await scratchFolder();
  // The agent's second call is its last, and a program with no launcher is graded at once.
  using double = await startModel(({ step }) => (step === 0 ? { run: 'rm run.sh' } : { say: 'Done.' }));
  const line = [
    ...[join(packageRoot, 'dist/cli/main.js'), 'run', join(starterTasksFolder, 'module/meeting-planner-opt')],
    ...['--agent', agent, '--model', model, '--repeat', String(count), '--concurrency', '1', '--format', 'json'],
  ];
  const { stdout } = await run(process.execPath, line, {
    cwd: scratch.path,
    env: { ...process.env, ...double.environment },
  });
  const firstCalls = double.requests.filter(({ step }) => step === 0);
  return Promise.all(
    (JSON.parse(stdout) as { trials: { folder: string }[] }).trials.map(async ({ folder }, index) => {
      const result = JSON.parse(await readFile(join(folder, 'result.json'), 'utf8')) as { started_at: string };
      return firstCalls[index]!.at - Date.parse(result.started_at);
    }),
  );
}
