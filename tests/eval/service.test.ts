import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { evaluateModel } from "../../src/experiment/eval/index.ts";
import { listen } from "../../src/support/listen.ts";
import { bench, completion, failure, KEY, PROBLEMS, rightAnswer } from "./support.ts";

const [FIRST] = PROBLEMS;
const NOW = { "retry-after": "0" };
const right = ({ id }) => rightAnswer(id);
const firstThenRight = (first) => (request, count) => (count === 1 ? first : right(request));

describe("retries", () => {
  test.each([
    ["an error inside a 200", { body: { error: { code: 502, message: "provider down" } } }],
    [
      "an error inside a choice",
      { body: { choices: [{ message: { content: "+" }, error: { code: 503 } }] } },
    ],
    ["the finish reason error", completion("+", "error")],
    ["a page in place of JSON", { headers: { "content-type": "text/html" }, body: "<html>" }],
    ["a body that breaks off", (response) => response.write('{"choices":', () => response.destroy())],
    ["a 402 with Retry-After", failure(402, "in-flight budget", NOW)],
  ])("follow %s", async (_, first) => {
    const { run, requests } = await bench(firstThenRight(first), [FIRST]);
    expect([(await run()).solved, requests.length]).toEqual([1, 2]);
  });

  test("wait for the date of a Retry-After", async () => {
    const date = () => new Date(Date.now() + 2100).toUTCString();
    const { run, requests } = await bench(
      (request, count) => (count === 1 ? failure(503, "later", { "retry-after": date() }) : right(request)),
      [FIRST],
    );
    expect((await run()).solved).toBe(1);
    expect(requests[1].at - requests[0].at).toBeGreaterThan(990);
  });

  test("are one for a reply that never ends", async () => {
    const { run, requests } = await bench(() => (response) => response.write(" "), [FIRST]);
    const { rows } = await run({ env: { OPENROUTER_TIMEOUT_SECONDS: "0.5" } });
    expect([rows[0].error, requests.length]).toEqual(["no reply came within OPENROUTER_TIMEOUT_SECONDS", 2]);
  });

  test("switch to max_completion_tokens where the server asks for it", async () => {
    const refusal = failure(400, "Use 'max_completion_tokens' instead.", {}, { param: "max_tokens" });
    const { run, requests } = await bench((request) => (request.body.max_tokens ? refusal : right(request)));
    expect((await run()).solved).toBe(3);
    expect(requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 8192, 8192, 8192]);
  });
});

describe("a reasoning model", () => {
  const refusal = failure(400, "Only the default (1) value is supported.", {}, { param: "temperature" });
  const strict = (request) => ("temperature" in request.body ? refusal : right(request));

  test("that refuses the default temperature gets none, and the rows say so", async () => {
    const { run, requests } = await bench(strict);
    await run({ difficulty: "easy" });
    const { rows, solved } = await run();
    expect([solved, requests.length]).toEqual([3, 5]);
    expect(rows.map((row) => row.temperature_refused)).toEqual([true, true, true]);
  });

  test.each([
    ["`temperature` is deprecated for this model.", 2],
    ["Unsupported parameter: 'temperature'", 2],
    ["too long: {'temperature': 0.2, 'messages': 'print only the sum'}", 1],
  ])("that says %j gets %i requests", async (message, count) => {
    const { run, requests } = await bench(firstThenRight(failure(400, message)), [FIRST]);
    await run();
    expect(requests).toHaveLength(count);
  });

  test("that refuses a chosen temperature stops the run", async () => {
    const { run } = await bench(strict);
    await expect(run({ env: { OPENROUTER_TEMPERATURE: "0" } })).rejects.toThrow(
      "set OPENROUTER_TEMPERATURE to none",
    );
    expect((await run({ env: { OPENROUTER_TEMPERATURE: "None" } })).solved).toBe(3);
  });

  test("gets its effort, which a file cannot mix", async () => {
    const { run, requests } = await bench(strict, [FIRST]);
    expect((await run({ reasoningEffort: "High" })).rows[0].settings.reasoning_effort).toBe("high");
    expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(["high"]);
    await expect(run({ reasoningEffort: "low" })).rejects.toThrow("with reasoning_effort high, not low");
  });
});

test("the cost is the service's, or else that of the price", async () => {
  const { run } = await bench(({ id }) => {
    const reply = completion(rightAnswer(id));
    if (id === "P1") reply.body.usage.cost = 0.5;
    return reply;
  });
  const { rows, cost } = await run({ price: { prompt: 10, completion: 100 } });
  expect([cost, ...rows.map((row) => row.cost)]).toEqual([0.504, 0.5, 0.002, 0.002]);
});

