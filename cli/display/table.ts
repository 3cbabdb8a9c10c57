import Table from 'cli-table3';
import { printable } from './text.ts';

const borders =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const gap = '  ';
/** Below this, wrapping helps less than letting the terminal do it. */
const narrowestLastColumn = 30;

/** Aligned columns on stdout. On a terminal the last column wraps to fit; elsewhere a row is always one line. */
export function printTable(head: string[], rows: string[][]): void {
  const cells = [head, ...rows].map((row) => row.map(printable));
  const widths = head
    .slice(0, -1)
    .map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  const room = (process.stdout.columns ?? 0) - widths.reduce((sum, width) => sum + width + gap.length, 1);
  const table = new Table({
    chars: { ...Object.fromEntries(borders.split(' ').map((border) => [border, ''])), middle: gap },
    style: { border: [], 'padding-left': 0, 'padding-right': 0 },
    colWidths: [...widths.map(() => null), room >= narrowestLastColumn ? room : null],
    wordWrap: true,
  });
  for (const row of cells) table.push(row);
  process.stdout.write(`${table.toString().replace(/ +$/gm, '')}\n`);
}
