/**
 * Every reply so far, by its request. So a run resumes where it was cut off, and after a change to esoc it asks
 * only what has changed.
 */
import { existsSync } from "node:fs";
import { z } from "zod";
import { readLog } from "../../src/experiment/eval/log.ts";
import { type Reply, replySchema } from "../../src/experiment/eval/results.ts";
import { sha256 } from "../../src/support/files/hash.ts";
import { conform } from "../../src/support/files/stored.ts";
import { appendLine, writeAtomically } from "../../src/support/files/write.ts";

const entrySchema = z.object({ version: z.literal(1), request: z.string(), reply: replySchema });

export class Replies {
  private readonly known = new Map<string, Reply>();

  /** Throws `UsageError` if the file is damaged. */
  constructor(private readonly file: string) {
    const whole = existsSync(file) ? [...readLog(file)].filter(({ value }) => value !== undefined) : [];
    for (const { value, place } of whole) {
      const { request, reply } = conform(value, entrySchema, place);
      this.known.set(request, reply);
    }
    // A line that a kill cut short must go before another is added.
    writeAtomically(file, whole.map(({ text }) => `${text}\n`).join(""));
  }

  /** `facts` is all that the reply depends on. */
  async to(facts: unknown, ask: () => Promise<Reply>): Promise<Reply> {
    const request = sha256(JSON.stringify(facts));
    const known = this.known.get(request);
    if (known) return known;
    const reply = await ask();
    appendLine(this.file, JSON.stringify({ version: 1, request, reply }));
    return reply;
  }
}
