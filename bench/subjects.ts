import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../shared/package/index.ts';
import { digestLines, digestReply, openReference, startSession } from '../shared/subject/index.ts';
import { type Language, loadTask } from '../shared/task/index.ts';

export const run = promisify(execFile);
export const benchFolder = join(packageRoot, 'bench');

export const subjectLanguages = { python: 'python', javascript: 'javascript', java: 'java', native: 'cpp' } as const;
export type SubjectName = keyof typeof subjectLanguages;

/** One program, built, with what its three kinds of work cost on this host. */
export interface Subject {
  name: SubjectName;
  folder: string;
  unitsPerMs: number[];
}

export interface Shape {
  /** `pool` and `single` are call style, with our tasks' inputs or with the published tasks' one. */
  style: 'pool' | 'single' | 'process';
  /** What a call costs the reference. In process style, starting the program comes on top. */
  workMs: number;
  kinds?: number[];
  gradedProbes?: number;
}

const allKinds = [0, 1, 2];
/** As docs/tasks.md advises: 16 inputs, or enough for 32 ms. */
const poolSizeFor = (workMs: number): number => Math.max(16, Math.ceil(32 / workMs));

export async function prepareSubject(name: SubjectName, scratch: string): Promise<Subject> {
  const folder = join(scratch, name);
  await cp(join(benchFolder, 'subjects', name), folder, { recursive: true });
  await writeFile(join(folder, 'factor'), '1');
  const build = run(join(folder, 'run.sh'));
  build.child.stdin!.end();
  await build;
  const subject = { name, folder, unitsPerMs: [0, 0, 0] };
  return { ...subject, unitsPerMs: await calibrate(await writeTask(subject, { style: 'single', workMs: 0 })) };
}

/** The same program doing `1 / ratio` of the work, so that the true ratio is known. */
export async function writeCandidate(subject: Subject, ratio: number): Promise<string> {
  const folder = await mkdtemp(`${subject.folder}-candidate-`);
  await cp(subject.folder, folder, { recursive: true });
  await writeFile(join(folder, 'factor'), String(1 / ratio));
  return folder;
}

/** A task in the published layout. A subject answers with its last argument, so the expectations are known. */
export async function writeTask(subject: Subject, shape: Shape): Promise<string> {
  const folder = await mkdtemp(`${subject.folder}-task-`);
  await mkdir(join(folder, 'tests'));
  await cp(subject.folder, join(folder, 'tests/reference'), { recursive: true });
  await writeFile(join(folder, 'task.toml'), manifestOf(subjectLanguages[subject.name]));

  let tickets = 100_000;
  const inputOf = (kind: number, ms: number): number[] => [kind, Math.round(ms * subject.unitsPerMs[kind]!), tickets++];
  const kinds = shape.kinds ?? allKinds;
  const pools = kinds.map((kind) =>
    Array.from({ length: shape.style === 'pool' ? poolSizeFor(shape.workMs) : 1 }, () => inputOf(kind, shape.workMs)),
  );
  // As in the published tasks, some graded probes are tiny and some are the size of the workloads.
  const graded = [
    ...Array.from({ length: shape.gradedProbes ?? 1 }, () => inputOf(0, 0)),
    ...kinds.flatMap((kind) => [inputOf(kind, shape.workMs), inputOf(kind, shape.workMs)]),
  ];
  const files = shape.style === 'process' ? processFiles(graded, pools.flat()) : callFiles(graded, pools);
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, 'tests', name), text);
  return folder;
}

const idOf = (input: number[]): string => `probe-${input[2]}`;
const byId = <T>(inputs: number[][], valueOf: (input: number[]) => T): Record<string, T> =>
  Object.fromEntries(inputs.map((input) => [idOf(input), valueOf(input)]));

function callFiles(graded: number[][], pools: number[][][]): Record<string, string> {
  const digestOf = (input: number[]): string => digestReply({ ok: true, value: BigInt(input[2]!), error: '' });
  const expectations = {
    probes: byId([...graded, ...pools.flat()], (input) => input),
    graded: graded.map((input) => ({ probe_id: idOf(input), digest: digestOf(input) })),
    timed: pools.map((pool) => idOf(pool[0]!)),
    timed_pools: Object.fromEntries(pools.map((pool) => [idOf(pool[0]!), pool.map(idOf)])),
    timed_expectations: byId(pools.flat(), digestOf),
  };
  return { 'expectations.json': JSON.stringify(expectations) };
}

function processFiles(graded: number[][], timed: number[][]): Record<string, string> {
  const rule = (...lines: string[]): object => ({ digest: digestLines(lines), line_count: lines.length });
  const rulesOf = (input: number[]): object[] => [
    { exit_code: rule('0'), stdout: rule(String(input[2])), stderr: rule(), tree: rule() },
  ];
  const scenarioOf = (input: number[]): string =>
    JSON.stringify({ probe_id: idOf(input), steps: [{ argv: ['{PROGRAM}', ...input.map(String)] }] });
  return {
    'scenarios.jsonl': [...graded, ...timed].map(scenarioOf).join('\n'),
    'expectations.json': JSON.stringify(byId(graded, rulesOf)),
    'timed.json': JSON.stringify(timed.map(idOf)),
    'timed_expectations.json': JSON.stringify(byId(timed, rulesOf)),
  };
}

function manifestOf(language: Language): string {
  return `[metadata]\nscale = "kernel"\nsource_language = "${language}"\n\n[environment]\ncpus = 1\n`;
}

/** Steers each kind towards calls of 5 ms, for long enough that a compiler and a heap have settled. */
async function calibrate(taskFolder: string): Promise<number[]> {
  await using side = await openReference(await loadTask(taskFolder), {
    signal: new AbortController().signal,
    hidden: [],
  });
  await using session = await startSession(side);
  await session.send('[0, 0, 1]');
  const unitsPerMs = [];
  for (const kind of allKinds) {
    const rates = [1000];
    for (let calls = 0; calls < 250; calls++) {
      const units = Math.round(5 * rates.at(-1)!);
      rates.push(units / ((await session.send(`[${kind}, ${units}, 100000]`)).elapsedNs / 1e6));
    }
    unitsPerMs.push(rates.slice(-21).sort((left, right) => left - right)[10]!);
  }
  return unitsPerMs;
}
