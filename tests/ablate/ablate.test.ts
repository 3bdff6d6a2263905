import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { UsageMeter } from "../../src/experiment/ablate/agent-usage.ts";
import { withFullPath } from "../../src/experiment/ablate/command.ts";
import { ablate } from "../../src/experiment/ablate/index.ts";
import { planRuns, planTasks } from "../../src/experiment/ablate/plan.ts";
import { PROMPT } from "../../src/experiment/ablate/prompt.ts";
import { summarize } from "../../src/experiment/ablate/summary.ts";
import { parseResultRow } from "../../src/experiment/harness/results.ts";
import { wilson } from "../../src/experiment/interval.ts";
import { report } from "../../src/experiment/report/index.ts";
import { newPlace } from "../harness/support.ts";
import { isRunning, readResults } from "./support.ts";

const sample = (name) => fileURLToPath(new URL(`samples/${name}`, import.meta.url));

function newAblation() {
  const { root, dataset } = newPlace();
  const out = join(root, "out");
  return {
    out,
    inWorkspace: (name, run = "a.brainfuck.direct.1") => join(out, "runs", run, "workspace", name),
    go: (command, options = {}) =>
      ablate({
        out,
        dataset,
        sandbox: false,
        conditions: ["direct"],
        agents: [{ name: "a", command }],
        ...options,
      }),
  };
}

describe("the plan", () => {
  test("reads conditions with their parts and hosts", async () => {
    const conditions = [
      "Baseline:C++,baseline:C#,library:decimal, std:python,text",
      "library:JavaScript,text",
    ];
    const tasks = await planTasks({ targets: ["Befunge-98"], conditions });
    expect(tasks.map(({ name, condition }) => [name, condition])).toEqual([
      ["befunge98.baseline-cpp", "baseline:C++"],
      ["befunge98.baseline-csharp", "baseline:C#"],
      ["befunge98.library-cells-decimal-std-python", "library:cells,decimal,std:Python"],
      ["befunge98.text", "text"],
      ["befunge98.library-javascript", "library:JavaScript"],
    ]);
  });

  test("names an agent by its program alone, and keeps the name inside the folder", async () => {
    const agents = [
      { command: 'KEY="a b" /bin/claude -p --key secret' },
      { command: "python3 -u '/my agents/loop.py'" },
      { command: "x", name: "../org/Model 4.6" },
    ];
    const runs = planRuns(await planTasks({ conditions: ["text"] }), agents);
    expect(runs.map(({ name }) => name.split(".")[0])).toEqual(["claude", "loop", "org-model-4-6"]);
  });

  test("finds a program or script from the current folder, and changes no other word", () => {
    const script = "tests/ablate/agents/right.sh";
    expect(withFullPath(`A=1 sh -e "${script}" ${script}`)).toBe(`A=1 sh -e '${resolve(script)}' ${script}`);
    expect(withFullPath(`./${script};true`)).toBe(`'${resolve(script)}';true`);
    for (const same of ["LICENSE", `cat ${script}`, "node made-later.mjs", "./harness fetch"])
      expect(withFullPath(same)).toBe(same);
  });

  test.each([
    [{ agents: [] }, "needs an --agent"],
    [{ agents: [{ command: "x -a" }, { command: "x -b" }] }, "give each its own --name"],
    [{ conditions: ["library:floats"] }, 'unknown part "floats"'],
    [{ conditions: ["text,cells"] }, 'unknown condition "text,cells"'],
    [{ conditions: ["direct:Rust"] }, "takes no host"],
    [{ targets: ["brainfuck", "unlambda"], dialect: "esolang-agentic" }, "has no unlambda"],
    [{ maxRuns: [1, -1] }, "the cap on local runs"],
    [{ submissions: 0 }, "the number of submissions"],
    [{ protocol: "paper" }, "unknown protocol"],
    [{ share: ["."] }, "--share has no use"],
    [{ repeats: 0 }, "repeats must be"],
    [{ timeout: Number.POSITIVE_INFINITY }, "the time for a run"],
  ])("refuses %j before it writes anything", async (options, message) => {
    const { go, out } = newAblation();
    await expect(go("true", options)).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });
});

