import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { masked, secretsNamed } from './secrets.ts';

const mask = (chunks, secrets) => text(masked(Readable.from(chunks.map((chunk) => Buffer.from(chunk))), secrets));

test('a secret is masked wherever the chunks split it', async () => {
  const output = 'KEY=sk-12345 again sk-12345sk-12345 sk-1234';
  for (let at = 0; at <= output.length; at += 1) {
    expect(await mask([output.slice(0, at), output.slice(at)], ['sk-12345'])).toBe('KEY=**** again ******** sk-1234');
  }
  expect(await mask([...output], ['sk-12345'])).toBe('KEY=**** again ******** sk-1234');
});

test('a secret that holds another is masked whole, and a short value is left alone', async () => {
  expect(await mask(['secret-and-more 1'], ['secret', 'secret-and-more', '1', ''])).toBe('**** 1');
});

test('an agent gets only the variables that its campaign names', () => {
  const secrets = new Map(Object.entries({ A: 'a', B: 'b' }));
  expect(secretsNamed(['A'], secrets)).toEqual({ A: 'a' });
  expect(() => secretsNamed(['PATH'], secrets)).toThrow('has no value for PATH');
});
