import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { SideName } from './job.ts';

/** A page, so that the stack starts at every alignment. */
const longestPadding = 4096;

/** All that is left to chance in a measurement, drawn from its seed. */
export class Chance {
  private readonly generator: ReturnType<typeof mersenne>;

  constructor(seed: number) {
    this.generator = mersenne(seed);
  }

  shuffled<T>(items: readonly T[]): T[] {
    const order = [...items];
    for (let last = order.length - 1; last > 0; last--) {
      const drawn = uniformInt(this.generator, 0, last);
      [order[last], order[drawn]] = [order[drawn]!, order[last]!];
    }
    return order;
  }

  sideOrder(): SideName[] {
    return this.shuffled(['reference', 'candidate']);
  }

  /** Both sides of a round get the same, so that the luck of hashing and layout cancels in their ratio. */
  roundEnvironment(): Record<string, string> {
    return {
      PYTHONHASHSEED: String(uniformInt(this.generator, 1, 2 ** 31 - 1)),
      PADDING: '.'.repeat(uniformInt(this.generator, 0, longestPadding)),
    };
  }
}
