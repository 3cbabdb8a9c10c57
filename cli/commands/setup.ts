import type { Command } from 'commander';
import { tell } from '../display/text.ts';
import type { Invocation } from '../invocation.ts';

export function addTo(program: Command, { signal }: Invocation): void {
  program
    .command('setup')
    .description('install nats-server and bubblewrap, where they are missing')
    .action(async () => {
      const { ensureServerProgram } = await import('../../shared/bus/index.ts');
      const { ensureBubblewrap } = await import('../../shared/host/index.ts');
      const server = await ensureServerProgram(tell, signal);
      await ensureBubblewrap(tell, signal);
      tell(`Ready: this host can make jails, and has nats-server ${server.version}`);
    });
}
