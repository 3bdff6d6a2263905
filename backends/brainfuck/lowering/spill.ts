/**
 * Every lane widens every frame, and every cell the header, and so all code. Where a variable costs more that
 * way than it saves, or there are simply too many, it is spilled: kept as an element of an array.
 */
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { assignSlots } from "../../../ir/analysis/slots.ts";
import { forEachRead, isCell } from "../../../ir/analysis/variables.ts";
import { Builder } from "../../../ir/builder.ts";
import { load, rangeOf } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Body, Cell, Expr, Program, Statement } from "../../../ir/program.ts";
import { NATURAL, type Range, union } from "../../../ir/range.ts";
import { renameBody } from "../../../ir/rename.ts";
import { cellsSetBy, functionsOf, mapExprs, rewriteExpr, walkBody } from "../../../ir/walk.ts";
import { fitsCell } from "../numbers/representation.ts";
import { totalsOf } from "./costs.ts";
import { estimateFrequencies } from "./frequencies.ts";
import type { Tuning } from "./tuning.ts";

/** The fewest lanes that are worth reducing. */
const FEWEST_LANES = 8;

/** What one use of a spilled variable adds, in the units of ./costs.ts. */
const USE_BYTES = 150;
const USE_STEPS = 2000;

/** About how many lanes the temporaries and the channels of calls take. */
const OTHER_LANES = 5;

export function spillVariables(program: Program, tuning: Tuning): void {
  const positions = choose(program, tuning);
  if (positions.size === 0) return;
  const range = [...positions.keys()].reduce<Range>((all, cell) => union(all, cell.range), NATURAL);
  const array: ArrayVar = { name: "spilled variables", range };
  const reload = (expr: Expr): Expr => {
    const position = expr.kind === "cell" ? positions.get(expr.cell) : undefined;
    return position === undefined ? expr : withRange(load(array, position), rangeOf(expr));
  };
  /** Makes a local to stand in for each spilled cell, and writes the stores from those. */
  const standIns = (b: Builder, cells: readonly Cell[]): ((cell: Cell) => Cell) => {
    const locals = new Map<Cell, Cell>();
    for (const cell of cells.filter((each) => positions.has(each)))
      b.store(
        array,
        positions.get(cell) as number,
        obtain(locals, cell, () => b.cell(cell.name, cell.range)),
      );
    return (cell) => locals.get(cell) ?? cell;
  };
  rewriteProgram(program, (original): Statement | Body => {
    const statement = mapExprs(original, (root) => rewriteExpr(root, reload));
    if (!cellsSetBy(statement).some((cell) => positions.has(cell))) return statement;
    if (statement.kind === "set")
      return inPlaceOf(statement, (b) =>
        b.store(
          array,
          positions.get(statement.cell) as number,
          withRange(statement.value, statement.cell.range),
        ),
      );
    let cell = (each: Cell): Cell => each;
    const stores = inPlaceOf(statement, (b) => {
      cell = standIns(b, cellsSetBy(statement));
    });
    return [...renameBody([statement], { cell }), ...stores];
  });
  for (const func of functionsOf(program)) {
    const b = new Builder(func.body[0]?.at);
    const entry = b.capture(() => {
      func.params = func.params.map(standIns(b, func.params));
      if (func === program.main)
        b.add({ kind: "extend", array, values: [...new Set(positions.values())].map(() => 0) });
    });
    func.body = [...entry, ...func.body];
  }
}

/** Gives each spilled variable its position. Those that would have shared a slot share one. */
function choose(program: Program, { mostLanes, mostCells }: Tuning): Map<Cell, number> {
  const liveness = new Liveness(program);
  const frequencies = estimateFrequencies(program, liveness.calls);
  const totals = totalsOf(frequencies);
  // As shares of the whole program's bytes and steps.
  const losses = new Map<Cell, number>();
  for (const [statement, frequency] of frequencies) {
    const loss = USE_BYTES / totals.bytes + (frequency * USE_STEPS) / totals.steps;
    const note = (cell: Cell): unknown => losses.set(cell, (losses.get(cell) ?? 0) + loss);
    forEachRead(statement, (variable) => isCell(variable) && note(variable));
    cellsSetBy(statement).forEach(note);
  }
  const pinned = pinnedCells(liveness);
  const spilled: { cells: Cell[]; loss: number }[] = [];
  for (const wide of [true, false]) {
    const { slotOf, count } = assignSlots(program, {
      liveness,
      only: (cell) => fitsCell(cell.range) !== wide,
    });
    const slots = Array.from({ length: count }, () => ({ cells: [] as Cell[], loss: 0 }));
    for (const [cell, slot] of slotOf) {
      if (!pinned.has(cell)) slots[slot].cells.push(cell);
      slots[slot].loss += pinned.has(cell) ? 1 : (losses.get(cell) ?? 0);
    }
    const isWorthIt = (loss: number, left: number): boolean =>
      wide ? left > mostLanes || (left > FEWEST_LANES && loss < 1 / (left + OTHER_LANES)) : left > mostCells;
    spilled.push(
      ...slots.sort((a, b) => a.loss - b.loss).filter(({ loss }, gone) => isWorthIt(loss, count - gone)),
    );
  }
  const hottestFirst = spilled.filter(({ cells }) => cells.length > 0).sort((a, b) => b.loss - a.loss);
  // The array, and the code that reaches it, cost about as much as two lanes.
  if (hottestFirst.length <= 2) return new Map();
  return new Map(
    hottestFirst.flatMap(({ cells }, position) => cells.map((cell): [Cell, number] => [cell, position])),
  );
}

/** An `each` needs a variable for its element, and a recursive call saves only what is in a variable. */
function pinnedCells(liveness: Liveness): Set<Cell> {
  const pinned = new Set<Cell>();
  for (const func of liveness.calls.functions) {
    walkBody(func.body, (statement) => {
      if (statement.kind === "each") pinned.add(statement.cell);
      if (statement.kind === "call")
        for (const cell of liveness.savedAcross(func, statement)) pinned.add(cell);
    });
  }
  return pinned;
}
