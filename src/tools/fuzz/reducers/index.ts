/**
 * Cuts of a failing program's text. A cut can make a program that leans on something the language leaves
 * open, and such a program would accuse an interpreter wrongly; so each is vetted on our own interpreter.
 * Befunge has no reducer: a cut there can bare any character as an instruction, even `=`, which runs a command.
 */
import type { Interpreter } from "../../../../runtime/interpreter.ts";
import { runWith } from "../../../../runtime/run.ts";
import type { Language, RunOptions } from "../../../../runtime/types.ts";
import { loadInterpreter } from "../../../api/registry.ts";
import type { Case } from "../lanes.ts";
import { type Setup, trialOf } from "../trial.ts";
import { brainfuckReducer } from "./brainfuck.ts";
import type { Reducer, Reduction } from "./reducer.ts";
import { shakespeareReducer } from "./shakespeare.ts";
import { unlambdaReducer } from "./unlambda.ts";
import { whitespaceReducer } from "./whitespace.ts";

const REDUCERS: Partial<Record<string, Reducer>> = {
  brainfuck: brainfuckReducer,
  whitespace: whitespaceReducer,
  shakespeare: shakespeareReducer,
  unlambda: unlambdaReducer,
};

const MORE_INPUT = Buffer.from("9\n9\n");
const SPARE_STEPS = 200;

/** Gives nothing for programs that only their generator can shrink. */
export async function reductionsFor(
  setup: Setup,
  without: ReadonlySet<string>,
): Promise<((drawn: Case) => Reduction[]) | undefined> {
  if (setup.build) return (await import("./eso.ts")).esoReductions;
  const reducer = REDUCERS[setup.target];
  if (!reducer) return undefined;
  const interpreter = await loadInterpreter(setup.target as Language);
  return (drawn) => {
    const isSound = vetter(interpreter, setup, drawn);
    const whole = Buffer.from(drawn.program).toString("latin1");
    const before = [
      ...drawn.features,
      ...(reducer.features(whole, trialOf(setup, drawn), drawn.features) ?? []),
    ];
    const vetted = (text: string, input: Uint8Array): Case | undefined => {
      const trial = trialOf(setup, { program: new Uint8Array(Buffer.from(text, "latin1")), input });
      const features = isSound(trial) ? reducer.features(text, trial, before) : undefined;
      const isBarred = (feature: string): boolean => without.has(feature) && !before.includes(feature);
      return features && !features.some(isBarred) ? { program: trial.program, input, features } : undefined;
    };
    return [
      ...reducer.cuts(whole, trialOf(setup, drawn)).map((cut) => () => vetted(cut(), drawn.input)),
      ...shorterInputs(drawn.input).map((input) => () => vetted(whole, input)),
    ];
  };
}

/** The input without all of it, a line of it or a character of it. */
function shorterInputs(input: Uint8Array): Uint8Array[] {
  const text = new TextDecoder().decode(input);
  const withoutEach = (parts: string[]): string[] =>
    parts.map((_, index) => parts.toSpliced(index, 1).join(""));
  // A number's line keeps its end, which some interpreters need.
  const characters = withoutEach([...text]).filter(
    (shorter) => shorter.endsWith("\n") === text.endsWith("\n"),
  );
  const texts = text === "" ? [] : ["", ...withoutEach(text.split(/(?<=\n)/)), ...characters];
  return texts.map((shorter) => new TextEncoder().encode(shorter));
}

type Run = Pick<Case, "program" | "input">;

/** A cut must end about as soon as the original, and be portable in each way in which the original is. */
function vetter(interpreter: Interpreter, { dialect, machine }: Setup, original: Run): (cut: Run) => boolean {
  const { steps } = runWith(interpreter, original.program, {
    ...machine,
    dialect,
    input: original.input,
    plain: true,
  });
  const outputOf = ({ program, input }: Run, options: RunOptions = {}): string | undefined => {
    const limits = { steps: 2 * steps + SPARE_STEPS, memoryBytes: 1 << 20, outputBytes: 1 << 16 };
    const { verdict, output } = runWith(interpreter, program, {
      ...machine,
      dialect,
      input,
      plain: true,
      limits,
      ...options,
    });
    return verdict === "ok" ? Buffer.from(output).toString("latin1") : undefined;
  };
  const ways: ((run: Run, output: string) => boolean)[] = [
    (_, output) => !/[^\n -~]/.test(output),
    (_, output) => !/[^\0-\x7f]/.test(output),
    (run, output) => outputOf(run, { strict: true }) === output,
    (run, output) => outputOf(run, { input: Buffer.concat([run.input, MORE_INPUT]) }) === output,
  ];
  const printed = outputOf(original) ?? "";
  const kept = ways.filter((way) => way(original, printed));
  return (cut) => {
    const output = outputOf(cut);
    return output !== undefined && kept.every((way) => way(cut, output));
  };
}
