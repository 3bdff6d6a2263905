/** What an editor says about a name: its signature, and the comment above its declaration. */
import { BUILT_INS } from "../../../frontend/check/built-ins.ts";
import { typeName } from "../../../frontend/check/types.ts";
import { type Span, textOf } from "../../../frontend/source.ts";
import type { FunctionItem } from "../../../frontend/syntax/ast.ts";
import type { Analysis } from "./analysis.ts";
import { type Declaration, declarationsOf, type EsoSymbol } from "./symbols.ts";

export interface Description {
  /** In Eso. */
  readonly signature: string;
  /** In Markdown, or empty. */
  readonly doc: string;
}

export interface Hover {
  readonly start: number;
  readonly end: number;
  readonly descriptions: readonly Description[];
}

const LONGEST_SIGNATURE = 600;
const BUILT_IN_DOCS: Readonly<Record<string, string>> = {
  print: "Writes its arguments, with nothing between them.",
  println: "Writes its arguments, with nothing between them, and then a line feed.",
  read_int: "Skips white space, and reads an `int`. It is the fault `no number` if there is none.",
  read_char: "Takes the next byte, or gives 0 at the end of input.",
  peek_char: "The next byte, which is left to be read, or 0 at the end of input.",
  read_line: "The rest of the line, without its line break. Empty at the end of input.",
  eof: "Whether no byte of input is left.",
  len: "The number of elements.",
  push: "Adds an element at the end.",
  pop: "Takes out the last element, and gives it. It is the fault `empty` if there is none.",
};

export function hover(analysis: Analysis, path: string, offset: number): Hover | undefined {
  const occurrence = analysis.occurrenceAt(path, offset);
  if (!occurrence) return undefined;
  const { span, symbol, overload } = occurrence;
  const builtIn = !overload && describeBuiltIn(symbol);
  const descriptions = builtIn
    ? [builtIn]
    : declarationsOf(occurrence).map((declaration) => describe(analysis, symbol, declaration));
  return { start: span.start, end: span.end, descriptions };
}

/** Nothing if it is not built in, or if a function of the program's own hides it. */
export function describeBuiltIn({ kind, name, declarations }: EsoSymbol): Description | undefined {
  const builtIn = kind === "function" ? BUILT_INS.get(name) : undefined;
  if (!builtIn || declarations.some(({ name }) => !name.span.file.isLibrary)) return undefined;
  return { signature: builtIn.usage, doc: BUILT_IN_DOCS[name] ?? "" };
}

export function describe(analysis: Analysis, symbol: EsoSymbol, { name, node }: Declaration): Description {
  const doc = symbol.kind === "variable" && !node?.kind ? "" : commentAbove(node?.span ?? name.span);
  if (symbol.kind === "variable" && (!node || node.kind === "let")) {
    const types = analysis.typesOf(name.span).map(typeName).join(" or ");
    return { signature: `let ${name.text}${types && `: ${types}`}`, doc };
  }
  const { span } = node ?? name;
  const end = (node as Partial<FunctionItem> | undefined)?.body?.span.start ?? span.end;
  let signature = textOf({ ...span, end }).trimEnd();
  // A function whose braces do not match has no body to leave out, and a collection keeps its fields to itself.
  if (node?.kind === "fn" || (span.file.isLibrary && /\b_\w+:/.test(signature)))
    signature = signature.replace(/\s*\{.*/s, "");
  return {
    signature:
      signature.length > LONGEST_SIGNATURE ? `${signature.slice(0, LONGEST_SIGNATURE)} …` : signature,
    doc,
  };
}

function commentAbove({ file, start }: Span): string {
  const { line } = file.locate(start);
  const startOf = (number: number): number => file.offsetOf(number, 1);
  if (file.text.slice(startOf(line), start).trim() !== "") return "";
  const lines: string[] = [];
  for (let above = line - 1; above >= 1; above--) {
    const text = /^\s*\/\/\/? ?(.*)/.exec(file.text.slice(startOf(above), startOf(above + 1)))?.[1];
    if (text === undefined) break;
    if (!text.startsWith("test:")) lines.push(text);
  }
  return lines.reverse().join("\n");
}
