import pRetry from 'p-retry';
import { messageOf } from '../../../shared/errors/index.ts';
import type { Provider, ProviderName } from './providers.ts';
import { troubleOf, unavailable } from './trouble.ts';
import { type Call, send, withoutKey } from './upstream.ts';

const greeting = [{ role: 'user', content: 'Hi' }];

/** Each asks for the fewest tokens that its API allows. */
const smallestCalls: Record<ProviderName, (model: string) => Omit<Call, 'headers'>> = {
  anthropic: (model) => ({ path: '/v1/messages', body: { model, max_tokens: 1, messages: greeting } }),
  openai: (model) => ({ path: '/v1/responses', body: { model, max_output_tokens: 16, store: false, input: greeting } }),
};

const timeoutMs = 60_000;

/** One cheap call. Throws a fault for what no agent could get past; a provider that is merely busy passes. */
export async function checkModel(provider: Provider, model: string): Promise<void> {
  const ask = async (): Promise<{ status: number; body: string }> => {
    const call = { ...smallestCalls[provider.name](model), headers: {} };
    const { statusCode, body } = await send(provider, call, AbortSignal.timeout(timeoutMs));
    return { status: statusCode, body: withoutKey(provider, await body.text()) };
  };
  const answer = await pRetry(ask, { retries: 2, minTimeout: 500 }).catch((error: unknown) => {
    throw unavailable(provider.name, withoutKey(provider, messageOf(error)));
  });
  const trouble = answer.status === 200 ? null : troubleOf({ provider: provider.name, model, ...answer });
  if (trouble?.kind === 'lasting') throw trouble.fault;
}
