/** What the primitives' definitions share: a store of their functions, and shorthand for expressions. */

import { Builder } from "../builder.ts";
import { binary, type Operand, rangeOf } from "../expr.ts";
import { obtain } from "../obtain.ts";
import type { BinaryOp } from "../ops.ts";
import type { Cell, Expr, Func, Position } from "../program.ts";
import type { Range } from "../range.ts";
import { RoutinePlace } from "../runtime-place.ts";

export interface Definition {
  readonly name: string;
  readonly params?: Readonly<Record<string, Range>>;
  readonly result?: Range;
  build(b: Builder, params: readonly Cell[], self: Func): void;
}

/** Makes each definition into a function of one program, once, when it is first called. */
export class Definitions {
  private readonly funcs = new Map<string, { func: Func; place: RoutinePlace }>();
  private readonly globals = new Map<string, Cell>();

  /** Writes a call, and gives the new cell that takes the result. */
  value(b: Builder, definition: Definition, ...args: Operand[]): Cell {
    const cell = b.cell(definition.name, definition.result);
    b.call(this.func(definition, b.at), args, cell);
    return cell;
  }

  call(b: Builder, definition: Definition, ...args: Operand[]): void {
    b.call(this.func(definition, b.at), args);
  }

  global(name: string, range: Range): Cell {
    return obtain(this.globals, name, () => ({ name, range, global: true }));
  }

  private func(definition: Definition, site: Position): Func {
    const { name, params = {}, result } = definition;
    const known = this.funcs.get(name);
    known?.place.usedAt(site);
    if (known) return known.func;
    const place = new RoutinePlace(name).usedAt(site);
    const b = new Builder(place);
    const cells = Object.entries(params).map(([param, range]) => b.cell(param, range));
    const func: Func = { name, params: cells, ...(result && { result }), body: [] };
    this.funcs.set(name, { func, place });
    func.body = b.capture(() => definition.build(b, cells, func));
    return func;
  }
}

function operator(op: BinaryOp): (left: Operand, right: Operand) => Expr {
  return (left, right) => binary(op, left, right);
}

export const [add, sub, mul, div, rem] = (["add", "sub", "mul", "div", "rem"] as const).map(operator);
export const [eq, ne, lt, le, gt, ge] = (["eq", "ne", "lt", "le", "gt", "ge"] as const).map(operator);

export function all(...conditions: Expr[]): Expr {
  return conditions.reduce(operator("and"));
}

export function any(...conditions: Expr[]): Expr {
  return conditions.reduce(operator("or"));
}

/** The value in a form that is cheap to name twice. */
export function named(b: Builder, expr: Expr): Expr {
  if (expr.kind === "const" || expr.kind === "cell") return expr;
  return { kind: "cell", cell: b.let("value", expr, rangeOf(expr)) };
}
