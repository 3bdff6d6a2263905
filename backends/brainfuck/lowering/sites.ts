/** The operations that ./share.ts can outline, each described as a call with its operands. */
import type { Builder } from "../../../ir/builder.ts";
import { binary, exact, load, type Operand, rangeOf, toExpr, unary } from "../../../ir/expr.ts";
import { isBitOp, isComparison, READ_RANGES, readsNumber } from "../../../ir/ops.ts";
import { withRange } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Cell, Expr, ExprOf, Statement } from "../../../ir/program.ts";
import { exactly, type Range, UNBOUNDED, union } from "../../../ir/range.ts";
import { endOf, indexEnd, lengthTests } from "../arrays/ends.ts";
import { countingFor } from "../flow/counting.ts";
import { fitsCell } from "../numbers/representation.ts";
import { bytesOf } from "./costs.ts";
import { keepAlive } from "./keep-alive.ts";

/**
 * Variables that have no slot, each with its array. To set one marks the path to that element, and the one access
 * that must follow, with the variable as its index, uses that path.
 */
export type Positions = Map<Cell, ArrayVar>;

/** One occurrence of an operation. Those with the same name and array can share a function. */
export interface Site {
  readonly name: string;
  readonly array?: ArrayVar;
  readonly operands: readonly Expr[];
  readonly result?: Range;
  /** How many more wide values a call copies or moves than the operation itself would. */
  readonly copies: number;
  /** Writes the operation, and gives its result. */
  build(b: Builder, operands: readonly Cell[]): Operand | undefined;
}

export function siteOf(node: Expr | Statement): Site | undefined {
  const wide = (...ranges: Range[]): number => ranges.filter((range) => !fitsCell(range)).length;
  if (node.kind === "binary") return endOf(node) || lengthTests(node) ? undefined : operatorSite(node);
  if (node.kind === "read" && readsNumber(node.what)) {
    const result = READ_RANGES[node.what];
    const build = (b: Builder): Cell => {
      const cell = b.cell("number", result);
      b.read(node.what, cell);
      return cell;
    };
    return { name: `read ${node.what}`, operands: [], result, copies: 1, build };
  }
  if (!("array" in node) || ("index" in node && indexEnd(node.array, node.index))) return undefined;
  const { array } = node;
  const index = "index" in node ? [withRange(node.index, { ...UNBOUNDED, min: 0 })] : [];
  const value = "value" in node ? [withRange(node.value, array.range)] : [];
  const common = { name: node.kind, array, operands: [...index, ...value] };
  switch (node.kind) {
    case "load":
      return {
        ...common,
        result: rangeOf(node),
        copies: wide(array.range) / 2,
        build: (_, [at]) => load(array, at),
      };
    case "store":
      return { ...common, copies: 0, build: (b, [at, item]) => void b.store(array, at, item) };
    case "push":
      return { ...common, copies: 0, build: (b, [item]) => void b.push(array, item) };
    case "pop": {
      const build = (b: Builder): Cell => {
        const cell = b.cell("element", array.range);
        b.pop(array, cell);
        return cell;
      };
      return node.cell && { ...common, result: array.range, copies: wide(array.range), build };
    }
    default:
      return undefined;
  }
}

function operatorSite(expr: ExprOf<"binary">): Site | undefined {
  const { op, left, right } = expr;
  const result = rangeOf(expr);
  if (op === "add" || op === "sub") {
    const operands = [left, op === "add" ? right : exact(unary("neg", right))];
    return { name: "add", operands, result, copies: 2, build: (_, [a, b]) => exact(binary("add", a, b)) };
  }
  if (isComparison(op) && right.kind === "const")
    return {
      name: `${op} ${right.value}`,
      operands: [left],
      result,
      copies: 1,
      build: (_, [a]) => binary(op, a, right),
    };
  if (isComparison(op)) {
    const copies = [left, right].filter(({ kind }) => kind === "cell").length;
    return { name: op, operands: [left, right], result, copies, build: (_, [a, b]) => binary(op, a, b) };
  }
  if (op !== "mul" && op !== "div" && op !== "rem" && !isBitOp(op)) return undefined;
  if (right.kind === "const" && bytesOf(expr) < 1000)
    return {
      name: `${op} ${right.value}`,
      operands: [left],
      result,
      copies: 1,
      build: (_, [a]) => exact(binary(op, a, right)),
    };
  return {
    name: op,
    operands: [left, right],
    result,
    copies: 1.5,
    build: (_, [a, b]) => exact(binary(op, a, b)),
  };
}

/** A load or a store, as a call of one function that does either, and so has one copy of the seek. */
export function accessSite(site: Site, array: ArrayVar, positions: Positions, wraps: boolean): Site {
  const cheapest = fitsCell(array.range) ? countingFor(array.range, wraps).origin : 0;
  const result = union(array.range, exactly(cheapest));
  const [index, value = toExpr(cheapest)] = site.operands;
  const build = (b: Builder, [at, stores, item]: readonly Cell[]): Cell => {
    const position = b.let("position", at, at.range);
    const element = b.cell("element", result);
    positions.set(position, array);
    const store = (): void => {
      b.store(array, position, withRange(toExpr(item), array.range));
      b.set(element, cheapest);
    };
    b.if(stores, store, () => b.set(element, load(array, position)));
    keepAlive(b, element);
    return element;
  };
  const operands = [index, toExpr(+(site.name === "store")), value];
  return { name: "access", array, operands, result, copies: site.copies, build };
}
