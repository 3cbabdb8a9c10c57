import type { Collection, SkippedTask } from '../../shared/campaign/index.ts';
import {
  type CampaignRecord,
  type TrialFault,
  budgetSpent,
  isBudgetSpent,
  isFinished,
  spentUsd,
  trialCount,
} from '../../shared/contracts/index.ts';
import { type TrialSummary, summarise } from '../../shared/results/index.ts';
import { outcomes } from '../../shared/verdict/index.ts';
import type { Format } from '../options.ts';
import { printTable } from './table.ts';
import { money, printJson, printLines, ratio } from './text.ts';

export interface Closing extends Collection {
  resultsFolder: string;
  skipped: SkippedTask[];
}

const noVerdict = 'no verdict';

/** Each trial's outcome and why, on stdout. */
export function printClosing({ record, resultsFolder, trials, skipped }: Closing, format: Format): void {
  const rows = trials
    .toSorted((a, b) => a.state.key.number - b.state.key.number)
    .map(({ state, folder }) => ({ ...summarise(state), folder }));
  const unfinished = trialCount(record) - rows.length;
  const paused = pausesOf(record);
  const spend = {
    knownUsd: spentUsd(record),
    unpricedTrials: trials.filter(({ state }) => state.usage?.unpricedCalls).length,
  };
  if (format === 'json') {
    return printJson({ schemaVersion: 1, campaign: record.name, trials: rows, skipped, unfinished, paused, spend });
  }

  printLines('');
  if (rows.length > 0) printTrials(rows);
  printLines(
    '',
    ...skipped.map(({ task, reason, remedy }) => `Skipped ${task}: ${reason}; ${remedy}`),
    ...(rows.length > 0 ? [`${tally(rows)}. Results are in ${resultsFolder}`] : []),
    ...(spend.knownUsd > 0 ? [`Spent ${money(spend.knownUsd)}`] : []),
    ...(spend.unpricedTrials > 0
      ? [`The cost of ${spend.unpricedTrials} of the trials is unknown; --prices gives a model a price`]
      : []),
    ...paused.map(
      ({ model, message, remedy }) => `Paused${model ? ` ${model}` : ''}: ${message}${remedy ? `; ${remedy}` : ''}`,
    ),
    ...(unfinished > 0
      ? [`${unfinished} of ${trialCount(record)} trials wait for: frontier resume ${record.name}`]
      : []),
  );
}

/** A spent budget pauses every model, whether or not one of its trials ran into it. */
function pausesOf(record: CampaignRecord): (Omit<TrialFault, 'stage'> & { model: string | null })[] {
  if (isFinished(record)) return [];
  const byModel = new Map(record.lanes.map(({ model, pausedBy }) => [model, pausedBy]));
  const pauses = [...byModel].flatMap(([model, fault]) =>
    fault && fault.code !== 'budget-spent'
      ? [{ model, code: fault.code, message: fault.message, remedy: fault.remedy }]
      : [],
  );
  const { code, message, remedy } = budgetSpent(record.limits);
  return isBudgetSpent(record) ? [...pauses, { model: null, code, message, remedy }] : pauses;
}

function printTrials(rows: TrialSummary[]): void {
  const columns: { title: string; cell: (row: TrialSummary) => string; hidden?: boolean }[] = [
    { title: 'Task', cell: ({ scale, task }) => `${scale}/${task}` },
    { title: 'Model', cell: ({ label }) => label ?? '-', hidden: rows.every(({ label }) => label === null) },
    { title: 'Repeat', cell: ({ repeat }) => String(repeat), hidden: rows.every(({ repeat }) => repeat === 1) },
    { title: 'Rounds', cell: ({ rounds }) => String(rounds), hidden: rows.every(({ rounds }) => rounds === 1) },
    { title: 'Outcome', cell: ({ outcome }) => outcome ?? noVerdict },
    { title: 'Speedup', cell: ({ speedup }) => ratio(speedup) },
    {
      title: 'Cost',
      cell: ({ costUsd }) => (costUsd === null ? '-' : money(costUsd)),
      hidden: rows.every(({ costUsd }) => costUsd === null),
    },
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
