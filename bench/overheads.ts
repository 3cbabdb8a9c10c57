import { join } from 'node:path';
import { packageRoot } from '../shared/package/index.ts';
import { baselineTiming, ourTiming } from './protocols.ts';
import { type Subject, run, writeCandidate, writeTask } from './subjects.ts';
import { median, printTable } from './tables.ts';

/** What each protocol bills for a call that does nothing. */
export async function benchEcho(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects) {
    const [task, candidate] = [
      await writeTask(subject, { style: 'single', workMs: 0, kinds: [0] }),
      await writeCandidate(subject, 1),
    ];
    const theirsUs = 1e6 * (await baselineTiming(task, candidate)).callSeconds!;
    const { verdict } = await (await ourTiming(task, candidate))();
    const oursUs = median(verdict.performance!.workloads[0]!.samples.map(({ reference }) => reference)) / 1000;
    rows.push([subject.name, theirsUs.toFixed(1), oursUs.toFixed(1), `${(oursUs / theirsUs).toFixed(2)}×`]);
  }
  printTable('What is billed for a call that does nothing', ['Subject', 'Baseline, µs', 'Ours, µs', 'Ratio'], rows);
}

/** The functional gate from cold, each size in a process of its own so that its peak memory shows. */
export async function benchGate(subject: Subject): Promise<void> {
  const rows = [];
  for (const gradedProbes of [1000, 10_000, 100_000]) {
    const task = await writeTask(subject, { style: 'single', workMs: 0, gradedProbes });
    const { stdout } = await run(process.execPath, [join(packageRoot, 'dist/bench/gate.js'), task, subject.folder]);
    rows.push([gradedProbes, ...stdout.trim().split(' ')]);
  }
  printTable(`The functional gate (${subject.name})`, ['Probes', 'Seconds', 'Peak MB'], rows);
}
