/** An ablation as a task for Inspect, with a sample for each session. inspect_task.py is its code. */
import { join } from "node:path";
import { storedText } from "../../support/files/stored.ts";
import { DEFAULT_OUT, runSeconds } from "../ablate/plan.ts";
import { PROMPT } from "../ablate/prompt.ts";
import { stateFiles } from "../harness/state.ts";
import { loadAsset } from "../kit/assets.ts";
import { type Files, writeNew } from "../kit/write-new.ts";
import { type ExportOptions, IMAGE, inFolder, planSessions } from "./sessions.ts";

/** Inspect calls the model from outside, so the two containers need only each other. */
const COMPOSE = `services:
  default:
    image: ${IMAGE}
    command: tail -f /dev/null
    init: true
    working_dir: /app
    networks: [session]
  grader:
    image: ${IMAGE}
    command: tail -f /dev/null
    init: true
    working_dir: /grader
    networks: [session]
networks:
  session:
    internal: true
`;

/** Gives the path of the task's file. It overwrites no file. Throws `UsageError`. */
export async function exportInspect(options: ExportOptions): Promise<string> {
  const { out = DEFAULT_OUT } = options;
  const sessions = await planSessions(options, { sandbox: "container", network: "none" }, "grader");
  const samples = sessions.map(({ name, task, state: { language, condition, dialect, maxRuns } }) => ({
    id: name,
    metadata: { task, language, condition, dialect, max_runs: maxRuns ?? null },
  }));
  const files: Files = {
    "task.py": await loadAsset("inspect"),
    "compose.yaml": COMPOSE,
    "grader.mjs": await loadAsset("grader"),
    "samples.json": storedText({ prompt: PROMPT, seconds: Math.ceil(runSeconds(options)), samples }),
  };
  for (const { name, task, state, kit } of sessions) {
    Object.assign(files, inFolder(`kits/${task}`, kit), inFolder(`sessions/${name}`, stateFiles(state)));
  }
  writeNew(out, files);
  return join(out, "task.py");
}
