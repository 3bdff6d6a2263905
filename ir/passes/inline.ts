/**
 * Puts a function's body in the place of its calls, where that is smaller or, for speed, not much larger. The
 * choice is made on sizes alone, callees first; then each remaining function is expanded once. So the time is
 * in proportion to the result, whose growth has a budget.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { statementCost, statementSize } from "../analysis/cost.ts";
import { obtain } from "../obtain.ts";
import type { Body, Cell, Expr, Func, Label, Position, Program, Statement, StatementOf } from "../program.ts";
import { copier, renameBody } from "../rename.ts";
import { RoutinePlace } from "../runtime-place.ts";
import type { TargetTraits } from "../target-traits.ts";
import { bodiesOf, mapExprs, rewriteBody, rewriteExpr } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { withRange } from "./rewrite.ts";

const MOST_DEPTH = 160;
/** For speed, the nodes that one function's copies may add, and that each copy inside a loop may add. */
const SPEED_ALLOWANCE = 12;
const LOOP_ALLOWANCE = 20;
/** The program may grow by this factor, and by so many nodes more. */
const GROWTH = 2;
const FREE_GROWTH = 6000;

interface Measure {
  nodes: number;
  /** With calls at their cost. */
  cost: number;
  depth: number;
}

interface Sites {
  count: number;
  inLoops: number;
  depth: number;
}

export function inline(program: Program, options: PassOptions): boolean {
  const calls = new CallGraph(program);
  const chosen = choose(calls, program.main, options);
  if (chosen.size === 0) return false;
  const expand = (body: Body): Body =>
    rewriteBody(body, (statement) =>
      statement.kind === "call" && chosen.has(statement.callee) ? expand(bodyFor(statement)) : statement,
    );
  for (const func of calls.functions) if (!chosen.has(func)) func.body = expand(func.body);
  return true;
}

function choose(calls: CallGraph, main: Func, { target, level }: PassOptions): Set<Func> {
  const sites = new Map<Func, Sites>(
    calls.functions.map((func) => [func, { count: 0, inLoops: 0, depth: 0 }]),
  );
  let budget = FREE_GROWTH;
  for (const func of calls.functions) {
    visit(func.body, 0, calls.isRecursive(func), (statement, depth, inLoop) => {
      budget += GROWTH * statementSize(statement);
      if (statement.kind !== "call") return;
      const site = sites.get(statement.callee) as Sites;
      site.count++;
      if (inLoop) site.inLoops++;
      site.depth = Math.max(site.depth, depth);
    });
  }
  const chosen = new Map<Func, Measure>();
  for (const group of calls.groups) {
    for (const func of group) {
      const { count, inLoops, depth } = sites.get(func) as Sites;
      if (func === main || !canInline(func, group, calls, chosen)) continue;
      const size = measure(func, chosen, target);
      if (depth + size.depth > MOST_DEPTH) continue;
      const saved = count * (target.callCost + func.params.length) + target.callCost;
      const allowance = level === "speed" ? SPEED_ALLOWANCE + inLoops * LOOP_ALLOWANCE : 0;
      const growth = (count - 1) * size.nodes;
      if ((count - 1) * size.cost > saved + allowance || growth > budget) continue;
      budget -= growth;
      chosen.set(func, size);
    }
  }
  return new Set(chosen.keys());
}

/** Within a recursive group, only a function whose callees there all stay functions, so that copying ends. */
function canInline(
  func: Func,
  group: readonly Func[],
  calls: CallGraph,
  chosen: Map<Func, Measure>,
): boolean {
  if (calls.calleesOf(func).includes(func)) return false;
  return group.length === 1 || (group.length <= 8 && !group.some((other) => chosen.has(other)));
}

function measure(func: Func, chosen: ReadonlyMap<Func, Measure>, target: TargetTraits): Measure {
  const total = { nodes: 0, cost: 0, depth: 1 };
  visit(func.body, 1, false, (statement, depth) => {
    const size = statementSize(statement);
    const inner = statement.kind === "call" ? chosen.get(statement.callee) : undefined;
    total.nodes += size + (inner?.nodes ?? 0);
    total.cost += inner ? size + inner.cost : statementCost(statement, target);
    total.depth = Math.max(total.depth, depth + (inner?.depth ?? 0));
  });
  return total;
}

function visit(
  body: Body,
  depth: number,
  inLoop: boolean,
  see: (statement: Statement, depth: number, inLoop: boolean) => void,
): void {
  for (const statement of body) {
    see(statement, depth, inLoop);
    const repeats = statement.kind === "loop" || statement.kind === "each";
    for (const inner of bodiesOf(statement)) visit(inner, depth + 1, inLoop || repeats, see);
  }
}

function bodyFor(call: StatementOf<"call">): Body {
  const { callee, args, cell, at } = call;
  const copy = copier<Cell>();
  const local = (original: Cell): Cell => (original.global ? original : copy(original));
  const label: Label = { name: callee.name };
  const places = new Map<Position, Position>();
  const placed = (place: Position): Position =>
    obtain(places, place, () => {
      const { file, line, column, within } = place;
      // The caller of a routine is that of all its uses, and this copy has just one.
      const caller = place instanceof RoutinePlace ? undefined : place.caller;
      return { file, line, column, within, caller: caller ? placed(caller) : at };
    });
  const placedExpr = (expr: Expr): Expr => (expr.at ? { ...expr, at: placed(expr.at) } : expr);
  const renamed = renameBody(callee.body, { cell: local, label: copier<Label>() });
  const body = rewriteBody(renamed, (original) => {
    const statement = mapExprs(original, (root) => rewriteExpr(root, placedExpr));
    const place = placed(statement.at);
    if (statement.kind !== "return") return { ...statement, at: place };
    const exit: Statement = { kind: "exit", label, at: place };
    if (!cell || !statement.value || !callee.result) return exit;
    return [{ kind: "set", cell, value: withRange(statement.value, callee.result), at: place }, exit];
  });
  const params = callee.params.map(
    (param, index): Statement => ({ kind: "set", cell: local(param), value: args[index], at }),
  );
  return [...params, { kind: "block", label, body, at }];
}
