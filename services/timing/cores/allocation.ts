import { InputError } from '../../../shared/errors/index.ts';
import type { Core } from './topology.ts';

export interface Division {
  /** The cores that jobs may lease. */
  pool: Core[];
  /** The CPUs left for everything else. None on a host with a single core. */
  spareCpus: number[];
}

/** Gives timing the last `count` cores, since the first takes most interrupts. One is always left, if there are two. */
export function divideByCount(cores: Core[], count: number): Division {
  return divide(cores, cores.slice(-Math.max(1, Math.min(count, cores.length - 1))));
}

/** Gives timing the whole of each core that has a listed CPU. */
export function divideByList(cores: Core[], cpus: number[]): Division {
  const unknown = cpus.find((cpu) => !cores.some((core) => core.cpus.includes(cpu)));
  if (unknown !== undefined) throw new InputError(`--cpus: this process may not run on CPU ${unknown}; see lscpu`);
  const listed = cores.filter((core) => core.cpus.some((cpu) => cpus.includes(cpu)));
  return divide(cores, listed.length === cores.length && cores.length > 1 ? listed.slice(1) : listed);
}

/**
 * The sets of cores that a job may lease, none overlapping or spanning NUMA nodes.
 * Their size depends on the pool alone and never on what is free, so that all verdicts on a task are comparable.
 */
export function leasesOf(pool: Core[], wanted: number): Core[][] {
  const nodes = [...new Set(pool.map((core) => core.numaNode))].map((node) =>
    pool.filter((core) => core.numaNode === node),
  );
  const size = Math.min(wanted, Math.max(...nodes.map((cores) => cores.length)));
  return nodes.flatMap((cores) =>
    Array.from({ length: Math.floor(cores.length / size) }, (_, index) =>
      cores.slice(index * size, (index + 1) * size),
    ),
  );
}

function divide(cores: Core[], pool: Core[]): Division {
  return { pool, spareCpus: cores.filter((core) => !pool.includes(core)).flatMap((core) => core.cpus) };
}
