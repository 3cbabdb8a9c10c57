import { Fault } from '../../shared/errors/index.ts';

/** The `--ae` values that this runner was given, by name. They never leave it but for the agent's environment. */
export type Secrets = ReadonlyMap<string, string>;

const mask = '****';
/** Masking the likes of `1` and `true` would ruin the output and protect nothing. */
const shortestSecretBytes = 6;

export function secretsNamed(names: string[], secrets: Secrets): Record<string, string> {
  const valueOf = (name: string): string => {
    const value = secrets.get(name);
    if (value !== undefined) return value;
    throw new Fault('secret-missing', `the agent-runner has no value for ${name}`, {
      remedy: `start it with --ae ${name}`,
    });
  };
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}

/** The same bytes with every secret masked, wherever the chunks happen to split it. */
export function masked(chunks: AsyncIterable<Uint8Array>, values: string[]): AsyncIterable<Uint8Array> {
  return worthMasking(values).reduce((rest, value) => withoutSecret(rest, Buffer.from(value)), chunks);
}

export function maskedText(text: string, values: string[]): string {
  return worthMasking(values).reduce((rest, value) => rest.replaceAll(value, mask), text);
}

/** Longest first, in case one secret is a part of another. Agents print JSON, in which a secret may be escaped. */
function worthMasking(values: string[]): string[] {
  const spellings = values
    .filter((value) => Buffer.byteLength(value) >= shortestSecretBytes)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

async function* withoutSecret(chunks: AsyncIterable<Uint8Array>, secret: Buffer): AsyncIterable<Uint8Array> {
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    for (let at = held.indexOf(secret); at >= 0; at = held.indexOf(secret)) {
      yield Buffer.concat([held.subarray(0, at), Buffer.from(mask)]);
      held = held.subarray(at + secret.length);
    }
    const clear = Math.max(0, held.length - (secret.length - 1));
    yield held.subarray(0, clear);
    held = held.subarray(clear);
  }
  yield held;
}
