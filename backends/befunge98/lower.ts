/** Rewrites of the IR that bring it closer to the machine. */

import { mentions } from "../../ir/analysis/variables.ts";
import type { Builder } from "../../ir/builder.ts";
import { isLogic, lengthRange, load, negation, rangeOf, splitOffset, toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { isComparison, MIRRORED } from "../../ir/ops.ts";
import { inPlaceOf, rewriteProgram, rewriteProgramBodies, withRange } from "../../ir/passes/rewrite.ts";
import { add, sub } from "../../ir/primitives/definitions.ts";
import { ZERO } from "../../ir/primitives/input.ts";
import type { ArrayVar, Cell, Expr, ExprOf, Func, Program, Statement } from "../../ir/program.ts";
import { BOOL, INT_MAX, INT_MIN, isWithin, type Range, union } from "../../ir/range.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { arraysOf, mapExprs, mapOperands, operandsOf } from "../../ir/walk.ts";
import type { EmitOptions } from "../backend.ts";
import { initializeGlobals, lowerWithAppends, setAtStart } from "../graph/storage.ts";
import type { Abilities } from "./dialects.ts";

const DIGIT = { min: 0, max: 9 };

/** Changes the program. Gives the function that prints a number, whose code the back end supplies, if any. */
export function lower(
  program: Program,
  abilities: Abilities,
  { afterRewrite }: EmitOptions,
): Func | undefined {
  const printer = abilities.afterNumber === "" ? undefined : lowerNumbers(program, abilities.afterNumber);
  afterRewrite?.("lowerNumbers", program);
  // Globals come last, since arrays make new ones.
  for (const rewrite of [lowerArrays, lowerLogic, initializeGlobals]) {
    rewrite(program);
    afterRewrite?.(rewrite.name, program);
  }
  return printer;
}

/** `.` prints a space after the number. So a `write_int` stays only before a `write_text` that starts with one. */
function lowerNumbers(program: Program, afterNumber: string): Func | undefined {
  const place = new RoutinePlace("write_int");
  let printer: Func | undefined;
  const print = (b: Builder, value: Expr): void => {
    const range = rangeOf(value);
    if (isWithin(range, DIGIT)) return b.writeByte(add(value, ZERO));
    const number = printer?.params[0] ?? b.cell("number", range);
    number.range = union(number.range, range);
    printer ??= {
      name: "write_int",
      params: [number],
      body: [{ kind: "write_int", value: toExpr(number), at: place }],
    };
    place.usedAt(b.at);
    b.call(printer, [value]);
  };
  rewriteProgramBodies(program, (original) => {
    const body = original.map((statement, index) =>
      original[index - 1]?.kind === "write_int" ? asText(statement) : statement,
    );
    return body.flatMap((statement, index) => {
      const next = body[index + 1];
      const isSpaced = next?.kind === "write_text" && next.bytes[0] === afterNumber.charCodeAt(0);
      return statement.kind !== "write_int" || isSpaced
        ? statement
        : inPlaceOf(statement, (b) => print(b, statement.value));
    });
  });
  return printer;
}

function asText(statement: Statement): Statement {
  if (statement.kind !== "write_byte" || statement.value.kind !== "const") return statement;
  return { kind: "write_text", bytes: [statement.value.value], at: statement.at };
}

/**
 * Each array gets a cell for its last index, so that only `load` and `store` are left. That is cheaper than its
 * length: Befunge compares only by `>`, and an index on the stack is out of bounds if it is above the last.
 */
function lowerArrays(program: Program): void {
  const lasts = new Map<ArrayVar, Cell>();
  const lastOf = (array: ArrayVar): Cell =>
    obtain(lasts, array, () => ({
      name: `${array.name}.last`,
      global: true,
      range: shifted(lengthRange(array), -1),
    }));
  const last = (length: ExprOf<"length">): Expr =>
    withRange(toExpr(lastOf(length.array)), shifted(rangeOf(length), -1));
  const lowered = (expr: Expr): Expr => {
    const { base, offset } = splitOffset(expr);
    if (base.kind === "length" && offset < INT_MAX)
      return withRange(plus(last(base), offset + 1), rangeOf(expr));
    if (expr.kind === "binary" && isComparison(expr.op)) {
      const isMirrored = expr.left.kind === "length";
      const [op, other, length] = isMirrored
        ? [MIRRORED[expr.op], expr.right, expr.left]
        : [expr.op, expr.left, expr.right];
      if (length.kind === "length" && other.kind === "const" && other.value > INT_MIN) {
        return { ...expr, op, left: toExpr(other.value - 1), right: last(length) };
      }
      if (length.kind === "length" && (op === "lt" || op === "ge")) {
        return { ...expr, op: op === "lt" ? "le" : "gt", left: lowered(other), right: last(length) };
      }
    }
    return mapOperands(expr, lowered);
  };
  const arrays = arraysOf(program);
  for (const array of arrays) array.sparse = true;
  lowerWithAppends(program, (b, action) => {
    if (action.kind === "append") {
      const { array, values, replaces } = action;
      const cell = lastOf(array);
      const isOne =
        !replaces && values.length === 1 && !mentions(values[0], (variable) => variable === array);
      const index = (offset: number): Expr => (replaces ? toExpr(offset - 1) : plus(toExpr(cell), offset));
      if (isOne) b.set(cell, index(1));
      for (const [offset, value] of values.entries())
        b.store(array, index(isOne ? 0 : offset + 1), lowered(value));
      if (!isOne) b.set(cell, index(values.length));
    } else if (action.kind === "pop") {
      const cell = lastOf(action.array);
      if (action.cell) b.set(action.cell, load(action.array, cell));
      b.set(cell, sub(cell, 1));
    } else b.append([mapExprs(action, lowered)]);
  });
  setAtStart(program, new Map([...lasts.values()].map((cell) => [cell, -1])));
}

function plus(value: Expr, offset: number): Expr {
  return offset === 0 ? value : add(value, offset);
}

function shifted({ min, max }: Range, offset: number): Range {
  return { min: min + offset, max: max + offset };
}

/** `&&` and `||` become `if` where their right side must not run. Elsewhere they are arithmetic. */
function lowerLogic(program: Program): void {
  rewriteProgram(program, (statement) =>
    inPlaceOf(statement, (b) => {
      const value = (expr: Expr): Expr => {
        if (!isLogic(expr) || isHarmless(expr.right)) return mapOperands(expr, value);
        const truth = b.let("truth", value(expr.left), BOOL);
        b.if(expr.op === "and" ? truth : negation(toExpr(truth)), () => b.set(truth, value(expr.right)));
        return toExpr(truth);
      };
      b.add(
        mapExprs(statement, (expr) => (needsBranches(expr, statement.kind === "if") ? value(expr) : expr)),
      );
    }),
  );
}

/** Whether it may be evaluated where the program would skip it. */
function isHarmless(expr: Expr): boolean {
  if (expr.kind === "load" || (expr.kind === "unary" && expr.op !== "not")) return false;
  if (expr.kind === "binary" && !isLogic(expr) && !isComparison(expr.op)) return false;
  return operandsOf(expr).every(isHarmless);
}

/** At the top of a condition, the graph makes branches of logic by itself. */
function needsBranches(expr: Expr, isCondition: boolean): boolean {
  if (isLogic(expr) && !isCondition && !isHarmless(expr.right)) return true;
  const passesOn = isCondition && (isLogic(expr) || (expr.kind === "unary" && expr.op === "not"));
  return operandsOf(expr).some((operand) => needsBranches(operand, passesOn));
}
