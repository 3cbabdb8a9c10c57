import { readdirSync } from 'node:fs';
import { InputError } from '../../../shared/errors/index.ts';
import { ownCpuList, readKernelFile } from '../../../shared/linux/index.ts';

/** A physical core. */
export interface Core {
  /** The lowest of its hardware threads, which names it on this host. */
  id: number;
  /** Those of its hardware threads that we may use. */
  cpus: number[];
  numaNode: number;
}

/** The cores that this process may run on. */
export function readCores(): Core[] {
  const allowed = parseCpuList(ownCpuList());
  const cores = new Map<number, Core>();
  for (const cpu of allowed) {
    const folder = `/sys/devices/system/cpu/cpu${cpu}`;
    const siblings = readKernelFile(`${folder}/topology/thread_siblings_list`);
    if (siblings === null) continue;
    const id = parseCpuList(siblings)[0]!;
    const numaNode = Number(
      readdirSync(folder)
        .find((name) => /^node\d+$/.test(name))
        ?.slice(4) ?? 0,
    );
    cores.set(id, { id, numaNode, cpus: [...(cores.get(id)?.cpus ?? []), cpu] });
  }
  return [...cores.values()];
}

/** Reads the kernel's notation, such as `0,2-5`. */
export function parseCpuList(list: string): number[] {
  return list.split(',').flatMap((range) => {
    const [, first, last = first] = /^\s*(\d{1,5})(?:-(\d{1,5}))?\s*$/.exec(range) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length > 0)) throw new InputError(`--cpus: "${list}" is not a list of CPUs; write it as 2,4-7`);
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
}
