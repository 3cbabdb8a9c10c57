'use strict';

const { checkCount, checkText } = require('./checks.js');
const { distance } = require('./distance.js');

/** The different words of a dictionary that are nearest to a word. Ties keep the dictionary's order. */
exports.suggest = (word, dictionary, limit = 3) => {
  checkText(word, 'word');
  if (!Array.isArray(dictionary)) throw new TypeError('dictionary must be an array');
  dictionary.forEach((entry, index) => checkText(entry, `dictionary[${index}]`));
  checkCount(limit, 'limit');

  return [...new Set(dictionary)]
    .map((entry) => ({ word: entry, distance: distance(word, entry) }))
    .sort((first, second) => first.distance - second.distance)
    .slice(0, limit);
};
