import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { examplesFor } from "../../src/experiment/eval/examples.ts";
import { evaluateModel } from "../../src/experiment/eval/index.ts";

export const KEY = "sk-test-0123456789abcdef";

/** P1 to P3 are the tasks of the few-shot examples, so every language has a right answer at hand. */
export const PROBLEMS = examplesFor("eso", "standard").map(({ cases }, index) => ({
  id: `P${index + 1}`,
  title: `Title ${index + 1}`,
  description: `Statement ${index + 1}.`,
  difficulty: index === 0 ? "easy" : "extra_hard",
  test_cases: cases,
}));

export const rightAnswer = (id, language = "brainfuck", dialect = "standard") =>
  examplesFor(language, dialect)[Number(id.slice(1)) - 1].program;

export const completion = (content, finish_reason = "stop") => ({
  body: {
    id: "gen-1",
    object: "chat.completion",
    choices: [{ index: 0, finish_reason, message: { role: "assistant", content } }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  },
});

export const failure = (status, message, headers = {}, more = {}) => ({
  status,
  headers,
  body: { error: { code: status, message, ...more } },
});

/**
 * A chat completions server on loopback, for one test. `answer(request)` gives the reply's text, a whole
 * `{ status, headers, body }`, or a function that does as it likes with the response.
 */
export async function mockServer(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    const [system, user] = body.messages.map(({ content }) => content);
    const role = { plan: "planner", review: "critic", write: "coder" }[system.split(" ")[1]];
    // Short prompts name no problem.
    const id = /^# Problem ([^:\n]+)/m.exec(user)?.[1];
    const turn = requests.filter((seen) => seen.id === id && seen.role === role).length + 1;
    const { url, headers } = incoming;
    const request = { id, role, turn, system, user, body, url, headers, at: performance.now() };
    requests.push(request);
    const given = await answer(request, requests.length);
    if (typeof given === "function") return given(response);
    const reply = typeof given === "string" ? completion(given) : given;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "esoc-eval-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const rowsIn = (file) => readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

/** A mock server, a dataset and a folder. `run` can reach no other server, and reads no real variable. */
export async function bench(answer, problems = PROBLEMS) {
  const server = await mockServer(answer);
  const folder = scratchFolder();
  const dataset = join(folder, "problems.json");
  writeFileSync(dataset, JSON.stringify({ problems }));
  const events = [];
  const run = async ({ env, ...options } = {}) => {
    const summary = await evaluateModel({
      model: "mock",
      language: "brainfuck",
      regime: "zero_shot",
      dataset,
      resultsDir: join(folder, "results"),
      onEvent: (event) => events.push(event),
      ...options,
      env: { OPENROUTER_API_KEY: KEY, ...env },
      baseUrl: server.baseUrl,
    });
    return { ...summary, rows: rowsIn(summary.file) };
  };
  return { ...server, folder, dataset, events, run };
}
