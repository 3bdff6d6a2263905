import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/support/files/package.ts";
import { installedPackage } from "../support/package.ts";
import { isRunning, readResults } from "./support.ts";

const { workspace } = await installedPackage({ kits: true });
const PATIENCE = { timeout: 100_000, interval: 50 };

test("a whole ablation is killed halfway, resumes, and gives the right table", async () => {
  const { folder, env, sh } = workspace();
  const examples = ["E01", "E04", "X20"].map((id) => packagePath(`examples/esolang-bench/${id}.eso`));
  expect(sh(`esoc build --target whitespace '${examples.join("' '")}'`).status).toBe(0);
  const agents = ["hang", "wrong", "fourth", "right"].flatMap((name) => [
    "--agent",
    `sh '${packagePath(`tests/ablate/agents/${name}.sh`)}'`,
  ]);
  // The two runs that hang hold two of the jobs, so the others go one by one.
  const plan =
    "--target whitespace --condition text,library:cells,decimal --ids E04,X20 --timeout 15 --jobs 3";
  // The agents tell the ids of their processes, which mean nothing outside a sandbox.
  const args = ["ablate", "--no-sandbox", ...agents, ...plan.split(" ")];
  const options = { cwd: folder, env: { ...env, ANSWERS: folder }, encoding: "utf8" };
  const inRun = (run, name) => join(folder, "ablation/runs", run, "workspace", name);
  const results = () => readdirSync(join(folder, "ablation/results"));

  const first = spawn("esoc", args, {
    ...options,
    env: { ...options.env, PAUSE_IN: "library:cells,decimal" },
  });
  onTestFinished(() => void first.kill("SIGKILL"));
  const paused = inRun("fourth.whitespace.library-cells-decimal.1", "paused");
  await vi.waitFor(() => expect(readFileSync(paused, "utf8")).toMatch(/\n/), PATIENCE);
  expect(spawnSync("esoc", args, options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`process ${first.pid} is writing ablation`),
  });
  first.kill("SIGKILL");
  await once(first, "exit");
  expect(results()).toContain("wrong.whitespace.text.1.jsonl");
  expect(results().length).toBeLessThan(8);
  await vi.waitFor(() => expect(isRunning(paused)).toBe(false), PATIENCE);

  const resumed = spawnSync("esoc", args, options);
  expect(resumed.status, resumed.stderr).toBe(0);
  expect(resumed.stderr).not.toContain("wrong.whitespace");
  await expect(resumed.stdout).toMatchFileSnapshot("table.txt");
  const rowOf = (run) => readResults(join(folder, "ablation/results", `${run}.1.jsonl`))[0];
  expect(rowOf("fourth.whitespace.library-cells-decimal")).toMatchObject({
    starts: 2,
    ending: "stopped",
    submissions: [{ passed: 0 }, { passed: 0 }, { passed: 0 }],
    refused_submissions: 1,
  });
  expect(rowOf("hang.whitespace.text")).toMatchObject({ ending: "timeout", seconds: 15, solved: true });
  expect(isRunning(inRun("hang.whitespace.text.1", "sleepers"))).toBe(false);
  const hasLibrary = (condition) => existsSync(inRun(`right.whitespace.${condition}.1`, "esolib.py"));
  expect(["text", "library-cells-decimal"].map(hasLibrary)).toEqual([false, true]);

  expect(spawnSync("esoc", args, options)).toMatchObject({ stdout: resumed.stdout, stderr: "" });
});
