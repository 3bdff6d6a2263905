/** What a model used, and what that cost. */
import { z } from "zod";

const count = z.int().nonnegative();

/** `prompt` includes tokens read from a cache, and `completion` those of reasoning. */
export const tokensSchema = z.object({ prompt: count, completion: count });

/** `cost` is in dollars. Either is absent where nobody reported it. */
export const usageSchema = z.object({
  tokens: tokensSchema.optional(),
  cost: z.number().nonnegative().optional(),
});

export type Tokens = z.infer<typeof tokensSchema>;
export type Usage = z.infer<typeof usageSchema>;

export function totalTokens(items: readonly Usage[]): Tokens {
  const sum = (kind: keyof Tokens): number =>
    items.reduce((sum, { tokens }) => sum + (tokens?.[kind] ?? 0), 0);
  return { prompt: sum("prompt"), completion: sum("completion") };
}

/** It has only the fields that some item has. */
export function totalUsage(items: readonly Usage[]): Usage {
  const costs = items.flatMap(({ cost }) => cost ?? []);
  return {
    ...(items.some(({ tokens }) => tokens) && { tokens: totalTokens(items) }),
    ...(costs.length > 0 && { cost: Number(costs.reduce((sum, cost) => sum + cost).toFixed(9)) }),
  };
}
