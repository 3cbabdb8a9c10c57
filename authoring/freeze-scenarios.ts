import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../shared/errors/index.ts';
import {
  type ScenarioRunner,
  type Side,
  type SideContext,
  type StepObservation,
  openReference,
  openScenarioRunner,
} from '../shared/subject/index.ts';
import { type Channel, type Scenario, type Task, channels, isGraded } from '../shared/task/index.ts';
import { fixtureArchive, writeFixtures } from './fixture-archives.ts';
import { writeFrozenFile } from './frozen-file.ts';
import { type ProcessInputs, withIds } from './inputs.ts';
import { type Frozen, refuseFailure, repeatRuns, ruleOf } from './repeats.ts';

/** Names that the file tree leaves out, as in the published tasks. */
const exclude = ['.git'];

type FrozenStep = { step: number } & Record<Channel, ReturnType<typeof ruleOf>>;
type Expectations = Record<string, FrozenStep[]>;

/** Writes a process-style task's fixtures, scenarios and expectations. */
export async function freezeScenarios(task: Task, inputs: ProcessInputs, context: SideContext): Promise<Frozen> {
  const scenarioOf = ([id, { fixture, ...rest }]: [string, Omit<Scenario, 'probe_id'>]): Scenario => {
    if (fixture !== null && !Object.hasOwn(inputs.fixtures, fixture)) {
      throw new InputError(`${id}: no fixture is named ${fixture}; add it to the generator's fixtures`);
    }
    if (task.targetLanguage && rest.steps.some(({ argv }) => argv[0] !== '{PROGRAM}')) {
      throw new InputError(`${id}: a rewrite's jail holds no other program; begin every step with {PROGRAM}`);
    }
    return { probe_id: id, fixture: fixture && fixtureArchive(fixture), ...rest };
  };
  const probes = Object.entries(inputs.probes).flatMap(withIds).map(scenarioOf);
  const workloads = Object.entries(inputs.workloads).map(scenarioOf);
  await writeFixtures(task, inputs.fixtures);

  await using reference = await openReference(task, context);
  await using runner = await openScenarioRunner(task, exclude);
  const graded = await expectationsOf(probes, runner, reference);
  const timed = await expectationsOf(workloads, runner, reference);

  const lines = [...probes, ...workloads].map((scenario) => `${JSON.stringify(scenario)}\n`);
  await writeFile(join(task.folder, 'tests', 'scenarios.jsonl'), lines.join(''));
  await writeFrozenFile(task, 'expectations.json', graded);
  await writeFrozenFile(task, 'timed.json', Object.keys(timed));
  await writeFrozenFile(task, 'timed_expectations.json', timed);
  await writeFrozenFile(task, 'environment.json', {
    exclude,
    target_language: task.targetLanguage,
    reference_argv: null,
    target_helpers: [],
  });
  return {
    probes: Object.values(graded).flat().filter(isGraded).length,
    workloads: workloads.length,
    omissions: omissionsOf({ ...graded, ...timed }),
  };
}

async function expectationsOf(scenarios: Scenario[], runner: ScenarioRunner, reference: Side): Promise<Expectations> {
  const expectations: Expectations = {};
  for (const scenario of scenarios) {
    const runs = await repeatRuns(async (environment) => {
      const steps = [];
      for await (const step of runner.run(reference, scenario, environment)) steps.push(step);
      return steps;
    }).catch((error: unknown) => refuseFailure(error, scenario.probe_id));
    expectations[scenario.probe_id] = scenario.steps.map((_, step) =>
      freezeStep(
        step,
        runs.map((run) => run[step]!),
      ),
    );
  }
  return expectations;
}

function freezeStep(step: number, runs: StepObservation[]): FrozenStep {
  const rules = channels.map((channel) => [channel, ruleOf(runs.map((run) => run.channels[channel]))]);
  return { step, ...Object.fromEntries(rules) } as FrozenStep;
}

function omissionsOf(expectations: Expectations): string[] {
  return Object.entries(expectations).flatMap(([id, steps]) =>
    steps.flatMap((rules) =>
      channels.flatMap((channel) => {
        const { graded, masked, reason } = rules[channel];
        const where = `${id}, step ${rules.step + 1}, ${channel}`;
        return graded
          ? masked.map((line) => `${where}: line ${line + 1} is masked`)
          : `${where}: not graded, as ${reason}`;
      }),
    ),
  );
}
