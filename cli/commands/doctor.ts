import type { Command } from 'commander';
import { printJson } from '../display/text.ts';
import type { Invocation } from '../invocation.ts';
import { type Format, formatOption } from '../options.ts';

export function addTo(program: Command, invocation: Invocation): void {
  program
    .command('doctor')
    .description('check this host, and name each remedy')
    .addOption(formatOption())
    .action(async ({ format }: { format: Format }) => {
      const { examineHost } = await import('../../shared/host/index.ts');
      const { printTable } = await import('../display/table.ts');
      const checks = await examineHost();
      if (checks.some(({ status }) => status === 'failed')) invocation.status = 1;
      if (format === 'json') return printJson(checks);
      printTable(
        ['Check', 'Status', 'Detail'],
        checks.map(({ name, status, detail, remedy }) => [name, status, remedy ? `${detail}; ${remedy}` : detail]),
      );
    });
}
