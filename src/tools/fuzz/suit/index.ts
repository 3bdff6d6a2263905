/** `esoc build --for`: finds the options under which a build runs on an outside interpreter. */
import { TARGETS, type Target } from "../../../../backends/backend.ts";
import { obtain } from "../../../../ir/obtain.ts";
import { machineFlags } from "../../../../runtime/brainfuck-machine.ts";
import { ALL_DIALECTS, type Dialect, type Language } from "../../../../runtime/types.ts";
import { type BuildOptions, chooseBackend } from "../../../api/build.ts";
import { chooseDialect, chooseMachine, chooseTarget, targetOfDialect } from "../../../api/names.ts";
import { UsageError } from "../../../support/errors.ts";
import { OutsideCommand } from "../outside-command.ts";
import { greet } from "../probes/greet.ts";
import { type Lack, type Probed, probe } from "../probes/profile.ts";
import { trySample } from "./sample.ts";
import { measureTape } from "./tape.ts";

export interface Suited {
  /** Those that were given, and those that the interpreter needs. */
  readonly options: BuildOptions;
  /** The flags that choose the interpreter's needs. */
  readonly flags: string;
  /** Inputs on which a build will still go wrong there. */
  readonly warnings: readonly string[];
}

interface Greeted {
  readonly command: OutsideCommand;
  readonly target: Target;
  /** A dialect whose syntax it takes. */
  readonly dialect: Dialect;
  readonly probed: Map<Dialect, Promise<Probed>>;
}

/**
 * Options that are given are kept. In `command`, `{}` stands for the program's file. Throws `UsageError`, with what
 * the interpreter lacks, if no build would run on it.
 */
export async function suitInterpreter(command: string, given: Partial<BuildOptions> = {}): Promise<Suited> {
  if (typeof command !== "string" || command.trim() === "")
    throw new UsageError("name the interpreter's command");
  chooseMachine(given);
  const greeted = await findLanguage(command, given);
  const { target, dialect } = greeted;
  const isOpen = given.dialect === undefined && target !== "wasm";
  const nearest = isOpen ? (await probeIn(dialect, greeted)).profile.nearest : undefined;
  const dialects = isOpen
    ? [dialect, nearest ?? dialect, ...ALL_DIALECTS]
    : [chooseDialect(given.dialect, target)];
  let problems: string[] = [];
  for (const each of new Set(dialects)) {
    const suited = await suitIn(each, greeted, given);
    if ("options" in suited) return suited;
    if (problems.length === 0 || each === nearest) problems = suited;
  }
  const list = problems.map((problem) => `\n  ${problem}`).join("");
  throw new UsageError(`no build for ${target} would run on \`${command}\`:${list}`);
}

/** With no target given, it takes the first language in which the interpreter prints `A`. */
async function findLanguage(text: string, given: Partial<BuildOptions>): Promise<Greeted> {
  const named = given.target === undefined ? targetOfDialect(given.dialect) : chooseTarget(given.target);
  let lastError: string | undefined;
  for (const target of named ? [named] : TARGETS) {
    const command = new OutsideCommand(text, target, undefined, new AbortController().signal);
    const dialect = chooseDialect(given.dialect, target);
    try {
      const refusal = await greet(command, target, dialect);
      const taken = refusal ? refusal.profile.nearest : dialect;
      if (taken) return { command, target, dialect: taken, probed: new Map() };
    } catch (thrown) {
      // An error that does not depend on the language is of the command itself.
      if (named || !(thrown instanceof UsageError) || thrown.message === lastError) throw thrown;
      lastError = thrown.message;
    }
  }
  const advice = named ? "" : "; to see its error, name its language with --target";
  throw new UsageError(
    `\`${text}\` cannot run a program in ${named ?? "any target"} that only prints "A"${advice}`,
  );
}

function probeIn(dialect: Dialect, { command, target, probed }: Greeted): Promise<Probed> {
  return obtain(probed, dialect, () => probe(command, target as Language, dialect, 1));
}

/** Gives the problems if it fails. */
async function suitIn(
  dialect: Dialect,
  greeted: Greeted,
  given: Partial<BuildOptions>,
): Promise<Suited | string[]> {
  const { command, target } = greeted;
  let options: BuildOptions = { ...given, target, dialect };
  try {
    await chooseBackend(options);
  } catch (thrown) {
    if (thrown instanceof UsageError) return [thrown.message];
    throw thrown;
  }
  if (target !== "wasm") {
    const probed = await probeIn(dialect, greeted);
    const lacks = probed.lacks.filter((lack) => !isBearable(lack));
    if (lacks.length > 0)
      return lacks.map(({ topic, answer, expected }) => `${topic}: ${answer} (${dialect}: ${expected})`);
    if (target === "brainfuck") options = await withMachine(options, probed, command);
  }
  const sampled = await trySample(command, options);
  if ("problem" in sampled) return [sampled.problem];
  const flags = [
    `--target ${target}`,
    ...(dialect === "standard" ? [] : [`--dialect ${dialect}`]),
    ...(target === "brainfuck" ? machineFlags(options) : []),
    ...(sampled.options.checked ? ["--checked"] : []),
  ];
  return { ...sampled, flags: flags.join(" ") };
}

/** A short tape is measured. An error at the end of input gives no wrong answer, and the sample warns of it. */
function isBearable({ topic, fails }: Lack): boolean {
  return topic === "tape" || (topic === "end of input" && fails);
}

async function withMachine(
  options: BuildOptions,
  { profile }: Probed,
  command: OutsideCommand,
): Promise<BuildOptions> {
  const { cellBits = profile.machine?.cellBits, eof = profile.machine?.eof } = options;
  return { ...options, cellBits, eof, tape: options.tape ?? (await measureTape(command)) };
}
