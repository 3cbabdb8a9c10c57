import type { PriceOptions, Usage as Counts } from '@pydantic/genai-prices';
import type { Price, Prices, Tokens } from '../../shared/contracts/index.ts';
import type { BilledCall } from './gateway/index.ts';

type Table = typeof import('@pydantic/genai-prices');

/** The bundled list prices. They are a megabyte of code, and are never updated over the network. */
const loadTable = (): Promise<Table> => import('@pydantic/genai-prices');

/** A user may price a model by the name that they gave it, or by the name in its calls. */
export function ownPriceOf(prices: Prices, given: string | null, called: string): Price | undefined {
  return prices[given ?? called] ?? prices[called];
}

export async function isPriced(model: string, own: Price | undefined): Promise<boolean> {
  return (await loadTable()).calcPrice({ input_tokens: 1 }, model, optionsFor(model, own)) !== null;
}

/** A call's tokens, and their cost. That is null if the model has no price, or if a whole reply came with no count. */
export async function bill(
  call: BilledCall,
  own: Price | undefined,
): Promise<{ tokens: Tokens; costUsd: number | null }> {
  const table = await loadTable();
  const metered = meter(table, call, own);
  const { input_tokens = 0, cache_read_tokens = 0, output_tokens = 0 } = metered?.counts ?? {};
  const costsNothingKnown = !metered && !call.whole;
  return {
    tokens: { input: input_tokens, cached: cache_read_tokens, output: output_tokens },
    costUsd: costsNothingKnown ? 0 : (metered?.costUsd ?? null),
  };
}

/** Null if the counts are missing or contradict each other. */
function meter(table: Table, call: BilledCall, own: Price | undefined): { counts: Counts; costUsd?: number } | null {
  const { provider, flavor, model, usage } = call;
  try {
    const counts = table.extractUsage(table.findProvider({ providerId: provider })!, { model, usage }, flavor).usage;
    return { counts, costUsd: table.calcPrice(counts, model, optionsFor(model, own))?.total_price };
  } catch {
    return null;
  }
}

function optionsFor(model: string, own: Price | undefined): PriceOptions {
  if (!own) return {};
  const prices = {
    input_mtok: own.input,
    output_mtok: own.output,
    cache_read_mtok: own.cache_read ?? own.input,
    cache_write_mtok: own.cache_write ?? own.input,
  };
  const models = [{ id: model, match: { regex: '' }, prices }];
  return { provider: { id: 'own', name: 'own', api_pattern: '', models } };
}
