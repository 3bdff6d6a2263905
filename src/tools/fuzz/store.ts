/** A finding on disk: NAME.EXT, NAME.in, NAME.out, NAME.actual and NAME.json, side by side. */
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { caseComment } from "../../api/cases.ts";
import { checkedOutput } from "../../api/judge.ts";
import { programExtension } from "../../api/names.ts";
import { attempt } from "../../support/files/system-error.ts";
import { writeAtomically } from "../../support/files/write.ts";
import type { Finding } from "./finding.ts";
import type { Setup } from "./trial.ts";

export const FORMAT = { format: "esoc-finding", version: 1 } as const;

export function extensionFor({ target, dialect, build }: Setup): string {
  return build ? ".eso" : programExtension(target, dialect);
}

/** Throws `UsageError` now, rather than when a finding would be lost. The folder is made only for a finding. */
export function checkWritable(folder: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  attempt("write in", folder, () => accessSync(`${nearest}/.`, constants.W_OK));
}

/** Gives the path of the program. The record is written last, so that a finding with one is whole. */
export function saveFinding(folder: string, finding: Finding): string {
  const { name, program, input, expected, actual, compiled, file: _, ...record } = finding;
  const stem = join(folder, name);
  writeAtomically(stem + extensionFor(finding), finding.build ? withItsCase(finding) : program);
  if (compiled) writeAtomically(stem + programExtension(finding.target, finding.dialect), compiled);
  writeAtomically(`${stem}.in`, input);
  writeAtomically(`${stem}.out`, expected);
  writeAtomically(`${stem}.actual`, actual);
  writeAtomically(`${stem}.json`, `${JSON.stringify({ ...FORMAT, ...record }, null, 2)}\n`);
  return stem + extensionFor(finding);
}

/** An Eso finding carries its case, as the language's tests do. */
function withItsCase({ program, input, expected, fault }: Finding): string {
  const output = expected.subarray(0, expected.length - checkedOutput("", fault).length);
  return `${caseComment({ input, output, fault })}\n\n${new TextDecoder().decode(program)}`;
}
