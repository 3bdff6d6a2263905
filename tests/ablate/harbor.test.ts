import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { exportHarbor, exportInspect } from "../../src/experiment/export/index.ts";
import { newFolder } from "../kit/support.ts";

const options = { out: newFolder(), targets: ["whitespace"], conditions: ["direct"], ids: ["E04", "M06"] };
const [task] = await exportHarbor({ ...options, timeout: 90 });
const read = (name) => readFileSync(join(task, name), "utf8");

test("a task has Harbor's layout, and its tests are only in the grader's image", () => {
  expect(readdirSync(task).sort()).toEqual([
    "environment",
    "instruction.md",
    "solution",
    "task.toml",
    "tests",
  ]);
  expect(read("environment/Dockerfile").match(/^COPY.*/gm)).toEqual(["COPY workspace/ /app/"]);
  const { problems } = JSON.parse(read("environment/grader/session.json"));
  const [input] = problems[0].cases.map((each) => each.input).sort((a, b) => b.length - a.length);
  const given = readdirSync(join(task, "environment/workspace"));
  expect(given.filter((name) => read(`environment/workspace/${name}`).includes(input))).toEqual([]);
});

test.skipIf(spawnSync("python3", ["-c", "import tomllib"]).status !== 0)("task.toml is TOML", () => {
  const script = "import json, sys, tomllib; print(json.dumps(tomllib.load(sys.stdin.buffer)))";
  expect(JSON.parse(spawnSync("python3", ["-c", script], { input: read("task.toml") }).stdout)).toMatchObject(
    {
      task: { name: "esoc/whitespace.direct" },
      agent: { timeout_sec: 90, network_mode: "public" },
      verifier: { collect: [{ service: "grader" }] },
      artifacts: [{ service: "grader" }],
    },
  );
});

test("an export can be repeated, but replaces nothing", async () => {
  expect(await exportHarbor({ ...options, timeout: 90 })).toEqual([task]);
  await expect(exportHarbor({ ...options, timeout: 91 })).rejects.toThrow("already has a different");
});

test("the verifier gives 0 at first, and 1 after the oracle", async () => {
  // A folder stands for the containers, and loopback for their network.
  const root = newFolder();
  const mounts = {
    app: "environment/workspace",
    grader: "environment/grader",
    tests: "tests",
    solution: "solution",
  };
  for (const [to, from] of Object.entries(mounts))
    cpSync(join(task, from), join(root, to), { recursive: true });
  const sh = (script) => {
    const moved = script.replace(/(?<=\s)\/(app|grader|tests|solution|logs)\b/g, `'${root}'/$1`);
    expect(spawnSync("bash", ["-c", moved], { encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
  };
  const grader = spawn("node", [join(root, "grader/grader.mjs"), "serve", "127.0.0.1", "0"]);
  onTestFinished(() => void grader.kill());
  const url = `${await once(grader.stdout, "data")}`.trim();
  for (const path of ["app", "tests"].map((name) => join(root, name, "harness.json")))
    writeFileSync(path, readFileSync(path, "utf8").replace("http://grader:8377", url));
  const reward = () => {
    sh(read("tests/test.sh"));
    return readFileSync(join(root, "logs/verifier/reward.txt"), "utf8");
  };
  expect(reward()).toBe("0\n");
  sh(read("solution/solve.sh"));
  expect(reward()).toBe("1\n");
  sh(/^command = "(.*)"$/m.exec(read("task.toml"))[1]);
  expect(readFileSync(join(root, "grader/results.jsonl"), "utf8").match(/"solved":true/g)).toHaveLength(2);
});

test("a task for each problem keeps the whole dataset's name, and its own tests only", async () => {
  const tasks = await exportHarbor({
    ...options,
    out: newFolder(),
    perProblem: true,
    allowHosts: ["api.example.com"],
  });
  expect(tasks.map((path) => basename(path))).toEqual(["whitespace.direct.e04", "whitespace.direct.m06"]);
  const readSecond = (name) => readFileSync(join(tasks[1], name), "utf8");
  expect(JSON.parse(readSecond("environment/grader/session.json"))).toMatchObject({
    problems: [{ id: "M06" }],
    dataset: JSON.parse(read("environment/grader/session.json")).dataset,
    isolation: { sandbox: "container", network: "allowlist", hosts: ["api.example.com"] },
  });
  expect(readSecond("task.toml")).toContain(
    'network_mode = "allowlist"\nallowed_hosts = ["api.example.com"]',
  );
  expect(readdirSync(join(tasks[1], "solution")).sort()).toEqual(["M06.ws", "solve.sh"]);
});

test("a task for Inspect has a sample for each session, and no test in a kit", async () => {
  const out = newFolder();
  expect(await exportInspect({ ...options, out, maxRuns: [0, 3] })).toBe(join(out, "task.py"));
  const { samples } = JSON.parse(readFileSync(join(out, "samples.json"), "utf8"));
  expect(samples.map(({ metadata }) => metadata.max_runs)).toEqual([0, 3]);
  for (const { id, metadata } of samples) {
    expect(readdirSync(join(out, "sessions", id))).toContain("session.json");
    expect(readdirSync(join(out, "kits", metadata.task)).sort()).toEqual([
      "AGENTS.md",
      "CLAUDE.md",
      "GEMINI.md",
      "LANGUAGE.md",
      "harness",
      "harness.mjs",
      "manifest.json",
    ]);
  }
});
