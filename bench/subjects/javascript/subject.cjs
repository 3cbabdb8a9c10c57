// A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`.
const { readFileSync, writeSync } = require('node:fs');
const { createInterface } = require('node:readline');

const sorted = Array.from({ length: 4096 }, (_, index) => 3 * index);

function numeric(units, state) {
  let x = state + 0.5;
  for (let i = 0; i < units; i++) x = Math.sqrt(x * 1.5 + 2);
  return x;
}

function search(units, state) {
  let found = 0;
  for (let i = 0; i < units; i++) {
    state = (state * 75 + 74) % 65537;
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < state % 12288) low = middle + 1;
      else high = middle;
    }
    found += low & 1;
  }
  return found;
}

function records(units, state) {
  const ring = new Array(64).fill(null);
  for (let i = 0; i < units; i++) ring[i & 63] = { id: state, parts: [i, state] };
  return ring.filter(Boolean).length;
}

const kinds = [numeric, search, records];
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
