/** The formatter: from the concrete syntax tree, through groups of lines, to text. */
import type { Diagnostic } from "../diagnostic.ts";
import { codeOf } from "../imports.ts";
import { LIMITS } from "../limits.ts";
import { Problems, Refusal, type Source, SourceFile, type Span, textOf, toDiagnostic } from "../source.ts";
import type { Item } from "../syntax/ast.ts";
import { tokenize } from "../syntax/lexer.ts";
import { parse } from "../syntax/parser.ts";
import { concreteTree } from "./concrete.ts";
import { render } from "./doc.ts";
import { layOut } from "./layout.ts";

export interface Formatted {
  /** Present if there is no syntax error. It keeps a byte order mark, and its lines end as the first did. */
  readonly text?: string;
  readonly diagnostics: Diagnostic[];
}

export function formatSource(source: Source): Formatted {
  const problems = new Problems();
  try {
    const code = codeOf(new SourceFile(source));
    if (code.end > LIMITS.sourceLength) {
      const message = `the file is longer than ${LIMITS.sourceLength} characters`;
      throw new Refusal({ span: { ...code, end: code.start }, message });
    }
    const items = parse(code, problems.report);
    if (problems.count > 0) return { diagnostics: problems.diagnostics() };
    const shebang = code.start > 0 ? `${code.file.text.slice(0, code.start)}\n` : "";
    const text = shebang + render(layOut(concreteTree(code, items)));
    checkSame(code, items, { ...source, text });
    const mark = source.text.startsWith("\ufeff") ? "\ufeff" : "";
    return { text: mark + text.replaceAll("\n", /\r\n?|\n/.exec(source.text)?.[0] ?? "\n"), diagnostics: [] };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { diagnostics: [...problems.diagnostics(), toDiagnostic(thrown.problem)] };
  }
}

/** The result replaces the user's only copy, so a fault of the formatter must stop here. */
function checkSame(code: Span, items: readonly Item[], result: Source): void {
  const fail = (): never => {
    throw new Error(`formatting would change the meaning of ${result.path}, so it is left as it is`);
  };
  const after = codeOf(new SourceFile(result));
  if (essenceOf(after, parse(after, fail)) !== essenceOf(code, items)) fail();
}

function essenceOf(code: Span, items: readonly Item[]): string {
  const comments = tokenize(code).comments.map((comment) => textOf(comment).trimEnd());
  return JSON.stringify([items, comments], (key, value) =>
    key === "span" || key === "path" ? undefined : value,
  );
}
