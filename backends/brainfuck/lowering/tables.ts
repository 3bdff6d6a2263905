/** Turns a short array of constants into code: a chain of tests on the index. It then takes no row, and no trip. */
import { arrayUses } from "../../../ir/analysis/array-uses.ts";
import type { Builder } from "../../../ir/builder.ts";
import { type Operand, rangeOf, toExpr } from "../../../ir/expr.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import { add, type Definition, Definitions, eq, ge } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Cell, Expr, Program } from "../../../ir/program.ts";
import { magnitude } from "../../../ir/range.ts";
import { functionsOf } from "../../../ir/walk.ts";

/** The most elements, times the digits of the longest. */
const MOST_SIZE = 100;

/** Up to this many tests in all, each lookup has its own copy of the chain. */
const MOST_COPIED = 32;

interface Table extends Definition {
  readonly values: readonly number[];
  readonly isShared: boolean;
}

export function lowerTables(program: Program): void {
  const tables = findTables(program);
  if (tables.size === 0) return;
  const definitions = new Definitions();
  const lookUp = (b: Builder, table: Table, operand: Operand): Cell => {
    const indexes = { min: 0, max: table.values.length - 1 };
    const index = withRange(toExpr(operand), indexes);
    if (table.isShared) return definitions.value(b, table, index);
    const value = b.cell(table.name, table.result);
    select(b, b.let("index", index, rangeOf(index)), table.values, value);
    return value;
  };
  const lowering = (b: Builder, expr: Expr): Operand => {
    const table = "array" in expr && tables.get(expr.array);
    return !table ? expr : expr.kind === "load" ? lookUp(b, table, expr.index) : table.values.length;
  };
  rewriteProgram(program, (statement) => {
    const table = "array" in statement && tables.get(statement.array);
    if (!table) return inPlaceOf(statement, (b) => b.add(lowerExprs(b, statement, lowering)));
    if (statement.kind !== "each") return [];
    return inPlaceOf(statement, (b) => {
      const { length } = table.values;
      const index = b.let("index", 0, { min: 0, max: length });
      const body = b.capture(() => {
        b.exitIf(ge(index, length), statement.label);
        b.set(statement.cell, lookUp(b, table, index));
        b.set(index, withRange(add(index, 1), index.range));
        b.append(statement.body);
      });
      b.add({ kind: "loop", label: statement.label, body });
    });
  });
}

/** The arrays that are filled once, before anything else happens, and never changed. */
function findTables(program: Program): Map<ArrayVar, Table> {
  const uses = arrayUses(functionsOf(program));
  const tables = new Map<ArrayVar, Table>();
  for (const fill of program.main.body) {
    if (fill.kind === "clear") continue;
    if (fill.kind !== "extend") break;
    const { array, values } = fill;
    const { statements = [], loads = 0 } = uses.get(array) ?? {};
    const others = statements.filter((statement) => statement !== fill);
    const size = values.length * String(magnitude(array.range)).length;
    if (others.some(({ kind }) => kind !== "each") || size === 0 || size > MOST_SIZE) continue;
    tables.set(array, {
      name: `${array.name}[${tables.size}]`,
      values,
      isShared: loads + others.length > 1 && (loads + others.length) * values.length > MOST_COPIED,
      params: { index: { min: 0, max: values.length - 1 } },
      result: array.range,
      build(b, [index]) {
        const value = b.cell(array.name, array.range);
        select(b, index, values, value);
        b.return(value);
      },
    });
  }
  return tables;
}

function select(b: Builder, index: Cell, values: readonly number[], value: Cell, at = index.range.min): void {
  const found = (): void => b.set(value, values[at]);
  if (at >= index.range.max) found();
  else
    b.if(eq(withRange(toExpr(index), { ...index.range, min: at }), at), found, () =>
      select(b, index, values, value, at + 1),
    );
}
