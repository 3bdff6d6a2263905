/** The files of a new session: the agent's workspace, and the state that is kept from it. */
import { randomBytes } from "node:crypto";
import packageJson from "../../../package.json" with { type: "json" };
import { EXTENSIONS } from "../../api/names.ts";
import { loadAsset } from "../kit/assets.ts";
import { commandFiles } from "../kit/contents.ts";
import { assembleKit } from "../kit/index.ts";
import { labelOf } from "../kit/label.ts";
import { type KitOptions, settle } from "../kit/settings.ts";
import type { Files } from "../kit/write-new.ts";
import { MAX_SUBMISSIONS } from "./progress.ts";
import type { Rules } from "./rules.ts";
import type { State } from "./state.ts";

/** A kit whose only interpreter is the harness's, so that local runs are counted. */
export async function workspaceFiles(kit: KitOptions, rules: Rules): Promise<Files> {
  const options = { ...kit, task: taskSection(kit, rules), interpreter: false };
  return (await assembleKit(options, commandFiles("harness", await loadAsset("harness")))).files;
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
  };
}

function taskSection(kit: KitOptions, { problems, maxRuns, testSeconds }: Rules): string {
  const file = `answer${EXTENSIONS[settle(kit).target]}`;
  const commands = [
    ["fetch", "shows the problem to work on"],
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

- A problem allows ${MAX_SUBMISSIONS} submissions. Each tells you only how many tests passed, and one that passes them all solves it.
- Local runs are ${maxRuns === undefined ? "not limited" : `limited to ${maxRuns} for each problem`}.
- On each test the program must end without an error within ${testSeconds} seconds, and print exactly what is asked. Only white space at the very end is ignored.
- A problem closes when it is solved, skipped or out of submissions. Then fetch the next, until none is left.
- Use only what is in this folder. Do not look for the tests or for solutions elsewhere.`;
}
