/** The kind of operation at each place of a program, for a back end that does not name it. */
import { type BinaryOp, isBitOp } from "../../../ir/ops.ts";
import type { Expr, Position, Program, Statement } from "../../../ir/program.ts";
import { RUNTIME_FILE } from "../../../ir/runtime-place.ts";
import { exprsOf, functionsOf, walkBody, walkExprs } from "../../../ir/walk.ts";

const BY_OPERATOR: Partial<Record<BinaryOp, string>> = {
  add: "add",
  sub: "add",
  mul: "multiply",
  div: "divide",
  rem: "divide",
};

const BY_STATEMENT: Partial<Record<Statement["kind"], string>> = {
  set: "copy",
  divmod: "divide",
  store: "store",
  push: "push",
  push_int: "push",
  extend: "push",
  pop: "pop",
  each: "load",
  read: "read",
  read_line: "read",
  write_byte: "print",
  write_int: "print",
  write_text: "print",
  call: "call",
  fault: "check",
};

/** The routines that the compiler supplies are named for what they do. */
const BY_ROUTINE: readonly (readonly [RegExp, string])[] = [
  [/^(read|peek|decode)/i, "read"],
  [/^(write|print|to_string)/i, "print"],
  [/^(check|report)/i, "check"],
  [/^(bit|shift|halve)/i, "bits"],
  [/^mul/i, "multiply"],
  [/div|^rem/i, "divide"],
];

export function operationsIn(program: Program): (at: Position) => string {
  const operations = new Map<string, string>();
  const keyOf = ({ file, line, column }: Position): string => `${line}:${column}:${file}`;
  const note = (at: Position | undefined, operation: string | undefined): void => {
    if (at && operation && (operations.get(keyOf(at)) ?? "copy") === "copy")
      operations.set(keyOf(at), operation);
  };
  for (const { body } of functionsOf(program)) {
    walkExprs(body, (expr) => note(expr.at, operationOf(expr)));
    walkBody(body, (statement) => {
      // A statement that only computes is named for its outermost operator.
      const [value] = statement.kind === "set" || statement.kind === "return" ? exprsOf(statement) : [];
      note(statement.at, (value && operationOf(value)) ?? BY_STATEMENT[statement.kind]);
    });
  }
  return (at) => {
    if (at.file !== RUNTIME_FILE) return operations.get(keyOf(at)) ?? "control";
    return BY_ROUTINE.find(([name]) => name.test(at.within ?? ""))?.[1] ?? "other routines";
  };
}

function operationOf(expr: Expr): string | undefined {
  if (expr.kind === "binary") return BY_OPERATOR[expr.op] ?? (isBitOp(expr.op) ? "bits" : "compare");
  return expr.kind === "load" ? "load" : undefined;
}
