/** Writes the statements that have no bodies. */
import { binary, exact, rangeOf } from "../../ir/expr.ts";
import type { Cell, Statement, StatementOf } from "../../ir/program.ts";
import { BYTE, clamp } from "../../ir/range.ts";
import type { Access } from "./arrays/access.ts";
import type { Expressions } from "./expressions.ts";
import { isWide } from "./flow/machine.ts";
import type { Wanted } from "./numbers/division.ts";
import { setNarrow } from "./numbers/narrow.ts";
import { writeByte, writeInt } from "./output.ts";
import { spot } from "./tape/code.ts";
import { writeText } from "./text.ts";

export interface Surroundings {
  /** It serves what a cursor loop never does. */
  readonly access: Access;
  /** The end of input may store -1. */
  readonly readsMinusOne: boolean;
}

/** `isWanted` says whether a cell that the statement sets is ever read. */
export function writeStatement(
  x: Expressions,
  { access, readsMinusOne }: Surroundings,
  statement: Statement,
  isWanted: (cell: Cell) => boolean,
): void {
  const { m, arrays } = x;
  const { writer } = m;
  switch (statement.kind) {
    case "set": {
      const { cell, value } = statement;
      const array = x.positions.get(cell);
      if (array) writer.doing("seek", () => access.seek(array, x.value(value)));
      else if (isWanted(cell))
        writer.doing("copy", () => x.assign(cell, x.value(value, m.storage.slotOf(cell))));
      return;
    }
    case "divmod":
      return writer.doing("divide", () => divmod(x, statement, isWanted));
    case "read":
      return writer.doing("read", () => read(x, statement.cell, isWanted(statement.cell), readsMinusOne));
    case "store": {
      const { array, index, value } = statement;
      return writer.doing("store", () => arrays.store(array, x.index(array, index), x.value(value)));
    }
    case "push":
      return writer.doing("push", () => arrays.push(statement.array, x.value(statement.value)));
    case "extend":
      return writer.doing("push", () => access.extend(statement.array, statement.values));
    case "pop": {
      const { array, cell } = statement;
      return writer.doing("pop", () =>
        cell && isWanted(cell)
          ? x.assign(cell, arrays.pop(array, m.storage.slotOf(cell)))
          : arrays.discard(array),
      );
    }
    case "clear":
      return writer.doing("whole array", () => access.clear(statement.array));
    case "write_byte":
      return writer.doing("print", () =>
        writeByte(m, x.narrow(statement.value, clamp(rangeOf(statement.value), BYTE))),
      );
    case "write_int":
      return writer.doing("print", () => writeInt(m, x.value(statement.value)));
    case "write_text":
      return writer.doing("print", () => writeText(m, statement.bytes));
    default:
      throw new Error(`a ${statement.kind} was left in the program`);
  }
}

/**
 * The cell is at 0 first, for interpreters that leave it unchanged at the end of input. A -1 is made 0 by adding 1,
 * and taking it off again unless that gave 0.
 */
function read(x: Expressions, cell: Cell, wanted: boolean, readsMinusOne: boolean): void {
  const { m } = x;
  const slot = m.storage.take("cell", () => 0, m.storage.slotOf(cell));
  setNarrow(m, slot, 0);
  const w = m.code;
  w.read(spot(slot));
  if (readsMinusOne) {
    w.add(spot(slot), 1);
    w.test(spot(slot), () => w.add(spot(slot), -1));
  }
  m.flow.contents.set(slot, { ...BYTE, offset: 0 });
  if (wanted) x.assign(cell, { slot, range: BYTE });
}

function divmod(x: Expressions, statement: StatementOf<"divmod">, isWanted: (cell: Cell) => boolean): void {
  const { m } = x;
  const { left, right, quotient, remainder } = statement;
  const want = (op: "div" | "rem", cell: Cell): Wanted | undefined =>
    isWanted(cell)
      ? { range: clamp(rangeOf(exact(binary(op, left, right))), cell.range), hint: m.storage.slotOf(cell) }
      : undefined;
  const wanted = { quotient: want("div", quotient), remainder: want("rem", remainder) };
  if (!wanted.quotient && !wanted.remainder) return;
  const parts = x.divide(left, right, wanted);
  let over = parts.remainder;
  if (parts.quotient && over?.slot === m.storage.slotOf(quotient)) {
    const slot = m.temporary(isWide(over) ? "lane" : "cell", m.storage.slotOf(remainder));
    x.moveTo(slot, over);
    over = { slot, range: over.range };
  }
  if (parts.quotient) x.assign(quotient, parts.quotient);
  if (over) x.assign(remainder, over);
}
