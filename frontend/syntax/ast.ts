/** The source as written. Names are not yet resolved, and nothing has a type. Every node has its exact span. */
import type { Span } from "../source.ts";

interface Node {
  readonly span: Span;
}

export interface Name extends Node {
  readonly text: string;
}

export type TypeSyntax = Node &
  (
    | { readonly kind: "named"; readonly name: Name; readonly args: readonly TypeSyntax[] }
    | { readonly kind: "array"; readonly element: TypeSyntax }
    | { readonly kind: "tuple"; readonly items: readonly TypeSyntax[] }
    | { readonly kind: "function"; readonly params: readonly TypeSyntax[]; readonly result?: TypeSyntax }
  );

export type TypeOf<Kind extends TypeSyntax["kind"]> = Extract<TypeSyntax, { kind: Kind }>;

interface Bounds {
  readonly start?: Expression;
  readonly end?: Expression;
  readonly inclusive: boolean;
}

export type Pattern = Node &
  (
    | { readonly kind: "literal"; readonly value: Expression }
    /** A new variable, `_`, a constant or `None`. `inner` follows an `@`. */
    | { readonly kind: "name"; readonly name: Name; readonly inner?: Pattern }
    | ({ readonly kind: "range" } & Bounds)
    | { readonly kind: "tuple"; readonly items: readonly Pattern[] }
    /** The `..` that stands for any number of items. */
    | { readonly kind: "rest" }
    | { readonly kind: "or"; readonly options: readonly Pattern[] }
    /** A variant or a struct. `hasRest` is a `..` among its fields. */
    | {
        readonly kind: "variant";
        readonly owner?: Name;
        readonly name: Name;
        readonly items?: readonly Pattern[];
        readonly fields?: readonly FieldPattern[];
        readonly hasRest: boolean;
      }
  );

export type PatternOf<Kind extends Pattern["kind"]> = Extract<Pattern, { kind: Kind }>;

export interface FieldPattern extends Node {
  readonly name: Name;
  readonly pattern: Pattern;
}

export interface FieldValue extends Node {
  readonly name: Name;
  readonly value: Expression;
}

export interface ClosureParam extends Node {
  readonly pattern: Pattern;
  readonly type?: TypeSyntax;
}

/** With a pattern it is an `if let` or a `while let`, and the condition is the value to match. */
export interface Branch extends Node {
  readonly pattern?: Pattern;
  readonly condition: Expression;
  readonly body: Block;
}

export interface Arm extends Node {
  readonly pattern: Pattern;
  readonly guard?: Expression;
  readonly body: Statement;
}

export type Expression = Node &
  (
    | { readonly kind: "number"; readonly value: number }
    | { readonly kind: "char"; readonly value: number }
    | { readonly kind: "bool"; readonly value: number }
    | { readonly kind: "string"; readonly bytes: readonly number[] }
    /** The text between its braces is held as `string` parts, whose spans have no quotes. */
    | { readonly kind: "format"; readonly parts: readonly Expression[] }
    | { readonly kind: "name"; readonly name: Name }
    /** The value that `let x;` lacks. The checker reports it, since the mend depends on the type. */
    | { readonly kind: "missing" }
    /** In round brackets. */
    | { readonly kind: "group"; readonly inner: Expression }
    | { readonly kind: "tuple"; readonly items: readonly Expression[] }
    | { readonly kind: "list"; readonly items: readonly Expression[] }
    | { readonly kind: "repeat"; readonly item: Expression; readonly count: Expression }
    | ({ readonly kind: "range" } & Bounds)
    | { readonly kind: "record"; readonly name: Name; readonly fields: readonly FieldValue[] }
    /** A variant, or `Map::new()`. */
    | {
        readonly kind: "path";
        readonly owner: TypeOf<"named">;
        readonly name: Name;
        readonly args?: readonly Expression[];
        readonly fields?: readonly FieldValue[];
      }
    /** With a range for its index, it is a slice. */
    | { readonly kind: "index"; readonly array: Expression; readonly index: Expression }
    | { readonly kind: "field"; readonly record: Expression; readonly name: Name }
    /** `a.f(b)` is held as `f(a, b)`. */
    | {
        readonly kind: "call";
        readonly name: Name;
        readonly args: readonly Expression[];
        readonly isMethod: boolean;
      }
    | {
        readonly kind: "closure";
        readonly params: readonly ClosureParam[];
        readonly result?: TypeSyntax;
        readonly body: Statement;
      }
    | { readonly kind: "cast"; readonly operand: Expression; readonly type: TypeSyntax }
    | { readonly kind: "unary"; readonly operator: Name; readonly operand: Expression }
    | {
        readonly kind: "binary";
        readonly operator: Name;
        readonly left: Expression;
        readonly right: Expression;
      }
    | { readonly kind: "block"; readonly body: Block }
    | { readonly kind: "loop"; readonly body: Block }
    | { readonly kind: "if"; readonly branches: readonly Branch[]; readonly otherwise?: Block }
    | { readonly kind: "match"; readonly subject: Expression; readonly arms: readonly Arm[] }
  );

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export function ungrouped(expression: Expression): Expression {
  return expression.kind === "group" ? ungrouped(expression.inner) : expression;
}

