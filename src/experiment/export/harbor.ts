/** An ablation's tasks in Harbor's format. The verifier only asks the grader for the score. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import packageJson from "../../../package.json" with { type: "json" };
import { build, chooseBackend } from "../../api/build.ts";
import { EXTENSIONS } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { packagePath } from "../../support/files/package.ts";
import { readSource } from "../../tools/files/source.ts";
import { DEFAULT_OUT, runSeconds } from "../ablate/plan.ts";
import { PROMPT } from "../ablate/prompt.ts";
import { type State, stateFiles } from "../harness/state.ts";
import type { Isolation } from "../isolation.ts";
import { loadAsset } from "../kit/assets.ts";
import { type Files, writeNew } from "../kit/write-new.ts";
import { type ExportedSession, type ExportOptions, IMAGE, inFolder, PORT, planSessions } from "./sessions.ts";

export interface HarborOptions extends ExportOptions {
  /** The only hosts that the agent may reach while it works. By default it can reach the internet. */
  readonly allowHosts?: readonly string[];
}

/** There is no `expose`, which Docker refuses once Harbor puts the services behind its filter. */
const COMPOSE = `services:
  main:
    build:
      context: .
    depends_on:
      grader:
        condition: service_healthy
  grader:
    build:
      context: ./grader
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
  const { out = DEFAULT_OUT, allowHosts: hosts = [] } = options;
  const wrong = hosts.find((host) => !/^(?:\*\.)?[a-z\d](?:[a-z\d.-]*[a-z\d])?$/i.test(host));
  if (wrong !== undefined)
    throw new UsageError(`a host looks like api.example.com or *.example.com, not "${wrong}"`);
  const isFiltered = hosts.length > 0;
  const isolation: Isolation = isFiltered
    ? { sandbox: "container", network: "allowlist", hosts: hosts.toSorted() }
    : { sandbox: "container", network: "public" };
  // Behind its filter, Harbor gives all of a task's services one loopback, and no names.
  const sessions = await planSessions(options, isolation, isFiltered ? "127.0.0.1" : "grader");
  const seconds = runSeconds(options);
  const [grader, harness] = [await loadAsset("grader"), await loadAsset("harness")];
  const solutions = new Map<string, Files>();
  const files: Files = {};
  for (const session of sessions) {
    const { name, state, kit, connection } = session;
    const solved = `${state.language} ${state.problems[0].id}`;
    if (!solutions.has(solved)) solutions.set(solved, await solutionFiles(state));
    const taskFiles = {
      "task.toml": configuration(session, seconds),
      "instruction.md": `The workspace is \`/app\`. ${PROMPT}\n`,
      "environment/Dockerfile": AGENT_DOCKERFILE,
      "environment/docker-compose.yaml": COMPOSE,
      ...inFolder("environment/workspace", { ...kit, ...connection }),
      ...inFolder("environment/grader", {
        Dockerfile: GRADER_DOCKERFILE,
        "grader.mjs": grader,
        ...stateFiles(state),
      }),
      ...inFolder("tests", { "test.sh": VERIFIER, "harness.mjs": harness, ...connection }),
      ...inFolder("solution", solutions.get(solved) ?? {}),
    };
    Object.assign(files, inFolder(name, taskFiles));
  }
  writeNew(out, files);
  return sessions.map(({ name }) => join(out, name));
}

function configuration({ name, state }: ExportedSession, seconds: number): string {
  const { condition, language, dialect, dataset, problems, testSeconds, isolation } = state;
  // JSON's strings are TOML's too.
  const text = (value: string): string => JSON.stringify(value.replace(/[\p{Cc}\p{Cs}]/gu, " "));
  const longestGrading = testSeconds * problems.reduce((most, { cases }) => Math.max(most, cases.length), 0);
  // The environment stays public, since Harbor installs the agent there first.
  const network = isolation?.hosts
    ? `network_mode = "allowlist"\nallowed_hosts = [${isolation.hosts.map(text).join(", ")}]`
    : 'network_mode = "public"';
  return `schema_version = "1.4"
artifacts = [{ source = "/grader/results.jsonl", service = "grader" }]

[task]
name = ${text(`esoc/${name}`)}
description = ${text(`Solve ${problems.length > 1 ? "a series of problems" : "a problem"} in ${language}, in the ${condition} condition`)}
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
${network}

[verifier]
timeout_sec = ${(longestGrading + 60).toFixed(1)}

[[verifier.collect]]
service = "grader"
command = "node /grader/grader.mjs export > /grader/results.jsonl"
timeout_sec = ${(longestGrading + 60).toFixed(1)}

[environment]
network_mode = "public"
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
