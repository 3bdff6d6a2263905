/** The names that can stand at a place. The editor filters them by what has been typed. */
import { BUILT_INS } from "../../../frontend/check/built-ins.ts";
import type { Space } from "../../../frontend/check/namespace.ts";
import { BUILT_IN_TYPES } from "../../../frontend/check/type-table.ts";
import {
  CHAR,
  COLLECTIONS,
  isCollection,
  isTuple,
  STRING,
  type Type,
  typeName,
} from "../../../frontend/check/types.ts";
import type { SourceFile } from "../../../frontend/source.ts";
import type { FunctionItem, Name, TypeSyntax } from "../../../frontend/syntax/ast.ts";
import { KEYWORDS, scanFormat, type Token, tokenize } from "../../../frontend/syntax/lexer.ts";
import type { Analysis } from "./analysis.ts";
import { type Description, describe, describeBuiltIn } from "./describe.ts";
import { type EsoSymbol, SYMBOL_KINDS, type SymbolKind } from "./symbols.ts";

export interface Completion extends Description {
  readonly name: string;
  readonly kind: SymbolKind | "keyword";
  /** It is the program's own, and so comes first. */
  readonly isOwn: boolean;
}

const WORDS = [...KEYWORDS, "enum", "loop", "match", "Some", "None"];
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]" };

export function complete(analysis: Analysis, path: string, offset: number): Completion[] {
  const file = analysis.file(path);
  const tokens = codeBefore(file, offset);
  if (!tokens) return [];
  const typed = tokens.at(-1);
  const isInWord = typed?.end === offset && /^\w/.test(typed.text);
  if (isInWord && typed.kind === "number") return [];
  const [subject, mark] = [-2, -1].map((index) => tokens.at(index - Number(isInWord)));
  if (["let", "const", "fn", "struct", "for"].includes(mark?.text ?? "")) return [];
  if (mark?.text === "::" && subject) return variants(analysis, file, subject.text);
  if (mark?.text === "." && subject)
    return members(analysis, file, receiverType(analysis, file, subject.end, offset));
  const locals = analysis.symbols.locals
    .filter(({ scope }) => scope.file === file && scope.start <= offset && offset <= scope.end)
    .map(({ symbol }) => symbol);
  const values = [...globals(analysis, file, "variable"), ...locals];
  return [
    ...[...new Map(values.map((symbol) => [symbol.name, symbol])).values()]
      .concat(globals(analysis, file, "function"), globals(analysis, file, "type"))
      .map((symbol) => completionOf(analysis, symbol)),
    ...[...BUILT_IN_TYPES.keys()].map((name) => plain(name, "type")),
    ...WORDS.map((name) => plain(name, "keyword")),
  ];
}

/** The tokens that start before the place, or nothing if it is in a comment or in quoted text. */
function codeBefore(
  file: SourceFile,
  offset: number,
  start = 0,
  end = file.text.length,
): Token[] | undefined {
  const { tokens, comments } = tokenize({ file, start, end });
  const reach = (comment: { start: number; end: number }): number =>
    comment.end + Number(file.text.startsWith("//", comment.start));
  if (comments.some((comment) => comment.start < offset && offset < reach(comment))) return undefined;
  const before = tokens.filter((token) => token.start < offset);
  const last = before.at(-1);
  if (!last || offset >= last.end + Number(last.kind === "invalid")) return before;
  if (last.kind !== "format") return /^(?:f?"|'|\/\*)/.test(last.text) ? undefined : before;
  const hole = scanFormat(file.text, last.start)?.holes.find(([from, to]) => from <= offset && offset <= to);
  return hole && codeBefore(file, offset, ...hole);
}

/** A line that is being typed seldom parses, so it is finished in each of the likely ways. */
function receiverType(analysis: Analysis, file: SourceFile, end: number, offset: number): Type | undefined {
  const { path, text } = file;
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const open: string[] = [];
  for (const { text: mark } of tokenize({ file, start, end: offset }).tokens) {
    if (Object.hasOwn(CLOSERS, mark)) open.unshift(CLOSERS[mark]);
    else if (mark === open[0]) open.shift();
  }
  let type = analysis.typeBefore(file, end);
  const closers = open.join("");
  for (const ending of ["", `${closers};`, `${closers} {}`, `${closers};}`]) {
    if (type) break;
    const mended = analysis.with(
      new Map([[path, `${text.slice(0, offset)}x${ending}${text.slice(offset)}`]]),
    );
    type = mended.typeBefore(mended.file(path), end);
  }
  return type;
}

/** With no type to go by, any function can follow the dot. */
function members(analysis: Analysis, file: SourceFile, type: Type | undefined): Completion[] {
  const fields = type?.kind === "struct" && !type.variants && !isCollection(type) ? type.fields : [];
  const methods = globals(analysis, file, "function").flatMap((symbol) => {
    if (describeBuiltIn(symbol) && (!type || type.kind === "array"))
      return BUILT_INS.get(symbol.name)?.usage.startsWith("items.") ? [symbol] : [];
    const declarations = symbol.declarations.filter(({ node }) => {
      const { params, typeParams } = node as FunctionItem;
      return params.length > 0 && (!type || accepts(params[0].type, type, typeParams));
    });
    return declarations.length > 0 ? [{ ...symbol, declarations }] : [];
  });
  return [
    ...fields.map(({ name, type }) => ({
      ...plain(name, "field", `${name}: ${typeName(type)}`),
      isOwn: true,
    })),
    ...methods.map((symbol) => completionOf(analysis, symbol, type?.kind === "array")),
  ];
}

function accepts(written: TypeSyntax, type: Type, typeParams: readonly Name[]): boolean {
  if (written.kind === "array")
    return type.kind === "array" && accepts(written.element, type.element, typeParams);
  if (written.kind !== "named") return written.kind === "tuple" && isTuple(type);
  const { text } = written.name;
  if (text === "string") return type === STRING;
  return (
    typeParams.some((param) => param.text === text) ||
    (text === "int" && type === CHAR) ||
    typeName(type).split("<")[0] === text
  );
}

function variants(analysis: Analysis, file: SourceFile, owner: string): Completion[] {
  const [item] = analysis.namespace.find("type", owner, file);
  if (item?.span.file.isLibrary && COLLECTIONS.includes(owner)) return [plain("new", "function", "new()")];
  return (item?.kind === "enum" ? item.variants : []).map((node) =>
    completionOf(analysis, {
      kind: "variant",
      name: node.name.text,
      declarations: [{ name: node.name, node }],
    }),
  );
}

function globals({ namespace }: Analysis, file: SourceFile, space: Space): EsoSymbol[] {
  const builtIns = space === "function" ? [...BUILT_INS.keys()].filter((name) => name[0] !== "_") : [];
  return [...new Set([...builtIns, ...namespace.names(space)])].map((name) => {
    const items = namespace.find(space, name, file);
    const declarations = items.map((node) => ({ name: node.name, node }));
    return { kind: SYMBOL_KINDS[items[0]?.kind ?? "fn"], name, declarations };
  });
}

function completionOf(analysis: Analysis, symbol: EsoSymbol, mayBeBuiltIn = true): Completion {
  const { name, kind, declarations } = symbol;
  const [first] = declarations;
  const builtIn = (mayBeBuiltIn || !first) && describeBuiltIn(symbol);
  const isOwn = first !== undefined && !first.name.span.file.isLibrary;
  return { name, kind, isOwn, ...(builtIn || describe(analysis, symbol, first)) };
}

function plain(name: string, kind: Completion["kind"], signature = ""): Completion {
  return { name, kind, signature, doc: "", isOwn: false };
}
