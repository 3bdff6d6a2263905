/** Splits the paths by a truth value, without working the value out. */
import { isConstant, isLogic, rangeOf } from "../../ir/expr.ts";
import { BINARY, type Comparison, UNARY } from "../../ir/ops.ts";
import type { Cell, Expr, ExprOf } from "../../ir/program.ts";
import { magnitude, type Range, union } from "../../ir/range.ts";
import { walkExpr } from "../../ir/walk.ts";
import { type LengthTest, lengthTests } from "./arrays/ends.ts";
import type { Expressions } from "./expressions.ts";
import { isKnown } from "./flow/contents.ts";
import { inverse, type Path, type Split } from "./flow/flow.ts";
import type { Stored, Value } from "./flow/machine.ts";
import { shiftOf } from "./numbers/arithmetic.ts";
import { comparison, hasMoreDigits } from "./numbers/comparison.ts";
import { within } from "./numbers/narrow.ts";

const COMPARISONS: ReadonlySet<string> = new Set<Comparison>(["eq", "ne", "lt", "le", "gt", "ge"]);

/** Past this, working a condition out is shorter than testing for each run of values that meets it. */
const MOST_RUNS = 24;

export function condition(x: Expressions, expr: Expr): Split {
  const { m } = x;
  const range = rangeOf(expr);
  if (isKnown(range)) return range.min ? { yes: m.flow.leave(), no: [] } : { yes: [], no: m.flow.leave() };
  const tabled = byTable(x, expr);
  if (tabled) return tabled;
  if (expr.kind === "unary" && expr.op === "not") return inverse(condition(x, expr.operand));
  if (isLogic(expr)) {
    const facing = expr.op === "and" ? (split: Split): Split => split : inverse;
    const first = facing(condition(x, expr.left));
    const second = facing(m.flow.splitFrom(first.yes, () => condition(x, expr.right)));
    return facing({ yes: second.yes, no: [...first.no, ...second.no] });
  }
  const lengths = lengthTests(expr);
  if (lengths) {
    const found = allOf(x, lengths.tests);
    return lengths.negated ? inverse(found) : found;
  }
  const quotient =
    expr.kind === "binary" &&
    expr.op === "ne" &&
    isConstant(expr.right, 0) &&
    shiftedDown(expr.left, m.radix);
  if (quotient) return hasMoreDigits(m, x.value(quotient.value), quotient.places);
  if (expr.kind !== "binary" || !COMPARISONS.has(expr.op)) return comparison(m, "ne", x.value(expr), 0);
  return comparison(m, expr.op as Comparison, leftOperand(x, expr), x.value(expr.right));
}

function allOf(x: Expressions, tests: readonly LengthTest[]): Split {
  const { flow } = x.m;
  const no: Path[] = [];
  for (const { array, than, holds } of tests) {
    const longer = array && flow.reachable ? x.arrays.isLonger(array, than) : { yes: [], no: flow.leave() };
    const found = holds ? longer : inverse(longer);
    no.push(...found.no);
    flow.paths = found.yes;
  }
  return { yes: flow.leave(), no };
}

/** The expression as a value without its lowest digits, if it is one. */
function shiftedDown(expr: Expr, radix: number): { value: Expr; places: number } | undefined {
  if (expr.kind !== "binary" || expr.op !== "div" || expr.right.kind !== "const" || expr.right.value <= 1)
    return undefined;
  const { places, rest } = shiftOf(expr.right.value, radix);
  const inner = shiftedDown(expr.left, radix) ?? { value: expr.left, places: 0 };
  return rest === 1 ? { value: inner.value, places: inner.places + places } : undefined;
}

/** Whether a remainder is 0 does not depend on its sign. */
function leftOperand(x: Expressions, { op, left, right }: ExprOf<"binary">): Value {
  const isZeroTest = (op === "eq" || op === "ne") && right.kind === "const" && right.value === 0;
  if (!isZeroTest || left.kind !== "binary" || left.op !== "rem") return x.value(left);
  const range = { min: 0, max: magnitude(rangeOf(left)) };
  return x.divide(left.left, left.right, { remainder: { range } }).remainder as Stored;
}

/** A condition on one narrow cell is a set of values, whatever its form. */
function byTable(x: Expressions, expr: Expr): Split | undefined {
  const { m } = x;
  const subject = subjectOf(expr);
  if (!subject || !x.representation.isNarrowCell(subject.cell)) return undefined;
  const runs = runsOf(expr, subject.range);
  if (runs.length > MOST_RUNS) return undefined;
  const value = m.read(subject.cell, subject.range);
  const width = (truth: boolean): number =>
    runs.reduce((sum, run) => sum + (run.truth === truth ? run.max - run.min + 4 : 0), 0);
  const sought = width(true) <= width(false);
  const found: Path[] = [];
  for (const run of runs.filter(({ truth }) => truth === sought)) {
    const { yes, no } = within(m, value.slot, run);
    found.push(...yes);
    m.flow.paths = no;
  }
  for (let use = 0; use < subject.uses; use++) m.drop(value);
  const split = { yes: found, no: m.flow.leave() };
  return sought ? split : inverse(split);
}

function subjectOf(expr: Expr): { cell: Cell; range: Range; uses: number } | undefined {
  const reads: ExprOf<"cell">[] = [];
  let plain = true;
  walkExpr(expr, (part) => {
    if (part.kind === "cell") reads.push(part);
    plain &&= part.kind !== "load" && part.kind !== "length";
  });
  if (!plain || reads.length === 0 || reads.some(({ cell }) => cell !== reads[0].cell)) return undefined;
  return { cell: reads[0].cell, range: reads.map(rangeOf).reduce(union), uses: reads.length };
}

function runsOf(expr: Expr, { min, max }: Range): (Range & { truth: boolean })[] {
  const runs: { min: number; max: number; truth: boolean }[] = [];
  for (let value = min; value <= max; value++) {
    const truth = valueAt(expr, value) !== 0;
    const last = runs.at(-1);
    if (last?.truth === truth) last.max = value;
    else runs.push({ min: value, max: value, truth });
  }
  return runs;
}

/** The expression's value, given that of its one variable. A fault cannot happen, so any value will do for one. */
function valueAt(expr: Expr, cell: number): number {
  if (expr.kind === "const") return expr.value;
  if (expr.kind === "unary") return Number(UNARY[expr.op].apply(valueAt(expr.operand, cell))) || 0;
  if (expr.kind !== "binary") return cell;
  return Number(BINARY[expr.op].apply(valueAt(expr.left, cell), valueAt(expr.right, cell))) || 0;
}
