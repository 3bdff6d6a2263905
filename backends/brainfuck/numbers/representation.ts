/** Which values are narrow, held as a count in one cell, and which are wide, held as digits in a lane. */
import { rangeOf } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import type { Cell, Expr, ExprOf, Program } from "../../../ir/program.ts";
import { magnitude, type Range } from "../../../ir/range.ts";
import { cellsSetBy, functionsOf, walkBody, walkExpr } from "../../../ir/walk.ts";
import { isSmall } from "../flow/contents.ts";
import { CELL_MAX } from "../tape/cell.ts";

/** The greatest divisor that a narrow value is divided by as it is. The code grows with the divisor. */
const SHORT_DIVISOR = 25;

/** A term can become a run of `+` as long as itself. */
const GREATEST_TERM = 1024;

export function fitsCell(range: Range): boolean {
  return range.max - range.min <= CELL_MAX && magnitude(range) <= CELL_MAX;
}

export class Representation {
  /** Cells that would fit, but hold numbers rather than text. To count to 200 costs more than to move three digits. */
  private readonly widened = new Set<Cell>();

  /** The `channels` stay narrow if they can, since one number must not make every character that passes wide. */
  constructor(program: Program, channels: readonly Cell[]) {
    const definitions = new Map<Cell, Expr[]>();
    const readers = new Map<Cell, Cell[]>();
    const textual = new Set<Cell>();
    for (const func of functionsOf(program)) {
      walkBody(func.body, (statement) => {
        for (const cell of cellsSetBy(statement)) {
          if (isSmall(cell.range) || !fitsCell(cell.range)) continue;
          if (channels.includes(cell)) {
            textual.add(cell);
            continue;
          }
          if (statement.kind === "divmod") this.widened.add(cell);
          if (statement.kind !== "set" || statement.value.kind === "load") textual.add(cell);
          if (statement.kind !== "set") continue;
          obtain(definitions, cell, () => []).push(statement.value);
          walkExpr(
            statement.value,
            (expr) => expr.kind === "cell" && obtain(readers, expr.cell, () => []).push(cell),
          );
        }
      });
    }
    const spread = (cells: Set<Cell>, follows: (cell: Cell) => boolean): void => {
      for (const cell of cells)
        for (const reader of readers.get(cell) ?? []) if (follows(reader)) cells.add(reader);
    };
    spread(textual, () => true);
    const isNumber = (cell: Cell): boolean =>
      (definitions.get(cell) ?? []).some((value) => !this.isNarrow(value)) ||
      (!textual.has(cell) && (readers.get(cell) ?? []).includes(cell));
    for (const cell of definitions.keys()) if (isNumber(cell)) this.widened.add(cell);
    spread(this.widened, isNumber);
  }

  isNarrowCell(cell: Cell): boolean {
    return fitsCell(cell.range) && !this.widened.has(cell);
  }

  /** Whether to work the expression out in header cells. */
  isNarrow(expr: Expr): boolean {
    if (!fitsCell(rangeOf(expr))) return false;
    switch (expr.kind) {
      case "const":
        return true;
      case "cell":
        return this.isNarrowCell(expr.cell);
      case "length":
        return false;
      case "load":
        return fitsCell(expr.array.range);
      case "unary":
        return expr.op === "not" || this.isNarrow(expr.operand);
      case "binary":
        return this.isNarrowOperation(expr);
    }
  }

  /** A term of a narrow sum need not fit a cell, since the sum may wrap on its way. */
  isNarrowTerm(expr: Expr): boolean {
    if (magnitude(rangeOf(expr)) > GREATEST_TERM) return false;
    if (expr.kind === "const") return true;
    if (expr.kind === "binary" && isLinear(expr)) return this.isNarrowOperation(expr) || isSmallNumber(expr);
    return this.isNarrow(expr) || isSmallNumber(expr);
  }

  /** Whether it is a sum, a difference or a multiple of narrow terms. */
  isNarrowSum(expr: ExprOf<"binary">): boolean {
    return isLinear(expr) && this.isNarrowOperation(expr);
  }

  private isNarrowOperation({ op, left, right }: ExprOf<"binary">): boolean {
    switch (op) {
      case "add":
      case "sub":
        return this.isNarrowTerm(left) && this.isNarrowTerm(right);
      case "mul":
        return right.kind === "const" && Math.abs(right.value) <= CELL_MAX && this.isNarrowTerm(left);
      case "div":
        return isShortDivisor(right) && rangeOf(left).min >= 0 && this.isNarrow(left);
      case "rem":
        return isShortDivisor(right);
      default:
        return true;
    }
  }
}

function isLinear({ op }: ExprOf<"binary">): boolean {
  return op === "add" || op === "sub" || op === "mul";
}

function isSmallNumber(expr: Expr): boolean {
  return fitsCell(rangeOf(expr)) && isSmall(rangeOf(expr));
}

export function isShortDivisor(expr: Expr): boolean {
  return expr.kind === "const" && expr.value >= 1 && expr.value <= SHORT_DIVISOR;
}
