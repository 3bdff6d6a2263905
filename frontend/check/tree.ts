/**
 * The checked program: names resolved, types known, and one function for each use of a generic one. Patterns
 * have become tests and `let`s. `desugar/` takes out the kinds under `Sugar`, so lowering never meets them.
 */
import type { BinaryOp, Comparison, FaultKind, ReadKind, UnaryOp } from "../../ir/ops.ts";
import type { Span } from "../source.ts";
import { ERROR, type Type } from "./types.ts";

export interface Variable {
  readonly name: string;
  /** It changes only while inference completes it. */
  type: Type;
  /** For warnings: a parameter that looks like the function's own, since it is `mut` or is given a new value. */
  seemsOwn?: boolean;
  /** For warnings: its first value is like `'a' + i`. */
  holdsCode?: boolean;
  readonly role: "local" | "parameter" | "global";
  readonly span: Span;
}

/** A scalar, or the elements of an array, or the fields of a struct. */
export type Value = number | readonly Value[];

interface NodeBase {
  readonly span: Span;
  /** The library vouches that this index, `pop`, sum or difference cannot fault. */
  readonly isSafe?: boolean;
}

export type Expr = NodeBase & { readonly type: Type } & (
    | { readonly kind: "error" }
    | Sugar
    | CheckerOnly
    | { readonly kind: "constant"; readonly value: Value; readonly name?: string }
    | { readonly kind: "variable"; readonly variable: Variable }
    | { readonly kind: "index"; readonly array: Expr; readonly index: Expr }
    /** A copy of the elements from `start` up to `end`, or to the last. */
    | { readonly kind: "slice"; readonly array: Expr; readonly start: Expr; readonly end?: Expr }
    | { readonly kind: "field"; readonly record: Expr; readonly field: number }
    | { readonly kind: "unary"; readonly op: UnaryOp; readonly operand: Expr }
    /** On scalars. `mark` is the place of the operator. */
    | {
        readonly kind: "binary";
        readonly op: BinaryOp;
        readonly left: Expr;
        readonly right: Expr;
        readonly mark: Span;
      }
    /** On arrays and structs. */
    | { readonly kind: "compare"; readonly op: Comparison; readonly left: Expr; readonly right: Expr }
    /** Arrays of one type, or strings and characters, joined. */
    | { readonly kind: "join"; readonly items: readonly Expr[]; readonly isFormat?: boolean }
    | { readonly kind: "list"; readonly items: readonly Expr[] }
    | { readonly kind: "repeat"; readonly item: Expr; readonly count: Expr }
    /** The items are in the order written, and `fields` says which field each is for. */
    | { readonly kind: "record"; readonly items: readonly Expr[]; readonly fields: readonly number[] }
    | {
        readonly kind: "call";
        readonly callee: Routine;
        readonly items: readonly Expr[];
        readonly overlaps?: readonly Overlap[];
      }
    | { readonly kind: "print"; readonly items: readonly Expr[] }
    | { readonly kind: "read"; readonly what: ReadKind }
    | { readonly kind: "read_line" }
    | { readonly kind: "len"; readonly array: Expr }
    | { readonly kind: "pop"; readonly array: Expr }
    | { readonly kind: "push"; readonly array: Expr; readonly item: Expr }
    | { readonly kind: "fault"; readonly fault: FaultKind }
  );

type Sugar =
  /** It has no value if it gives none, or if control never reaches its end. */
  | { readonly kind: "block"; readonly statements: readonly Statement[]; readonly value?: Expr }
  /** An `if` or a `match`. */
  | { readonly kind: "choice"; readonly branches: readonly Case[]; readonly otherwise?: Expr }
  | { readonly kind: "range"; readonly start: Expr; readonly end: Expr; readonly inclusive: boolean }
  /** Like a `record`, but `fields` counts the variant's own. */
  | {
      readonly kind: "variant";
      readonly variant: number;
      readonly items: readonly Expr[];
      readonly fields: readonly number[];
    };

/** These are never left in a program that has no error. */
type CheckerOnly =
  /** What the name of a parameter that takes a function means. */
  | { readonly kind: "function"; readonly routine: Routine }
  /** A call that waits to learn its type from its use, as `Map::new()` does. */
  | { readonly kind: "deferred"; readonly settle: (type: Type) => Expr | undefined };

