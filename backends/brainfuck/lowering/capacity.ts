/**
 * On a ring, a row that grew too long would come round into the header. So each array that might counts down the
 * elements that it still has room for, and to need more is the fault `out of memory`.
 */
import { Builder } from "../../../ir/builder.ts";
import { lengthRange } from "../../../ir/expr.ts";
import { inPlaceOf, withRange } from "../../../ir/passes/rewrite.ts";
import { add, lt, sub } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Program, Statement } from "../../../ir/program.ts";
import { magnitude } from "../../../ir/range.ts";
import { arraysOf, functionsOf, mapBodies, mapStatements } from "../../../ir/walk.ts";
import { hasFixedFormat } from "../arrays/rows.ts";
import { digitsOf } from "../digits/sums.ts";
import { copiesIn, copyTarget } from "./each.ts";
import { mostDigits } from "./room.ts";

/** Gives the most columns that a row can then take. That is `columns` or fewer. */
export function limitRows(program: Program, columns: number, radix: number): number {
  const arrays = arraysOf(program);
  // One size serves all rows of digits, since a copy keeps the padding of its source.
  const sizes = arrays
    .filter((array) => !hasFixedFormat(array))
    .map((array) => columnsOfElement(array, radix));
  const sizeOf = (array: ArrayVar): number => (hasFixedFormat(array) ? 1 : Math.max(...sizes));
  const capacityOf = (array: ArrayVar): number => Math.floor(columns / sizeOf(array));
  const limited = new Set(arrays.filter((array) => lengthRange(array).max > capacityOf(array)));
  const copies = copiesIn(program);
  for (const array of limited) for (const { from, to } of copies) if (to === array) limited.add(from);
  const rooms = new Map<ArrayVar, Cell>();
  for (const array of limited)
    rooms.set(array, {
      name: `room in ${array.name}`,
      global: true,
      range: { min: 0, max: capacityOf(array) },
    });

  const limit = (statement: Statement): Statement | Body => {
    const to = copyTarget(statement);
    const room = "array" in statement && statement.kind !== "store" && rooms.get(to ?? statement.array);
    if (!room || (statement.kind === "each" && !to))
      return to ? statement : mapBodies(statement, (body) => mapStatements(body, limit));
    const count = statement.kind === "push" ? 1 : statement.kind === "extend" ? statement.values.length : 0;
    return inPlaceOf(statement, (b) => {
      if (count > room.range.max) return b.fault("out of memory");
      if (count > 0) {
        b.faultIf(lt(room, count), "out of memory");
        b.set(room, withRange(sub(room, count), room.range));
      }
      b.append([statement]);
      if (to) b.set(room, rooms.get(statement.array) as Cell);
      else if (statement.kind === "pop") b.set(room, withRange(add(room, 1), room.range));
      else if (statement.kind === "clear") b.set(room, room.range.max);
    });
  };
  for (const func of functionsOf(program)) func.body = mapStatements(func.body, limit);
  const { main } = program;
  const b = new Builder(main.body[0]?.at);
  const start = b.capture(() => {
    for (const room of rooms.values()) b.set(room, room.range.max);
  });
  main.body = [...start, ...main.body];
  return Math.max(
    0,
    ...arrays.map((array) => Math.min(lengthRange(array).max, capacityOf(array)) * sizeOf(array)),
  );
}

/** Its digits at their most, a minus sign, and the separator. */
function columnsOfElement({ range }: ArrayVar, radix: number): number {
  const digits = digitsOf(Math.min(magnitude(range), radix ** mostDigits(radix) - 1), radix).length;
  return digits + Number(range.min < 0) + 1;
}
