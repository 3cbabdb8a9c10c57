import type { Bus } from '../bus/index.ts';
import { type CampaignRecord, isFinished, trialCount } from '../contracts/index.ts';
import { type ExportedTrial, exportTrial, writeRunReport } from '../results/index.ts';

export interface Collection {
  resultsFolder: string;
  reportFile: string | undefined;
}

/** The published runner saves its report as often. */
const resultsPerReport = 10;

/** Follows a campaign to its end, and exports each trial as it is done. It may be stopped and begun again at will. */
export async function collectResults(
  bus: Bus,
  campaign: CampaignRecord,
  { resultsFolder, reportFile }: Collection,
  signal: AbortSignal,
): Promise<ExportedTrial[]> {
  const trials: ExportedTrial[] = [];
  for await (const { event, state, at } of await bus.trials.follow({ campaign: campaign.name }, signal)) {
    if (event !== 'done') continue;
    trials.push(await exportTrial(bus.blobs, { state, finishedAt: at }, resultsFolder));
    const isLast = trials.length === trialCount(campaign);
    if (reportFile && (isLast || trials.length % resultsPerReport === 0)) await writeRunReport(reportFile, trials);
    if (isLast) break;
  }
  await allCounted(bus, campaign.name, signal);
  await bus.campaigns.update(campaign.name, (record) => record && { ...record, exported: true });
  return trials;
}

/** The coordinator counts a trial just after it logs it as done, and must not be stopped between the two. */
async function allCounted(bus: Bus, name: string, signal: AbortSignal): Promise<void> {
  const changes = await bus.campaigns.followNew(signal);
  if (isFinished((await bus.campaigns.get(name))!)) return;
  for await (const { key, row } of changes) if (key === name && row && isFinished(row)) return;
}