test("the benchmark's variables show and log what passes, without the key", async () => {
  const { run, events, folder } = await bench(() => `It is ${KEY}`, [FIRST]);
  await run({ env: { OPENROUTER_VERBOSE: "1", OPENROUTER_LOG_FILE: `${folder}/log` } });
  const traffic = events.filter(({ type }) => type === "traffic").map(({ text }) => text);
  expect(traffic).toEqual([expect.stringContaining("Statement 1."), "It is [key]"]);
  expect(readFileSync(`${folder}/log`, "utf8")).toBe("It is [key]\n\n");
});

test("HTTPS_PROXY is asked for a tunnel, unless NO_PROXY names the server", async () => {
  const { baseUrl, dataset, folder } = await bench(right);
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers.authorization]);
    socket.end("HTTP/1.1 407 Who are you\r\n\r\n");
  });
  onTestFinished(() => void proxy.close());
  const env = { OPENROUTER_API_KEY: KEY, HTTPS_PROXY: `127.0.0.1:${await listen(proxy, "127.0.0.1", 0)}` };
  const options = { model: "m", language: "brainfuck", regime: "zero_shot", dataset, resultsDir: folder };
  const run = (more) =>
    evaluateModel({ ...options, baseUrl: baseUrl.replace("http", "https"), env: { ...env, ...more } });
  await expect(run()).rejects.toThrow(/cannot reach .*HTTPS_PROXY.*407/);
  await expect(run({ NO_PROXY: "127.0.0.1" })).rejects.toThrow(/cannot reach .*SSL/);
  expect(tunnels).toEqual([[new URL(baseUrl).host, undefined]]);
});

test("a dataset may have the keys items and tests", async () => {
  const { run, dataset } = await bench(right);
  const items = PROBLEMS.map(({ test_cases: tests, ...problem }) => ({ ...problem, tests }));
  writeFileSync(dataset, JSON.stringify({ items }));
  expect((await run()).solved).toBe(3);
});

test("Eso that compiles too slowly is a compile error", async () => {
  const long = `fn main() { let x = read_int(); ${"if x > 3 { x = x * 7 / read_int(); } ".repeat(2000)}print(x); }`;
  const { run } = await bench(() => long, [FIRST]);
  const { rows } = await run({
    regime: "eso",
    limits: { compileSeconds: 0.05 },
    env: { MAX_ATTEMPTS_ESO: "1" },
  });
  expect(rows[0].per_attempt).toMatchObject([
    { outcome: "compile_error", diagnostics: "the program took over 0.05 seconds to compile" },
  ]);
});

describe("the run stops", () => {
  test.each([
    [failure(401, `no such key: ${KEY}`), /^check OPENROUTER_API_KEY;.* 401: no such key: \[key\]$/],
    [failure(402, "no credit"), "the account needs credit"],
    [failure(429, "no quota", {}, { code: "insufficient_quota" }), "the account needs credit"],
    [failure(403, "forbidden"), "may use this model"],
    [failure(404, "no such model"), "check the model's name"],
    [failure(429, "daily limit", { "retry-after": "7200" }), "a wait of 7200 seconds"],
    [{ status: 307, headers: { location: "/elsewhere" }, body: "" }, "the service redirects"],
  ])("at the first %j", async (reply, message) => {
    const { run, requests } = await bench(() => reply);
    await expect(run()).rejects.toThrow(message);
    expect(requests).toHaveLength(1);
  });

  test("at once if no server listens", async () => {
    const { run, close, events } = await bench(right);
    await close();
    await expect(run()).rejects.toThrow(/cannot reach http:\/\/127.0.0.1:\d+ \(connect ECONNREFUSED /);
    expect(events.filter(({ type }) => type === "retry")).toEqual([]);
  });

  test("after three problems in a row fail, and takes the others first next time", async () => {
    const problems = [...PROBLEMS, { ...FIRST, id: "Q1" }];
    const { run } = await bench(({ id }) => (id === "Q1" ? rightAnswer(id) : failure(400, "no")), problems);
    await expect(run()).rejects.toThrow("failed on 3 problems in a row (status 400: no)");
    await expect(run()).rejects.toThrow("in a row");
    const { rows } = await run({ difficulty: "easy" });
    expect(rows.filter(({ solved }) => solved).map((row) => row.problem_id)).toEqual(["Q1"]);
    expect(rows).toHaveLength(4);
  });
});

describe("the key", () => {
  test("is not stored, even if the server repeats it", async () => {
    const flagged = failure(403, `flagged for ${KEY}`, {}, { metadata: { reasons: ["x"] } });
    const { run, events } = await bench(({ id }) => (id === "P1" ? flagged : `It is ${KEY}`));
    const { rows } = await run();
    expect(rows[0].error).toBe("status 403: flagged for [key]");
    expect(JSON.stringify([rows, events])).not.toContain(KEY);
  });

  test("is left out if there is none, and OpenAI's does not stand in", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-other");
    vi.stubEnv("OPENAI_ORG_ID", "org-other");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Secret: other\nAuthorization: Bearer other");
    const { run, requests } = await bench(right, [FIRST]);
    await run({ env: { OPENROUTER_API_KEY: undefined } }).finally(vi.unstubAllEnvs);
    expect(JSON.stringify(requests[0].headers)).not.toMatch(/authorization|other/);
  });
});

