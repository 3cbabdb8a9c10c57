import { z } from 'zod';

const usdPerMillionTokens = z.number().nonnegative();

/** What a user says that a model costs. Cached input costs as much as other input unless it has a price of its own. */
export const priceSchema = z.strictObject({
  input: usdPerMillionTokens,
  output: usdPerMillionTokens,
  cache_read: usdPerMillionTokens.optional(),
  cache_write: usdPerMillionTokens.optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const pricesSchema = z.record(z.string(), priceSchema);
export type Prices = z.infer<typeof pricesSchema>;

/** Input includes what was cached, and output includes reasoning. */
export const tokensSchema = z.object({ input: z.number(), cached: z.number(), output: z.number() });
export type Tokens = z.infer<typeof tokensSchema>;

/** A trial's model calls, over all its attempts and rounds. */
export const usageSchema = z.object({
  calls: z.int(),
  tokens: tokensSchema,
  /** The cost of the calls whose price is known. */
  pricedUsd: z.number(),
  unpricedCalls: z.int(),
  /** Calls that broke off before the provider had given its full count. The bill may hold more for them. */
  cutCalls: z.int(),
});
export type Usage = z.infer<typeof usageSchema>;

/** Null when it is unknown. */
export function costUsdOf(usage: Usage | null): number | null {
  return usage?.unpricedCalls === 0 ? usage.pricedUsd : null;
}
