import { together } from '../shared/bus/index.ts';
import { collectResults, openCampaign } from '../shared/campaign/index.ts';
import type { RunFlags } from './commands/run.ts';
import { type Deployment, withFleet, withOwnServices } from './deployment.ts';
import { type Closing, printClosing } from './display/closing.ts';
import { ProgressDisplay } from './display/progress.ts';
import { tell } from './display/text.ts';
import { writableFolder } from './folders.ts';
import { reportFileOf, requestOf } from './run-flags.ts';

/** Runs a campaign to its end, and returns the exit status. */
export async function runCampaign(paths: string[], flags: RunFlags, signal: AbortSignal): Promise<number> {
  const request = await requestOf(paths, flags);
  const reportFile = await reportFileOf(flags);
  const resultsFolder = await writableFolder('--harvest-dir', flags.harvestDir);

  const conduct = async (deployment: Deployment): Promise<Closing> => {
    const { bus, runnable, skipped } = deployment;
    signal.throwIfAborted();
    const campaign = await openCampaign(bus, { ...request, tasks: runnable }, tell);
    try {
      using display = new ProgressDisplay(campaign);
      const trials = await deployment.during(campaign.name, (running) =>
        together(running, [
          (collecting) => collectResults(bus, campaign, { resultsFolder, reportFile }, collecting),
          (showing) => display.follow(bus, showing),
        ]),
      );
      return { campaign: campaign.name, resultsFolder: flags.harvestDir, trials, skipped };
    } catch (error) {
      const fate = flags.nats ? 'goes on in the fleet' : 'is stopped';
      if (signal.aborted) tell(`Campaign ${campaign.name} ${fate}. Give the same command again to continue it.`);
      throw error;
    }
  };

  const closing = await (flags.nats
    ? withFleet(flags.nats, request, signal, conduct)
    : withOwnServices(flags, request, signal, conduct));
  printClosing(closing, flags.format);
  return closing.trials.every(({ state }) => state.verdict) ? 0 : 1;
}
