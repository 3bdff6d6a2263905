/** Reads tokens and cost from the JSON events that agents print. */
import { z } from "zod";
import { totalUsage, type Usage, usageSchema } from "../usage.ts";

const count = z.int().nonnegative();
const extra = count.catch(0);
const cost = z.number().nonnegative().optional().catch(undefined);

/** A report with a `key` replaces an earlier one of that key, and a `total` all that have a key. */
interface Reported extends Usage {
  readonly key?: string;
  readonly total?: boolean;
}

const plainTokens = z
  .object({ input_tokens: count, output_tokens: count })
  .transform((used) => ({ prompt: used.input_tokens, completion: used.output_tokens }));

const claudeMessage = z.object({
  id: z.string(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: extra,
    cache_creation_input_tokens: extra,
  }),
});
const claudeModel = z
  .object({
    inputTokens: count,
    outputTokens: count,
    cacheReadInputTokens: extra,
    cacheCreationInputTokens: extra,
  })
  .transform((used) => ({
    tokens: {
      prompt: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      completion: used.outputTokens,
    },
  }));
const openCodeStep = z.object({
  cost,
  tokens: z.object({
    input: count,
    output: count,
    reasoning: extra,
    cache: z.object({ read: extra, write: extra }),
  }),
});

const eventSchema: z.ZodType<Reported> = z.union([
  // Claude Code prints its total only if it ends by itself, so each message counts until then.
  z
    .object({ type: z.literal("assistant"), message: claudeMessage })
    .transform(({ message: { id, usage } }) => ({
      key: id,
      tokens: {
        prompt: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
        completion: usage.output_tokens,
      },
    })),
  z
    .object({
      type: z.literal("result"),
      modelUsage: z.record(z.string(), claudeModel),
      total_cost_usd: cost,
    })
    .transform((result) => ({
      total: true,
      ...totalUsage(Object.values(result.modelUsage)),
      cost: result.total_cost_usd,
    })),
  // Codex.
  z
    .object({ type: z.literal("turn.completed"), usage: plainTokens })
    .transform(({ usage }) => ({ tokens: usage })),
  // Gemini CLI leaves the tokens of thought out of its output, but not out of its total.
  z
    .object({ type: z.literal("result"), stats: z.object({ input_tokens: count, total_tokens: count }) })
    .transform(({ stats }) => ({
      tokens: {
        prompt: stats.input_tokens,
        completion: Math.max(0, stats.total_tokens - stats.input_tokens),
      },
    })),
  // OpenCode.
  z
    .object({ type: z.literal("step_finish"), part: openCodeStep })
    .transform(({ part: { cost, tokens } }) => ({
      cost,
      tokens: {
        prompt: tokens.input + tokens.cache.read + tokens.cache.write,
        completion: tokens.output + tokens.reasoning,
      },
    })),
  // Any other agent.
  usageSchema.extend({ type: z.literal("usage") }),
]);

/** For one start of an agent. */
export class UsageMeter {
  private settled: Usage = {};
  private readonly provisional = new Map<string, Usage>();

  read(event: unknown): void {
    const { data } = eventSchema.safeParse(event);
    if (data?.total) this.provisional.clear();
    if (data?.key !== undefined) this.provisional.set(data.key, data);
    else if (data) this.settled = totalUsage([this.settled, data]);
  }

  /** With what earlier starts used. `undefined` if nothing was ever reported. */
  addedTo(earlier: Usage = {}): Usage | undefined {
    const total = totalUsage([earlier, this.settled, ...this.provisional.values()]);
    return Object.keys(total).length > 0 ? total : undefined;
  }
}
