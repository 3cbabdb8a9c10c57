import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';
import { agentVariableOption, dollars, formatOption, natsOption, stateFolderOption, wholeNumber } from '../options.ts';
import type { RunFlags } from './run.ts';

export type ResumeFlags = Pick<
  RunFlags,
  'agentEnv' | 'budgetUsd' | 'prices' | 'nats' | 'stateDir' | 'json' | 'format'
> &
  Partial<Pick<RunFlags, 'concurrency' | 'perModel' | 'harvestDir'>>;

export function addTo(program: Command, invocation: Invocation): void {
  program
    .command('resume')
    .summary('continue a paused or interrupted campaign')
    .description('Continue a paused or interrupted campaign. What no flag changes stays as it was.')
    .argument('[name]', 'the campaign (default: the latest that is unfinished)')
    .option('--budget-usd <amount>', 'a new budget for the whole campaign', dollars)
    .option('--prices <file>', "a TOML file of models' prices")
    .option('--concurrency <n>', 'trials in flight', wholeNumber(1))
    .option('--per-model <n>', 'trials in flight for one model', wholeNumber(1))
    .addOption(agentVariableOption("the value of one of the agent's variables").conflicts('nats'))
    .addOption(stateFolderOption().conflicts('nats'))
    .addOption(natsOption('the fleet that runs it'))
    .option('--harvest-dir <folder>', 'where results go')
    .option('--json <file>', "also write the published runner's report")
    .addOption(formatOption())
    .action(async (name: string | undefined, flags: ResumeFlags) => {
      const { resumeCampaign } = await import('../campaign-run.ts');
      invocation.status = await resumeCampaign(name, flags, invocation.signal);
    });
}
