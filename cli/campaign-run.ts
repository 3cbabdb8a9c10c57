import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { together } from '../shared/bus/index.ts';
import {
  type Collection,
  type SkippedTask,
  collectResults,
  continueCampaign,
  findCampaign,
  openCampaign,
  readPrices,
  splitByToolchain,
} from '../shared/campaign/index.ts';
import { type CampaignRecord, type Limits, isFinished, planSchema } from '../shared/contracts/index.ts';
import { Fault, InputError } from '../shared/errors/index.ts';
import type { Task } from '../shared/task/index.ts';
import type { ResumeFlags } from './commands/resume.ts';
import { type Deployment, credentialsFor, withDeployment } from './deployment.ts';
import { printClosing } from './display/closing.ts';
import { printPlan } from './display/plan.ts';
import { ProgressDisplay } from './display/progress.ts';
import { tell } from './display/text.ts';
import { checkReportFile, writableFolder } from './folders.ts';
import type { Format } from './options.ts';
import type { Order } from './order.ts';
import { checkPrices, requestOf } from './run-flags.ts';

/** Runs a campaign until it is finished or paused, and returns the exit status. */
export async function runCampaign(order: Order, signal: AbortSignal): Promise<number> {
  const { flags } = order;
  const whole = await requestOf(order);
  const { runnable, skipped } =
    flags.nats || flags.sandbox === 'docker' ? { runnable: whole.tasks, skipped: [] } : await runnableHere(whole.tasks);
  const request = { ...whole, tasks: runnable };
  if (flags.dryRun) return (await printPlan(request, skipped, flags.format), 0);

  if (!flags.nats) credentialsFor(request.agents, flags);
  await checkReportFile(flags.json);
  await writableFolder('--harvest-dir', flags.harvestDir);
  if (flags.scratchDir) await writableFolder('--scratch-dir', flags.scratchDir);
  const collection = await withDeployment(flags, signal, async (deployment) =>
    conduct(deployment, await openCampaign(deployment.bus, request, tell), signal),
  );
  return close(collection, skipped, flags.format);
}

/** Continues a campaign from what the bus holds of it. Its tasks' folders need not exist any more. */
export async function resumeCampaign(
  name: string | undefined,
  flags: ResumeFlags,
  signal: AbortSignal,
): Promise<number> {
  if (!flags.nats && !existsSync(join(flags.stateDir, 'bus'))) {
    throw new InputError(`--state-dir ${flags.stateDir}: holds no campaign; give the folder that "run" used`);
  }
  const prices = await readPrices(flags.prices);
  const collection = await withDeployment(flags, signal, async (deployment) => {
    const { bus } = deployment;
    const earlier = await findCampaign(bus, name);
    const { agents } = await bus.blobs.getJson(earlier.plan, planSchema);
    const { concurrency = earlier.limits.concurrency, budgetUsd = earlier.limits.budgetUsd } = flags;
    const limits: Limits = {
      ...earlier.limits,
      concurrency,
      perModel: flags.perModel ?? Math.ceil((earlier.limits.perModel * concurrency) / earlier.limits.concurrency),
      budgetUsd,
      trial: { ...earlier.limits.trial, prices: { ...earlier.limits.trial.prices, ...prices } },
    };
    await checkPrices(agents, limits);
    if (!flags.nats) credentialsFor(agents, flags);
    const { harvestDir = earlier.destination.resultsFolder, json = earlier.destination.reportFile } = flags;
    await checkReportFile(json);
    const destination = {
      resultsFolder: await writableFolder('--harvest-dir', harvestDir),
      reportFile: json && resolve(json),
    };
    return conduct(deployment, await continueCampaign(bus, earlier, { limits, destination }, tell), signal);
  });
  return close(collection, [], flags.format);
}

async function runnableHere(tasks: Task[]): ReturnType<typeof splitByToolchain> {
  const { runnable, skipped } = await splitByToolchain(tasks);
  for (const { task, reason, remedy } of skipped) {
    if (runnable.length === 0) throw new Fault('toolchain-missing', `cannot run ${task}: ${reason}`, { remedy });
    tell(`Skipping ${task}: ${reason}; ${remedy}`);
  }
  return { runnable, skipped };
}

async function conduct(deployment: Deployment, campaign: CampaignRecord, signal: AbortSignal): Promise<Collection> {
  const { bus, isFleet } = deployment;
  try {
    using display = new ProgressDisplay(campaign);
    return await deployment.during(campaign, (running) =>
      together(running, [
        (collecting) => collectResults(bus, campaign, collecting),
        (showing) => display.follow(bus, showing),
      ]),
    );
  } catch (error) {
    const fate = isFleet ? 'goes on in the fleet' : 'is stopped';
    if (signal.aborted) tell(`Campaign ${campaign.name} ${fate}. Give the same command again to continue it.`);
    throw error;
  }
}

function close({ record, trials }: Collection, skipped: SkippedTask[], format: Format): number {
  const { resultsFolder } = record.destination;
  const nearby = relative('.', resultsFolder);
  printClosing(
    { record, trials, skipped, resultsFolder: nearby.startsWith('..') ? resultsFolder : nearby || '.' },
    format,
  );
  return isFinished(record) && record.faulted === 0 ? 0 : 1;
}
