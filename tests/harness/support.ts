import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { HarnessClient, initHarness } from "../../src/experiment/harness/index.ts";
import { SessionRecord } from "../../src/experiment/harness/record.ts";
import { runProgram } from "../../src/experiment/harness/run-program.ts";
import { serveWorkspace } from "../../src/experiment/harness/serve.ts";
import { newFolder } from "../kit/support.ts";

export const ECHO = ",[.,]";
export const FIRST_BYTE = ",.";

/** `ECHO` solves each problem, and `FIRST_BYTE` passes one test of its two. */
export const DATASET = JSON.stringify(
  ["A", "B", "C"].map((id) => ({
    id,
    difficulty: id === "C" ? "hard" : "easy",
    description: `Copy the input, for ${id}.`,
    test_cases: ["x", `secret of ${id}`].map((text) => ({ input: text, output: text })),
  })),
);

export function newPlace() {
  const root = newFolder();
  const dataset = join(root, "problems.json");
  writeFileSync(dataset, DATASET);
  return { root, dataset, workspace: join(root, "workspace"), state: join(root, "state") };
}

/** A grader on this thread, which the test's end closes. */
export async function serve({ workspace, state }, run = runProgram) {
  const grader = await serveWorkspace(new SessionRecord(state, run), workspace);
  onTestFinished(() => grader.close());
  return grader;
}

export async function newSession(options = {}) {
  const place = newPlace();
  await initHarness({ target: "brainfuck", ...place, ...options });
  return { ...place, grader: await serve(place), client: new HarnessClient(place.workspace) };
}
