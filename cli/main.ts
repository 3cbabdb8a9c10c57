#!/usr/bin/env node
import { statSync } from 'node:fs';
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { Fault, InputError, messageOf } from '../shared/errors/index.ts';
import { printable } from './display/text.ts';
import { Interruption, type Invocation } from './invocation.ts';

// First, since modules read their settings as they load. Variables that are already set win.
if (statSync('.env', { throwIfNoEntry: false })?.isFile()) process.loadEnvFile('.env');

const { packageVersion } = await import('../shared/package/index.ts');
const commands = await Promise.all([
  import('./commands/run.ts'),
  import('./commands/demo.ts'),
  import('./commands/grade.ts'),
  import('./commands/serve.ts'),
  import('./commands/task.ts'),
  import('./commands/setup.ts'),
  import('./commands/doctor.ts'),
]);

const stopping = new AbortController();
const invocation: Invocation = { signal: stopping.signal, status: 0 };
/** A terminal and a wrapper such as npm may each pass on the same Ctrl-C. */
const echoMs = 1000;

for (const name of ['SIGINT', 'SIGTERM'] as const) {
  process.on(name, () => {
    stopping.abort(new Interruption(128 + constants.signals[name]));
    setTimeout(() => process.on(name, () => process.exit(128 + constants.signals[name])), echoMs).unref();
  });
}
// A reader that goes away, as `head` does, must not end a campaign.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const program = new Command('frontier')
  .description('Run and grade the FrontierRefactor benchmark')
  .version(packageVersion)
  .exitOverride()
  .configureOutput({ outputError: (text) => complain(`${text.replace(/^error: /, '').trim()}; see --help`) });
for (const { addTo } of commands) addTo(program, invocation);

const status = await program.parseAsync().then(() => invocation.status, statusAfter);
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit(status);

function statusAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (stopping.signal.reason instanceof Interruption) return stopping.signal.reason.status;
  complain(error instanceof Fault && error.remedy ? `${error.message}; ${error.remedy}` : messageOf(error));
  return error instanceof InputError ? 2 : 1;
}

function complain(message: string): void {
  process.stderr.write(`frontier: ${printable(message)}\n`);
}
