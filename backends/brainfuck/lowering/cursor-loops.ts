/** Chooses the loops that run as cursor loops (../arrays/cursor.ts), and gives each a single way out. */
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { isLocal } from "../../../ir/analysis/variables.ts";
import { lengthRange } from "../../../ir/expr.ts";
import { inPlaceOf, rewriteProgram } from "../../../ir/passes/rewrite.ts";
import { eq } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Expr, Label, Program, Statement, StatementOf } from "../../../ir/program.ts";
import { clamp, exactly } from "../../../ir/range.ts";
import {
  arraysIn,
  bodiesOf,
  cellsIn,
  exprsOf,
  functionsOf,
  operandsOf,
  rewriteBody,
  someStatement,
  walkBody,
  walkExpr,
} from "../../../ir/walk.ts";
import { indexEnd, lengthTests } from "../arrays/ends.ts";
import { hasFixedFormat } from "../arrays/rows.ts";
import { countingFor } from "../flow/counting.ts";
import { fitsCell } from "../numbers/representation.ts";
import { wholeRowOperation } from "./each.ts";
import type { Tuning } from "./tuning.ts";

export type Loop = StatementOf<"loop" | "each">;

/** The base of each cursor loop: the array whose end it follows, or that an `each` walks along. */
export type CursorLoops = ReadonlyMap<Label, ArrayVar>;

/** Every move in a cursor loop is a column long, so a long or heavy body loses more than the loop gains. */
const MOST_STATEMENTS = 60;
const MOST_WIDE_VARIABLES = 6;

/** A loop this short, with nothing wide and no input, is cheaper as a cursor loop even along a short array. */
const LIGHT_STATEMENTS = 8;

const SHORT_ARRAY = 24;

/** The furthest from the cursor that an access may be. */
const MOST_COLUMNS = 2;

export function chooseCursorLoops(program: Program): CursorLoops {
  const slow = slowArrays(program);
  const loops = new Map<Label, ArrayVar>();
  const choose = (statement: Statement): void => {
    const base = isLoop(statement) && baseOf(statement);
    if (base && gainsByCursor(statement, slow)) loops.set(statement.label, base);
    else for (const body of bodiesOf(statement)) body.forEach(choose);
  };
  for (const { body } of functionsOf(program)) body.forEach(choose);
  return loops;
}

/** To be linear gains little if an array is short, or if another loop over it is quadratic anyway. */
function gainsByCursor(loop: Loop, slow: ReadonlySet<ArrayVar>): boolean {
  const arrays = [...arraysIn([loop])];
  const isNarrow = arrays.every(hasFixedFormat) && [...cellsIn([loop])].every(({ range }) => fitsCell(range));
  if (isNarrow && isLight(loop)) return true;
  return arrays.every((array) => lengthRange(array).max > SHORT_ARRAY && !slow.has(array));
}

function isLoop(statement: Statement): statement is Loop {
  return statement.kind === "loop" || statement.kind === "each";
}

/** The arrays whose elements are reached from the header again and again, even if every loop that can be a cursor loop is. */
function slowArrays(program: Program): Set<ArrayVar> {
  const slow = new Set<ArrayVar>();
  const visit = (body: Body, repeats: boolean): void => {
    for (const statement of body) {
      if (isLoop(statement) && baseOf(statement)) continue;
      if (
        (statement.kind === "each" && !wholeRowOperation(statement)) ||
        (statement.kind === "store" && repeats)
      )
        slow.add(statement.array);
      for (const root of repeats ? exprsOf(statement) : [])
        walkExpr(root, (expr) => expr.kind === "load" && slow.add(expr.array));
      for (const inner of bodiesOf(statement)) visit(inner, repeats || isLoop(statement));
    }
  };
  for (const func of functionsOf(program)) visit(func.body, func !== program.main);
  return slow;
}

function fitsCursor({ body }: Loop): boolean {
  let size = 0;
  const isHeavy = (expr: Expr): boolean => {
    if (expr.kind !== "binary" || (expr.op !== "mul" && expr.op !== "div" && expr.op !== "rem"))
      return operandsOf(expr).some(isHeavy);
    return expr.right.kind !== "const" || isHeavy(expr.left);
  };
  const isTooMuch = (statement: Statement): boolean =>
    statement.kind === "call" ||
    ++size > MOST_STATEMENTS ||
    (statement.kind === "divmod" && statement.right.kind !== "const") ||
    exprsOf(statement).some(isHeavy);
  return (
    !someStatement(body, isTooMuch) &&
    [...cellsIn(body)].filter(({ range }) => !fitsCell(range)).length <= MOST_WIDE_VARIABLES
  );
}

