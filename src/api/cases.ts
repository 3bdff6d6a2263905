/** The cases that an Eso file carries: `// test: "INPUT" => "OUTPUT"`, and perhaps ` fault: KIND`. */
import { FAULT_KINDS, type FaultKind } from "../../ir/ops.ts";
import { CompileError, messageOf } from "../support/errors.ts";
import { quote, unquote } from "../support/literal.ts";
import { diagnosticAt, linesOf, type SourceInput, sourceFileOf } from "./source.ts";

export interface TestCase {
  readonly input: string | Uint8Array;
  /** With a fault, what is printed before it. */
  readonly output: string | Uint8Array;
  readonly fault?: FaultKind;
  /** The line of the comment that holds it. */
  readonly line?: number;
}

/** Without a quote or an arrow, a comment that starts with "test:" is prose. */
const MARK = /^\s*\/\/+\s*test\s*:\s*(?=["'“‘]|.*=>)/i;
const LITERAL = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const CASE = new RegExp(
  String.raw`^${LITERAL}\s*=>\s*${LITERAL}(?:\s*fault\s*:\s*([a-z ]+?))?\s*(?://.*)?$`,
  "is",
);

/** Throws `CompileError` for a case that is malformed, so that none is passed over. */
export function casesIn(source: SourceInput): TestCase[] {
  const { text, path = "main.eso" } = sourceFileOf(source);
  const texts = new Map([[path, text]]);
  return linesOf(texts, path).flatMap((sourceLine, index) => {
    const start = MARK.exec(sourceLine)?.[0].length;
    if (start === undefined) return [];
    try {
      return { ...parseCase(sourceLine.slice(start)), line: index + 1 };
    } catch (thrown) {
      const at = { file: path, line: index + 1, column: start + 1 };
      throw new CompileError([diagnosticAt({ path, texts }, at, messageOf(thrown))]);
    }
  });
}

function parseCase(text: string): TestCase {
  const [, input, output, kind] = CASE.exec(text) ?? [];
  if (input === undefined) throw new SyntaxError('a case is written `// test: "INPUT" => "OUTPUT"`');
  const fault = FAULT_KINDS.find((known) => known === kind?.toLowerCase());
  if (kind && !fault) throw new SyntaxError(`unknown fault "${kind}"; choose from ${FAULT_KINDS.join(", ")}`);
  return { input: unquote(input), output: unquote(output), ...(fault && { fault }) };
}

/** The comment that `casesIn` reads back as this case. */
export function caseComment({ input, output, fault }: TestCase): string {
  return `// test: ${quote(input)} => ${quote(output)}${fault ? ` fault: ${fault}` : ""}`;
}
