/** The places in esoc's own source that the score is about: every mutant that can be made, and every branch. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { type ESTree, parseSync } from "vite";
import { findFiles } from "../../src/support/files/find.ts";
import { packagePath } from "../../src/support/files/package.ts";

export const PARTS = {
  "front end": "frontend/",
  passes: "ir/",
  "back ends": "backends/",
  interpreters: "runtime/",
} as const;

/** Files whose work is not to decide what a valid program prints, or that both sides of a comparison share. */
const LEFT_OUT = [
  // The tree evaluator runs what the parser and the checker made. Their tests are in tests/frontend.
  /^frontend\/(?!desugar\/|lower\/)/,
  // The IR's own text, checks and oracle.
  /^ir\/(?:parse|print|verify|evaluate|evaluator-input)\.ts/,
  // Estimates and searches, which choose among right programs.
  /\/(?:costs?|weights|frequency|search|casting|diction)\.ts$/,
  // What only a debugger, a profile or a limit sees.
  /\/(?:view|source-map|runtime-place|session|random)\.ts$/,
];

export interface Site {
  readonly file: string;
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

export interface Probe extends Site {
  readonly kind: "line" | "branch";
  /** A statement in a list, a statement that stands alone, or an expression. */
  readonly form: "listed" | "alone" | "expression";
}

export interface Mutant extends Site {
  /** The same for as long as the file's name and the mutated text are. */
  readonly id: string;
  readonly sound: string;
  readonly faulty: string;
}

type Node = ESTree.Node;

// biome-ignore format: a table
const SWAPS: Readonly<Record<string, readonly string[]>> = {
  "<": ["<=", ">="], "<=": ["<", ">"], ">": [">=", "<="], ">=": [">", "<"], "===": ["!=="], "!==": ["==="],
  "+": ["-"], "-": ["+"], "*": ["+"], "&": ["|"], "|": ["&"], "<<": [">>"], ">>": ["<<"],
  "&&": ["||"], "||": ["&&"], "+=": ["-="], "-=": ["+="],
};

const REPORT =
  /^(?:\{\s*)?(?:throw\b|[\w.]*profile\[|(?:return )?(?:this\.|new )?(?:fail|refuse|report|warn|unportable|Stop)\()/;

export function sourceFiles(): string[] {
  const folders = Object.values(PARTS).map(packagePath);
  return findFiles(folders, (path) => path.endsWith(".ts"))
    .map((path) => relative(packagePath("."), path))
    .filter((file) => !LEFT_OUT.some((pattern) => pattern.test(file)));
}

export function sitesIn(file: string, text = readFileSync(packagePath(file), "utf8")) {
  const probes: Probe[] = [];
  const mutants: Mutant[][] = [];
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const siteOf = ({ start, end }: Node): Site => {
    return { file, start, end, line: starts.findLastIndex((offset) => offset <= start) + 1 };
  };
  const textOf = ({ start, end }: Node): string => text.slice(start, end);
  const seen = new Map<string, number>();
  const visit = (node: Node, parent: Node | undefined): void => {
    if (isPassedOver(node, parent, textOf)) return;
    const probe = parent && probeOf(node, parent);
    if (probe) probes.push({ ...siteOf(node), ...probe });
    const made = mutationsOf(node, parent, textOf).map((faulty): Mutant => {
      const key = [file, textOf(node), faulty].join("\n").replace(/\s+/g, " ");
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { ...siteOf(node), id: hashOf(`${key} ${seen.get(key)}`), sound: textOf(node), faulty };
    });
    if (made.length > 0) mutants.push(made);
    for (const child of Object.values(node).flat()) if (typeof child?.type === "string") visit(child, node);
  };
  visit(parseSync(file, text).program, undefined);
  return { probes, mutants };
}

/** Each site has the same chance, and gives one mutant. An edit elsewhere changes the draw as little as it can. */
export function draw(sites: readonly (readonly Mutant[])[], seed: number, count: number): Mutant[] {
  const ranked = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
    items
      .map((item) => ({ item, rank: hashOf(`${seed} ${keyOf(item)}`) }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .map(({ item }) => item);
  return ranked(sites, ([{ id }]) => `site ${id}`)
    .slice(0, count)
    .map((mutants) => ranked(mutants, ({ id }) => id)[0]);
}

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 10);
}

/** Types and keys; what a debugger or a profile asks; and code that reports an error, with an `if` round only that. */
function isPassedOver(node: Node, parent: Node | undefined, textOf: (node: Node) => string): boolean {
  if (node.type.startsWith("TS")) return !("expression" in node);
  if (parent && "key" in parent && parent.key === node) return true;
  if (node.type === "CatchClause") return true;
  if (/^(?:MethodDefinition|Property)$/.test(node.type) && /^(?:view|offset)(?:\(|: \()/.test(textOf(node)))
    return true;
  const reported = node.type === "IfStatement" && !node.alternate ? node.consequent : node;
  return (
    reported.type.endsWith("Statement") &&
    REPORT.test(textOf(reported)) &&
    (reported.type !== "BlockStatement" || reported.body.length === 1)
  );
}

function probeOf(node: Node, parent: Node): Pick<Probe, "kind" | "form"> | undefined {
  switch (parent.type) {
    case "BlockStatement":
      return { kind: "line", form: "listed" };
    case "SwitchCase":
      if (node === parent.test) return undefined;
      return { kind: node === parent.consequent[0] ? "branch" : "line", form: "listed" };
    case "IfStatement":
      return node === parent.test ? undefined : { kind: "branch", form: "alone" };
    case "ConditionalExpression":
      return node === parent.test ? undefined : { kind: "branch", form: "expression" };
    case "LogicalExpression":
      return node === parent.right ? { kind: "branch", form: "expression" } : undefined;
    case "ArrowFunctionExpression":
      return node === parent.body && parent.expression ? { kind: "line", form: "expression" } : undefined;
    default:
      return undefined;
  }
}

/** The expressions that may stand in the node's place. */
function mutationsOf(node: Node, parent: Node | undefined, textOf: (node: Node) => string): string[] {
  const isTest =
    (parent?.type === "IfStatement" || parent?.type === "ConditionalExpression") && parent.test === node;
  const forced = isTest ? ["true", "false"] : [];
  switch (node.type) {
    case "BinaryExpression":
    case "LogicalExpression": {
      const [left, right] = [textOf(node.left), textOf(node.right)];
      const swapped = (SWAPS[node.operator] ?? []).map((operator) => `(${left}) ${operator} (${right})`);
      return [...swapped, ...(["&&", "||"].includes(node.operator) ? [left, right] : []), ...forced];
    }
    case "AssignmentExpression": {
      const swapped = (SWAPS[node.operator] ?? []).map(
        (to) => `${textOf(node.left)} ${to} ${textOf(node.right)}`,
      );
      return [...swapped, ...(parent?.type === "ExpressionStatement" ? ["undefined"] : [])];
    }
    case "UnaryExpression":
      return node.operator === "!" || node.operator === "-" ? [textOf(node.argument), ...forced] : forced;
    case "Literal":
      if (typeof node.value === "number") return [String(node.value + 1), String(node.value - 1)];
      return typeof node.value === "boolean" ? [String(!node.value)] : [];
    case "CallExpression": {
      const other = { "Math.min": "Math.max", "Math.max": "Math.min" }[textOf(node.callee)];
      if (other) return [other + textOf(node).slice(other.length)];
      return parent?.type === "ExpressionStatement" && node.callee.type !== "Super" ? ["undefined"] : forced;
    }
    default:
      return forced;
  }
}
