/** What a failed request means, by the error codes that OpenRouter and OpenAI document. */
import { messageOf } from "../../support/errors.ts";
import { codeOf } from "../../support/files/system-error.ts";
import type { HttpReply } from "./transport.ts";

export interface Failure {
  /**
   * `passing` is worth a retry, and `slow` is worth one. `lasting` will recur for this request, and `fatal` for
   * every request. `absent` is a server that cannot be found: passing only if it has answered before.
   */
  readonly kind: "passing" | "slow" | "absent" | "lasting" | "fatal";
  readonly message: string;
  /** What `Retry-After` asks for. */
  readonly waitSeconds?: number;
  /** The request's field that the server objects to. */
  readonly parameter?: unknown;
}

const NO_SERVER = /^(?:ECONNREFUSED|ENOTFOUND|EPROTO)$|CERT|SSL|TLS|SIGNATURE/;
const PROXY_REFUSAL = /^Proxy response \(4\d\d\)/;

const ADVICE: Readonly<Record<number, string>> = {
  401: "check OPENROUTER_API_KEY",
  402: "the account needs credit",
  403: "check that OPENROUTER_API_KEY may use this model",
  404: "check the model's name and --base-url",
  405: "check --base-url",
};

/** A request that got no reply. `server` names where it went. */
export function failureOfConnection(thrown: unknown, server: string): Failure {
  if (thrown instanceof Error && thrown.name === "TimeoutError") {
    return { kind: "slow", message: "no reply came within OPENROUTER_TIMEOUT_SECONDS" };
  }
  const causes = causesOf(thrown);
  const cause = [...new Set(causes.map(describe))].filter(Boolean).join("; ");
  if (causes.some((each) => NO_SERVER.test(`${codeOf(each)}`) || PROXY_REFUSAL.test(messageOf(each)))) {
    return { kind: "absent", message: `cannot reach ${server} (${cause})` };
  }
  return { kind: "passing", message: `the connection to ${server} failed (${cause})` };
}

/** A host with several addresses fails with one error for each. */
function causesOf(thrown: unknown): unknown[] {
  if (thrown instanceof AggregateError) return thrown.errors.flatMap(causesOf);
  return thrown instanceof Error && thrown.cause ? [thrown, ...causesOf(thrown.cause)] : [thrown];
}

function describe(error: unknown): string {
  const [code, message] = [codeOf(error), messageOf(error)];
  return typeof code === "string" && !message.includes(code) ? `${code}: ${message}` : message;
}

/** OpenRouter reports an error that comes once the model has started inside a reply of status 200. */
export function failureOfReply(reply: HttpReply, error: unknown): Failure {
  const fields: ErrorFields = error && typeof error === "object" ? error : { message: error ?? reply.text };
  const code = Number(fields.code);
  const status = reply.status >= 300 ? reply.status : code >= 400 && code < 600 ? code : 502;
  return failureOfStatus(status, fields, secondsIn(reply.retryAfter));
}

interface ErrorFields {
  readonly message?: unknown;
  readonly code?: unknown;
  readonly param?: unknown;
  readonly metadata?: { readonly reasons?: unknown };
}

function failureOfStatus(status: number, error: ErrorFields, waitSeconds: number | undefined): Failure {
  const message = `status ${status}: ${error.message || "no message"}`;
  const flagged = status === 403 && error.metadata?.reasons !== undefined;
  const busy = [408, 409, 429].includes(status) || (status === 402 && waitSeconds !== undefined);
  const advice = error.code === "insufficient_quota" ? ADVICE[402] : busy ? undefined : ADVICE[status];
  if (advice && !flagged) return { kind: "fatal", message: `${advice}; the service answered ${message}` };
  if (status < 400) return { kind: "fatal", message: `check --base-url; the service redirects (${status})` };
  if (busy || status >= 500) return { kind: "passing", message, waitSeconds };
  return { kind: "lasting", message, parameter: error.param };
}

/** `Retry-After` holds seconds or a date. */
function secondsIn(text: string | undefined): number | undefined {
  if (!text) return undefined;
  const seconds = Number.isNaN(Number(text)) ? (Date.parse(text) - Date.now()) / 1000 : Number(text);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