describe("running agents", () => {
  test("each target and repeat has its own workspace, with the prompt; more can be added later", async () => {
    const { go, inWorkspace } = newAblation();
    const command = 'cat >>seen; echo " $ESOC_TARGET $ESOC_CONDITION $ESOC_REPEAT $ESOC_PROMPT" >>seen';
    await go(command);
    const { scores, runs } = await go(command, { targets: ["brainfuck", "unlambda"], repeats: 2 });
    expect(runs.map(({ ending }) => ending)).toEqual(Array(4).fill("stopped"));
    expect(scores.map(({ target, total }) => `${target} ${total}`)).toEqual(["brainfuck 6", "unlambda 6"]);
    const seen = (run) => readFileSync(inWorkspace("seen", run), "utf8");
    expect(seen()).toBe(`${PROMPT} brainfuck direct 1 ${PROMPT}\n`);
    expect(seen("a.unlambda.direct.2")).toContain(" unlambda direct 2 ");
  });

  test("restarts go on with the session, even if the agent removed its workspace", async () => {
    const { go } = newAblation();
    const command = './harness fetch; ./harness skip; rm -r "$ESOC_WORKSPACE"; exit 3';
    expect((await go(command)).runs[0].ending).toBe("failed");
    const [{ results, log }] = (await go(command, { restarts: 5 })).runs;
    expect(readResults(results)[2]).toMatchObject({ ending: "finished", starts: 3, status: "skipped" });
    expect(readFileSync(log, "utf8").match(/is skipped/g)).toHaveLength(3);
    await expect(go("true")).rejects.toThrow('runs of another command called "a"');
  });

  test("a command that cannot run stops the others, and can be corrected", async () => {
    const { go, inWorkspace } = newAblation();
    const pid = inWorkspace("pid", "b.brainfuck.direct.1");
    const agents = [
      { name: "b", command: "echo $$ >pid; exec sleep 600" },
      { name: "a", command: `until [ -s '${pid}' ]; do sleep 0.05; done; ./missing.sh` },
    ];
    await expect(go("", { agents, jobs: 2 })).rejects.toThrow(/cannot run the agent "a": .*missing\.sh/);
    expect(isRunning(pid)).toBe(false);
    expect((await go("true")).runs[0].ending).toBe("stopped");
  });

  test("an agent that failed before it began is tried again", async () => {
    const { go } = newAblation();
    const command = "[ -e tried ] || { touch tried; exit 1; }";
    expect([(await go(command)).runs[0].ending, (await go(command)).runs[0].ending]).toEqual([
      "failed",
      "stopped",
    ]);
  });

  test("at the time limit an agent may clean up, and is then killed", async () => {
    const { go, inWorkspace } = newAblation();
    const command = "trap 'touch asked' TERM; echo $$ >pid; while :; do sleep 1; done";
    expect((await go(command, { timeout: 1 })).runs[0]).toMatchObject({ ending: "timeout", seconds: 1 });
    expect([existsSync(inWorkspace("asked")), isRunning(inWorkspace("pid"))]).toEqual([true, false]);
  });

  test("a sweep has a run for each cap, and takes more caps later", async () => {
    const { go, inWorkspace } = newAblation();
    await go("true", { maxRuns: [0, Number.POSITIVE_INFINITY] });
    const { runs, scores } = await go("true", { maxRuns: [3, 0] });
    expect(runs.map(({ name }) => name)).toEqual([
      "a.brainfuck.direct.cap-3.1",
      "a.brainfuck.direct.cap-0.1",
    ]);
    expect(scores.map(({ maxRuns }) => maxRuns)).toEqual([3, 0]);
    expect(readFileSync(inWorkspace("AGENTS.md", "a.brainfuck.direct.cap-none.1"), "utf8")).toContain(
      "not limited",
    );
  });

  test("the trajectory has both sides, and usage and signs add up over restarts", async () => {
    const { go } = newAblation();
    const events = [
      { type: "usage", tokens: { prompt: 5, completion: 1 }, cost: 0.25 },
      { input: { command: "python3 -c 'x' >a.bf" } },
    ];
    vi.stubEnv("EVENTS", events.map((event) => JSON.stringify(event)).join("\n"));
    const command = `printf ,. >a.bf; ./harness run a.bf -i hi >/dev/null; echo plain; echo x >"gen$(ls | grep -c gen).py"; printf %s "$EVENTS"`;
    const { runs, scores } = await go(command, { restarts: 1 });
    expect(scores).toMatchObject([{ tokens: { prompt: 10, completion: 2 }, cost: 0.5 }]);
    expect(runs[0].generatorSigns).toEqual([
      "command: python3 -c 'x' >a.bf",
      "script: gen0.py",
      "script: gen1.py",
    ]);
    const entries = readFileSync(runs[0].trajectory, "utf8").trim().split("\n").map(JSON.parse);
    expect(entries.slice(0, 6)).toMatchObject([
      { type: "start", prompt: PROMPT },
      { type: "harness", command: "run", request: { program: ",.", input: "hi" }, reply: { output: "h" } },
      { type: "agent", text: "plain" },
      ...events.map((event) => ({ type: "agent", event })),
      { type: "end", status: 0 },
    ]);
  });

  test("one folder holds one experiment, and none of anyone's files", async () => {
    const { go } = newAblation();
    await go("true");
    await expect(go("true", { maxRuns: 5 })).rejects.toThrow("with no --max-runs, not --max-runs 5");
    await expect(go("true", { submissions: 1 })).rejects.toThrow(
      "with no --submissions, not --submissions 1",
    );
    await expect(go("true", { ids: ["A"] })).rejects.toThrow("--ids differ");
    const other = newAblation();
    mkdirSync(join(other.out, "results"), { recursive: true });
    await expect(other.go("true")).rejects.toThrow("is no ablation's folder");
    expect(readdirSync(other.out)).toEqual(["results"]);
  });
});

