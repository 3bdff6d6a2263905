/**
 * Holds an index that only steps, or is set from another such or from a length, in unary: as the length of an
 * array of its own. That row is a ready path to the element, so an access needs no seek, a step is one mark more
 * or less, and a comparison with a length is one test. The number stays beside it only if something else reads it.
 */
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { assignSlots } from "../../../ir/analysis/slots.ts";
import { mentions } from "../../../ir/analysis/variables.ts";
import type { Builder } from "../../../ir/builder.ts";
import { lengthOf, splitOffset } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, rewriteProgram } from "../../../ir/passes/rewrite.ts";
import { add } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Expr, Program, Statement } from "../../../ir/program.ts";
import { exactly } from "../../../ir/range.ts";
import {
  arraysOf,
  bodiesOf,
  cellsSetBy,
  exprsOf,
  mapExprs,
  mapOperands,
  walkBody,
  walkExpr,
} from "../../../ir/walk.ts";
import { endOf, indexEnd, lengthTests, MOST_OFFSET } from "../arrays/ends.ts";
import { hasFixedFormat } from "../arrays/rows.ts";
import { SEEK_BYTES, totalsOf } from "./costs.ts";
import { estimateFrequencies } from "./frequencies.ts";

/** Each row widens every column. About this share of a program's bytes, plus its share of steps, grows with the width. */
const ROW_COST = 0.3;
const MOST_ROWS = 5;

/** A counter that stays within this is cheap in unary however seldom it is used. */
const MOST_UNUSED = 256;

/** The least value that a unary index may take. */
const LEAST = -2;

interface Unary {
  readonly array: ArrayVar;
  /** The value that an empty array stands for. */
  origin: number;
}

/** Gives whether it changed anything. Numbers that are no longer read are left for a later pass to remove. */
export function holdIndexesInUnary(program: Program): boolean {
  const liveness = new Liveness(program);
  const sources = findSteppers(liveness);
  const unaries = allocate(program, liveness, sources, findIndexes(program, liveness, sources));
  if (unaries.size === 0) return false;
  const asLength = (expr: Expr): Expr => {
    const { base, offset } = linearForm(expr);
    const unary = base?.kind === "cell" && unaries.get(base.cell);
    if (!unary) return expr;
    return offset + unary.origin === 0
      ? lengthOf(unary.array)
      : add(lengthOf(unary.array), offset + unary.origin);
  };
  const indexOf = (array: ArrayVar, index: Expr): Expr =>
    indexEnd(array, asLength(index)) ? asLength(index) : index;
  const rewrite = (original: Expr): Expr => {
    const expr = mapOperands(original, rewrite);
    if (expr.kind === "load") return { ...expr, index: indexOf(expr.array, expr.index) };
    const compared = expr.kind === "binary" && mapOperands(expr, asLength);
    return compared && lengthTests(compared) ? compared : expr;
  };
  rewriteProgram(program, (original) => {
    const statement = mapExprs(original, rewrite);
    if (statement.kind === "store") return { ...statement, index: indexOf(statement.array, statement.index) };
    const unary = statement.kind === "set" && unaries.get(statement.cell);
    return unary
      ? [...inPlaceOf(statement, (b) => assign(b, unary, asLength(statement.value))), statement]
      : statement;
  });
  return true;
}

/** The expression as a constant, plus a base that is not itself such a sum. */
function linearForm(expr: Expr): { base?: Expr; offset: number } {
  if (expr.kind === "const") return { offset: expr.value };
  const { base, offset } = splitOffset(expr);
  if (base === expr) return { base, offset: 0 };
  const inner = linearForm(base);
  return { base: inner.base, offset: inner.offset + offset };
}

/** The variables that could be unary, each with the variables that it is set from. */
function findSteppers(liveness: Liveness): Map<Cell, Set<Cell>> {
  const sources = new Map<Cell, Set<Cell>>();
  const refused = new Set<Cell>();
  const note = (cell: Cell, statement: Statement): void => {
    const { base, offset } = statement.kind === "set" ? linearForm(statement.value) : { offset: Number.NaN };
    const isLinear = !base || base.kind === "cell" || (base.kind === "length" && hasFixedFormat(base.array));
    if (cell.global || cell.range.min < LEAST || !isLinear || !(Math.abs(offset) <= MOST_OFFSET))
      refused.add(cell);
    const own = obtain(sources, cell, () => new Set());
    if (base?.kind === "cell") own.add(base.cell);
  };
  for (const func of liveness.calls.functions) {
    for (const param of func.params) refused.add(param);
    findRunaways(func.body, undefined, refused);
    walkBody(func.body, (statement) => {
      for (const cell of cellsSetBy(statement)) note(cell, statement);
      // An array is global, so a recursive call would overwrite it.
      if (statement.kind === "call")
        for (const cell of liveness.savedAcross(func, statement)) refused.add(cell);
    });
  }
  for (const cell of refused) sources.delete(cell);
  for (let size = -1; size !== sources.size; ) {
    size = sources.size;
    for (const [cell, from] of sources)
      if ([...from].some((other) => !sources.has(other))) sources.delete(cell);
  }
  return sources;
}

