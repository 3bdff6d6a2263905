import type { Diagnostic, Edit } from "../../frontend/diagnostic.ts";
import { check } from "./check.ts";
import { type SourceInput, sourceFileOf } from "./source.ts";

/** One mend can uncover the next, but no real program needs this many turns. */
const MOST_ROUNDS = 200;

export interface Fixed {
  readonly text: string;
  /** The diagnostics whose edits were made. Each has its place in the text as it was then. */
  readonly fixed: readonly Diagnostic[];
  /** Those of the new text. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Makes the edits that the diagnostics of this one file carry, until none is left. */
export async function fix(source: SourceInput): Promise<Fixed> {
  const file = sourceFileOf(source);
  const { path = "main.eso" } = file;
  const fixed: Diagnostic[] = [];
  let { text } = file;
  for (let round = 0; ; round++) {
    const diagnostics = await check({ ...file, text });
    const chosen = apart(diagnostics.filter((each) => each.file === path));
    const next = applyEdits(
      text,
      chosen.flatMap(({ edits = [] }) => edits),
    );
    if (next === text || round === MOST_ROUNDS) return { text, fixed, diagnostics };
    fixed.push(...chosen);
    text = next;
  }
}

/** The text keeps its byte order mark and line ends, and new lines end as its first does. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const breaks = [...text.matchAll(/\r\n?|\n/g)];
  const starts = [Number(text[0] === "\ufeff"), ...breaks.map((found) => found.index + found[0].length)];
  const lineEnd = breaks[0]?.[0] ?? "\n";
  let [result, done] = ["", 0];
  for (const edit of edits.toSorted(
    (a, b) => a.line - b.line || a.column - b.column || a.endLine - b.endLine || a.endColumn - b.endColumn,
  )) {
    result += text.slice(done, starts[edit.line - 1] + edit.column - 1) + edit.text.replaceAll("\n", lineEnd);
    done = starts[edit.endLine - 1] + edit.endColumn - 1;
  }
  return result + text.slice(done);
}

/** Those with edits that touch none of an earlier one's. The others get their turn in a later round. */
function apart(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const endsBefore = (a: Edit, b: Edit): boolean => (a.endLine - b.line || a.endColumn - b.column) < 0;
  const taken: Edit[] = [];
  return diagnostics.filter(({ edits = [] }) => {
    const isFree = edits.every((edit) =>
      taken.every((other) => endsBefore(edit, other) || endsBefore(other, edit)),
    );
    if (isFree) taken.push(...edits);
    return isFree && edits.length > 0;
  });
}
