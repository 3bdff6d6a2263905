import { Builder } from "../../ir/builder.ts";
import { declarableRange } from "../../ir/exact.ts";
import { binary, type Operand, toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Action, ArrayVar, Body, Cell, Expr, Func } from "../../ir/program.ts";
import { NATURAL, type Range } from "../../ir/range.ts";
import { operandsOf } from "../../ir/walk.ts";
import { LIMITS } from "../limits.ts";
import { Refusal, type Span } from "../source.ts";
import {
  isRectangular,
  isScattered,
  offset,
  plus,
  type RowChange,
  type Rows,
  type Window,
} from "./storage.ts";

/** Deeper expressions are cut with a cell, so that no later pass runs out of stack. */
const EXPRESSION_DEPTH = 48;
const NUMBERS_PER_STATEMENT = 16;

/** A builder with what all of lowering shares. */
export class Writer extends Builder {
  /** Some rows turned out to need another layout than earlier statements took them to have. */
  isStale = false;
  private readonly ids = new Map<object, number>();
  private readonly helpers = new Map<string, Func>();
  private readonly stacks = new Map<Range, ArrayVar>();
  private size = 0;
  private readonly depths = new WeakMap<Expr, number>();

  /** `whole` is the place to show if the program grows too large. */
  constructor(
    private readonly whole: Span,
    readonly allowsRectangles: boolean,
  ) {
    super();
  }

  override add(action: Action): void {
    const data = action.kind === "extend" ? action.values : action.kind === "write_text" ? action.bytes : [];
    this.size += 1 + data.length / NUMBERS_PER_STATEMENT;
    if (this.size > LIMITS.statements) {
      throw new Refusal({
        span: this.whole,
        message: `the program needs more than ${LIMITS.statements} statements of IR`,
      });
    }
    super.add(action);
  }

  /** A value that stays the same to the end of the statement, since no expression can set a local. */
  pin(expr: Expr): Expr {
    return expr.kind === "cell" && !expr.cell.global ? expr : this.keep(expr);
  }

  /** A value that stays the same for good. */
  keep(expr: Expr, name = "t"): Expr {
    return expr.kind === "const" ? expr : toExpr(this.let(name, expr, declarableRange(expr)));
  }

  shallow(expr: Expr): Expr {
    const depth = 1 + Math.max(0, ...operandsOf(expr).map((operand) => this.depths.get(operand) ?? 0));
    this.depths.set(expr, depth);
    return depth > EXPRESSION_DEPTH ? this.keep(expr) : expr;
  }

  captureValue<Value>(build: () => Value): { body: Body; value: Value } {
    let value: Value | undefined;
    const body = this.capture(() => {
      value = build();
    });
    return { body, value: value as Value };
  }

  /** Runs the steps in order. A value is pinned if a later step writes statements, which would run before it. */
  inOrder(steps: readonly (() => Expr | undefined)[]): Expr[] {
    const results = steps.map((step) => this.captureValue(step));
    const last = results.findLastIndex(({ body }) => body.length > 0);
    return results.flatMap(({ body, value }, i) => {
      this.append(body);
      if (!value) return [];
      return i < last ? this.pin(value) : value;
    });
  }

  /** For a position or a length. */
  increase(cell: Cell, by: Operand = 1): void {
    this.set(cell, plus(cell, by));
  }

  /** A store that needs no check. */
  put(array: ArrayVar, index: Operand, value: Operand): void {
    this.add({ kind: "store", array, index: toExpr(index), value: toExpr(value), inBounds: true });
  }

  /** A pop that needs no check, unless it is told so. */
  take(array: ArrayVar, cell?: Cell, inBounds = true): void {
    this.add({ kind: "pop", array, ...(cell && { cell }), inBounds });
  }

  /** Runs the body for each index of the window. */
  along(window: Window, build: (index: Expr) => void): void {
    const index = this.cell("index", NATURAL);
    const end = this.let("end", offset(window, window.length), NATURAL);
    this.count(index, window.start, end, () => build(toExpr(index)));
  }

  note(rows: Rows, change: RowChange): void {
    if (rows.changes.has(change)) return;
    const wasRectangular = isRectangular(rows);
    rows.changes.add(change);
    this.isStale ||= isScattered(rows) || isRectangular(rows) !== wasRectangular;
  }

  /** Runs the body `count` times, or not at all if that is negative. */
  times(count: Expr, build: Parameters<Builder["loop"]>[0]): void {
    const { min, max } = declarableRange(count);
    const left = this.let("left", count, { min: Math.min(min, 0), max: Math.max(max, 0) });
    this.while(binary("gt", left, 0), (label) => {
      this.set(left, binary("sub", left, 1));
      build(label);
    });
  }

  /** Where elements of this range wait while their array is in other use. */
  stack(range: Range): ArrayVar {
    return obtain(this.stacks, range, () => this.array("stack", range));
  }

  idOf(thing: object): number {
    return obtain(this.ids, thing, () => this.ids.size);
  }

  /** Calls a function that is written once for each name and list of subjects. Its arguments are natural. */
  helper(
    name: string,
    subjects: readonly object[],
    args: readonly Operand[],
    build: (params: Expr[]) => void,
    result?: Cell,
  ): void {
    const key = `${name} ${args.length} ${subjects.map((subject) => this.idOf(subject))}`;
    const callee = obtain(this.helpers, key, () => {
      const params = args.map(() => this.cell("n", NATURAL));
      return this.function(name, params, result?.range, () => build(params.map(toExpr)));
    });
    this.call(callee, args, result);
  }
}
