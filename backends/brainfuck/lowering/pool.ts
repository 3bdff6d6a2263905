/**
 * Every array widens every column, and so all code that touches any array. Past a few dozen, the least used
 * share one array, the pool. With n of them, element i of array k is `pool[i * n + k]`, and a table has the lengths.
 */
import { forEachRead, forEachWrite, isCell, type Variable } from "../../../ir/analysis/variables.ts";
import type { Builder } from "../../../ir/builder.ts";
import { lengthOf, load, type Operand, toExpr } from "../../../ir/expr.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import { add, type Definition, Definitions, le, mul, sub } from "../../../ir/primitives/definitions.ts";
import { indexLoop } from "../../../ir/primitives/each.ts";
import type { ArrayVar, Cell, Expr, Program, Statement } from "../../../ir/program.ts";
import { NATURAL, type Range, union } from "../../../ir/range.ts";
import { arraysOf } from "../../../ir/walk.ts";
import { estimateFrequencies } from "./frequencies.ts";
import type { Tuning } from "./tuning.ts";

/** The share of the most arrays that keep rows of their own once there is a pool. */
const KEPT_SHARE = 0.25;

export function poolArrays(program: Program, { mostArrays }: Tuning): void {
  const arrays = arraysOf(program);
  if (arrays.length <= mostArrays) return;
  const weights = new Map<Variable, number>();
  for (const [statement, frequency] of estimateFrequencies(program)) {
    const note = (variable: Variable): unknown =>
      isCell(variable) || weights.set(variable, (weights.get(variable) ?? 0) + frequency);
    forEachRead(statement, note);
    forEachWrite(statement, note);
  }
  const pool = new Pool(
    arrays
      .sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
      .slice(Math.floor(mostArrays * KEPT_SHARE)),
  );
  rewriteProgram(program, (statement) =>
    statement.kind === "each" && pool.has(statement.array)
      ? inPlaceOf(statement, (b) => indexLoop(b, statement, true))
      : statement,
  );
  rewriteProgram(program, (statement) => inPlaceOf(statement, (b) => pool.lower(b, statement)));
  const { main } = program;
  main.body = [
    { kind: "extend", array: pool.lengths, values: pool.zeros, at: main.body[0].at },
    ...main.body,
  ];
}

class Pool {
  readonly lengths: ArrayVar = { name: "pool lengths", range: NATURAL };
  readonly zeros: readonly number[];
  private readonly items: ArrayVar;
  private readonly numbers: Map<ArrayVar, number>;
  private readonly definitions = new Definitions();

  constructor(arrays: readonly ArrayVar[]) {
    this.numbers = new Map(arrays.map((array, number) => [array, number]));
    this.zeros = arrays.map(() => 0);
    this.items = {
      name: "pool",
      range: arrays.reduce<Range>((all, { range }) => union(all, range), NATURAL),
    };
  }

  has(array: ArrayVar): boolean {
    return this.numbers.has(array);
  }

  lower(b: Builder, original: Statement): void {
    const statement = lowerExprs(b, original, (_, expr) => this.lowerExpr(b, expr));
    const number = "array" in statement ? this.numbers.get(statement.array) : undefined;
    if (number === undefined) return b.add(statement);
    const { definitions } = this;
    if (statement.kind === "clear") b.store(this.lengths, number, 0);
    else if (statement.kind === "store")
      definitions.call(b, this.store(), number, statement.index, statement.value);
    else if (statement.kind === "push") definitions.call(b, this.push(), number, statement.value);
    else if (statement.kind === "extend")
      for (const value of statement.values) definitions.call(b, this.push(), number, value);
    else if (statement.kind === "pop") {
      const last = toExpr(definitions.value(b, this.pop(), number));
      if (statement.cell) b.set(statement.cell, withRange(last, statement.array.range));
    }
  }

  private lowerExpr(b: Builder, expr: Expr): Operand {
    const number = "array" in expr ? this.numbers.get(expr.array) : undefined;
    if (number === undefined) return expr;
    return expr.kind === "load"
      ? this.definitions.value(b, this.load(), number, expr.index)
      : load(this.lengths, number);
  }

  private position(array: Cell, index: Operand): Expr {
    return add(mul(index, this.zeros.length), array);
  }

  private load(): Definition {
    return {
      name: "pool_load",
      params: { array: NATURAL, index: NATURAL },
      result: this.items.range,
      build: (b, [array, index]) => b.return(load(this.items, this.position(array, index))),
    };
  }

  private store(): Definition {
    return {
      name: "pool_store",
      params: { array: NATURAL, index: NATURAL, value: this.items.range },
      build: (b, [array, index, value]) => {
        const position = b.let("position", this.position(array, index), NATURAL);
        b.while(le(lengthOf(this.items), position), () =>
          b.add({ kind: "extend", array: this.items, values: this.zeros }),
        );
        b.store(this.items, position, value);
      },
    };
  }

  private push(): Definition {
    return {
      name: "pool_push",
      params: { array: NATURAL, value: this.items.range },
      build: (b, [array, value]) => {
        const length = b.let("length", load(this.lengths, array), NATURAL);
        b.store(this.lengths, array, add(length, 1));
        this.definitions.call(b, this.store(), array, length, value);
      },
    };
  }

  private pop(): Definition {
    return {
      name: "pool_pop",
      params: { array: NATURAL },
      result: this.items.range,
      build: (b, [array]) => {
        const length = b.let("length", withRange(sub(load(this.lengths, array), 1), NATURAL), NATURAL);
        b.store(this.lengths, array, length);
        b.return(this.definitions.value(b, this.load(), array, length));
      },
    };
  }
}
