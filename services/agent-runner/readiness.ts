import { type AgentSetting, type Prices, maySpend } from '../../shared/contracts/index.ts';
import { Fault, InputError, messageOf } from '../../shared/errors/index.ts';
import { conform } from '../../shared/task/index.ts';
import { adapters } from './adapters/index.ts';
import { type Provider, type ProviderName, type Providers, variablesOf, wireName } from './gateway/index.ts';
import { isPriced, ownPriceOf } from './prices.ts';

/** Refuses a setting that the agent would not understand, before any trial begins. `source` is where its options stand. */
export function checkAgent({ name, model, options }: AgentSetting, source: string): void {
  if (adapters[name].product && !model) throw new InputError(`agent ${name}: needs a model; give one, as with --model`);
  try {
    conform(adapters[name].options, options);
  } catch (error) {
    throw new InputError(`${source}: ${messageOf(error)}`, { cause: error });
  }
}

export function needsSolution({ name }: AgentSetting): boolean {
  return adapters[name].needsSolution;
}

/** Refuses a setting whose provider has no key on this host. */
export function checkKey({ name }: AgentSetting, providers: Providers): void {
  const provider = adapters[name].product?.provider;
  if (!provider || providers[provider]) return;
  throw new InputError(
    `${variablesOf(provider).keyVariable}: not set, and agent ${name} needs it; set it in the environment or in .env`,
  );
}

export function keyedProvider(name: ProviderName, providers: Providers): Provider {
  if (providers[name]) return providers[name];
  throw new Fault('key-missing', `the agent-runner has no ${variablesOf(name).keyVariable}`, {
    remedy: 'start it with one',
  });
}

/** Whether the cost of a setting's calls will be known. Null if it cannot be told before it makes one. */
export async function hasPrice({ name, model }: AgentSetting, prices: Prices): Promise<boolean | null> {
  if (!maySpend(name)) return true;
  const provider = adapters[name].product?.provider;
  if (!provider || !model) return null;
  const called = wireName(model, provider);
  return isPriced(called, ownPriceOf(prices, model, called));
}
