/** An agent's side of a session. It needs only the workspace. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { bytesOf } from "../../support/compare.ts";
import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { codeOf } from "../../support/files/system-error.ts";
import { readConnection } from "./connection.ts";
import {
  type ActionReply,
  type Calls,
  type FetchReply,
  MAX_INPUT_BYTES,
  MAX_PROGRAM_BYTES,
  type ReplyOf,
  type RequestOf,
  type RunReply,
  type StatusReply,
  type SubmitReply,
} from "./protocol.ts";

/** The key of a submission whose reply has not come. */
const PENDING_FILE = ".harness-pending";

/** No reply came, so the request may or may not have been recorded. */
export class NoReply extends UsageError {}

/** Each method throws `UsageError` if the rules refuse it, or if the grader does not answer. */
export class HarnessClient {
  constructor(readonly workspace: string) {}

  /** The open problem; once that has closed, the next. */
  fetch(): Promise<FetchReply> {
    return this.call("fetch", {});
  }

  status(): Promise<StatusReply> {
    return this.call("status", {});
  }

  skip(problem?: string): Promise<ActionReply> {
    return this.call("skip", { problem });
  }

  async run(program: string | Uint8Array, input: string | Uint8Array = ""): Promise<RunReply> {
    const reply = await this.call("run", {
      program: encoded("a program", program, MAX_PROGRAM_BYTES),
      input: encoded("an input", input, MAX_INPUT_BYTES),
    });
    return { ...reply, output: Buffer.from(reply.output, "base64") };
  }

  /** Counts local runs that are made elsewhere against the cap: all, or none. */
  count(runs: number): Promise<ActionReply> {
    return this.call("count", { runs });
  }

  /** If the last submission got no reply, sending it again gives that reply, and counts once. */
  async submit(program: string | Uint8Array, problem?: string): Promise<SubmitReply> {
    const request = { problem, program: encoded("a program", program, MAX_PROGRAM_BYTES) };
    const pending = join(this.workspace, PENDING_FILE);
    const mark = sha256(request.program);
    const earlier = unlessFails(() => readFileSync(pending, "utf8"));
    const key = earlier && new RegExp(`^${mark}-\\w{8}$`).test(earlier) ? earlier : `${mark}-${shortId()}`;
    unlessFails(() => writeFileSync(pending, key));
    const forget = (): void => unlessFails(() => rmSync(pending));
    try {
      const reply = await this.call("submit", { ...request, key });
      forget();
      return reply;
    } catch (thrown) {
      if (!(thrown instanceof NoReply)) forget();
      throw thrown;
    }
  }

  private async call<Name extends keyof Calls>(name: Name, body: RequestOf<Name>): Promise<ReplyOf<Name>> {
    const { url, token } = readConnection(this.workspace);
    const noReply = (reason: string): NoReply =>
      new NoReply(`the grader does not answer (${reason}); once it is back, repeat this command`);
    if (!url) throw noReply("it is not running");
    let [status, reply]: [number | undefined, unknown] = [undefined, undefined];
    try {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const request = httpRequest(`${url}/${name}`, { method: "POST", headers, agent: false });
      request.on("error", () => {}).end(JSON.stringify(body));
      const [response] = (await once(request, "response")) as [IncomingMessage];
      [status, reply] = [response.statusCode, await json(response)];
    } catch (thrown) {
      throw noReply(`${codeOf(thrown) ?? "no JSON"} at ${url}`);
    }
    if (status === 200) return reply as ReplyOf<Name>;
    const message = `${(reply as { error?: unknown } | null)?.error}`;
    throw status === 400 ? new UsageError(message) : noReply(message);
  }
}

function shortId(): string {
  return randomUUID().slice(0, 8);
}

function encoded(what: string, data: string | Uint8Array, maxBytes: number): string {
  const bytes = bytesOf(data);
  if (bytes.length > maxBytes) throw new UsageError(`${what} may have ${maxBytes} bytes at most`);
  return Buffer.from(bytes).toString("base64");
}

/** A workspace that cannot be written to can still submit. */
function unlessFails<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
