import { describe, expect, test } from "vitest";
import { REGIMES } from "../../src/experiment/eval/names.ts";
import { bench, completion, failure, KEY, PROBLEMS, rightAnswer } from "./support.ts";

const [FIRST] = PROBLEMS;
const NOW = { "retry-after": "0" };

/** A model whose first program is wrong. */
const learner = ({ id, role, turn }) => {
  if (role !== "coder") return `The ${role}'s words, number ${turn}.`;
  return turn === 1 ? ",." : rightAnswer(id);
};

describe.each(REGIMES)("%s", (regime) => {
  test("gets through 429s, 500s and dropped connections", async () => {
    const written = regime === "eso" ? "eso" : "whitespace";
    const troubles = [
      failure(429, "slow down", NOW),
      failure(500, "oops", NOW),
      undefined,
      (response) => response.destroy(),
    ];
    const { run, events } = await bench(
      ({ id, role }, count) =>
        troubles[count - 1] ?? (role === "coder" ? rightAnswer(id, written) : "A plan."),
    );
    const { solved, rows } = await run({ regime, language: "whitespace" });
    expect(solved).toBe(3);
    expect(rows.map(({ attempts }) => attempts)).toEqual([1, 1, 1]);
    expect(events.filter(({ type }) => type === "retry")).toHaveLength(3);
  });
});

test("a request has the documented shape, and a row the original's fields", async () => {
  const { run, requests } = await bench(({ id }) => rightAnswer(id), [FIRST]);
  const { rows, file, tokens } = await run({ env: { MAX_TOKENS_ZERO_SHOT: "77" } });
  const [{ url, headers, body }] = requests;
  expect([url, headers.authorization]).toEqual(["/v1/chat/completions", `Bearer ${KEY}`]);
  expect(body).toEqual({
    model: "mock",
    temperature: 0.2,
    max_tokens: 77,
    messages: [
      { role: "system", content: expect.stringContaining("# Brainfuck") },
      { role: "user", content: "# Problem P1: Title 1\n\nStatement 1.\n\nWrite the program." },
    ],
  });
  expect(file).toMatch(/results\/zero_shot\/mock\/brainfuck\.jsonl$/);
  expect(tokens).toEqual({ prompt: 100, completion: 10 });
  expect(rows[0]).toMatchObject({
    format: "esoc-eval",
    version: 1,
    timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
    regime: "zero_shot",
    model: "mock",
    language: "brainfuck",
    dialect: "standard",
    problem_id: "P1",
    difficulty: "easy",
    solved: true,
    attempts: 1,
    tokens,
    per_attempt: [{ attempt_index: 1, code: ",..,.." }],
  });
  expect(rows[0].per_attempt[0].tests[0]).toEqual({
    input: "ab",
    expected_output: "aabb",
    actual_output: "aabb",
    error_type: "ok",
    stderr: "",
    passed: true,
    steps: 6,
  });
});

