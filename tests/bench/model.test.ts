import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gradePython, PYTHON } from "../../bench/model/python.ts";
import { scoresOf } from "../../bench/model/record.ts";
import { runModel } from "../../bench/model/run.ts";
import { openPythonSandbox } from "../../bench/model/sandbox.ts";
import { markdownTable } from "../../bench/page.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { failure, mockServer, rowsIn, scratchFolder } from "../eval/support.ts";
import { hasProgram, hasSandbox } from "../support/outside.ts";

const canRunPython = hasProgram("python3") && hasSandbox();

async function model(answer) {
  const server = await mockServer(answer);
  const out = scratchFolder();
  const sampling = { model: "mock", attempts: 2, maxTokens: 50, temperature: 0.5 };
  const run = (conditions, more = {}) =>
    runModel({ ...sampling, baseUrl: server.baseUrl, ids: ["E02"], jobs: 1, out, conditions, ...more });
  return { ...server, out, run };
}

test("a run that is cut off resumes, and asks nothing twice", async () => {
  const { run, requests, out } = await model((_, count) => [",.", failure(400, "down"), ",[.,]"][count - 1]);
  await expect(run(["direct"])).rejects.toThrow(/down.*run the same command/);
  appendFileSync(join(out, "replies.jsonl"), '{"version":1,"requ');
  const results = await run(["direct"]);
  expect(results).toMatchObject([{ problem: "E02", solved: true, outcomes: ["wrong_output", "solved"] }]);
  expect(await run(["direct"])).toEqual(results);
  expect(requests).toHaveLength(3);
  expect(requests[0].body).toMatchObject({ model: "mock", max_tokens: 50, temperature: 0.5 });
});

test("the published scores follow from the record", () => {
  const [, ...results] = rowsIn(packagePath("bench/model/record.jsonl"));
  expect(results).toHaveLength(160);
  expect(readFileSync(packagePath("docs/small-model.md"), "utf8")).toContain(
    markdownTable(scoresOf(results), "lr"),
  );
});

describe.runIf(canRunPython)("with a sandbox", () => {
  test("the library, Eso and Python are scored alike", async () => {
    const script = `from esolib import Program\np = Program()\nprint(input())\np.save("answer.bf")`;
    const replies = ["print(1)", script, "fn main() { puts(input()); }", "1 / 0", "print(input())"];
    const { run, requests } = await model((_, count) => replies[count - 1]);
    const scores = scoresOf(await run(["library", "eso", "python"]));
    expect(scores.slice(1).map((row) => row.slice(1, 5).join(" "))).toEqual(
      [0, 1, 0].map((atOnce) => `1/1 100.0% 20.7-100.0% ${atOnce}`),
    );
    const said = requests.map(({ body }) => body.messages.at(-1).content);
    expect(said[1]).toContain("wrote no answer.bf");
    expect(said[4]).toContain("line 1: 1 / 0\nZeroDivisionError");
  });

  test("a program that was fitted to its feedback solves nothing", async () => {
    let known = [];
    const { run, out } = await model(
      () =>
        `line = input()\nprint(line if ${known.length} == 0 or line in ${JSON.stringify(known)} else "?")`,
    );
    await run(["python"]);
    known = rowsIn(join(out, "python.jsonl"))[0].tries[0].tests.map(({ input }) => input);
    expect(await run(["python"], { model: "other" })).toMatchObject([
      { solved: false, outcomes: ["solved"] },
    ]);
  });

  const grade = async (code, cases = [{ input: "", output: "" }]) =>
    gradePython(await openPythonSandbox(), { code, cases, quick: true } as never);

  test("Python's examples work", async () => {
    for (const { program, cases } of PYTHON.examples)
      expect((await grade(program, [...cases])).outcome).toBe("solved");
  });

  test("a script has no network, no variables of ours and none of our files", async () => {
    const { baseUrl, out } = await model(() => "");
    vi.stubEnv("OPENROUTER_API_KEY", "secret");
    onTestFinished(() => void vi.unstubAllEnvs());
    const code = `import os, socket
print(socket.socket().connect_ex(("127.0.0.1", ${new URL(baseUrl).port})) != 0)
print("OPENROUTER_API_KEY" in os.environ, os.path.exists(${JSON.stringify(out)}))`;
    expect((await grade(code)).tests[0].actual_output).toBe("True\nFalse False\n");
  });

  test.each([
    ["while True: pass", "it runs too long"],
    ["while True: print('x' * 999)", "it prints too much"],
    ["bytearray(2 ** 33)", "MemoryError"],
  ])("%s is stopped", async (code, message) => {
    expect((await grade(code)).tests[0].stderr).toContain(message);
  });
});
