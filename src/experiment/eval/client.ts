/** Asks the model, with retries. Nothing that leaves this file holds the key. */
import { setMaxListeners } from "node:events";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { UsageError } from "../../support/errors.ts";
import { attempt } from "../../support/files/system-error.ts";
import { tryParse } from "../../support/json.ts";
import { type Failure, failureOfConnection, failureOfReply } from "./failure.ts";
import { messagesOf, type Prompt } from "./prompts.ts";
import type { Reply } from "./results.ts";
import type { Service } from "./settings.ts";
import { type HttpReply, postCompletion } from "./transport.ts";

/** The service gave no reply to one request. The run can go on with other problems. */
export class ServiceError extends Error {}

const MAX_WAIT_SECONDS = 900;
const MAX_BACKOFF_SECONDS = 30;
const MAX_MESSAGE_LENGTH = 400;
/** A local server's key is often a word such as `none`, which a program may hold by chance. */
const MIN_SECRET_LENGTH = 8;

/** Some servers repeat the request in any error, so the word alone is not enough. */
const NO_TEMPERATURE =
  /(?:unsupported|not support)[^{}]{0,40}temperature|temperature[^{}:]{0,40}(?:support|deprecated|only|allowed)/i;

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
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      cost: z.number().nonnegative().optional().catch(undefined),
    })
    .nullish()
    .catch(null),
});

export interface Listener {
  onRetry(message: string, seconds: number): void;
  /** With `OPENROUTER_VERBOSE`: a request's JSON, or a reply's text. */
  onTraffic(direction: "request" | "reply", text: string): void;
}

export class Client {
  /** Whether the model has refused the default temperature, as reasoning models do. */
  temperatureRefused = false;
  private readonly stopping = new AbortController();
  private answered = false;
  /** A `Retry-After` holds back every job, since they share the rate limit. */
  private quietUntil = 0;
  /** OpenAI's reasoning models take only the second, and some local servers only the first. */
  private limitField: "max_tokens" | "max_completion_tokens" = "max_tokens";

  constructor(private readonly service: Service) {
    setMaxListeners(0, this.stopping.signal);
    // A log that cannot be written must show before a request is paid for.
    this.log("");
  }

  /** Makes every waiting and later `ask` throw `reason`. Requests under way are paid for, so they finish. */
  stop(reason: unknown): void {
    this.stopping.abort(reason);
  }

  /** Throws `ServiceError`, or `UsageError` if no other request would fare better. */
  async ask(prompt: Prompt, listener: Listener): Promise<Reply> {
    let slowBefore = false;
    for (let retries = 0, notBefore = 0; ; ) {
      await this.waitUntil(notBefore);
      const payload = this.payloadOf(prompt);
      const result = await this.request(payload, listener);
      if (!("kind" in result)) return result;
      if (this.adaptTo(result, payload)) continue;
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
      listener.onRetry(message, seconds);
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

  private payloadOf(prompt: Prompt): Record<string, unknown> {
    const { modelId, temperature, maxTokens, reasoningEffort: effort, isOpenRouter } = this.service;
    return {
      model: modelId,
      ...(temperature !== undefined && !this.temperatureRefused && { temperature }),
      [this.limitField]: maxTokens,
      ...(effort && (isOpenRouter ? { reasoning: { effort } } : { reasoning_effort: effort })),
      ...(isOpenRouter && { usage: { include: true } }),
      messages: messagesOf(prompt),
    };
  }

  /** Whether the server objects to a field that later requests will do without. */
  private adaptTo({ kind, parameter, message }: Failure, payload: object): boolean {
    if (kind !== "lasting") return false;
    if ("max_tokens" in payload && parameter === "max_tokens" && message.includes("max_completion_tokens")) {
      this.limitField = "max_completion_tokens";
      return true;
    }
    if (!("temperature" in payload && (parameter === "temperature" || NO_TEMPERATURE.test(message))))
      return false;
    if (this.service.isTemperatureChosen) {
      throw new UsageError(
        `set OPENROUTER_TEMPERATURE to none; the service answered ${this.printable(message)}`,
      );
    }
    this.temperatureRefused = true;
    return true;
  }

  private async request(payload: object, listener: Listener): Promise<Reply | Failure> {
    const { baseUrl, proxy, verbose, temperature } = this.service;
    if (verbose) listener.onTraffic("request", this.withoutKey(JSON.stringify(payload)));
    let response: HttpReply;
    try {
      response = await postCompletion(this.service, payload);
    } catch (thrown) {
      const failure = failureOfConnection(
        thrown,
        new URL(baseUrl).origin + (proxy ? ", with HTTPS_PROXY set" : ""),
      );
      this.answered ||= failure.kind !== "absent";
      return failure;
    }
    this.answered = true;
    const reply = this.replyOf(response);
    if ("kind" in reply) return reply;
    if (verbose) listener.onTraffic("reply", reply.text);
    this.log(`${reply.text}\n\n`);
    return temperature === undefined || "temperature" in payload
      ? reply
      : { ...reply, temperature_refused: true };
  }

  private log(text: string): void {
    const { logFile } = this.service;
    if (logFile) attempt("write", logFile, () => appendFileSync(logFile, text));
  }

  private replyOf(response: HttpReply): Reply | Failure {
    const { data } = completionSchema.safeParse(tryParse(response.text));
    const choice = data?.choices?.[0];
    const error = data?.error ?? choice?.error;
    if (error || response.status >= 300) return failureOfReply(response, error);
    if (!choice?.message) return { kind: "passing", message: "the reply is not a chat completion" };
    if (choice.finish_reason === "error")
      return { kind: "passing", message: "the model stopped at an error" };
    const { content, refusal } = choice.message;
    const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
    const { prompt_tokens: prompt = 0, completion_tokens: completion = 0, cost } = data?.usage ?? {};
    const { price } = this.service;
    return {
      text: this.withoutKey(text),
      finish_reason: refusal ? "content_filter" : this.printable(choice.finish_reason ?? "stop"),
      tokens: { prompt, completion },
      cost: cost ?? (price && (prompt * price.prompt + completion * price.completion) / 1e6),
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
