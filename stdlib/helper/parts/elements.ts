/** Checks what goes into a collection, and lets the first use of an empty one decide what it holds. */
import type { Engine } from "../engine.ts";
import type { Item } from "../item.ts";
import {
  arraysOf,
  type Column,
  newColumn,
  type Place,
  type Sequence,
  type Stored,
  scalar,
} from "../places.ts";
import {
  fits,
  isScalar,
  isSequence,
  present,
  type RecordType,
  type Type,
  tupleOf,
  typeName,
} from "../types.ts";

/** A collection that can be changed. */
export function changeable(engine: Engine, value: unknown): Stored {
  if (engine.isItem(value) && value.isArgument) {
    engine.fail(
      "a function gets a copy of an array that differs from call to call, so this change would be lost. " +
        "Change `a.slice()` and return that, or pass the same array to every call",
    );
  }
  // A change to the copy of an element is no use of it, and so is refused if nothing else is.
  const isIdle = engine.isItem(value) && value.role === "element" && !("row" in value.place) && !value.used;
  const place = engine.isItem(value) && engine.sequence(value);
  if (isIdle) value.used = false;
  if (place && "column" in place) return place;
  return engine.fail(
    `expected an array or a string made by the library, but got ${engine.describe(value)}. ` +
      'Make one with `p.array([1, 2])` or `p.string("ab")`',
  );
}

/** A sequence whose elements are about to be read, after which their type cannot change. */
export function readable(engine: Engine, value: unknown): Sequence {
  if (engine.isItem(value)) value.undecided = undefined;
  return engine.sequence(value);
}

/** Gives the column this type, if nothing has decided its type yet. Characters may still make way for ints. */
export function decide(engine: Engine, collection: unknown, column: Column, type: Type): void {
  const item = collection as Item;
  if (!item.undecided?.columns.has(column) || type === "never" || type === "none") return;
  if (column.type === "char" && type !== "int") return;
  const { columns, setup } = item.undecided;
  if (type !== "char") columns.delete(column);
  Object.assign(column, { array: undefined }, newColumn(withInts(type), "items", column.array));
  const whole = item.place as Stored;
  if (whole.column.parts && whole.type.kind === "map")
    whole.column.type = tupleOf(...whole.column.parts.map((part) => part.type));
  item.place = { ...whole, type: { ...whole.type, of: whole.column.type } };
  engine.whenUsed(item, setup, (b) => {
    for (const array of arraysOf(column)) b.clear(array);
  });
}

/** An empty row holds ints. */
export function withInts(type: Type): Type {
  if (isSequence(type)) return { ...type, of: withInts(type.of) };
  if (typeof type !== "string") return { ...type, items: type.items.map(withInts) } as RecordType;
  return type === "never" ? "int" : type;
}

/** The value, as the column of this collection can take it. */
export function elementFor(engine: Engine, collection: unknown, column: Column, value: unknown): Place {
  decide(engine, collection, column, engine.typeOf(value));
  const { type } = column;
  const offered = engine.typeOf(value);
  if (isScalar(type) && isScalar(present(offered))) return scalar(type, engine.convert(value, type));
  if (fits(offered, type) || (offered !== "none" && fits(present(offered), type))) return engine.place(value);
  if (isScalar(type) && engine.isItem(value) && value.number)
    return scalar(type, engine.convert(value, type));
  const hint =
    type === "char" ? 'For an empty array of strings, write `p.filled(0, "")`' : "It holds one type";
  return engine.fail(
    `${engine.describe(collection)} takes ${typeName(type)}, but got ${engine.describe(value)}. ${hint}`,
  );
}
