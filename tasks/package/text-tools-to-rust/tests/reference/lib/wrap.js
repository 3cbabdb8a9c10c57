'use strict';

const { checkCount, checkText } = require('./checks.js');

const widthOf = (text) => [...text].length;

/**
 * Breaks a text into lines of at most `width` code points, as evenly as it can: the squares of the space left on
 * every line but the last add up to the least. Of equally even layouts, the one whose earlier lines are longer wins.
 */
exports.wrap = (text, width = 72) => {
  checkText(text, 'text');
  checkCount(width, 'width');
  const words = text.split(/[ \t\r\n]+/).filter((word) => word !== '');
  const tooLong = words.find((word) => widthOf(word) > width);
  if (tooLong !== undefined) throw new RangeError(`"${tooLong}" does not fit in ${width} columns`);

  // layouts[start] is the best layout of the words from start on.
  const layouts = new Array(words.length + 1);
  layouts[words.length] = { cost: 0, lines: [] };
  for (let start = words.length - 1; start >= 0; start--) {
    for (let end = start + 1; end <= words.length; end++) {
      const line = words.slice(start, end).join(' ');
      const spare = width - widthOf(line);
      if (spare < 0) break;
      const cost = layouts[end].cost + (end === words.length ? 0 : spare * spare);
      if (layouts[start] === undefined || cost <= layouts[start].cost) {
        layouts[start] = { cost, lines: [line, ...layouts[end].lines] };
      }
    }
  }
  return layouts[0].lines;
};
