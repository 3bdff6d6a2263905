import { obtain } from "../../ir/obtain.ts";
import type { CaseResult } from "../api/judge.ts";
import { firstDifference } from "../support/compare.ts";
import { counted, grouped, table } from "../support/format.ts";
import { quote } from "../support/literal.ts";
import type { ProgramResult, TestReport } from "../tools/testing/test.ts";

const SHOWN_BYTES = 240;
const SHOWN_CASES = 3;
const SHOWN_NAMES = 10;

/** The failures, one table, what was passed over, and the count. */
export function renderTestReport(report: TestReport): string {
  const { results, passed, failed, skipped, unmatched } = report;
  const notes = skipped.slice(0, SHOWN_NAMES).map(({ name, reason }) => `skipped ${name}: ${reason}\n`);
  if (skipped.length > SHOWN_NAMES) notes.push(`skipped ${skipped.length - SHOWN_NAMES} more\n`);
  if (unmatched.length > 0) {
    const ids = unmatched.slice(0, SHOWN_NAMES).join(", ") + (unmatched.length > SHOWN_NAMES ? ", ..." : "");
    notes.push(`no program for ${counted(unmatched.length, "problem")}: ${ids}\n`);
  }
  const cases = results.flatMap((result) => result.cases);
  const good = cases.filter((result) => result.passed).length;
  const summary = `${passed} passed, ${failed} failed (${grouped(good)} of ${counted(cases.length, "case")})\n`;
  return [...failures(results), overview(results), notes.join("") + summary].join("\n");
}

function failures(results: readonly ProgramResult[]): string[] {
  // A file that does not compile fails in the same words on every target.
  const errors = new Set<string>();
  return results.flatMap(({ file, target, error, cases }) => {
    if (error !== undefined) {
      const isNew = errors.size < errors.add(file + error).size;
      return isNew ? `FAIL ${file} on ${target}\n${error}\n` : [];
    }
    const failed = [...cases.entries()].filter(([, result]) => !result.passed);
    const shown = failed.slice(0, SHOWN_CASES).map(([index, result]) => {
      const name = result.line === undefined ? `${file}, case ${index + 1},` : `${file}:${result.line}`;
      return `FAIL ${name} on ${target}: ${result.message}\n${comparison(result)}`;
    });
    const more = failed.length - shown.length;
    return more > 0 ? [...shown, `FAIL ${file} on ${target}: ${counted(more, "more case")}\n`] : shown;
  });
}

function comparison({ input, expected, output }: CaseResult): string {
  const from = Math.max(0, (firstDifference(expected, output) ?? 0) - SHOWN_BYTES / 2);
  const rows = [
    ["input", excerpt(input, 0)],
    ["expected", excerpt(expected, from)],
    ["got", excerpt(output, from)],
  ];
  return table(
    rows.map((row) => ["", ...row]),
    "l",
  );
}

function excerpt(bytes: Uint8Array, from: number): string {
  if (from === 0 && bytes.length <= SHOWN_BYTES) return quote(bytes);
  const to = from + SHOWN_BYTES;
  const text = `${from > 0 ? "..." : ""}${quote(bytes.subarray(from, to))}${to < bytes.length ? "..." : ""}`;
  return `${text} (${counted(bytes.length, "byte")})`;
}

function overview(results: readonly ProgramResult[]): string {
  const targets = [...new Set(results.map(({ target }) => target))];
  if (targets.length === 1) {
    const rows = results.map((result) => {
      const steps = result.cases.reduce((most, { steps = -1 }) => Math.max(most, steps), -1);
      const figures = [result.bytes ?? -1, steps].map((figure) => (figure < 0 ? "-" : grouped(figure)));
      return [result.file, score(result), ...figures];
    });
    return table([["program", targets[0], "bytes", "most steps"], ...rows], "lr");
  }
  const rows = new Map<string, string[]>();
  for (const result of results) {
    const row = obtain(rows, result.file, () => [result.file, ...targets.map(() => "-")]);
    row[1 + targets.indexOf(result.target)] = score(result);
  }
  const totals = targets.map((target) => {
    const tried = results.filter((result) => result.target === target);
    return `${tried.filter(({ passed }) => passed).length}/${tried.length}`;
  });
  return table([["program", ...targets], ...rows.values(), ["programs passed", ...totals]], "lr");
}

function score({ passed, error, cases }: ProgramResult): string {
  if (error !== undefined) return "ERROR";
  return `${passed ? "" : "FAIL "}${cases.filter((result) => result.passed).length}/${cases.length}`;
}