function isLight(loop: Loop): boolean {
  let size = 0;
  const isTooMuch = (statement: Statement): boolean => ++size > LIGHT_STATEMENTS || statement.kind === "read";
  return !someStatement(loop.body, isTooMuch);
}

/** The one array that the loop pushes to or pops from, if all else that it does with arrays is near that array's end. */
function baseOf(loop: Loop): ArrayVar | undefined {
  let base: ArrayVar | undefined;
  if (!fitsCursor(loop)) return undefined;
  if (loop.kind === "each")
    return hasFixedFormat(loop.array) || arraysIn(loop.body).size > 0 ? undefined : loop.array;
  walkBody(loop.body, (statement) => {
    if (statement.kind === "push" || statement.kind === "pop") base ??= statement.array;
  });
  if (!base) return undefined;
  const isFixed = hasFixedFormat(base);
  const isNear = (array: ArrayVar, index: Expr): boolean => {
    const end = isFixed ? indexEnd(array, index) : undefined;
    return !!end && end.array === base && Math.abs(end.offset) <= MOST_COLUMNS;
  };
  const allows = (expr: Expr): boolean => {
    if (expr.kind === "load") return isNear(expr.array, expr.index);
    const tests = isFixed ? lengthTests(expr)?.tests : undefined;
    if (!tests) return expr.kind !== "length" && operandsOf(expr).every(allows);
    return tests.every(({ array, than }) => {
      if (than.array) return !array || (than.array === base && than.offset <= MOST_COLUMNS);
      return !array || (array === base && than.offset === 0);
    });
  };
  const isAllowed = (statement: Statement): boolean => {
    if (statement.kind === "store")
      return isNear(statement.array, statement.index) && allows(statement.value);
    const moves = statement.kind === "push" || (statement.kind === "pop" && isFixed);
    return (
      (!("array" in statement) || (moves && statement.array === base)) && exprsOf(statement).every(allows)
    );
  };
  return someStatement(loop.body, (statement) => !isAllowed(statement)) ? undefined : base;
}

/** The pointer must come home before anything else happens, so every way out of a cursor loop goes by its end. */
export function giveSingleExits(program: Program, loops: CursorLoops, { wraps }: Tuning): void {
  let liveness: Liveness | undefined;
  const replacements = new Map<Label, Body>();
  for (const { body } of functionsOf(program)) {
    walkBody(body, (statement) => {
      if (!isLoop(statement) || !loops.has(statement.label)) return;
      replacements.set(
        statement.label,
        withSingleExit(statement, wraps, () => (liveness ??= new Liveness(program))),
      );
    });
  }
  rewriteProgram(
    program,
    (statement) => (isLoop(statement) && replacements.get(statement.label)) || statement,
  );
}

function withSingleExit(loop: Loop, wraps: boolean, analyse: () => Liveness): Body {
  const inner = new Set([loop.label]);
  walkBody(loop.body, (statement) => "body" in statement && inner.add(statement.label));
  const leaves = (statement: Statement): boolean =>
    statement.kind === "exit"
      ? !inner.has(statement.label)
      : statement.kind === "halt" || statement.kind === "fault";
  if (!someStatement(loop.body, leaves)) return [loop];
  const way = { name: "way out", global: false, range: { min: 0, max: 0 } };
  const ways = new Map<unknown, { number: number; onward: Statement }>();
  const body = rewriteBody(loop.body, (statement) => {
    if (!leaves(statement) && !(statement.kind === "exit" && statement.label === loop.label))
      return statement;
    const key =
      statement.kind === "exit" ? statement.label : statement.kind === "fault" ? statement.fault : undefined;
    if (leaves(statement) && !ways.has(key)) ways.set(key, { number: ways.size + 1, onward: statement });
    return inPlaceOf(statement, (b) => {
      b.set(way, ways.get(key)?.number ?? 0);
      b.exit(loop.label);
    });
  });
  way.range = { min: 0, max: ways.size };
  // The ways now meet, so a local that only one of them sets would seem to be live before the loop.
  const liveness = analyse();
  const setOnTheWay = [...ways.values()]
    .reduce((live, { onward }) => live.union(liveness.before(onward)), liveness.after(loop))
    .minus(liveness.before(loop));
  return inPlaceOf(loop, (b) => {
    for (const cell of setOnTheWay.keys().filter(isLocal)) {
      const { range } = cell;
      b.set(cell, fitsCell(range) ? countingFor(range, wraps).origin : clamp(exactly(0), range).min);
    }
    if (loop.kind === "each") b.set(way, 0);
    b.append([{ ...loop, body }]);
    for (const { number, onward } of ways.values()) b.if(eq(way, number), () => b.append([onward]));
  });
}
