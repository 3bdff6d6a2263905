/** The grader: a session's referee behind HTTP. It takes one request at a time. */

import { timingSafeEqual } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { z } from "zod";
import { messageOf, UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { conform } from "../../support/files/stored.ts";
import { listen } from "../../support/listen.ts";
import { MAX_INPUT_BYTES, MAX_PROGRAM_BYTES } from "./protocol.ts";
import type { SessionRecord } from "./record.ts";
import { Referee } from "./referee.ts";

export interface Grader {
  readonly url: string;
  /** Takes no more requests, and waits for the one under way. */
  close(): Promise<void>;
}

export interface ListenOptions {
  /** The default is loopback. */
  readonly host?: string;
  /** The default is any free one. */
  readonly port?: number;
  readonly onRequest?: (name: string) => void;
  /** Is told of each request that got as far as the referee, with its reply or its refusal. */
  readonly onAnswer?: (name: string, request: unknown, reply: object) => void;
}

const encodedLength = (bytes: number): number => 4 * Math.ceil(bytes / 3);
const MAX_BODY_BYTES = encodedLength(MAX_PROGRAM_BYTES) + encodedLength(MAX_INPUT_BYTES) + 4096;
const base64 = (bytes: number) =>
  z
    .string()
    .max(encodedLength(bytes))
    .refine((text) => !/[^A-Za-z0-9+/=]/.test(text), "it should be Base64");
const problem = z.string().max(200).optional();
const SKIP = z.object({ problem });
const COUNT = z.object({ runs: z.int().positive() });
const RUN = z.object({ program: base64(MAX_PROGRAM_BYTES), input: base64(MAX_INPUT_BYTES) });
const SUBMIT = z.object({
  problem,
  program: base64(MAX_PROGRAM_BYTES),
  key: z.string().regex(/^[\w-]{1,100}$/),
});

type Answer = readonly [status: number, body: object];

export async function startGrader(record: SessionRecord, options: ListenOptions = {}): Promise<Grader> {
  const { host = "127.0.0.1", port = 0, onRequest, onAnswer } = options;
  const referee = new Referee(record);
  const routes = new Map<string | undefined, (body: unknown) => object>([
    ["/fetch", () => referee.fetch()],
    ["/status", () => referee.status()],
    ["/skip", (body) => referee.skip(conform(body, SKIP, "the request"))],
    ["/count", (body) => referee.count(conform(body, COUNT, "the request"))],
    ["/run", (body) => referee.run(conform(body, RUN, "the request"))],
    ["/submit", (body) => referee.submit(conform(body, SUBMIT, "the request"))],
  ]);
  let queue: Promise<unknown> = Promise.resolve();
  let closing = false;

  const answer = async (request: IncomingMessage): Promise<Answer> => {
    if (!hasToken(request, record.state.token)) return [401, { error: "the token is missing or wrong" }];
    const route = routes.get(request.url);
    if (!route || request.method !== "POST") return [404, { error: "there is no such request" }];
    const name = `${request.url}`.slice(1);
    onRequest?.(name);
    const body = await bodyOf(request);
    const turn = queue.then(async (): Promise<Answer> => {
      if (closing) return [503, { error: "the grader has stopped" }];
      await record.settle();
      return [200, await route(body)];
    });
    queue = turn.catch(() => {});
    const answered = await turn.catch(failure);
    onAnswer?.(name, body, answered[1]);
    return answered;
  };
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(failure);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const taken = await listen(server, host, port);
  return {
    url: `http://${host}:${taken}`,
    async close() {
      closing = true;
      server.close();
      await queue;
      // The last reply goes out first.
      await new Promise(setImmediate);
      server.closeAllConnections();
    },
  };
}

/** A refusal leaves no doubt that nothing was recorded. A fault of the disk, which has a cause, does. */
function failure(thrown: unknown): Answer {
  return [thrown instanceof UsageError && !thrown.cause ? 400 : 500, { error: messageOf(thrown) }];
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [given, wanted] = [headers.authorization ?? "", `Bearer ${token}`].map((text) =>
    Buffer.from(sha256(text)),
  );
  return timingSafeEqual(given, wanted);
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new UsageError(`a request may have ${MAX_BODY_BYTES} bytes at most`);
  try {
    return size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new UsageError("the request is not JSON");
  }
}
