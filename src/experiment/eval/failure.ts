/** What a failed request means, by the error codes that OpenRouter and OpenAI document. */
import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { messageOf } from "../../support/errors.ts";
import { codeOf } from "../../support/files/system-error.ts";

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

const ADVICE: Readonly<Record<number, string>> = {
  401: "check OPENROUTER_API_KEY",
  402: "the account needs credit",
  403: "check that OPENROUTER_API_KEY may use this model",
  404: "check the model's name and --base-url",
  405: "check --base-url",
};

export function failureOf(thrown: unknown, origin: string): Failure {
  if (thrown instanceof APIConnectionTimeoutError) {
    return { kind: "slow", message: "no reply came within OPENROUTER_TIMEOUT_SECONDS" };
  }
  if (thrown instanceof APIConnectionError) {
    const code = codeOf(thrown.cause) ?? messageOf(thrown.cause);
    if (NO_SERVER.test(code)) return { kind: "absent", message: `cannot reach ${origin} (${code})` };
    return { kind: "passing", message: `the connection to ${origin} failed (${code})` };
  }
  if (!(thrown instanceof APIError)) throw thrown;
  const message = thrown.message.replace(/^\d+ /, "");
  return failureOfStatus(thrown.status, { ...thrown.error, message }, thrown.headers);
}

/** OpenRouter reports an error that comes once the model has started inside a reply of status 200. */
export function failureInBody(error: unknown, headers: Headers): Failure {
  const fields = typeof error === "object" ? (error as ErrorFields) : { message: `${error}` };
  const status = Number(fields.code);
  return failureOfStatus(status >= 400 && status < 600 ? status : 502, fields, headers);
}

interface ErrorFields {
  readonly message?: unknown;
  readonly code?: unknown;
  readonly param?: unknown;
  readonly metadata?: { readonly reasons?: unknown };
}

function failureOfStatus(status: number, error: ErrorFields, headers: Headers | undefined): Failure {
  const waitSeconds = retryAfter(headers);
  const message = `status ${status}: ${error.message ?? "no message"}`;
  const flagged = status === 403 && error.metadata?.reasons !== undefined;
  const busy = [408, 409, 429].includes(status) || (status === 402 && waitSeconds !== undefined);
  const advice = error.code === "insufficient_quota" ? ADVICE[402] : busy ? undefined : ADVICE[status];
  if (advice && !flagged) return { kind: "fatal", message: `${advice}; the service answered ${message}` };
  if (status < 400) return { kind: "fatal", message: `check --base-url; the service redirects (${status})` };
  if (busy || status >= 500) return { kind: "passing", message, waitSeconds };
  return { kind: "lasting", message, parameter: error.param };
}

/** The header holds seconds or a date. */
function retryAfter(headers: Headers | undefined): number | undefined {
  const text = headers?.get("retry-after")?.trim();
  if (!text) return undefined;
  const seconds = Number.isNaN(Number(text)) ? (Date.parse(text) - Date.now()) / 1000 : Number(text);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
