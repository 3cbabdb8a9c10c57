// A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`.
const { readFileSync, writeSync } = require('node:fs');
const { createInterface } = require('node:readline');

function arithmetic(units, state) {
  for (let i = 0; i < units; i++) state = (Math.imul(state, 1103515245) + 12345) & 0x3fffffff;
  return state;
}

function table(units, state) {
  const counts = new Map();
  for (let i = 0; i < units; i++) {
    const key = (state + (i & 1023) * 7919) & 255;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts.size;
}

function text(units, state) {
  let length = 0;
  for (let i = 0; i < units; i++) length += `item ${state + (i & 1023)}`.toUpperCase().length;
  return length;
}

const kinds = [arithmetic, table, text];
const factor = Number(readFileSync(`${__dirname}/factor`, 'utf8'));
const entry = (kind, units, ticket) => (kinds[kind](Math.round(units * factor), ticket) >= 0 ? ticket : -1);

if (process.argv.length > 2) {
  writeSync(1, `${entry(...process.argv.slice(2).map(Number))}\n`);
} else {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, args } = JSON.parse(line);
    writeSync(1, `${JSON.stringify({ id, ok: true, value: entry(...args) })}\n`);
  });
}
