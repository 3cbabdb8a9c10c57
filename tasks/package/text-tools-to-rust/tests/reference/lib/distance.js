'use strict';

const { checkText } = require('./checks.js');

/** The fewest code points to insert, delete or replace to turn one text into another. */
exports.distance = (from, to) => {
  checkText(from, 'from');
  checkText(to, 'to');
  const source = [...from];
  const target = [...to];

  const table = [[0, ...target.map((_, column) => column + 1)]];
  source.forEach((character, row) => {
    const above = table[row];
    const cells = [row + 1];
    target.forEach((other, column) => {
      const replace = above[column] + (character === other ? 0 : 1);
      cells.push(Math.min(replace, above[column + 1] + 1, cells[column] + 1));
    });
    table.push(cells);
  });
  return table[source.length][target.length];
};
