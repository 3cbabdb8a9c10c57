import type { SkippedTask } from '../../shared/campaign/index.ts';
import { type ExportedTrial, type TrialSummary, summarise } from '../../shared/results/index.ts';
import { outcomes } from '../../shared/verdict/index.ts';
import type { Format } from '../options.ts';
import { printTable } from './table.ts';
import { printJson, printLines, ratio } from './text.ts';

export interface Closing {
  campaign: string;
  resultsFolder: string;
  trials: ExportedTrial[];
  skipped: SkippedTask[];
}

const noVerdict = 'no verdict';

/** Each trial's outcome and why, on stdout. */
export function printClosing({ campaign, resultsFolder, trials, skipped }: Closing, format: Format): void {
  const rows = trials
    .toSorted((a, b) => a.state.key.number - b.state.key.number)
    .map(({ state, folder }) => ({ ...summarise(state), folder }));
  if (format === 'json') return printJson({ schemaVersion: 1, campaign, trials: rows, skipped });

  printLines('');
  printTrials(rows);
  printLines(
    '',
    ...skipped.map(({ task, reason, remedy }) => `Skipped ${task}: ${reason}; ${remedy}`),
    `${tally(rows)}. Results are in ${resultsFolder}`,
  );
}

function printTrials(rows: TrialSummary[]): void {
  const columns: { title: string; cell: (row: TrialSummary) => string; hidden?: boolean }[] = [
    { title: 'Task', cell: ({ scale, task }) => `${scale}/${task}` },
    { title: 'Model', cell: ({ model }) => model ?? '-', hidden: rows.every(({ model }) => model === null) },
    { title: 'Repeat', cell: ({ repeat }) => String(repeat), hidden: rows.every(({ repeat }) => repeat === 1) },
    { title: 'Outcome', cell: ({ outcome }) => outcome ?? noVerdict },
    { title: 'Speedup', cell: ({ speedup }) => ratio(speedup) },
    { title: 'Why', cell: ({ reason }) => reason },
  ];
  const shown = columns.filter(({ hidden }) => !hidden);
  printTable(
    shown.map(({ title }) => title),
    rows.map((row) => shown.map(({ cell }) => cell(row))),
  );
}

function tally(rows: TrialSummary[]): string {
  return [...outcomes.toReversed(), null]
    .map((outcome) => ({ name: outcome ?? noVerdict, count: rows.filter((row) => row.outcome === outcome).length }))
    .filter(({ count }) => count > 0)
    .map(({ name, count }) => `${count} ${name}`)
    .join(', ');
}
