/**
 * An ablation's tasks in Harbor's format. A task is a whole session. Its grader is a second container, so that
 * the agent's holds no test, and the verifier only asks it for the score.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import packageJson from "../../../package.json" with { type: "json" };
import { build, chooseBackend } from "../../api/build.ts";
import { EXTENSIONS } from "../../api/names.ts";
import { sha256 } from "../../support/files/hash.ts";
import { packagePath } from "../../support/files/package.ts";
import { storedText } from "../../support/files/stored.ts";
import { readSource } from "../../tools/files/source.ts";
import { CONNECTION_FILE } from "../harness/connection.ts";
import { settleRules } from "../harness/rules.ts";
import { newState, workspaceFiles } from "../harness/setup.ts";
import { type State, stateFiles } from "../harness/state.ts";
import { loadAsset } from "../kit/assets.ts";
import { type Files, writeNew } from "../kit/write-new.ts";
import { DEFAULT_OUT, planTasks, runSeconds, type Task, type TaskOptions } from "./plan.ts";
import { PROMPT } from "./prompt.ts";

export interface HarborOptions extends TaskOptions {
  /** The agent's name in the results that the graders write. */
  readonly name?: string;
}

const IMAGE = "node:22-bookworm";
const PORT = 8377;

const COMPOSE = `services:
  main:
    depends_on:
      grader:
        condition: service_healthy
  grader:
    build:
      context: ./grader
    expose:
      - "${PORT}"
    healthcheck:
      test: ["CMD", "node", "-e", "net.connect(${PORT}, '127.0.0.1', () => process.exit())"]
      interval: 2s
      timeout: 5s
      retries: 15
`;

const GRADER_DOCKERFILE = `FROM ${IMAGE}
WORKDIR /grader
COPY . /grader/
CMD ["node", "/grader/grader.mjs", "serve", "0.0.0.0", "${PORT}"]
`;

const AGENT_DOCKERFILE = `FROM ${IMAGE}
WORKDIR /app
COPY workspace/ /app/
RUN chmod +x /app/harness && if [ -f /app/esoc ]; then chmod +x /app/esoc; fi
`;

/** It has a client of its own, since the agent may have changed the workspace's. */
const VERIFIER = `#!/bin/bash
set -euo pipefail
mkdir -p /logs/verifier
node /tests/harness.mjs status --json > /logs/verifier/status.json
node -p 'const { solved, total } = require(process.argv[1]); solved / total' /logs/verifier/status.json > /logs/verifier/reward.txt
`;

/** Gives the tasks' folders. It overwrites no file. Throws `UsageError`. */
export async function exportHarbor(options: HarborOptions): Promise<string[]> {
  const { out = DEFAULT_OUT, name = "agent" } = options;
  const [tasks, seconds, rules] = [await planTasks(options), runSeconds(options), await settleRules(options)];
  const solutions = new Map<string, Files>();
  const files: Files = {};
  for (const task of tasks) {
    // The network is the task's own, so the token need not be secret, and an export can be repeated.
    const token = sha256(`${task.name} ${rules.dataset.sha256}`);
    const state = { ...newState(task.kit, rules, name), id: token.slice(0, 16), token };
    const { id: session, language } = state;
    const connection = {
      [CONNECTION_FILE]: storedText({ session, language, token, url: `http://grader:${PORT}` }),
    };
    if (!solutions.has(language)) solutions.set(language, await solutionFiles(state));
    const taskFiles = {
      "task.toml": configuration(task, state, seconds),
      "instruction.md": `The workspace is \`/app\`. ${PROMPT}\n`,
      "environment/Dockerfile": AGENT_DOCKERFILE,
      "environment/docker-compose.yaml": COMPOSE,
      ...inFolder("environment/workspace", { ...(await workspaceFiles(task.kit, rules)), ...connection }),
      ...inFolder("environment/grader", {
        Dockerfile: GRADER_DOCKERFILE,
        "grader.mjs": await loadAsset("grader"),
        ...stateFiles(state),
      }),
      ...inFolder("tests", { "test.sh": VERIFIER, "harness.mjs": await loadAsset("harness"), ...connection }),
      ...inFolder("solution", solutions.get(language) ?? {}),
    };
    Object.assign(files, inFolder(task.name, taskFiles));
  }
  writeNew(out, files);
  return tasks.map((task) => join(out, task.name));
}

function inFolder(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

function configuration({ name, condition }: Task, state: State, seconds: number): string {
  const { language, dialect, dataset, problems, testSeconds } = state;
  // JSON's strings are TOML's too.
  const text = (value: string): string => JSON.stringify(value.replace(/[\p{Cc}\p{Cs}]/gu, " "));
  const longestGrading = testSeconds * problems.reduce((most, { cases }) => Math.max(most, cases.length), 0);
  return `schema_version = "1.1"
artifacts = [{ source = "/grader/results.jsonl", service = "grader" }]

[task]
name = ${text(`esoc/${name}`)}
description = ${text(`Solve a series of problems in ${language}, in the ${condition} condition`)}
keywords = ["esolang", ${text(language)}, "ablation"]

[metadata]
category = "programming"
esoc = ${text(packageJson.version)}
condition = ${text(condition)}
dialect = ${text(dialect)}
problems = ${problems.length}
statements = ${text(dataset.statements)}
dataset_sha256 = ${text(dataset.sha256)}

[agent]
timeout_sec = ${seconds.toFixed(1)}

[verifier]
timeout_sec = ${(longestGrading + 60).toFixed(1)}

[[verifier.collect]]
service = "grader"
command = "node /grader/grader.mjs export > /grader/results.jsonl"
timeout_sec = ${(longestGrading + 60).toFixed(1)}

[environment]
build_timeout_sec = 1200.0
cpus = 1
memory_mb = 4096
storage_mb = 10240
`;
}

/** For Harbor's oracle: the examples, compiled. There is none if a problem has no example, or no back end. */
async function solutionFiles({ language: target, dialect, problems }: State): Promise<Files> {
  const exampleOf = (id: string): string => packagePath(`examples/esolang-bench/${id}.eso`);
  const canBuild = await chooseBackend({ target, dialect }).catch(() => undefined);
  if (!canBuild || !problems.every(({ id }) => /^\w+$/.test(id) && existsSync(exampleOf(id)))) return {};
  const files: Files = { "solve.sh": "#!/bin/bash\n" };
  for (const { id } of problems) {
    const file = `${id}${EXTENSIONS[target]}`;
    files[file] = (await build(readSource(exampleOf(id)), { target, dialect })).text;
    files["solve.sh"] += `/app/harness submit ${id} /solution/${file} || /app/harness skip ${id}\n`;
  }
  return files;
}
