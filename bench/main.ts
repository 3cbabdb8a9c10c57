import { cpus, release } from 'node:os';
import { Argument, Command } from 'commander';
import { scratchFolder } from '../shared/scratch/index.ts';
import { benchAgents } from './agents.ts';
import { benchCaches } from './caches.ts';
import { benchEcho, benchGate } from './overheads.ts';
import { type Subject, type SubjectName, prepareSubject, subjectLanguages } from './subjects.ts';
import { repeat } from './tables.ts';
import { benchCalls, benchNeighbour, benchProcesses, benchUnchanged } from './verdicts.ts';

const parts: Record<string, (subjects: Subject[], verdicts?: number) => Promise<void>> = {
  echo: benchEcho,
  gate: ([python]) => benchGate(python!),
  calls: (subjects, verdicts = 4) => benchCalls(subjects, verdicts),
  neighbour: (subjects, verdicts = 4) => benchNeighbour(subjects, verdicts),
  processes: benchProcesses,
  caches: ([python], verdicts = 8) => benchCaches(python!, verdicts),
  agents: benchAgents,
  unchanged: (subjects, verdicts = 1000) => benchUnchanged(subjects, verdicts),
};
const usualParts = Object.keys(parts).filter((name) => name !== 'unchanged');

await new Command('bench')
  .description("Times our verdicts beside the published protocol's. Run nothing else meanwhile.")
  .addArgument(new Argument('[parts...]').choices(Object.keys(parts)).default(usualParts))
  .option('--verdicts <count>', 'how many verdicts to take where a rate is measured', (text) => parseInt(text))
  .action(async (chosen: string[], { verdicts }: { verdicts?: number }) => {
    await using scratch = await scratchFolder();
    const names = Object.keys(subjectLanguages) as SubjectName[];
    const subjects = await repeat(names.length, (index) => prepareSubject(names[index]!, scratch.path));
    console.log(`${cpus().length} CPUs (${cpus()[0]?.model}), Linux ${release()}, Node ${process.versions.node}`);
    for (const name of chosen) await parts[name]!(subjects, verdicts);
  })
  .parseAsync();
