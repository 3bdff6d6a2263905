/** The functions that are not written in Eso. */
import type { FaultKind, ReadKind } from "../../ir/ops.ts";
import { mend, replacing } from "../edits.ts";
import type { Span } from "../source.ts";
import { constant, evaluation, fieldOf, held, zero } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { refound } from "./collections.ts";
import { literalValue } from "./constants.ts";
import { expect, settled } from "./conversions.ts";
import type { Scope } from "./scope.ts";
import { checkPrint } from "./text.ts";
import { type Expr, errorAt, rootOf, type Statement } from "./tree.ts";
import {
  arrayOf,
  BOOL,
  CHAR,
  ERROR,
  holds,
  INT,
  isScalar,
  NONE,
  OPEN,
  STRING,
  shown,
  type Type,
} from "./types.ts";

export interface BuiltIn {
  /** Absent if it takes any number. */
  readonly arity?: number;
  readonly usage: string;
  check(scope: Scope, args: readonly Expr[], span: Span): Expr;
}

export const BUILT_INS = new Map<string, BuiltIn>(
  Object.entries({
    print: { usage: "print(a, b, ...)", check: checkPrint },
    println: {
      usage: "println(a, b, ...)",
      check: (scope, args, span) => checkPrint(scope, [...args, character(10, span)], span),
    },
    read_int: reader("read_int()", "int", INT),
    read_char: reader("read_char()", "char", CHAR),
    peek_char: reader("peek_char()", "peek", CHAR),
    read_line: {
      arity: 0,
      usage: "read_line()",
      check: (_, __, span) => ({ kind: "read_line", type: STRING, span }),
    },
    eof: {
      arity: 0,
      usage: "eof()",
      check(_, __, span) {
        const left: Expr = { kind: "read", what: "peek", type: CHAR, span };
        return { kind: "binary", op: "eq", left, right: character(0, span), mark: span, type: BOOL, span };
      },
    },
    len: onArray(1, "items.len()", (_, array, __, span) => ({ kind: "len", array, type: INT, span })),
    pop: onArray(1, "items.pop()", (scope, array, type, span) => ({
      kind: "pop",
      array: changeable(scope, array),
      type,
      span,
    })),
    push: onArray(2, "items.push(item)", (scope, array, type, span, item) => {
      scope.inference?.learn(array, arrayOf(item.type));
      const [place, value] = [changeable(scope, array), expect(scope, item, type)];
      const statements: Statement[] = [];
      const entry = scope.isTrial ? undefined : refound(place, [value], statements);
      if (!entry) return { kind: "push", array: place, item: value, type: NONE, span };
      statements.push(
        evaluation({ kind: "push", array: entry.place, item: held(statements, value), type: NONE, span }),
      );
      return { kind: "block", statements, type: NONE, span };
    }),
    /** For the library alone: whether the elements hold arrays. It is a constant, so one branch of an `if` is dropped. */
    _has_rows: onArray(1, "_has_rows(items)", (_, __, element, span) =>
      constant(Number(holds(element, ({ kind }) => kind === "array")), BOOL, span),
    ),
    /** For the library alone: a value of whatever type is wanted. */
    _blank: {
      arity: 0,
      usage: "_blank()",
      check: (_, __, span) => ({ kind: "deferred", settle: (type) => zero(type, span), type: OPEN, span }),
    },
    /** For the library alone, which cannot name the fields of every tuple: calls `_hash` on each in turn. */
    _hash_parts: {
      arity: 2,
      usage: "_hash_parts(hash, key)",
      check(scope, [hash, key], span) {
        const parts =
          key.type.kind === "struct"
            ? key.type.fields.map((_, i) => fieldOf(key, i))
            : [{ ...key, type: INT }];
        return parts.reduce((sum, part) => callLibrary(scope, "_hash", [sum, part], span), hash);
      },
    },
    /** For the library alone, which gives it a literal. */
    _fault: {
      arity: 1,
      usage: '_fault("index")',
      check(_, [text], span) {
        const fault = String.fromCharCode(...(literalValue(text) as number[])) as FaultKind;
        return { kind: "fault", fault, type: NONE, span };
      },
    },
  } satisfies Record<string, BuiltIn>),
);

/** Reports a change to a constant, or to a part of one. */
export function changeable(scope: Scope, expr: Expr): Expr {
  const root = rootOf(expr);
  if (root.kind === "constant" && root.name) {
    const { file } = root.span;
    const start = file.text.lastIndexOf(`const ${root.name} = `, root.span.start);
    // JavaScript lets the items of a constant change, but not the whole.
    const keyword =
      start >= 0 && !isScalar(root.type)
        ? replacing({ file, start, end: start + "const".length }, "let")
        : undefined;
    scope.report(
      root.span,
      `\`${root.name}\` is a constant, so it cannot change`,
      mend("declare it with `let`", keyword),
    );
  }
  return expr;
}

function character(value: number, span: Span): Expr {
  return { kind: "constant", value, type: CHAR, span: { ...span, start: span.end - 1 } };
}

function reader(usage: string, what: ReadKind, type: Type): BuiltIn {
  return { arity: 0, usage, check: (_, __, span) => ({ kind: "read", what, type, span }) };
}

function onArray(
  arity: number,
  usage: string,
  make: (scope: Scope, array: Expr, element: Type, span: Span, item: Expr) => Expr,
): BuiltIn {
  return {
    arity,
    usage,
    check(scope, args, span) {
      const array = settled(scope, args[0]);
      if (array.type.kind === "array") return make(scope, array, array.type.element, span, args[1]);
      if (array.type !== ERROR)
        scope.report(array.span, `expected an array or a string, found ${shown(array.type)}`);
      return errorAt(span);
    },
  };
}
