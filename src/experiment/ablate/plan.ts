/** The runs of an ablation: each agent, in each condition and target, a number of times. */

import { LANGUAGES, type Language } from "../../../runtime/types.ts";
import { chooseBackend } from "../../api/build.ts";
import { chooseName } from "../../api/names.ts";
import { checkCount, UsageError } from "../../support/errors.ts";
import { checkSeconds, type RuleOptions } from "../harness/rules.ts";
import { languageCard } from "../kit/cards/index.ts";
import { labelOf, parseLabels } from "../kit/label.ts";
import { CONDITIONS, type KitOptions, settle } from "../kit/settings.ts";
import { defaultName } from "./command.ts";

export interface TaskOptions extends RuleOptions {
  /** The default is `ablation`. */
  readonly out?: string;
  /** The default is Brainfuck. */
  readonly targets?: readonly Language[];
  /** Such as `text`, `baseline:Rust` or `library:cells,decimal`. The default is the five plain ones. */
  readonly conditions?: readonly string[];
  /** Seconds for an agent's whole run. The default is four hours. */
  readonly timeout?: number;
}

export interface Agent {
  /** For `sh`. It runs in the workspace. */
  readonly command: string;
  /** The default is that of the program or script. */
  readonly name?: string;
}

/** One condition for one target. */
export interface Task {
  /** Fit for a file's name. */
  readonly name: string;
  readonly condition: string;
  readonly kit: KitOptions;
}

export interface Run {
  /** Fit for a file's name. */
  readonly name: string;
  readonly task: Task;
  readonly agent: Required<Agent>;
  readonly repeat: number;
}

export const DEFAULT_OUT = "ablation";
export const DEFAULT_RUN_SECONDS = 4 * 60 * 60;
const MAX_REPEATS = 1000;
const MAX_NAME_LENGTH = 100;

export function runSeconds({ timeout = DEFAULT_RUN_SECONDS }: TaskOptions): number {
  checkSeconds("the time for a run", timeout);
  return timeout;
}

/** Throws `UsageError` now for any kit that could not be written later. */
export async function planTasks(options: TaskOptions): Promise<Task[]> {
  const { targets = ["brainfuck"], conditions = CONDITIONS, dialect } = options;
  if (!Array.isArray(targets) || !Array.isArray(conditions) || targets.length * conditions.length === 0) {
    throw new UsageError("an ablation needs a list of targets and a list of conditions");
  }
  const tasks = new Map<string, Task>();
  for (const target of targets.map((name) => chooseName("target", LANGUAGES, name))) {
    languageCard(target, dialect);
    for (const choice of conditions.flatMap(parseLabels)) {
      const kit = { ...choice, target, dialect };
      const condition = labelOf(settle(kit));
      if (["library", "compiler"].includes(kit.condition)) await chooseBackend({ target, dialect });
      const name = `${target}.${slug(condition)}`;
      if (!tasks.has(name)) tasks.set(name, { name, condition, kit });
    }
  }
  return [...tasks.values()];
}

/** Every first repeat comes before any second, so that an ablation that is cut short is still balanced. */
export function planRuns(tasks: readonly Task[], agents: readonly Agent[], repeats = 1): Run[] {
  checkCount("the number of repeats", repeats, 1, MAX_REPEATS);
  if (!Array.isArray(agents) || agents.length === 0) throw new UsageError("an ablation needs an --agent");
  const named = agents.map(withName);
  const twin = named.find(({ name }, at) => named.findIndex((other) => slug(other.name) === slug(name)) < at);
  if (twin) throw new UsageError(`two agents would be called "${twin.name}"; give each its own --name`);
  return Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
    named.flatMap((agent) =>
      tasks.map((task) => ({ name: `${slug(agent.name)}.${task.name}.${repeat}`, task, agent, repeat })),
    ),
  );
}

function withName({ command, name }: Agent): Required<Agent> {
  if (typeof command !== "string" || command.trim() === "")
    throw new UsageError("an agent's command is empty");
  if (name !== undefined && (name.trim() === "" || name.length > MAX_NAME_LENGTH)) {
    throw new UsageError(`an agent's name must have from 1 to ${MAX_NAME_LENGTH} characters`);
  }
  return { command, name: name ?? defaultName(command) };
}

function slug(text: string): string {
  const spelt = text.toLowerCase().replaceAll("+", "p").replaceAll("#", "sharp");
  return (spelt.match(/[a-z0-9]+/g) ?? ["agent"]).join("-").slice(0, MAX_NAME_LENGTH);
}
