'use strict';

const operations = require('./index.js');

/** Calls one of the package's operations by name. */
exports.entry = (name, ...args) => {
  if (typeof name !== 'string' || !Object.hasOwn(operations, name)) throw new RangeError('unknown operation');
  return operations[name](...args);
};
