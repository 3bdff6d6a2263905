/** The last check of an interpreter: that a small build prints there what it prints on ours. */
import { type BuildOptions, build } from "../../../api/build.ts";
import { interpret } from "../../../api/interpret.ts";
import { bytesOf, sameOutput } from "../../../support/compare.ts";
import { CompileError } from "../../../support/errors.ts";
import { describe } from "../finding.ts";
import type { OutsideCommand } from "../outside-command.ts";
import { symptomOf } from "../trial.ts";

/** It is small enough for Befunge-93. */
const SAMPLE = `fn main() {
    let n = read_int();
    let rest = read_line();
    println(rest, rest.len(), ' ', n * n, ' ', n / 7);
}`;

const PLAIN_INPUT = "-123 a Z\n";
const OVERFLOWING_INPUT = "100000 x\n";

/** What a build can do without, with an input that needs it. */
const CORNERS = [
  [
    "5 x",
    "a read at the end of input goes wrong there, so end the input with a line feed, and read no further",
  ],
  ["5 é\n", "text beyond ASCII goes wrong there"],
  [OVERFLOWING_INPUT, "a value that leaves 32 bits goes wrong there, and is no fault"],
] as const;

type Sampled = { readonly options: BuildOptions; readonly warnings: string[] } | { readonly problem: string };

/** It adds `checked` if the interpreter's integers need that. */
export async function trySample(command: OutsideCommand, given: BuildOptions): Promise<Sampled> {
  let options = given;
  let failureOn: Check;
  try {
    failureOn = await checkOf(command, options);
  } catch (thrown) {
    if (!(thrown instanceof CompileError)) throw thrown;
    return { problem: `a small sample is refused: ${thrown.diagnostics[0].message}` };
  }
  const failure = await failureOn(PLAIN_INPUT);
  if (failure) return { problem: `a small sample goes wrong: ${failure}` };
  if (!options.checked && !options.unchecked && (await failureOn(OVERFLOWING_INPUT))) {
    const checked = await checkOf(command, { ...options, checked: true });
    if (!(await checked(OVERFLOWING_INPUT))) [options, failureOn] = [{ ...options, checked: true }, checked];
  }
  const warnings: string[] = [];
  for (const [input, warning] of CORNERS) {
    if (input === OVERFLOWING_INPUT && options.unchecked) continue;
    if (await failureOn(input)) warnings.push(warning);
  }
  return { options, warnings };
}

/** Says how the sample goes wrong on an input, if it does. */
type Check = (input: string) => Promise<string | undefined>;

async function checkOf(command: OutsideCommand, options: BuildOptions): Promise<Check> {
  const { code } = await build(SAMPLE, options);
  return async (input) => {
    const ours = await interpret(code, { ...options, language: options.target, input });
    const run = await command.run(code, bytesOf(input));
    // After a fault, some targets exit with a status of their own.
    if (sameOutput(ours.output, run.output) && (run.verdict === "ok" || ours.exitCode !== 0))
      return undefined;
    const outputs = { expected: ours.output, actual: run.output, detail: run.error?.message };
    return describe({ subject: "interpreter", symptom: symptomOf(run), ...outputs });
  };
}
