'use strict';

const { distance } = require('./lib/distance.js');
const { longestRepeat } = require('./lib/repeat.js');
const { suggest } = require('./lib/suggest.js');
const { wrap } = require('./lib/wrap.js');

module.exports = { distance, longestRepeat, suggest, wrap };
