/** The variables that forms work on: found among those in scope, or else declared. */
import { INT, spanning } from "../../../../../ir/range.ts";
import { code, featuring, nameOf } from "../code.ts";
import { fitting } from "../expressions.ts";
import type { EsoFeature } from "../features.ts";
import { compound, literal, someStruct } from "../literals.ts";
import { type Place, somePlace } from "../places.ts";
import { type Scope, type Variable, visible } from "../scope.ts";
import {
  type ArrayShape,
  arrayShape,
  charShape,
  intShape,
  isScalar,
  isString,
  type Shape,
  type Value,
} from "../shapes.ts";
import { declaration } from "../statements.ts";
import type { Site } from "./form.ts";

interface Kind {
  readonly needs: readonly EsoFeature[];
  shape(scope: Scope): Shape;
  has(shape: Shape): boolean;
}

const RANGES = [spanning(0, 9), spanning(0, 255), spanning(-300, 300), spanning(-99_999, 99_999), INT];

const number = ({ dice }: Scope): Shape => intShape(dice.pick(RANGES));
const text = ({ dice, writer }: Scope): Shape => arrayShape(charShape(writer.chars), dice.int(2, 3));
const numbers = (scope: Scope): Shape => arrayShape(number(scope), scope.dice.int(2, 4));
const isLong = (shape: Shape): shape is ArrayShape => shape.kind === "array" && shape.least > 1;

const KINDS = {
  number: { needs: [], shape: number, has: ({ kind }) => kind === "int" },
  array: {
    needs: ["array"],
    shape: numbers,
    has: (shape) => isLong(shape) && !isString(shape) && isScalar(shape.item),
  },
  string: { needs: ["string"], shape: text, has: (shape) => isLong(shape) && isString(shape) },
  rows: {
    needs: ["array", "string", "nested array"],
    shape: (scope) => arrayShape(scope.dice.pick([numbers, text])(scope), scope.dice.int(2, 3)),
    has: (shape) => isLong(shape) && isLong(shape.item),
  },
  struct: {
    needs: ["struct", "array", "nested array"],
    shape(scope) {
      const struct = someStruct(scope.writer, 0);
      return scope.dice.chance(0.5) ? struct : arrayShape(struct, 2);
    },
    has: (shape) => (isLong(shape) ? shape.item : shape).kind === "struct",
  },
} satisfies Record<string, Kind>;

export type Stock = keyof typeof KINDS;

export function needsOf(stock: Stock): readonly EsoFeature[] {
  return KINDS[stock].needs;
}

/** A value that is no variable, and is as long as the shape says. */
export function someValueOf(scope: Scope, stock: Stock): Value {
  const built = (shape: Shape): Value => {
    if (isScalar(shape)) return fitting(scope, shape, 0);
    return isString(shape) && scope.dice.chance(0.7)
      ? literal(scope.dice, shape)
      : compound(scope.dice, shape, built);
  };
  const shape = KINDS[stock].shape(scope);
  return { code: (scope.dice.chance(0.25) ? literal(scope.dice, shape) : built(shape)).code, shape };
}

export function placeOf(root: Variable): Place {
  return { root, shape: root.shape, shared: false, code: nameOf(root.name) };
}

export function declared({ scope, lines }: Site, stock: Stock): Place {
  lines.push(declaration(scope, someValueOf(scope, stock)));
  return placeOf(scope.locals.at(-1) as Variable);
}

export function newGlobal(scope: Scope, stock: Stock): Place {
  const { dice, writer } = scope;
  const [name, shape] = [writer.fresh("g"), KINDS[stock].shape(scope)];
  writer.items.set(name, featuring(code`let ${name} = ${literal(dice, shape).code};`, "global"));
  writer.globals.push({ name, shape, assignable: true });
  return placeOf(writer.globals.at(-1) as Variable);
}

/** A variable of the kind that may be assigned. With `free`, one that no loop is walking. */
export function stocked<Of extends Shape = Shape>(site: Site, stock: Stock, free = false): Place<Of> {
  const { scope } = site;
  const apt = visible(scope).filter(
    ({ name, shape, assignable }) =>
      assignable && KINDS[stock].has(shape) && !(free && scope.walked.includes(name)),
  );
  if (apt.length > 0 && scope.dice.chance(0.9)) return placeOf(scope.dice.pick(apt)) as Place<Of>;
  const isGlobal = scope.writer.allows("global") && scope.dice.chance(0.5);
  return (isGlobal ? newGlobal(scope, stock) : declared(site, stock)) as Place<Of>;
}

/** An element or a field of the variable, or else the variable. */
export function partOf<Of extends Shape = Shape>(
  scope: Scope,
  whole: Place,
  wanted: (shape: Shape) => boolean,
): Place<Of> {
  const isPart = (shape: Shape, root: Variable): boolean =>
    root === whole.root && shape !== root.shape && wanted(shape);
  return somePlace<Of>(scope, isPart) ?? (whole as Place<Of>);
}
