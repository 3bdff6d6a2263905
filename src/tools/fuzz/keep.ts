/** `--keep`: every program that was tried, with its cases, as files that `esoc test` takes. */
import { join } from "node:path";
import { caseComment } from "../../api/cases.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { EsoProgram } from "./eso-program.ts";
import { referenceFor } from "./oracle.ts";
import { extensionFor } from "./store.ts";
import type { Trial } from "./trial.ts";

/** The trials are one program's, on each of its inputs. An input with no one right output gives no case. */
export async function keep(folder: string, name: string, trials: readonly Trial[]): Promise<void> {
  const [first] = trials;
  const [stem, extension] = [join(folder, name), extensionFor(first)];
  if (first.build) return writeAtomically(stem + extension, await withCases(trials));
  writeAtomically(stem + extension, first.program);
  const reference = await referenceFor(first);
  if (reference === "discarded" || "symptom" in reference) return;
  writeAtomically(`${stem}.in`, first.input);
  writeAtomically(`${stem}.out`, reference.output);
}

async function withCases(trials: readonly Trial[]): Promise<string> {
  const source = new TextDecoder().decode(trials[0].program);
  const comments: string[] = [];
  try {
    const program = await EsoProgram.of(source);
    for (const { input, mostSteps } of trials) {
      const meaning = program.meaningOn(input, mostSteps);
      if (meaning)
        comments.push(`${caseComment({ input, output: meaning.printed, fault: meaning.fault })}\n`);
    }
  } catch {
    // The compiler fails on it, and the finding says how.
  }
  return comments.join("") + source;
}
