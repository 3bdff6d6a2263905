/**
 * Makes one array of several that are never needed at once. When one is a copy of another and they never need
 * to differ, the copying goes too.
 */
import { DisjointSets } from "../analysis/disjoint-sets.ts";
import { Liveness } from "../analysis/liveness.ts";
import { isCell, type VariableSet } from "../analysis/variables.ts";
import { isCellExpr, rangeOf } from "../expr.ts";
import { obtain } from "../obtain.ts";
import type { ArrayVar, Body, Expr, Program, Statement } from "../program.ts";
import { type Range, union, widthOf } from "../range.ts";
import { renameBody } from "../rename.ts";
import { arraysOf, bodiesOf, mapBodies, mapExprs, mapStatements, rewriteExpr } from "../walk.ts";
import type { PassOptions } from "./options.ts";

/** The most pairs of arrays that are looked at. Past it nothing is merged. */
const MOST_WORK = 1_000_000;

interface Copy {
  readonly from: ArrayVar;
  readonly to: ArrayVar;
}

export function mergeCopiedArrays(program: Program): boolean {
  return mergeArrays(program);
}

export function mergeAllArrays(program: Program, { target }: PassOptions): boolean {
  return mergeArrays(program, target.elementFormat ?? widthOf);
}

/** Without `formatOf`, it merges only copies. */
function mergeArrays(program: Program, formatOf?: (range: Range) => unknown): boolean {
  const arrays = arraysOf(program);
  if (arrays.length < 2) return false;
  const graph = new Conflicts(new Liveness(program));
  if (graph.work > MOST_WORK) return false;
  for (const { from, to } of graph.copies) graph.merge(from, to);
  const kept: ArrayVar[] = [];
  for (const array of formatOf ? arrays : []) {
    const isAlike = (other: ArrayVar): boolean =>
      formatOf?.(graph.rangeOf(other)) === formatOf?.(graph.rangeOf(array));
    if (graph.work <= MOST_WORK && !kept.some((other) => isAlike(other) && graph.merge(other, array)))
      kept.push(array);
  }
  return graph.apply(arrays);
}

/** `clear to; each x in from { push to, x }` */
function copyAt(body: Body, index: number): Copy | undefined {
  const [clear, each] = [body[index], body[index + 1]];
  if (clear?.kind !== "clear" || each?.kind !== "each" || each.body.length !== 1) return undefined;
  const [push] = each.body;
  const copies = push.kind === "push" && push.array === clear.array && isCellExpr(push.value, each.cell);
  return copies && each.array !== clear.array ? { from: each.array, to: clear.array } : undefined;
}

class Conflicts {
  work = 0;
  readonly copies: (Copy & { readonly statements: Body })[] = [];
  private readonly sets = new DisjointSets<ArrayVar>();
  private readonly conflicts = new Map<ArrayVar, Set<ArrayVar>>();
  private readonly ranges = new Map<ArrayVar, Range>();

  constructor(private readonly liveness: Liveness) {
    for (const func of liveness.calls.functions) this.visit(func.body);
  }

  rangeOf(array: ArrayVar): Range {
    const root = this.sets.find(array);
    return this.ranges.get(root) ?? root.range;
  }

  /** Merges the arrays unless they interfere, and says whether they are now one. */
  merge(first: ArrayVar, second: ArrayVar): boolean {
    const [a, b] = [this.sets.find(first), this.sets.find(second)];
    this.work++;
    if (a === b || this.of(a).has(b)) return a === b;
    this.ranges.set(a, union(this.rangeOf(a), this.rangeOf(b)));
    this.sets.unite(a, b);
    for (const other of this.of(b)) this.add(a, other);
    return true;
  }

  apply(arrays: readonly ArrayVar[]): boolean {
    if (this.ranges.size === 0) return false;
    const root = (array: ArrayVar): ArrayVar => this.sets.find(array);
    const needless = new Set(
      this.copies.flatMap(({ from, to, statements }) => (root(from) === root(to) ? statements : [])),
    );
    const keepRange = (expr: Expr): Expr => ("array" in expr ? { ...expr, range: rangeOf(expr) } : expr);
    const change = (statement: Statement): Statement | Body =>
      needless.has(statement)
        ? []
        : mapExprs(mapBodies(statement, visit), (expr) => rewriteExpr(expr, keepRange));
    const visit = (body: Body): Body => mapStatements(body, change);
    for (const func of this.liveness.calls.functions)
      func.body = renameBody(visit(func.body), { array: root });
    for (const array of arrays) {
      const kept = root(array);
      kept.range = this.rangeOf(kept);
      if (array.maxLength === undefined) delete kept.maxLength;
      else if (kept.maxLength !== undefined) kept.maxLength = Math.max(kept.maxLength, array.maxLength);
    }
    return true;
  }

  private visit(body: Body): void {
    const { liveness } = this;
    for (let index = 0; index < body.length && this.work <= MOST_WORK; index++) {
      const statement = body[index];
      const copy = copyAt(body, index);
      const each = body[index + 1];
      if (copy && each.kind === "each" && !liveness.after(each).has(each.cell)) {
        this.copies.push({ ...copy, statements: [statement, each] });
        this.written([copy.to], liveness.after(body[++index]).without(copy.from));
      } else if (statement.kind === "call") {
        // Conflicts among the arrays that the callee names are found in the callee's own body.
        const { reads, writes } = liveness.calls.effectsOf(statement.callee);
        const unseen = liveness.after(statement).minus(reads).minus(writes);
        if (this.arraysIn(unseen).length > 0) this.written(this.arraysIn(writes), unseen);
      } else if ("array" in statement && statement.kind !== "each") {
        this.written([statement.array], liveness.after(statement));
      } else for (const inner of bodiesOf(statement)) this.visit(inner);
    }
  }

  private written(arrays: readonly ArrayVar[], live: VariableSet): void {
    const others = this.arraysIn(live);
    for (const array of arrays) for (const other of others) if (other !== array) this.add(array, other);
  }

  private arraysIn(variables: VariableSet): ArrayVar[] {
    const all = variables.keys();
    this.work += all.length;
    return all.filter((variable) => !isCell(variable));
  }

  private add(a: ArrayVar, b: ArrayVar): void {
    this.work++;
    this.of(a).add(b);
    this.of(b).add(a);
  }

  private of(array: ArrayVar): Set<ArrayVar> {
    return obtain(this.conflicts, array, () => new Set());
  }
}