export interface Case {
  readonly condition: Expr;
  readonly value: Expr;
}

/** The positions of two arguments, of which one is an element or field of the other. */
export interface Overlap {
  readonly part: number;
  readonly container: number;
}

export type ExprOf<Kind extends Expr["kind"]> = Extract<Expr, { kind: Kind }>;

export interface Block {
  readonly statements: readonly Statement[];
  readonly span: Span;
}

export interface Branch {
  readonly condition: Expr;
  readonly body: Block;
}

export type Statement = NodeBase &
  (
    | { readonly kind: "let"; readonly variable: Variable; readonly value: Expr }
    | { readonly kind: "assign"; readonly target: Expr; readonly value: Expr }
    /** `+=` and its kin. On an array, it is `add`. */
    | {
        readonly kind: "update";
        readonly target: Expr;
        readonly op: BinaryOp;
        readonly value: Expr;
        readonly mark: Span;
      }
    | { readonly kind: "evaluate"; readonly value: Expr }
    | { readonly kind: "if"; readonly branches: readonly Branch[]; readonly otherwise?: Block }
    | { readonly kind: "while"; readonly condition: Expr; readonly body: Block }
    | {
        readonly kind: "count";
        readonly variable: Variable;
        readonly start: Expr;
        readonly end: Expr;
        readonly inclusive: boolean;
        /** It starts from the last number of the range. */
        readonly isDescending?: boolean;
        /** Positive, and a constant or a variable that nothing changes. */
        readonly step?: Expr;
        readonly body: Block;
      }
    | { readonly kind: "each"; readonly variable: Variable; readonly array: Expr; readonly body: Block }
    | { readonly kind: "break" | "continue" }
    | { readonly kind: "return"; readonly value?: Expr }
    | { readonly kind: "block"; readonly body: Block }
  );

export type StatementOf<Kind extends Statement["kind"]> = Extract<Statement, { kind: Kind }>;

/** A function with all its types known. */
export interface Routine {
  readonly name: string;
  /** Without those that take functions. */
  params: readonly Variable[];
  readonly result: Type;
  /** The functions that this copy is made for. A closure has an empty list, and other routines have none. */
  readonly functions?: readonly Routine[];
  readonly isLibrary?: boolean;
  body: Block;
}

export interface CheckedProgram {
  readonly main: Routine;
  /** In the order in which they run. Each routine is the one `let` that gives the global its first value. */
  readonly globals: readonly { readonly variable: Variable; readonly initializer: Routine }[];
}

/** In the order of evaluation. Those of a `block` or a `choice` are not listed. */
export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "index":
      return [expr.array, expr.index];
    case "slice":
      return [expr.array, expr.start, ...(expr.end ? [expr.end] : [])];
    case "range":
      return [expr.start, expr.end];
    case "field":
      return [expr.record];
    case "unary":
      return [expr.operand];
    case "binary":
    case "compare":
      return [expr.left, expr.right];
    case "repeat":
      return [expr.item, expr.count];
    case "len":
    case "pop":
      return [expr.array];
    case "push":
      return [expr.array, expr.item];
    default:
      return "items" in expr ? expr.items : [];
  }
}

/** What is left when the indices and fields are taken off: `rows` in `rows[i].name`. */
export function rootOf(expr: Expr): Expr {
  if (expr.kind === "index") return rootOf(expr.array);
  return expr.kind === "field" ? rootOf(expr.record) : expr;
}

/** The variable that the expression is, or is a part of. */
export function variableOf(expr: Expr): Variable | undefined {
  const root = rootOf(expr);
  return root.kind === "variable" ? root.variable : undefined;
}

export function hasIndex(place: Expr): boolean {
  return place.kind === "index" || (place.kind === "field" && hasIndex(place.record));
}

const STAGES = ["map", "filter", "rev", "step_by", "enumerate", "zip"];

/** Whether it gives an array that a loop over it may never need to build. */
export function isChain(expr: Expr): boolean {
  return (
    expr.kind === "range" ||
    (expr.kind === "call" && expr.callee.isLibrary === true && STAGES.includes(expr.callee.name))
  );
}

export function errorAt(span: Span): Expr {
  return { kind: "error", type: ERROR, span };
}