export interface Block extends Node {
  readonly statements: readonly Statement[];
  /** No `;` follows the last statement, so an expression there is the block's value. */
  readonly hasTail: boolean;
}

export interface Definition extends Node {
  readonly kind: "let" | "const";
  readonly name: Name;
  readonly type?: TypeSyntax;
  readonly value: Expression;
}

/** Text that was skipped after a syntax error. It may have declared any name in it. */
export interface Broken extends Node {
  readonly kind: "broken";
  readonly names: readonly string[];
  /** The name after its `let`, `fn` or the like. */
  readonly declared?: string;
}

export type Statement =
  | Definition
  | Broken
  | (Node &
      (
        | { readonly kind: "expression"; readonly value: Expression }
        /** A `let` with a pattern. */
        | {
            readonly kind: "unpack";
            readonly pattern: Pattern;
            readonly type?: TypeSyntax;
            readonly value: Expression;
            readonly otherwise?: Block;
          }
        /** The operator of `+=` is `+`. */
        | {
            readonly kind: "assign";
            readonly target: Expression;
            readonly operator?: Name;
            readonly value: Expression;
          }
        | ({ readonly kind: "while" } & Branch)
        | {
            readonly kind: "for";
            readonly pattern: Pattern;
            readonly subject: Expression;
            readonly body: Block;
          }
        | { readonly kind: "continue" }
        | { readonly kind: "break"; readonly value?: Expression }
        | { readonly kind: "return"; readonly value?: Expression }
      ));

export type StatementOf<Kind extends Statement["kind"]> = Extract<Statement, { kind: Kind }>;

export interface TypedName extends Node {
  readonly isMut: boolean;
  readonly name: Name;
  readonly type: TypeSyntax;
}

interface Generic extends Node {
  readonly name: Name;
  readonly typeParams: readonly Name[];
}

export interface FunctionItem extends Generic {
  readonly kind: "fn";
  readonly params: readonly TypedName[];
  readonly result?: TypeSyntax;
  /** Absent if its braces do not match, since its scopes are then anyone's guess. */
  body?: Block;
}

export interface StructItem extends Generic {
  readonly kind: "struct";
  readonly fields: readonly TypedName[];
}

/** It has items in round brackets, fields in braces, or neither. */
export interface Variant extends Node {
  readonly name: Name;
  readonly items?: readonly TypeSyntax[];
  readonly fields?: readonly TypedName[];
}

export interface EnumItem extends Generic {
  readonly kind: "enum";
  readonly variants: readonly Variant[];
}

export interface ImportItem extends Node {
  readonly kind: "import";
  readonly specifier: string;
  readonly path: Span;
}

export type TypeItem = StructItem | EnumItem;
export type Declaration = FunctionItem | TypeItem | Definition;
export type Item = Declaration | ImportItem | Broken;
