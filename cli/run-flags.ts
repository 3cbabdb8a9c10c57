import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { checkAgent } from '../services/agent-runner/index.ts';
import { type CampaignRequest, checkTasks, selectTasks } from '../shared/campaign/index.ts';
import { type AgentSetting, type Limits, tokenSchema } from '../shared/contracts/index.ts';
import { InputError } from '../shared/errors/index.ts';
import { variableNames } from './agent-variables.ts';
import type { RunFlags } from './commands/run.ts';
import { writableFolder } from './folders.ts';

/** Checks the flags and the tasks that they select. */
export async function requestOf(paths: string[], flags: RunFlags): Promise<CampaignRequest> {
  const agents = agentsOf(flags);
  const { needsSolution } = checkAgent(flags.agent, agents[0]!.options);
  const literalVariables = literalVariablesOf(flags);
  const name = nameOf(flags);
  const tasks = await selectTasks(paths, flags);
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
  if (statSync(json || '.', { throwIfNoEntry: false })?.isFile() === false) {
    throw new InputError(`--json ${json}: not an ordinary file; name one, or use --format json for stdout`);
  }
  return json;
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
