/** Moves the value of a cell that is set once and read once to where it is read, which builds expression trees. */
import { CallGraph } from "../analysis/call-graph.ts";
import { exprSize } from "../analysis/cost.ts";
import {
  forEachWrite,
  isLocal,
  mentions,
  readCounts,
  setCounts,
  type Variable,
} from "../analysis/variables.ts";
import { rangeOf } from "../expr.ts";
import type { Body, Cell, Expr, Func, Program, Statement } from "../program.ts";
import { mapBodies, mapExprs, mapStatements, rewriteExpr } from "../walk.ts";
import { changeBodies, withRange } from "./rewrite.ts";

const LARGEST_TREE = 60;
/** How many calls a value that reads a global or an array may pass. */
const MOST_CALLS = 8;

export function forwardTemporaries(program: Program): boolean {
  const calls = new CallGraph(program);
  return changeBodies(calls.functions, (func) => {
    const temporaries = temporariesOf(func);
    return temporaries.size > 0 ? new Forwarder(temporaries, calls).body(func.body) : func.body;
  });
}

function temporariesOf(func: Func): Set<Cell> {
  const reads = readCounts(func.body);
  const temporaries = new Set<Cell>();
  for (const [cell, sets] of setCounts(func))
    if (sets === 1 && !cell.global && reads.get(cell) === 1) temporaries.add(cell);
  return temporaries;
}

class Forwarder {
  private time = 0;
  /** When the innermost open loop began. Nothing from before moves into it. */
  private loopStart = 0;
  private readonly written = new Map<Variable, number>();
  private readonly called: Func[] = [];
  private readonly waiting = new Map<Cell, { value: Expr; time: number; callCount: number }>();
  private readonly moved = new Set<Cell>();

  constructor(
    private readonly temporaries: ReadonlySet<Cell>,
    private readonly calls: CallGraph,
  ) {}

  body(body: Body): Body {
    const done = mapStatements(body, (statement) => this.statement(statement));
    return mapStatements(done, (statement) => {
      if (statement.kind !== "set") return statement;
      this.waiting.delete(statement.cell);
      return this.moved.has(statement.cell) ? [] : statement;
    });
  }

  private statement(original: Statement): Statement {
    const statement = mapExprs(original, (root) => rewriteExpr(root, (expr) => this.forwarded(expr)));
    const time = ++this.time;
    forEachWrite(statement, (variable) => this.written.set(variable, time));
    if (statement.kind === "call") this.called.push(statement.callee);
    if (statement.kind === "set" && this.temporaries.has(statement.cell)) {
      const { cell, value } = statement;
      if (exprSize(value) <= LARGEST_TREE)
        this.waiting.set(cell, { value, time, callCount: this.called.length });
    }
    const { loopStart } = this;
    if (statement.kind === "loop" || statement.kind === "each") this.loopStart = time;
    const result = mapBodies(statement, (inner) => this.body(inner));
    this.loopStart = loopStart;
    return result;
  }

  private forwarded(expr: Expr): Expr {
    const waiting = expr.kind === "cell" && this.waiting.get(expr.cell);
    if (!waiting || waiting.time < this.loopStart) return expr;
    const { value, time, callCount } = waiting;
    const changed = (variable: Variable): boolean => {
      if ((this.written.get(variable) ?? 0) >= time) return true;
      if (isLocal(variable)) return false;
      if (this.called.length - callCount > MOST_CALLS) return true;
      return this.called.slice(callCount).some((callee) => this.calls.effectsOf(callee).writes.has(variable));
    };
    if (mentions(value, changed)) return expr;
    this.moved.add(expr.cell);
    return withRange(value, rangeOf(expr));
  }
}
