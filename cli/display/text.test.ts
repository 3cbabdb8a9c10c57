import { expect, test } from 'vitest';
import { printable } from './text.ts';

test('text from an agent cannot steer the terminal or begin a line of its own', () => {
  expect(printable('a\u001b[2J\u009b\r\u202eb\n  naïve')).toBe('a\\u001b[2J\\u009b\\u000d\\u202eb naïve');
});
