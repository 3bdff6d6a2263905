/** The runs of an ablation: each agent, in each condition and target, a number of times. */

import { LANGUAGES, type Language } from "../../../runtime/types.ts";
import { chooseBackend } from "../../api/build.ts";
import { chooseName } from "../../api/names.ts";
import { checkCount, UsageError } from "../../support/errors.ts";
import { checkSeconds, type RuleOptions } from "../harness/rules.ts";
import { dialectFor, isStudy, STUDY_RUN_SECONDS } from "../harness/study.ts";
import { languageCard } from "../kit/cards/index.ts";
import { labelOf, parseLabels } from "../kit/label.ts";
import { CONDITIONS, type KitOptions, settle } from "../kit/settings.ts";
import { defaultName } from "./command.ts";

export interface TaskOptions extends Omit<RuleOptions, "maxRuns"> {
  /** Local runs for each problem, or a list of such caps to sweep over. `Infinity`, the default, is no cap. */
  readonly maxRuns?: number | readonly number[];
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

/** One condition for one target, under one cap. */
export interface Task {
  /** Fit for a file's name. */
  readonly name: string;
  readonly condition: string;
  readonly kit: KitOptions;
  readonly maxRuns: number | undefined;
}

export interface Run {
  /** Fit for a file's name. */
  readonly name: string;
  readonly task: Task;
  readonly agent: Required<Agent>;
  readonly repeat: number;
}

export const DEFAULT_OUT = "ablation";
const DEFAULT_RUN_SECONDS = 4 * 60 * 60;
const MAX_REPEATS = 1000;
const MAX_NAME_LENGTH = 100;

export function capsOf({ maxRuns = Number.POSITIVE_INFINITY }: TaskOptions): number[] {
  const caps = [...new Set([maxRuns].flat())];
  if (caps.length === 0) throw new UsageError("the list of caps is empty");
  for (const cap of caps) if (cap !== Number.POSITIVE_INFINITY) checkCount("the cap on local runs", cap, 0);
  return caps;
}

export function storedCap(cap: number): number | undefined {
  return Number.isFinite(cap) ? cap : undefined;
}

export function runSeconds(options: TaskOptions): number {
  const { timeout = isStudy(options) ? STUDY_RUN_SECONDS : DEFAULT_RUN_SECONDS } = options;
  checkSeconds("the time for a run", timeout);
  return timeout;
}

/** Throws `UsageError` now for any kit that could not be written later. A task's name has its cap, unless that is `plainCap`. */
export async function planTasks(options: TaskOptions, plainCap = onlyCap(options)): Promise<Task[]> {
  const { targets = ["brainfuck"], conditions = CONDITIONS } = options;
  const dialect = dialectFor(options);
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
      for (const cap of capsOf(options)) {
        const maxRuns = storedCap(cap);
        const name = `${target}.${slug(condition)}${cap === plainCap ? "" : `.cap-${maxRuns ?? "none"}`}`;
        if (!tasks.has(name)) tasks.set(name, { name, condition, kit, maxRuns });
      }
    }
  }
  return [...tasks.values()];
}

/** Null for a sweep. */
export function onlyCap(options: TaskOptions): number | null {
  const caps = capsOf(options);
  return caps.length === 1 ? caps[0] : null;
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

export function slug(text: string): string {
  const spelt = text.toLowerCase().replaceAll("+", "p").replaceAll("#", "sharp");
  return (spelt.match(/[a-z0-9]+/g) ?? ["agent"]).join("-").slice(0, MAX_NAME_LENGTH);
}