describe("resuming", () => {
  test("asks again only for what the service failed on", async () => {
    let down = true;
    const { run, requests } = await bench(({ id, turn }) => {
      if (id !== "P2") return rightAnswer(id);
      if (turn === 1) return "+.";
      return down ? failure(503, "down", NOW) : rightAnswer(id);
    });
    const first = await run({ regime: "self_scaffolding", retries: 2 });
    expect(first).toMatchObject({ total: 3, graded: 2, solved: 2 });
    expect(first.rows[1]).toMatchObject({ outcome: "service_error", error: "status 503: down", attempts: 1 });
    expect(requests.filter(({ id }) => id === "P2")).toHaveLength(4);
    down = false;
    const second = await run({ regime: "self_scaffolding" });
    expect(requests).toHaveLength(7);
    expect(second.rows.map((row) => `${row.problem_id} ${row.attempts}`)).toEqual(["P1 1", "P3 1", "P2 2"]);
    expect(second.tokens.prompt).toBe(400);
    expect(readdirSync(dirname(second.file))).toEqual(["brainfuck.jsonl"]);
  });

  test.each([
    ["a torn line", (text) => Buffer.from(`${text}{"format":"é`).subarray(0, -1)],
    ["no last line feed", (text) => text.trimEnd()],
    ["UTF-16 and CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ])("gets past %s", async (_, damage) => {
    const { run, requests } = await bench(right);
    const { file } = await run({ difficulty: "easy" });
    writeFileSync(file, damage(readFileSync(file, "utf8")));
    expect((await run()).rows.map((row) => row.problem_id)).toEqual(["P1", "P2", "P3"]);
    expect(requests).toHaveLength(3);
  });

  test("opens the files of version 1", async () => {
    const { run, folder, requests } = await bench(right);
    const sample = (name) => new URL(`samples/${name}`, import.meta.url);
    cpSync(sample("results.jsonl"), `${folder}/results/react/mock/brainfuck.jsonl`);
    cpSync(sample("journal"), `${folder}/results/react/mock/.brainfuck.journal`);
    const summary = await run({ regime: "react", env: { MAX_ATTEMPTS_REACT: "2" } });
    expect(summary).toMatchObject({ resumed: 2, graded: 3, solved: 2 });
    expect(requests.map(({ id, role }) => `${id} ${role}`)).toEqual(["P3 coder"]);
  });

  test("keeps the original runner's rows, and does not count them", async () => {
    const { run, events } = await bench(right);
    const { file } = await run({ difficulty: "easy" });
    appendFileSync(file, '{"problem_id": "P2", "solved": false}\n');
    const { rows, solved } = await run();
    expect([rows.length, solved]).toEqual([4, 3]);
    expect(events.find(({ type }) => type === "notice").message).toContain("rows that esoc did not write");
  });

  test("will not mix settings in one file", async () => {
    const { run, dataset, requests } = await bench(right);
    await run({ difficulty: "easy" });
    await expect(run({ dialect: "esolang-bench" })).rejects.toThrow(
      "with dialect standard, not esolang-bench",
    );
    await expect(run({ env: { MAX_TOKENS_ZERO_SHOT: "9" } })).rejects.toThrow("with max_tokens 8192, not 9");
    writeFileSync(dataset, JSON.stringify(PROBLEMS.slice(0, 2)));
    await expect(run()).rejects.toThrow("brainfuck.jsonl:1: this was graded on another dataset");
    expect(requests).toHaveLength(1);
  });

  test("is refused while another run has the file", async () => {
    let second = null;
    const { run } = await bench(async (request) => {
      second ??= await run().catch((thrown) => thrown.message);
      return right(request);
    });
    expect((await run()).solved).toBe(3);
    expect(second).toMatch(/^process \d+ is writing/);
  });
});
