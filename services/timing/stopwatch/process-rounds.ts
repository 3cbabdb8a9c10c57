import { type ScenarioRunner, type Side, compareStep } from '../../../shared/subject/index.ts';
import type { ProcessProbe, ProcessSuite, ProcessWorkload } from '../../../shared/task/index.ts';
import type { Round } from '../inference/assessment.ts';
import { blaming, requireMatch } from './blame.ts';
import type { Chance } from './chance.ts';
import type { Both, SideName } from './job.ts';

/** Times scenarios. Every run is a fresh process in fresh folders, and ends before the other side's begins. */
export class ProcessRounds {
  private order: SideName[];

  constructor(
    private readonly sides: Both<Side>,
    private readonly runner: ScenarioRunner,
    private readonly chance: Chance,
  ) {
    this.order = chance.sideOrder();
  }

  /**
   * Runs the graded scenarios and keeps what they leave in `/app`. Both sides then have their bytecode compiled,
   * as under the published grader, and neither has met a workload.
   */
  async warmUp({ probes, workloads }: ProcessSuite): Promise<void> {
    const inputOf = ({ scenario }: ProcessProbe): string => JSON.stringify([scenario.fixture, scenario.steps]);
    const timed = new Set(workloads.map(inputOf));
    for (const name of this.order) {
      for (const { id, scenario } of probes.filter((probe) => !timed.has(inputOf(probe)))) {
        await blaming(name, id, async () => {
          const steps = this.runner.run(this.sides[name], scenario, {}, ['app']);
          while (!(await steps.next()).done);
        });
      }
    }
  }

  /** The sides take turns to go first, so that drift favours neither. */
  async take(workloads: ProcessWorkload[]): Promise<Round[]> {
    const environment = this.chance.roundEnvironment();
    this.order = this.order.toReversed();
    const rounds = [];
    for (const workload of workloads) {
      const costs = { reference: 0, candidate: 0 };
      for (const name of this.order)
        costs[name] = await blaming(name, workload.id, () => this.costOf(name, workload, environment));
      rounds.push({ costs });
    }
    return rounds;
  }

  private async costOf(
    name: SideName,
    workload: ProcessWorkload,
    environment: Record<string, string>,
  ): Promise<number> {
    let [costNs, step] = [0, 0];
    for await (const observed of this.runner.run(this.sides[name], workload.scenario, environment)) {
      requireMatch(name, compareStep(workload, step, observed), observed.killed);
      if (workload.timedSteps[step++]) costNs += observed.elapsedNs;
    }
    return costNs;
  }
}
