/**
 * One request to the service. It sends no header but its own, whatever the environment holds, and follows no
 * redirect, so the key goes to one server only.
 */
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import manifest from "../../../package.json" with { type: "json" };
import type { Service } from "./settings.ts";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;

export interface HttpReply {
  readonly status: number;
  readonly retryAfter?: string;
  readonly text: string;
}

/** Resolves once the whole body is here. Rejects with a `TimeoutError` when the service's time is up. */
export async function postCompletion(service: Service, payload: object): Promise<HttpReply> {
  // A connection that is kept open tends to be closed by the server while a program is graded.
  const dispatcher = dispatcherFor(service);
  const signal = AbortSignal.timeout(Math.ceil(service.seconds * 1000));
  // A request's own signal has no effect until it is connected.
  signal.addEventListener("abort", () => dispatcher.destroy(signal.reason, () => {}));
  try {
    const { statusCode, headers, body } = await request(
      `${service.baseUrl.replace(/\/$/, "")}/chat/completions`,
      {
        method: "POST",
        headers: {
          accept: "application/json",
          "content-type": "application/json",
          "user-agent": `esoc/${manifest.version}`,
          ...(service.key !== undefined && { authorization: `Bearer ${service.key}` }),
        },
        body: JSON.stringify(payload),
        dispatcher,
        // A local model may be silent for longer than the five minutes that are the default.
        headersTimeout: 0,
        bodyTimeout: 0,
      },
    );
    return { status: statusCode, retryAfter: headers["retry-after"]?.toString(), text: await body.text() };
  } catch (thrown) {
    throw signal.aborted ? signal.reason : thrown;
  } finally {
    await dispatcher.destroy();
  }
}

function dispatcherFor({ proxy }: Service): Dispatcher {
  const limits = { maxResponseSize: MAX_REPLY_BYTES };
  if (!proxy) return new Agent(limits);
  return new EnvHttpProxyAgent({ ...limits, httpProxy: "", httpsProxy: proxy.url, noProxy: proxy.except });
}
