import { checkProgram } from "../../../../frontend/check/program.ts";
import type { CheckedProgram } from "../../../../frontend/check/tree.ts";
import { loadItems } from "../../../../frontend/imports.ts";
import { Problems, Refusal, SourceFile } from "../../../../frontend/source.ts";
import type { Item } from "../../../../frontend/syntax/ast.ts";
import { STANDARD_LIBRARY } from "../../../../stdlib/sources.generated.ts";

/** The items of a program of one file. Gives nothing if it has a syntax error. */
export function parsed(text: string): Item[] | undefined {
  return unlessWrong((problems) => loadItems(fileOf(text), undefined, problems.report));
}

/** A program of one file, as the checker leaves it. Gives nothing if it has an error. */
export function checked(text: string): CheckedProgram | undefined {
  const file = fileOf(text);
  return unlessWrong((problems) =>
    checkProgram(loadItems(file, undefined, problems.report), file, STANDARD_LIBRARY, problems),
  );
}

function fileOf(text: string): SourceFile {
  return new SourceFile({ path: "main.eso", text });
}

function unlessWrong<Result>(stage: (problems: Problems) => Result): Result | undefined {
  const problems = new Problems();
  try {
    const result = stage(problems);
    return problems.count === 0 ? result : undefined;
  } catch (thrown) {
    if (thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}
