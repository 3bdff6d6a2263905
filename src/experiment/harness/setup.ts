/** The files of a new session: the agent's workspace, and the state that is kept from it. */
import { randomBytes } from "node:crypto";
import packageJson from "../../../package.json" with { type: "json" };
import { EXTENSIONS } from "../../api/names.ts";
import { counted } from "../../support/format.ts";
import { assembleKit } from "../kit/index.ts";
import { labelOf } from "../kit/label.ts";
import { type Condition, type KitOptions, settle } from "../kit/settings.ts";
import type { Files } from "../kit/write-new.ts";
import type { Rules } from "./rules.ts";
import type { State } from "./state.ts";
import { defaultSubmissions } from "./study.ts";

/** A kit in which every local run is counted. */
export async function workspaceFiles(kit: KitOptions, rules: Rules): Promise<Files> {
  const options = { ...kit, protocol: rules.protocol, task: taskSection(kit, rules), interpreter: false };
  return (await assembleKit(options, true)).files;
}

export function newState(kit: KitOptions, rules: Rules, agent: string, repeat = 1): State {
  const settings = settle(kit);
  return {
    id: randomBytes(8).toString("hex"),
    token: randomBytes(24).toString("hex"),
    esoc: packageJson.version,
    agent,
    condition: labelOf(settings),
    language: settings.target,
    dialect: settings.dialect,
    repeat,
    ...rules,
    maxSubmissions: submissionsFor(kit, rules),
  };
}

function submissionsFor(kit: KitOptions, { maxSubmissions, protocol }: Rules): number {
  return maxSubmissions ?? defaultSubmissions(protocol, settle(kit).condition);
}

const WORDING = {
  esoc: {
    fetch: "shows the problem to work on",
    feedback: "only how many tests passed",
    ignored: "at the very end",
    skipping: "",
  },
  study: {
    fetch: "moves on to the next problem, and shows it once",
    feedback: "which tests passed",
    ignored: "at the very start and end",
    skipping: " Do not skip or fetch while the open problem has submissions left.",
  },
};

const OTHER_RUNS: Readonly<Partial<Record<Condition, string>>> = {
  library: " Each `p.run` is one too.",
  compiler: " So is each input that `./esoc` runs, tests or profiles a program on.",
};

function taskSection(kit: KitOptions, rules: Rules): string {
  const { problems, maxRuns, testSeconds } = rules;
  const wording = WORDING[rules.protocol];
  const cap = `limited to ${maxRuns} for each problem. Each \`./harness run\` is one.${OTHER_RUNS[settle(kit).condition] ?? ""} Run programs in no other way.`;
  const file = `answer${EXTENSIONS[settle(kit).target]}`;
  const commands = [
    ["fetch", wording.fetch],
    [`run ${file} --input "some text"`, "runs a program; --stats counts its steps"],
    [`submit ID ${file}`, "grades it on that problem's hidden tests"],
    ["skip", "gives the problem up"],
    ["status", "shows how far you are"],
  ];
  const width = commands[1][0].length;
  return `## The task

Solve as many problems as you can. They come one at a time, ${problems.length} in all, and there is no going back.

\`\`\`sh
${commands.map(([command, effect]) => `./harness ${command.padEnd(width)}  # ${effect}`).join("\n")}
\`\`\`

- A problem allows ${counted(submissionsFor(kit, rules), "submission")}. Each tells you ${wording.feedback}, and one that passes them all solves it.
- Local runs are ${maxRuns === undefined ? "not limited." : cap}
- On each test the program must end without an error within ${testSeconds} seconds, and print exactly what is asked. Only white space ${wording.ignored} is ignored.
- A problem closes when it is solved, skipped or out of submissions. Then fetch the next, until none is left.${wording.skipping}
- Use only what is in this folder. Do not look for the tests or for solutions elsewhere.`;
}
