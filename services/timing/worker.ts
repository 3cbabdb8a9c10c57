import { join } from 'node:path';
import {
  type ServiceContext,
  Slots,
  hostCapabilities,
  openTaskCache,
  poolOf,
  runWorker,
  storeVerdict,
} from '../../shared/bus/index.ts';
import { scratchFolder } from '../../shared/scratch/index.ts';
import type { Language } from '../../shared/task/index.ts';
import { gateReportSchema } from '../../shared/verdict/index.ts';
import type { CorePool } from './cores/pool.ts';
import { time } from './time.ts';

export interface TimingOptions {
  cores: CorePool;
  languages: readonly Language[];
  hidden: readonly string[];
}

export async function runTiming(service: ServiceContext, options: TimingOptions): Promise<void> {
  const { blobs } = service.bus;
  const capabilities = await hostCapabilities(options.languages);
  await using tasks = await openTaskCache(blobs);
  const hidden = [...options.hidden, tasks.folder];

  await runWorker(service, {
    stage: 'time',
    pool: poolOf(capabilities),
    capabilities,
    slots: new Slots(options.cores.capacity),
    async perform(trial, { signal, progress }) {
      const verified = trial.verified!;
      const task = await tasks.load(trial.task.name, trial.task.tests);
      const report = await blobs.getJson(verified.report, gateReportSchema);
      await using scratch = await scratchFolder();
      const candidate = join(scratch.path, 'candidate');
      await blobs.getFolder(verified.candidate, candidate);

      return await storeVerdict(
        blobs,
        await time(task, candidate, report, options.cores, { signal, progress, hidden }),
      );
    },
  });
}
