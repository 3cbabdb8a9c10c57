import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { checkAgent } from '../services/agent-runner/index.ts';
import { type CampaignRequest, checkTasks, refuseIfPacked, selectTasks } from '../shared/campaign/index.ts';
import { type AgentSetting, type Limits, tokenSchema } from '../shared/contracts/index.ts';
import { InputError } from '../shared/errors/index.ts';
import { isRunReport, modelFolder } from '../shared/results/index.ts';
import { variableNames } from './agent-variables.ts';
import type { RunFlags } from './commands/run.ts';
import { dotEnvFile } from './dot-env.ts';
import { writableFolder } from './folders.ts';

/** Linux's NAME_MAX. */
const longestFolderNameBytes = 255;

/** Checks the flags and the tasks that they select. */
export async function requestOf(paths: string[], flags: RunFlags): Promise<CampaignRequest> {
  checkModelFolders(flags.model ?? []);
  const agents = agentsOf(flags);
  const { needsSolution } = checkAgent(flags.agent, agents[0]!.options);
  const literalVariables = literalVariablesOf(flags);
  const name = nameOf(flags);
  const tasks = await selectTasks(paths, flags);
  refuseIfPacked(tasks, ownPathsOf(flags));
  await checkTasks(tasks, needsSolution);
  return {
    name,
    tasks,
    agents,
    literalVariables,
    repeats: flags.repeat,
    sandbox: flags.sandbox,
    withSolutions: needsSolution,
    limits: limitsOf(flags, agents.length),
    packConcurrency: flags.packConcurrency,
    scratchFolder: flags.scratchDir && (await writableFolder('--scratch-dir', flags.scratchDir)),
  };
}

export async function reportFileOf({ json }: RunFlags): Promise<string | undefined> {
  if (json === undefined) return undefined;
  await writableFolder('--json', dirname(json));
  const existing = statSync(json || '.', { throwIfNoEntry: false });
  if (existing?.isFile() === false) {
    throw new InputError(`--json ${json}: not an ordinary file; name one, or use --format json for stdout`);
  }
  if (existing?.size && !(await isRunReport(json))) {
    throw new InputError(`--json ${json}: exists, and is not a run report; name another file, or remove it`);
  }
  return json;
}

/** What the run writes, or reads secrets from. */
function ownPathsOf({ nats, stateDir, harvestDir, scratchDir, json }: RunFlags): Record<string, string | undefined> {
  return {
    '--state-dir': nats ? undefined : stateDir,
    '--harvest-dir': harvestDir,
    '--scratch-dir': scratchDir,
    '--json': json,
    'the temporary folder': tmpdir(),
    'the settings file': dotEnvFile(),
  };
}

function checkModelFolders(models: string[]): void {
  for (const model of models) {
    const folder = modelFolder(model);
    const other = models.find((one) => one !== model && modelFolder(one) === folder);
    if (other) {
      throw new InputError(
        `--model ${model}: shares the results folder ${folder} with ${other}; run them with a --harvest-dir each`,
      );
    }
    if (Buffer.byteLength(folder) > longestFolderNameBytes) {
      throw new InputError(`--model ${model}: too long for a folder's name; use up to ${longestFolderNameBytes} bytes`);
    }
  }
}

function agentsOf({ agent, model, agentKwarg = [], agentEnv = [] }: RunFlags): AgentSetting[] {
  const options = Object.fromEntries(
    agentKwarg.map(([key, value]) => {
      if (value === undefined) throw new InputError(`--ak ${key}: has no value; write it as key=value`);
      return [key, value];
    }),
  );
  const variables = variableNames(agentEnv);
  return [...new Set(model ?? [null])].map((one) => ({ name: agent, model: one, options, variables }));
}

function literalVariablesOf({ agentEnv = [], nats }: RunFlags): Record<string, string> {
  const literals = agentEnv.filter((pair): pair is [string, string] => pair[1] !== undefined);
  const name = literals[0]?.[0];
  if (nats && name) {
    throw new InputError(
      `--ae ${name}: values never travel over the bus; give "serve agent-runner" the value, and "run" only --ae ${name}`,
    );
  }
  return Object.fromEntries(literals);
}

function nameOf({ name }: RunFlags): string | undefined {
  const problem = tokenSchema.optional().safeParse(name).error?.issues[0];
  if (problem) throw new InputError(`--name ${name}: ${problem.message}`);
  return name;
}

function limitsOf({ concurrency, perModel, deadAfter, runTimeout, lifetime }: RunFlags, models: number): Limits {
  return {
    concurrency,
    perModel: perModel || Math.ceil(concurrency / models),
    deadAfter,
    trial: { runTimeoutMs: runTimeout * 1000, sandboxLifetimeMs: lifetime * 1000 },
  };
}
