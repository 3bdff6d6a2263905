/**
 * Leaves calls with no arguments and no result, and functions with no `return`. Values pass through globals,
 * a function's `link` says which call to go back to, and a recursive call keeps its caller's locals on a stack.
 */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import { Liveness } from "../../../ir/analysis/liveness.ts";
import { assignSlots } from "../../../ir/analysis/slots.ts";
import { Builder } from "../../../ir/builder.ts";
import { toExpr } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, promised, rewriteProgram } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Cell, Func, Program, Statement } from "../../../ir/program.ts";
import { type Range, UNBOUNDED, union } from "../../../ir/range.ts";
import { functionsOf, rewriteBody } from "../../../ir/walk.ts";
import { fitsCell } from "../representation.ts";

/** Before a call, its function's link is set to the call's number. */
export interface Linkage {
  readonly links: ReadonlyMap<Func, Cell>;
  readonly numbers: ReadonlyMap<Statement, number>;
}

/** Past this, callers' numbers make the frames so wide that the stack is the cheaper place for them. */
const MOST_LANES = 16;

export function lowerCalls(program: Program): Linkage {
  const calls = new CallGraph(program);
  const links = new Map<Func, Cell>();
  const channels = new Channels();
  for (const func of calls.functions) {
    const range = { min: 0, max: calls.callCount(func) - 1 };
    if (func !== program.main) links.set(func, { name: `${func.name} link`, global: true, range });
  }
  const counts = new Map<Func, number>();
  const numbers = new Map<Statement, number>();
  rewriteProgram(program, (statement, func) => {
    if (statement.kind === "return" && func === program.main) return { kind: "halt", at: statement.at };
    if (statement.kind !== "call") return statement;
    const { callee, args, cell } = statement;
    const link = links.get(callee) as Cell;
    const number = counts.get(callee) ?? 0;
    counts.set(callee, number + 1);
    const bare: Statement = { kind: "call", callee, args: [], at: statement.at };
    numbers.set(bare, number);
    return inPlaceOf(statement, (b) => {
      for (const [index, arg] of args.entries()) b.set(channels.for(index, callee.params[index].range), arg);
      b.set(link, number);
      b.append([bare]);
      mention(b, link);
      if (cell && callee.result) b.set(cell, promised(toExpr(channels.for(0, callee.result)), callee.result));
    });
  });
  for (const [func, link] of links) lowerFunction(func, link, channels, calls.isRecursive(func));
  return { links, numbers };
}

/** The globals that values pass through. The wide ones are shared, since each one widens every frame. */
class Channels {
  private readonly cells = new Map<string, Cell>();

  for(position: number, range: Range): Cell {
    const held = fitsCell(range) ? range : UNBOUNDED;
    const key = `${position} ${held.min} ${held.max}`;
    return obtain(this.cells, key, () => ({ name: `argument ${position}`, global: true, range: held }));
  }
}

function lowerFunction(func: Func, link: Cell, channels: Channels, recursive: boolean): void {
  const b = new Builder(func.body[0]?.at);
  const { params, result, body } = func;
  func.body = b.capture(() => {
    for (const [index, param] of params.entries()) {
      b.set(param, promised(toExpr(channels.for(index, param.range)), param.range));
    }
    const kept = recursive ? b.let(link.name, link, link.range) : undefined;
    b.block((end) => {
      const lowered = rewriteBody(body, (statement) => {
        if (statement.kind !== "return") return statement;
        return inPlaceOf(statement, (inner) => {
          if (statement.value && result) inner.set(channels.for(0, result), statement.value);
          inner.exit(end);
        });
      });
      b.append(lowered);
    });
    if (kept) b.set(link, kept);
    mention(b, link);
  });
  func.params = [];
  func.result = undefined;
}

/** The way back reads the link, between the function and its caller. Liveness must know that at both ends. */
function mention(b: Builder, link: Cell): void {
  b.if(link, () => {});
}

/**
 * Pushes the caller's live locals before a recursive call, and pops them after it. It saves only the locals
 * that exist when it runs, so it must come after every rewrite that makes one.
 */
export function saveLocals(program: Program): void {
  if (functionsOf(program).length === 1) return;
  const liveness = new Liveness(program);
  const isCrowded =
    assignSlots(program, { liveness, only: (cell) => !cell.global && !fitsCell(cell.range) }).count >
    MOST_LANES;
  const stack: ArrayVar = { name: "call stack", range: { min: 0, max: 0 } };
  rewriteProgram(program, (statement, func) => {
    if (statement.kind !== "call") return statement;
    const callsOn = liveness.calls.calleesOf(statement.callee).length > 0;
    const saved =
      isCrowded && callsOn ? liveness.localsAcross(statement) : liveness.savedAcross(func, statement);
    return inPlaceOf(statement, (b) => {
      for (const cell of saved) {
        stack.range = union(stack.range, cell.range);
        b.push(stack, cell);
      }
      b.append([statement]);
      for (const cell of saved.toReversed()) b.pop(stack, cell);
    });
  });
}
