import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { REGIMES } from "../../src/experiment/eval/names.ts";
import { installedPackage } from "../support/package.ts";
import { failure, KEY, mockServer, PROBLEMS, rightAnswer, rowsIn } from "./support.ts";

const { workspace } = await installedPackage();
const DATASET = { "problems.json": JSON.stringify(PROBLEMS) };

/** It is always pointed at `server`, and gets no variable of the person who runs the tests. */
function start(space, server, flags, variables = {}) {
  const env = { PATH: space.env.PATH, OPENROUTER_API_KEY: KEY, ...variables };
  const args = ["eval", "--base-url", server.baseUrl, ...flags.split(" ")];
  const child = spawn("esoc", args, { cwd: space.folder, env });
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { child, ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

test.each(REGIMES)("%s is killed halfway, and resumes with no reply paid for twice", async (regime) => {
  const space = workspace(DATASET);
  const iterative = !regime.endsWith("_shot");
  const answered = [];
  let running = null;
  let killed = false;
  const server = await mockServer(({ id, role, turn }) => {
    if (!killed && id === "P2" && role === "coder" && turn === (iterative ? 2 : 1)) {
      killed = true;
      return () => running.child.kill("SIGKILL");
    }
    answered.push(`${id} ${role}`);
    if (role !== "coder") return "Some words.";
    return iterative && turn === 1 ? "@" : rightAnswer(id, regime === "eso" ? "eso" : "befunge98");
  });
  const flags = `-m maker/model -l befunge98 -r ${regime} --dataset problems.json`;
  running = start(space, server, flags);
  expect((await running.ended).status).toBe(null);
  const { status, stdout, stderr } = await start(space, server, flags).ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/3 problems, 1 graded already\n\[2\/3\] P2 solved .*\n\[3\/3\] P3 solved/);
  expect(stdout).toContain("solved 3 of 3: 100.0%, 95% interval 43.9-100.0%");
  const rows = rowsIn(join(space.folder, `results/${regime}/maker%2Fmodel/befunge98.jsonl`));
  const recorded = rows.flatMap(({ problem_id: id, per_attempt: attempts }) =>
    attempts.flatMap(({ calls }) => calls.map(({ role }) => `${id} ${role}`)),
  );
  expect(recorded).toEqual(answered);
  expect(rows.map(({ attempts }) => attempts)).toEqual(Array(3).fill(iterative ? 2 : 1));
});

test("it asks the bundled problems by default, and a Retry-After holds back every job", async () => {
  const server = await mockServer(async ({ id }, count) => {
    if (count === 1) {
      await vi.waitFor(() => expect(server.requests).toHaveLength(2), 30_000);
      return failure(429, "slow down", { "retry-after": "2" });
    }
    await sleep(200);
    return id === "E02" ? ",[.,]" : "<";
  });
  const variables = { ESOLANG_MAX_PROBLEMS: "3", ESOLANG_RESULTS_DIR: "out" };
  const flags = "-m m -l brainfuck -r zero_shot -j 2 --json";
  const { stdout } = await start(workspace(), server, flags, variables).ended;
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    file: "out/zero_shot/m/brainfuck.jsonl",
    problems: [{ id: "E01", outcome: "runtime_error" }, { id: "E02", outcome: "solved" }, { id: "E03" }],
  });
  const [, second, ...later] = server.requests;
  expect(later.map(({ at }) => at - second.at > 1990)).toEqual([true, true]);
});

test("a bad key is wrong usage, and a failure of the service is status 1", async () => {
  const space = workspace(DATASET);
  const flags = "-m m -l brainfuck -r zero_shot -d easy --dataset problems.json --retries 0";
  const locked = await mockServer(() => failure(401, `bad key ${KEY}`));
  const refused = await start(space, locked, flags, { OPENAI_LOG: "debug" }).ended;
  expect(refused).toMatchObject({ status: 2, stdout: "" });
  expect(refused.stderr).toMatch(/\nerror: check OPENROUTER_API_KEY; .* bad key \[key\]\n$/);
  const failed = await start(space, await mockServer(() => failure(500, "oops")), flags).ended;
  expect(failed.status).toBe(1);
  expect(failed.stderr).toContain("P1 service error (status 500: oops)");
});
