/**
 * Between uses, text rests in its cell as a count down from `~`, ready to be moved. A character that is only read,
 * compared with constants and written is never moved, so it rests as the byte itself.
 */
import { forEachRead, isCell } from "../../ir/analysis/variables.ts";
import { isLogic } from "../../ir/expr.ts";
import type { Cell, Expr, Program, Statement } from "../../ir/program.ts";
import { cellsSetBy, functionsOf, operandsOf, walkBody } from "../../ir/walk.ts";
import { isSmall } from "./flow/contents.ts";
import type { Storage } from "./flow/storage.ts";
import type { Slot } from "./tape/code.ts";

export function markUncounted(program: Program, storage: Storage): void {
  const counted = new Map<Slot, boolean>();
  const staysPut = (statement: Statement): boolean => {
    if (statement.kind === "if") return comparesWithConstants(statement.condition);
    if (statement.kind === "write_byte") return statement.value.kind === "cell";
    if (statement.kind !== "set") return statement.kind === "read";
    const { cell, value } = statement;
    if (value.kind !== "cell") return value.kind === "const";
    const source = storage.slotOf(value.cell);
    return source === storage.slotOf(cell) || source?.lookahead === "seldom";
  };
  for (const { body } of functionsOf(program)) {
    walkBody(body, (statement) => {
      const note = (cell: Cell): void => {
        const slot = storage.slotOf(cell);
        if (slot?.kind === "cell" && !isSmall(cell.range))
          counted.set(slot, counted.get(slot) || !staysPut(statement));
      };
      forEachRead(statement, (variable) => isCell(variable) && note(variable));
      cellsSetBy(statement).forEach(note);
    });
  }
  for (const [slot, isCounted] of counted) slot.uncounted = !isCounted;
}

function comparesWithConstants(expr: Expr): boolean {
  const operands = operandsOf(expr);
  if (isLogic(expr) || expr.kind === "unary") return operands.every(comparesWithConstants);
  return (
    expr.kind === "cell" ||
    (expr.kind === "binary" && operands[0].kind === "cell" && operands[1].kind === "const")
  );
}
