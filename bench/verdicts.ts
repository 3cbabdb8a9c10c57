import { type Timed, baselineTiming, busyNeighbour, isSuccess, ourTiming } from './protocols.ts';
import { type Subject, type SubjectName, writeCandidate, writeTask } from './subjects.ts';
import { geometricMean, mean, printTable, repeat } from './tables.ts';

const worksMs = [0.2, 2, 20];
const smallGain = 1.03;
/** A whole baseline verdict takes a minute at 2 ms and ten at 20 ms, so its time is scaled up from this many pairs. */
const baselinePairs = new Map([
  [2, 2],
  [20, 1],
]);

/** The subjects that are quick to judge take most of the long run. */
const unchangedShares: Record<SubjectName, number> = { python: 0.7, native: 0.228, javascript: 0.06, java: 0.012 };

/** Our verdicts on one cell, taking turns between the baseline's single input, which comes first, and a pool. */
async function ourCalls(subject: Subject, workMs: number, ratio: number, count: number): Promise<Timed[]> {
  const candidate = await writeCandidate(subject, ratio);
  const pool = await ourTiming(await writeTask(subject, { style: 'pool', workMs }), candidate);
  const single = await ourTiming(await writeTask(subject, { style: 'single', workMs }), candidate);
  return repeat(count, (index) => (index % 2 === 0 ? single : pool)());
}

const secondsOf = (verdicts: Timed[]): number => mean(verdicts.map(({ seconds }) => seconds));
const foundIn = (verdicts: Timed[]): string => `${verdicts.filter(isSuccess).length}/${verdicts.length}`;

/** Wall time, power and accuracy in call style, on a quiet host. */
export async function benchCalls(subjects: Subject[], count: number): Promise<void> {
  const [rows, savings, small] = [[], [], []] as [string[][], number[], Timed[]];
  for (const subject of subjects) {
    for (const workMs of worksMs) {
      const task = await writeTask(subject, { style: 'single', workMs });
      const baseline = await baselineTiming(task, await writeCandidate(subject, smallGain), baselinePairs.get(workMs));
      const unchanged = await ourCalls(subject, workMs, 1, 1);
      const slight = await ourCalls(subject, workMs, smallGain, count);
      const double = await ourCalls(subject, workMs, 2, 1);
      const saving = baseline.seconds / mean([unchanged, slight, double].map(secondsOf));
      const errors = double[0]!.verdict.performance!.workloads.map(({ speedup }) => 100 * (speedup / 2 - 1));
      rows.push([
        ...[
          subject.name,
          `${workMs} ms`,
          `${baseline.seconds.toFixed(1)}${baselinePairs.has(workMs) ? ' (scaled)' : ''}`,
        ],
        ...[unchanged, slight, double].map((verdicts) => secondsOf(verdicts).toFixed(1)),
        ...[
          `${saving.toFixed(1)}×`,
          foundIn(slight),
          `${errors.sort((a, b) => Math.abs(b) - Math.abs(a))[0]!.toFixed(1)}%`,
        ],
      ]);
      savings.push(saving);
      small.push(...slight);
    }
  }
  rows.push(['all', '', '', '', '', '', `${geometricMean(savings).toFixed(1)}×`, foundIn(small), '']);
  const head = [
    'Subject',
    'Call',
    'Baseline, s',
    'Unchanged, s',
    '3% gain, s',
    '2× gain, s',
    'Less time',
    '3% found',
    'Worst error at 2×',
  ];
  printTable('Call style', head, rows);
}

/** How often each protocol finds a small gain, on the calls for which the baseline can be run many times. */
export async function benchNeighbour(subjects: Subject[], count: number): Promise<void> {
  const rows = [];
  for (const host of ['quiet', 'busy neighbour']) {
    using _neighbour = host === 'quiet' ? null : busyNeighbour();
    for (const subject of subjects) {
      const [task, candidate] = [
        await writeTask(subject, { style: 'single', workMs: 0.2 }),
        await writeCandidate(subject, smallGain),
      ];
      const theirs = await repeat(count, () => baselineTiming(task, candidate));
      const ours = await ourCalls(subject, 0.2, smallGain, count);
      rows.push([host, subject.name, `${theirs.filter(({ speedup }) => speedup! > 1).length}/${count}`, foundIn(ours)]);
    }
  }
  printTable('A 3% gain on three workloads of 0.2 ms', ['Host', 'Subject', 'Baseline found', 'We found'], rows);
}

/** Wall time in process style, as a share of the baseline's on the same candidate. */
export async function benchProcesses(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects) {
    for (const workMs of worksMs) {
      const task = await writeTask(subject, { style: 'process', workMs });
      const cells = [];
      // Starting the program takes its time on both sides, so only the longest work leaves a clear gain.
      for (const ratio of workMs === worksMs.at(-1) ? [1, 2] : [1]) {
        const candidate = await writeCandidate(subject, ratio);
        const [theirs, ours] = [await baselineTiming(task, candidate), await (await ourTiming(task, candidate))()];
        cells.push(`${(ours.seconds / theirs.seconds).toFixed(2)}× (${ours.seconds.toFixed(1)} s)`);
      }
      rows.push([subject.name, `${workMs} ms`, cells[0]!, cells[1] ?? '']);
    }
  }
  printTable("Process style: our time over the baseline's", ['Subject', 'Work', 'Unchanged', 'Half the work'], rows);
}

/** How often an unchanged program is a strict success on one workload. */
export async function benchUnchanged(subjects: Subject[], count: number): Promise<void> {
  const rows = [];
  for (const subject of subjects) {
    const candidate = await writeCandidate(subject, 1);
    const shapes = [0, 1, 2].flatMap((kind) =>
      (['pool', 'single'] as const).map((style) => ({ style, workMs: 0.5, kinds: [kind] })),
    );
    const timings = await repeat(shapes.length, async (index) =>
      ourTiming(await writeTask(subject, shapes[index]!), candidate),
    );
    const verdicts = await repeat(Math.round(count * unchangedShares[subject.name]), (index) =>
      timings[index % timings.length]!(),
    );
    rows.push([subject.name, foundIn(verdicts), secondsOf(verdicts).toFixed(1)]);
  }
  printTable('Unchanged programs', ['Subject', 'Strict successes', 'Seconds a verdict'], rows);
}
