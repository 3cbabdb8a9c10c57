'use strict';

const { checkText } = require('./checks.js');

/**
 * The longest passage that occurs twice, with its first two offsets in code points, or null.
 * The two may overlap. Of equally long passages, the one that starts first wins.
 */
exports.longestRepeat = (text) => {
  checkText(text, 'text');
  const characters = [...text];

  let best = null;
  let longest = 0;
  for (let first = 0; first < characters.length; first++) {
    for (let second = first + 1; second < characters.length; second++) {
      let length = 0;
      while (second + length < characters.length && characters[first + length] === characters[second + length]) {
        length++;
      }
      if (length > longest) {
        longest = length;
        best = { passage: characters.slice(first, first + length).join(''), offsets: [first, second] };
      }
    }
  }
  return best;
};
