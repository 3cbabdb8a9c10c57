'use strict';

exports.checkText = (value, name) => {
  if (typeof value !== 'string') throw new TypeError(`${name} must be a string`);
};

exports.checkCount = (value, name) => {
  if (!Number.isInteger(value)) throw new TypeError(`${name} must be an integer`);
  if (value < 1 || value > 1000) throw new RangeError(`${name} must be from 1 to 1000`);
};