test("few_shot shows three examples, and asks once", async () => {
  const { run, requests } = await bench(learner, [FIRST]);
  expect((await run({ regime: "few_shot" })).rows[0].outcome).toBe("wrong_output");
  expect(requests.map(({ user }) => user.match(/^# Example \d/gm).length)).toEqual([3]);
});

test("self_scaffolding shows the program and its tests", async () => {
  const { run, requests } = await bench(learner, [FIRST]);
  const { rows } = await run({ regime: "self_scaffolding" });
  expect(rows[0].per_attempt.map(({ outcome }) => outcome)).toEqual(["wrong_output", "solved"]);
  expect(requests[1].user).toContain("~~~brainfuck\n,.\n~~~");
  expect(requests[1].user).toContain('Test 1: wrong output\nInput: "ab"\nExpected: "aabb"\nPrinted: "a"');
});

test("textual_self_scaffolding shows the tests to the critic alone", async () => {
  const { run, requests } = await bench(learner, [FIRST]);
  const { rows } = await run({ regime: "textual_self_scaffolding" });
  expect(requests.map(({ role, user }) => [role, user.includes("Expected:")])).toEqual([
    ["coder", false],
    ["critic", true],
    ["coder", false],
  ]);
  expect(requests[2].user).toContain("The critic's words, number 1.");
  expect(rows[0].per_attempt.map((a) => a.critic_feedback)).toEqual(["The critic's words, number 1.", ""]);
});

test("react goes from planner to coder to critic, and back", async () => {
  const { run, requests } = await bench(learner, [FIRST]);
  const { rows } = await run({ regime: "react" });
  expect(requests.map(({ role }) => role)).toEqual(["planner", "coder", "critic", "planner", "coder"]);
  expect(requests[3].user).toMatch(/planner's words, number 1[\s\S]*critic's words, number 1/);
  expect(requests[4].user).toContain("The planner's words, number 2.");
  expect(rows[0]).toMatchObject({ solved: true, attempts: 2, tokens: { prompt: 500, completion: 50 } });
});

test("eso shows diagnostics and faults, and grades the compiled program", async () => {
  const tries = [
    "fn main() { print(x); }",
    "fn main() {\n print(read_line()[7]);\n}",
    rightAnswer("P1", "eso"),
  ];
  const { run, requests } = await bench(({ turn }) => `~~~eso\n${tries[turn - 1]}\n~~~`, [FIRST]);
  const [row] = (await run({ regime: "eso", language: "befunge98", dialect: "esolang-bench" })).rows;
  expect(requests[0].system).toContain("compiled to Befunge-98");
  expect(requests[1].user).toContain("main.eso:1:19: error:");
  expect(requests[2].user).toMatch(/main\.eso:2:\d+: error: index/);
  expect(row).toMatchObject({ solved: true, attempts: 3, dialect: "esolang-bench" });
  expect(row.per_attempt[0].outcome).toBe("compile_error");
  expect(row.per_attempt[2].compiled_bytes).toBeGreaterThan(5);
});

test("five attempts are made, and the last is not reviewed", async () => {
  const { run, requests } = await bench(() => "+[", [FIRST]);
  const [row] = (await run({ regime: "textual_self_scaffolding" })).rows;
  expect([row.attempts, row.outcome, requests.length]).toEqual([5, "compile_error", 9]);
});

test("a reply that is empty, cut off or withheld is not a wrong program", async () => {
  const replies = { P1: completion(null), P2: completion(rightAnswer("P2"), "length") };
  const { run, requests } = await bench(({ id }) => replies[id] ?? completion("", "content_filter"));
  const { rows } = await run({ regime: "self_scaffolding", env: { MAX_ATTEMPTS_SELF_SCAFFOLDING: "2" } });
  expect(rows.map(({ outcome }) => outcome)).toEqual(["empty_reply", "truncated", "refused"]);
  expect(rows.flatMap((row) => row.per_attempt.flatMap(({ tests }) => tests))).toEqual([]);
  expect(requests[3].user).toContain("cut off by the token limit");
});

test("the tier and ESOLANG_MAX_PROBLEMS choose the problems", async () => {
  const { run } = await bench(({ id }) => rightAnswer(id));
  const { rows } = await run({ difficulty: "Extra Hard", env: { ESOLANG_MAX_PROBLEMS: "1" } });
  expect(rows.map((row) => row.problem_id)).toEqual(["P2"]);
  expect(await run()).toMatchObject({ total: 3, resumed: 1, solved: 3 });
});

test.each([
  [{ regime: "eso", language: "shakespeare", dialect: "esolang-bench" }, PROBLEMS, "esolang-bench"],
  [{ language: "unlambda", dialect: "esolang-agentic" }, PROBLEMS, "has no unlambda"],
  [{ difficulty: "medium" }, PROBLEMS, "choose from all, easy, extra_hard"],
  [{}, [FIRST, { ...PROBLEMS[1], description: null }], 'problem P2 has no "description"'],
])("%j is refused before any request", async (options, problems, message) => {
  const { run, requests } = await bench(() => "", problems);
  await expect(run(options)).rejects.toThrow(message);
  expect(requests).toEqual([]);
});