/**
 * A step in unary costs in proportion to the value. So it refuses a counter that a loop can take far without ever
 * paying that price anyway. `used` is what the bodies round this one, in the same loop, use as indexes or copy.
 */
function findRunaways(body: Body, used: ReadonlySet<Cell> | undefined, refused: Set<Cell>): void {
  const here = used && new Set([...used, ...body.flatMap(indexesIn)]);
  for (const statement of body) {
    if (here && statement.kind === "set") {
      const { cell, value } = statement;
      const { base, offset } = linearForm(value);
      const grows = offset > 0 && base?.kind === "cell" && cell.range.max > MOST_UNUSED;
      if (grows && !here.has(cell) && (base.cell === cell || !here.has(base.cell))) refused.add(cell);
    }
    const repeats = statement.kind === "loop" || statement.kind === "each";
    for (const inner of bodiesOf(statement)) findRunaways(inner, repeats ? new Set() : here, refused);
  }
}

/** The variables that the statement is sure to index by, to leave a loop by at an array's end, or to copy. */
function indexesIn(statement: Statement): Cell[] {
  if (statement.kind === "block") return statement.body.flatMap(indexesIn);
  const found: Expr[] = statement.kind === "store" ? [statement.index] : [];
  const leaves = statement.kind === "if" && ["exit", "fault"].includes(statement.yes[0]?.kind);
  if (statement.kind === "set" && !mentions(statement.value, (variable) => variable === statement.cell))
    found.push(statement.value);
  for (const root of exprsOf(statement)) {
    walkExpr(root, (expr) => {
      if (expr.kind === "load") found.push(expr.index);
      else if (leaves && expr.kind === "binary" && endOf(expr.right)?.array) found.push(expr.left);
    });
  }
  return found
    .map((expr) => linearForm(expr).base)
    .flatMap((base) => (base?.kind === "cell" ? [base.cell] : []));
}

/** The steppers that index a fixed array, each with the share of the program's bytes and steps that its seeks take. */
function findIndexes(
  program: Program,
  liveness: Liveness,
  steppers: ReadonlyMap<Cell, unknown>,
): Map<Cell, number> {
  const frequencies = estimateFrequencies(program, liveness.calls);
  const totals = totalsOf(frequencies);
  const gains = new Map<Cell, number>();
  for (const [statement, frequency] of frequencies) {
    const gain = SEEK_BYTES * (1 / totals.bytes + frequency / totals.steps);
    const note = (node: Expr | Statement): void => {
      if (!("index" in node) || !hasFixedFormat(node.array)) return;
      const { base } = linearForm(node.index);
      if (base?.kind === "cell" && steppers.has(base.cell))
        gains.set(base.cell, (gains.get(base.cell) ?? 0) + gain);
    };
    note(statement);
    for (const expr of exprsOf(statement)) walkExpr(expr, note);
  }
  return gains;
}

/** Variables that are never live together share a row. The indexes in a row that does not earn its place go without. */
function allocate(
  program: Program,
  liveness: Liveness,
  sources: ReadonlyMap<Cell, ReadonlySet<Cell>>,
  gains: ReadonlyMap<Cell, number>,
): Map<Cell, Unary> {
  const chosen = new Set(gains.keys());
  for (const cell of chosen) for (const source of sources.get(cell) ?? []) chosen.add(source);
  if (chosen.size === 0) return new Map();
  const { slotOf, count } = assignSlots(program, { liveness, only: (cell) => chosen.has(cell) });
  const rowGains = new Map<number | undefined, number>();
  for (const [cell, gain] of gains)
    rowGains.set(slotOf.get(cell), (rowGains.get(slotOf.get(cell)) ?? 0) + gain);
  const rowCost = ROW_COST / (arraysOf(program).length + count + 2);
  const worthwhile = [...rowGains].filter(([, gain]) => gain >= rowCost).sort((a, b) => b[1] - a[1]);
  const limit = count > MOST_ROWS ? Math.min(MOST_ROWS, rowGains.size - 1) : MOST_ROWS;
  const keptRows = new Set(worthwhile.slice(0, limit).map(([slot]) => slot));
  if (keptRows.size < rowGains.size)
    return allocate(
      program,
      liveness,
      sources,
      new Map([...gains].filter(([cell]) => keptRows.has(slotOf.get(cell)))),
    );
  const rows = new Map<number, Unary>();
  const unaries = new Map<Cell, Unary>();
  for (const [cell, slot] of slotOf) {
    const unary = obtain(rows, slot, () => ({ array: { name: cell.name, range: exactly(0) }, origin: 0 }));
    unary.origin = Math.min(unary.origin, cell.range.min);
    unaries.set(cell, unary);
  }
  return unaries;
}

/** The value is a constant, or a length plus a constant. */
function assign(b: Builder, { array, origin }: Unary, value: Expr): void {
  const { base, offset } = linearForm(value);
  const from = base?.kind === "length" ? base.array : undefined;
  if (from !== array) b.clear(array);
  if (from && from !== array) b.each(b.cell("mark", from.range), from, () => b.push(array, 0));
  const change = offset - origin;
  if (change > 1) b.add({ kind: "extend", array, values: new Array(change).fill(0) });
  else if (change === 1) b.push(array, 0);
  for (let left = change; left < 0; left++) b.pop(array);
}
