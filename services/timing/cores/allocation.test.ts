import { expect, test } from 'vitest';
import { divideByCount, divideByList, leasesOf } from './allocation.ts';
import { openCorePool } from './pool.ts';
import { parseCpuList } from './topology.ts';

/** Eight cores on two NUMA nodes. CPU n and CPU n + 8 share a core. */
const cores = Array.from({ length: 8 }, (_, id) => ({ id, cpus: [id, id + 8], numaNode: id >> 2 }));
const ids = (list) => list.map((core) => core.id);

test('one whole core is always left for us', () => {
  expect(divideByCount(cores, Infinity)).toEqual({ pool: cores.slice(1), spareCpus: [0, 8] });
  expect(divideByList(cores, parseCpuList('0-15')).spareCpus).toEqual([0, 8]);
});

test('a single core has to be shared', () => {
  expect(divideByCount(cores.slice(0, 1), 0)).toEqual({ pool: cores.slice(0, 1), spareCpus: [] });
});

test('a listed hyperthread takes its sibling out of other use', () => {
  const { pool, spareCpus } = divideByList(cores, parseCpuList('2,10-11'));
  expect(ids(pool)).toEqual([2, 3]);
  expect(spareCpus).not.toContain(3);
});

test('leases share no core and span no NUMA node', () => {
  expect(leasesOf(cores.slice(1), 2).map(ids)).toEqual([
    [1, 2],
    [4, 5],
    [6, 7],
  ]);
  expect(leasesOf(cores.slice(1), 8).map(ids)).toEqual([[4, 5, 6, 7]]);
});

test.each(['', '3-1', 'a', '1,,2', '99'])('the list "%s" is refused', (list) => {
  expect(() => divideByList(cores, parseCpuList(list))).toThrow(/^--cpus: /);
});

test('two pools on one host take turns on a core', async () => {
  const [cpu] = openCorePool().cpus;
  const lease = (signal) => openCorePool(String(cpu)).lease(1, signal);
  {
    using first = await lease(AbortSignal.timeout(60_000));
    expect(first.cpus).toEqual([cpu]);
    await expect(lease(AbortSignal.timeout(100))).rejects.toMatchObject({ name: 'TimeoutError' });
  }
  using second = await lease(AbortSignal.timeout(60_000));
  expect(second.cpus).toEqual([cpu]);
});
