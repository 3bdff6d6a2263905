/**
 * Makes one cell of two locals when one is copied to the other and they never need to differ. `x = y + 1`
 * counts as a weaker kind of copy, since to change a cell in place is cheaper on most targets.
 */
import { DisjointSets } from "../analysis/disjoint-sets.ts";
import { Liveness } from "../analysis/liveness.ts";
import type { VariableSet } from "../analysis/variables.ts";
import { rangeOf } from "../expr.ts";
import { obtain } from "../obtain.ts";
import type { Cell, Expr, Func, Program } from "../program.ts";
import { type Range, union } from "../range.ts";
import { renameBody } from "../rename.ts";
import { costAlike, type TargetTraits } from "../target-traits.ts";
import { cellsSetBy, mapExprs, rewriteBody, rewriteExpr, walkBody } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { changeBodies } from "./rewrite.ts";

/** The most pairs of a write and a cell that one merger looks at. */
const MOST_WORK = 4000;

interface Write {
  readonly live: VariableSet;
  /** The cell whose value it copies, which may stay live. */
  readonly source?: Cell;
}

interface Group {
  readonly cells: Cell[];
  readonly writes: Write[];
  range: Range;
}

export function coalesceCopies(program: Program, { target }: PassOptions): boolean {
  return coalesce(program, target, false);
}

export function coalesceUpdates(program: Program, { target }: PassOptions): boolean {
  return coalesce(program, target, true);
}

function coalesce(program: Program, target: TargetTraits, updates: boolean): boolean {
  const liveness = new Liveness(program);
  return changeBodies(liveness.calls.functions, (func) => {
    const copies: [Cell, Cell][] = [];
    const changes: [Cell, Cell][] = [];
    walkBody(func.body, (statement) => {
      if (statement.kind !== "set" || statement.cell.global) return;
      const source = updatedCell(statement.value);
      if (source && !source.global)
        (statement.value.kind === "cell" ? copies : changes).push([source, statement.cell]);
    });
    const pairs = updates ? [...copies, ...changes] : copies;
    if (pairs.length > 0) merge(func, pairs, groupsOf(func, liveness), target);
    return func.body;
  });
}

function updatedCell(value: Expr): Cell | undefined {
  if (value.kind === "cell") return value.cell;
  return value.kind === "binary" && (value.op === "add" || value.op === "sub")
    ? updatedCell(value.left)
    : undefined;
}

function groupsOf(func: Func, liveness: Liveness): Map<Cell, Group> {
  const groups = new Map<Cell, Group>();
  const note = (cells: readonly Cell[], after: VariableSet, source?: Cell): void => {
    const live = cells.length > 1 ? cells.reduce((all, cell) => all.with(cell, true), after) : after;
    for (const cell of cells) {
      obtain(groups, cell, () => ({ cells: [cell], writes: [], range: cell.range })).writes.push({
        live,
        source,
      });
    }
  };
  note(func.params, liveness.atEntry(func));
  walkBody(func.body, (statement) => {
    const live = statement.kind === "each" ? liveness.atHead(statement) : liveness.after(statement);
    const source =
      statement.kind === "set" && statement.value.kind === "cell" ? statement.value.cell : undefined;
    note(cellsSetBy(statement), live, source);
  });
  return groups;
}

function merge(
  func: Func,
  pairs: readonly [Cell, Cell][],
  groups: ReadonlyMap<Cell, Group>,
  target: TargetTraits,
): void {
  const sets = new DisjointSets<Cell>();
  const roots = new Set<Cell>();
  for (const pair of pairs) {
    const [first, second] = pair.map((cell) => sets.find(cell));
    const [a, b] = [groups.get(first), groups.get(second)];
    if (!a || !b || a === b || !costAlike(a.range, b.range, target)) continue;
    if (a.writes.length * b.cells.length + b.writes.length * a.cells.length > MOST_WORK) continue;
    if (overwrites(a, b) || overwrites(b, a)) continue;
    const [root, other, kept, gone] =
      a.writes.length >= b.writes.length ? [first, second, a, b] : [second, first, b, a];
    sets.unite(root, other);
    kept.cells.push(...gone.cells);
    kept.writes.push(...gone.writes);
    kept.range = union(a.range, b.range);
    roots.add(root);
  }
  if (roots.size === 0) return;
  const keepRange = (expr: Expr): Expr =>
    expr.kind === "cell" && roots.has(sets.find(expr.cell)) ? { ...expr, range: rangeOf(expr) } : expr;
  const body = rewriteBody(func.body, (statement) =>
    mapExprs(statement, (expr) => rewriteExpr(expr, keepRange)),
  );
  func.body = renameBody(body, { cell: (cell) => sets.find(cell) });
  func.params = func.params.map((cell) => sets.find(cell));
  for (const root of roots) root.range = (groups.get(root) as Group).range;
}

function overwrites(writer: Group, other: Group): boolean {
  return writer.writes.some(({ live, source }) =>
    other.cells.some((cell) => cell !== source && live.has(cell)),
  );
}
