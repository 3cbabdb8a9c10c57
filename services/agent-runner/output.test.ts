import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { withOmissions } from './output.ts';

const printed = (leftOut) => text(withOmissions([Buffer.from('done')], leftOut));

test('the output says what a submission lacks, and is otherwise unchanged', async () => {
  expect(await printed([])).toBe('done');
  expect(await printed([...'abcdefghijkl'])).toMatch(/^done\nfrontier: .* without "a", .*"j" and 2 more\n$/);
});
