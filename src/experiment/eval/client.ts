/** Asks the model, with retries. Nothing that leaves this file holds the key. */
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { z } from "zod";
import { UsageError } from "../../support/errors.ts";
import { type Failure, failureInBody, failureOf } from "./failure.ts";
import type { Prompt } from "./prompts.ts";
import type { Reply } from "./results.ts";
import type { Service } from "./settings.ts";
import { fetchWhole } from "./transport.ts";

/** The service gave no reply to one request. The run can go on with other problems. */
export class ServiceError extends Error {}

const MAX_WAIT_SECONDS = 900;
const MAX_BACKOFF_SECONDS = 30;
const MAX_MESSAGE_LENGTH = 400;
/** A local server's key is often a word such as `none`, which a program may hold by chance. */
const MIN_SECRET_LENGTH = 8;

const tokens = z.int().nonnegative().catch(0);
const completionSchema = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({
        error: z.unknown().optional(),
        finish_reason: z.string().nullish(),
        message: z
          .object({
            content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
            refusal: z.string().nullish(),
          })
          .nullish(),
      }),
    )
    .nullish(),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish().catch(null),
});

export class Client {
  private readonly openai: OpenAI;
  private readonly stopping = new AbortController();
  private answered = false;
  /** A `Retry-After` holds back every job, since they share the rate limit. */
  private quietUntil = 0;
  /** OpenAI's reasoning models take only the second, and some local servers only the first. */
  private limitField: "max_tokens" | "max_completion_tokens" = "max_tokens";

  constructor(private readonly service: Service) {
    setMaxListeners(0, this.stopping.signal);
    // The nulls keep the package from sending what it finds in OPENAI_* variables to some other server.
    this.openai = new OpenAI({
      baseURL: service.baseUrl,
      apiKey: service.key ?? "none",
      defaultHeaders: service.key === undefined ? { Authorization: null } : {},
      adminAPIKey: null,
      organization: null,
      project: null,
      timeout: Math.ceil(service.seconds * 1000),
      maxRetries: 0,
      logLevel: "off",
      fetch: fetchWhole,
    });
  }

  /** Makes every waiting and later `ask` throw `reason`. Requests under way are paid for, so they finish. */
  stop(reason: unknown): void {
    this.stopping.abort(reason);
  }

  /** Throws `ServiceError`, or `UsageError` if no other request would fare better. */
  async ask(prompt: Prompt, onRetry: (message: string, seconds: number) => void): Promise<Reply> {
    let slowBefore = false;
    for (let retries = 0, notBefore = 0; ; ) {
      await this.waitUntil(notBefore);
      const field = this.limitField;
      const result = await this.request(prompt);
      if (!("kind" in result)) return result;
      if (result.parameter === field && result.message.includes("max_completion_tokens")) {
        this.limitField = "max_completion_tokens";
        if (field !== this.limitField) continue;
      }
      const { kind, waitSeconds } = result;
      const message = this.printable(result.message);
      if (kind === "fatal" || (kind === "absent" && !this.answered)) throw new UsageError(message);
      if (waitSeconds !== undefined) {
        if (waitSeconds > MAX_WAIT_SECONDS) {
          throw new UsageError(
            `the service asks for a wait of ${Math.ceil(waitSeconds)} seconds (${message})`,
          );
        }
        this.quietUntil = Math.max(this.quietUntil, performance.now() + waitSeconds * 1000);
      }
      if (kind === "lasting" || (kind === "slow" && slowBefore) || retries === this.service.retries) {
        throw new ServiceError(message);
      }
      slowBefore ||= kind === "slow";
      const backoff = Math.min(MAX_BACKOFF_SECONDS, 0.5 * 2 ** retries++) * (1 - Math.random() / 4);
      const seconds = waitSeconds ?? backoff;
      onRetry(message, seconds);
      notBefore = performance.now() + seconds * 1000;
    }
  }

  private async waitUntil(time: number): Promise<void> {
    const { signal } = this.stopping;
    for (;;) {
      signal.throwIfAborted();
      const left = Math.max(time, this.quietUntil) - performance.now();
      if (left <= 0) return;
      await sleep(left, undefined, { signal }).catch(() => {});
    }
  }

  private async request({ system, user }: Prompt): Promise<Reply | Failure> {
    const { modelId, temperature, maxTokens, baseUrl } = this.service;
    const request = this.openai.chat.completions.create({
      model: modelId,
      temperature,
      [this.limitField]: maxTokens,
      messages: [
        { role: "system", content: system },
        { role: "user", content: user },
      ],
    });
    let response: Response;
    try {
      response = await request.asResponse();
    } catch (thrown) {
      const failure = failureOf(thrown, new URL(baseUrl).origin);
      this.answered ||= failure.kind !== "absent";
      return failure;
    }
    this.answered = true;
    return this.replyOf(await response.json().catch(() => undefined), response.headers);
  }

  private replyOf(body: unknown, headers: Headers): Reply | Failure {
    const { data } = completionSchema.safeParse(body);
    const choice = data?.choices?.[0];
    const error = data?.error ?? choice?.error;
    if (error) return failureInBody(error, headers);
    if (!choice?.message) return { kind: "passing", message: "the reply is not a chat completion" };
    if (choice.finish_reason === "error")
      return { kind: "passing", message: "the model stopped at an error" };
    const { content, refusal } = choice.message;
    const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
    return {
      text: this.withoutKey(text),
      finish_reason: refusal ? "content_filter" : this.printable(choice.finish_reason ?? "stop"),
      tokens: { prompt: data?.usage?.prompt_tokens ?? 0, completion: data?.usage?.completion_tokens ?? 0 },
    };
  }

  private withoutKey(text: string): string {
    const { key = "" } = this.service;
    return key.length < MIN_SECRET_LENGTH ? text : text.replaceAll(key, "[key]");
  }

  /** A server may quote the key in its errors, or send a whole page. */
  private printable(message: string): string {
    const line = this.withoutKey(message)
      .replace(/[\s\p{C}]+/gu, " ")
      .trim();
    return line.length > MAX_MESSAGE_LENGTH ? `${line.slice(0, MAX_MESSAGE_LENGTH)}...` : line;
  }
}
