/** The first thing asked of an outside interpreter: to print `A`. */
import type { Target } from "../../../../backends/backend.ts";
import { ALL_DIALECTS, type Dialect } from "../../../../runtime/types.ts";
import { build } from "../../../api/build.ts";
import { bytesOf, sameOutput } from "../../../support/compare.ts";
import { UsageError } from "../../../support/errors.ts";
import type { OutsideCommand } from "../outside-command.ts";
import { symptomOf, type Trial } from "../trial.ts";
import type { Probed, Trait } from "./profile.ts";
import { QUESTIONNAIRES } from "./questionnaires.ts";

const GREETING = bytesOf("A");
const NO_INPUT = new Uint8Array(0);
const ESO_GREETING = 'fn main() {\n    print("A");\n}\n';

/**
 * Gives nothing if the interpreter prints it. Otherwise there is no point in asking more, and this gives all
 * that there is to say. Throws `UsageError` if the command seems not to start.
 */
export async function greet(
  command: OutsideCommand,
  target: Target,
  dialect: Dialect,
): Promise<Probed | undefined> {
  const programFor = async (name: Dialect): Promise<Uint8Array> =>
    target === "wasm"
      ? (await build(ESO_GREETING, { target })).code
      : bytesOf(QUESTIONNAIRES[target].greeting(name));
  const program = await programFor(dialect);
  const run = await command.calibrate(program, GREETING);
  if (run.verdict === "ok" && sameOutput(GREETING, run.output)) return undefined;
  let nearest: Dialect | undefined;
  for (const other of ALL_DIALECTS) {
    const theirs = await programFor(other);
    if (nearest || Buffer.compare(theirs, program) === 0) continue;
    if (sameOutput(GREETING, (await command.run(theirs, NO_INPUT)).output)) nearest = other;
  }
  const symptom = symptomOf(run);
  if (!nearest && symptom === "crash" && !command.wasKilled(run)) {
    const hint = command.text.includes("{}")
      ? ""
      : "\nWrite {} where the program's file goes, if it takes one.";
    throw new UsageError(
      `\`${command.text}\` cannot run a ${target} program that only prints "A": ${run.error?.message}${hint}`,
    );
  }
  const answer = nearest ? `only that of ${nearest} is accepted` : 'one that only prints "A" goes wrong';
  const topic = nearest ? "syntax" : "the plainest program";
  const trait: Trait = { topic, answer, status: "fault" };
  const trial: Trial =
    target === "wasm"
      ? {
          target,
          dialect,
          build: { optimize: "speed", checked: false, unchecked: false },
          program: bytesOf(ESO_GREETING),
          input: NO_INPUT,
        }
      : { target, dialect, program, input: NO_INPUT };
  const outputs = { expected: GREETING, actual: run.output, detail: run.error?.message };
  return {
    profile: { dialect, nearest, traits: [trait] },
    faults: [{ trait, trial, difference: { subject: "interpreter", symptom, ...outputs } }],
    avoided: [],
    lacks: [{ ...trait, fails: true }],
  };
}
