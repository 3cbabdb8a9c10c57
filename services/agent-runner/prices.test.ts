import { expect, test } from 'vitest';
import { bill } from './prices.ts';

const usage = { input_tokens: 1e6, cache_read_input_tokens: 2e6, cache_creation_input_tokens: 4e6, output_tokens: 1e6 };
const call = { provider: 'anthropic', flavor: 'default', model: 'claude-opus-5', whole: true, usage };

test('input counts what was cached, and each kind of token has its price', async () => {
  expect(await bill(call)).toEqual({ tokens: { input: 7e6, cached: 2e6, output: 1e6 }, costUsd: 5 + 1 + 25 + 25 });
});

test("a user's price wins over the list", async () => {
  expect((await bill(call, { input: 1, output: 100, cache_read: 0.5 })).costUsd).toBe(1 + 1 + 4 + 100);
});

test.each([
  ['a model with no price', { model: 'home-made' }],
  ['a reply with no count', { usage: null }],
])('the cost of %s is unknown, not zero', async (_, change) => {
  expect((await bill({ ...call, ...change })).costUsd).toBeNull();
});