// The events are cut from what each agent printed for two replies of 100 tokens in and 10 out.
test.each([
  ["claude", expect.closeTo(0.000738)],
  ["codex", undefined],
  ["gemini", undefined],
  ["opencode", 0.00034],
])("the usage that %s reports is read", (name, cost) => {
  const meter = new UsageMeter();
  for (const line of readFileSync(sample(`events/${name}.jsonl`), "utf8")
    .trim()
    .split("\n"))
    meter.read(JSON.parse(line));
  expect(meter.addedTo()).toEqual({ tokens: { prompt: 200, completion: 20 }, cost });
});

describe("what is stored", () => {
  test("an ablation of version 1 resumes, with the time that it had left", async () => {
    const { go, out, inWorkspace } = newAblation();
    const state = join(out, "sessions/a.brainfuck.direct.1");
    cpSync(new URL("../harness/samples/state", import.meta.url), state, { recursive: true });
    cpSync(sample("run.json"), join(state, "run.json"));
    cpSync(sample("ablation.json"), join(out, "ablation.json"));
    mkdirSync(inWorkspace("."), { recursive: true });
    writeFileSync(inWorkspace("harness.mjs"), "old");
    const [{ results }] = (await go("sleep 600", { timeout: 3600 })).runs;
    expect(readFileSync(inWorkspace("harness.mjs"), "utf8")).toContain("serveMeter");
    const added = {
      rules: { protocol: "esoc", submissions: 3, test_timeout: 10, timeout: 3600 },
      isolation: { sandbox: "mixed", network: "host" },
      esoc: expect.any(String),
    };
    expect(readResults(results)).toEqual(
      readResults(sample("results.jsonl")).map((row) => ({ ...row, ...added })),
    );
  });

  test("a capped folder of version 1 reports its cap, and keeps its runs when more are added", async () => {
    const { go, out } = newAblation();
    cpSync(sample("capped"), out, { recursive: true });
    const old = { solved: 1, graded: 3, isolation: "unrecorded", rules: { max_runs: 2 } };
    expect((await report(out)).groups).toMatchObject([old]);
    const command = "echo ',[.,]' >a.bf; ./harness run a.bf -i x; ./harness submit A a.bf";
    const { runs } = await go(command, { maxRuns: [2, 0] });
    expect(runs.map(({ name, solved }) => [name, solved])).toEqual([
      ["a.brainfuck.direct.1", 1],
      ["a.brainfuck.direct.cap-0.1", 1],
    ]);
    expect(readResults(runs[0].results)).toMatchObject(
      readResults(sample("capped/results/a.brainfuck.direct.1.jsonl")).map(({ esoc, ...row }) => row),
    );
    expect((await report(out)).groups).toMatchObject([{ solved: 1, rules: { max_runs: 0 } }, old]);
  });

  test("results add up by tier", () => {
    const [score] = summarize(readResults(sample("results.jsonl")));
    expect(score).toMatchObject({
      solved: 1,
      total: 3,
      submissions: 3,
      localRuns: 1,
      interval: wilson(1, 3),
    });
    expect(score.tiers).toMatchObject([
      { tier: "easy", solved: 1, total: 2 },
      { tier: "hard", solved: 0, total: 1 },
    ]);
  });

  test("a result of another version or shape is refused", () => {
    const [row] = readResults(sample("results.jsonl"));
    expect(() => parseResultRow({ ...row, version: 2 }, "r:1")).toThrow("a newer esoc is needed");
    expect(() => parseResultRow({ ...row, solved: "yes" }, "r:1")).toThrow('r:1: "solved" is wrong');
  });
});
