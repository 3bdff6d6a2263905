/**
 * A `fetch` for the `openai` package. Node's own gives up on a server that is silent for five minutes, which a
 * local model often is, and bounds neither the size of a body nor the time that it takes to arrive.
 */
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const NO_BODY = [204, 205, 304];

/** Resolves once the whole body is here. It follows no redirect, so the key goes to one server only. */
export async function fetchWhole(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const send = `${url}`.startsWith("https:") ? secureRequest : plainRequest;
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = Object.fromEntries(new Headers(init.headers));
    // A connection that is kept open tends to be closed by the server while a program is graded.
    const options = { method: init.method, headers, signal: init.signal ?? undefined, agent: false };
    send(`${url}`, options, resolve).on("error", reject).end(init.body);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of incoming) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw new Error(`the reply is over the limit of ${MAX_REPLY_BYTES} bytes`);
      chunks.push(chunk);
    }
  } catch (thrown) {
    throw init.signal?.aborted ? init.signal.reason : thrown;
  }
  const status = incoming.statusCode as number;
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [
    name,
    `${value}`,
  ]);
  return new Response(NO_BODY.includes(status) ? null : Buffer.concat(chunks), { status, headers });
}
