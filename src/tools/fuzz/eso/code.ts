/**
 * A generated program as a tree of text. The tree holds just what shrinking needs: which parts are
 * expressions of what type, which are statements, and where each local name is declared and used.
 * Whatever makes a program end is plain text in a node, so no edit can take it away.
 */
import type { EsoFeature } from "./features.ts";

export interface Code {
  readonly parts: readonly (string | Code)[];
  /** For an expression that any other of this type may replace. */
  readonly type?: string;
  /** Plainer code that may replace this. */
  readonly simpler?: () => readonly Code[];
  /** How tightly an expression binds, if less tightly than a call. */
  readonly level?: number;
  /** The only part gets brackets if it binds less tightly than this. */
  readonly needs?: number;
  /** The parts are statements, and any may be dropped. */
  readonly block?: boolean;
  /** A statement that its block cannot do without. */
  readonly kept?: boolean;
  /** A name that is in scope in the statements that follow. */
  readonly declares?: string;
  /** Names that are in scope in the parts. */
  readonly binds?: readonly string[];
  readonly uses?: string;
  /** The text that this reads. A program's input is all of it, in order. */
  readonly input?: string;
  readonly features?: readonly EsoFeature[];
}

export interface Draft {
  /** Top-level items by name. Only those that `main` reaches are written. */
  readonly items: ReadonlyMap<string, Code>;
  /** Input for reads that may happen any number of times. It follows the rest. */
  readonly tail: readonly string[];
  /** Whether the input lacks its last line end. */
  readonly cutShort: boolean;
}

/** Rust's precedence, loosest first. */
// biome-ignore format: a table
export const LEVEL = {
  struct: 0, "||": 1, "&&": 2, "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "|": 4, "^": 5, "&": 6,
  "<<": 7, ">>": 7, "+": 8, "-": 8, "*": 9, "/": 9, "%": 9, as: 10, prefix: 11, postfix: 12,
} as const;

export type Operator = Exclude<keyof typeof LEVEL, "struct" | "as" | "prefix" | "postfix">;

/** What `break` and `continue` use, and a loop binds. */
export const LOOP = "(loop)";

export function code(texts: TemplateStringsArray, ...holes: readonly (Code | string | number)[]): Code {
  const filled = holes.map((hole) => (typeof hole === "number" ? String(hole) : hole));
  return { parts: texts.flatMap((text, i) => (i < filled.length ? [text, filled[i]] : [text])) };
}

export function featuring(node: Code, ...features: readonly EsoFeature[]): Code {
  return { ...node, features: [...(node.features ?? []), ...features] };
}

export function nameOf(name: string): Code {
  return { parts: [name], uses: name };
}

export function operand(node: Code, needs: number = LEVEL.postfix): Code {
  return { parts: [node], needs };
}

export function infix(left: Code, operator: Operator, right: Code): Code {
  const level = LEVEL[operator];
  const leftNeeds = level === LEVEL["=="] ? level + 1 : level;
  const node = code`${operand(left, leftNeeds)} ${operator} ${operand(right, level + 1)}`;
  return { ...node, level, features: [operator] };
}

export function cast(value: Code, type: "int" | "char"): Code {
  return { ...code`${operand(value, LEVEL.as)} as ${type}`, level: LEVEL.as, features: ["cast"] };
}

export function commas(nodes: readonly Code[]): Code {
  return { parts: nodes.flatMap((node, i) => (i > 0 ? [", ", node] : [node])) };
}

export function block(statements: readonly Code[], binds: readonly string[] = []): Code {
  return { parts: statements, block: true, binds };
}

export function childrenOf(node: Code): Code[] {
  return node.parts.filter((part) => typeof part !== "string");
}

export function* nodesOf(node: Code): Generator<Code> {
  yield node;
  for (const child of childrenOf(node)) yield* nodesOf(child);
}

/** A block ends each statement with a line feed. Nothing is indented yet. */
export function textOf(node: Code): string {
  const texts = node.parts.map((part) => (typeof part === "string" ? part : textOf(part)));
  if (node.block) return texts.map((text) => `${text}\n`).join("");
  const bracketed = node.needs !== undefined && (childrenOf(node)[0].level ?? LEVEL.postfix) < node.needs;
  return bracketed ? `(${texts[0]})` : texts.join("");
}

/** The draft without the items that `main` does not reach. */
export function pruned(draft: Draft): Draft {
  const reached = new Set(["main"]);
  for (const name of reached) {
    for (const word of textOf(draft.items.get(name) as Code).match(/\w+/g) ?? []) {
      if (draft.items.has(word)) reached.add(word);
    }
  }
  return { ...draft, items: new Map([...draft.items].filter(([name]) => reached.has(name))) };
}

export function sourceOf(draft: Draft): string {
  let depth = 0;
  const lines = [...draft.items.values()].flatMap((item) => textOf(item).split("\n"));
  const indented = lines.map((line) => {
    if (line.startsWith("}")) depth--;
    const indent = "    ".repeat(depth);
    if (line.endsWith("{")) depth++;
    return `${indent}${line}\n`;
  });
  return indented.join("");
}

export function inputOf(draft: Draft): string {
  const known = [...nodesOf(draft.items.get("main") as Code)].map((node) => node.input ?? "");
  const text = [...known, ...draft.tail].join("");
  return draft.cutShort ? text.replace(/\r?\n$/, "") : text;
}

export function featuresOf(node: Code): EsoFeature[] {
  return [...nodesOf(node)].flatMap((each) => each.features ?? []);
}
