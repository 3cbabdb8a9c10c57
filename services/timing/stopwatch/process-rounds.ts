import { type ScenarioRunner, type Side, compareStep } from '../../../shared/subject/index.ts';
import type { ProcessWorkload } from '../../../shared/task/index.ts';
import type { Round } from '../inference/assessment.ts';
import { blaming, requireMatch } from './blame.ts';
import type { Chance } from './chance.ts';
import type { Both, SideName } from './job.ts';

const compileTimeoutMs = 300_000;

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
   * A scenario's `/app` is thrown away, so Python would compile on every launch, unless the side brought its bytecode.
   * We compile both sides, since a run of the candidate's own could leave answers as well.
   */
  async compileBytecode(names: SideName[]): Promise<void> {
    for (const name of names) {
      await using cell = this.sides[name].jail.openCell({ keep: ['app'] });
      const argv = ['python3', '-I', '-S', '-m', 'compileall', '-qq', '/app'];
      await using compiler = await cell.launch({ argv, cwd: '/', environment: {} });
      await compiler.run(new Uint8Array(), compileTimeoutMs);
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
