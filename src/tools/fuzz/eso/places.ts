/** Variables, and the elements and fields inside them. */
import { isWithin, spanning } from "../../../../ir/range.ts";
import { type Code, code, featuring, infix, nameOf, operand } from "./code.ts";
import { intValue } from "./expressions.ts";
import { fixed, scalar, typed } from "./literals.ts";
import { type Scope, type Variable, visible } from "./scope.ts";
import { type ArrayShape, featuresOfType, fieldName, type Shape, type Value } from "./shapes.ts";

/** Its code has no type, so shrinking keeps it a place. */
export interface Place<Of extends Shape = Shape> extends Value<Of> {
  readonly root: Variable;
  /** Its shape also stands for the other elements of some array. */
  readonly shared: boolean;
}

/** A place whose indexes are written only once it is chosen. */
type Path = Omit<Place, "code"> & { readonly write: () => Code };

export function somePlace<Of extends Shape = Shape>(
  scope: Scope,
  wanted: (shape: Shape, root: Variable) => boolean,
): Place<Of> | undefined {
  const paths = visible(scope)
    .flatMap((root) =>
      pathsFrom(scope, { root, shape: root.shape, shared: false, write: () => nameOf(root.name) }),
    )
    .filter((path) => wanted(path.shape, path.root));
  if (paths.length === 0) return undefined;
  // Later variables are likelier, so that results feed on one another.
  const path = scope.dice.weighted(paths.map((each, i) => [paths.length + i, each] as const));
  return {
    ...path,
    shape: path.shape as Of,
    code: featuring(path.write(), ...featuresOfType(path.root.shape)),
  };
}

export function someArray(scope: Scope, toChange = false): Place<ArrayShape> | undefined {
  return somePlace(scope, (shape, root) => shape.kind === "array" && (root.assignable || !toChange));
}

/** The value that a place holds now. */
export function heldIn<Of extends Shape>(place: Value<Of>): Value<Of> {
  return typed(place.code, structuredClone(place.shape));
}

export function lengthOf(array: Code): Code {
  return featuring(code`${operand(array)}.len()`, "len");
}

export function elementOf(array: Code, index: Code): Code {
  return featuring(code`${operand(array)}[${index}]`, "index");
}

function pathsFrom(scope: Scope, path: Path): Path[] {
  const { shape } = path;
  if (shape.kind === "struct") {
    const fields = shape.fields.flatMap((field, i) =>
      pathsFrom(scope, { ...path, shape: field, write: () => code`${path.write()}.${fieldName(i)}` }),
    );
    return [path, ...fields];
  }
  if (shape.kind !== "array" || !scope.writer.allows("index")) return [path];
  const counter = visible(scope).findLast((variable) => variable.indexes === shape);
  if (shape.least === 0 && !counter && !scope.writer.reckless()) return [path];
  const write = (): Code => {
    const array = path.write();
    const counted = counter && (shape.least === 0 || scope.dice.chance(0.7));
    return elementOf(array, counted ? nameOf(counter.name) : indexInto(scope, { code: array, shape }));
  };
  return [path, ...pathsFrom(scope, { ...path, shape: shape.item, shared: true, write })];
}

/** A position that the array is expected to have. */
export function indexInto(scope: Scope, array: Value<ArrayShape>): Code {
  const { dice, writer } = scope;
  const length = Math.max(1, array.shape.least);
  const positions = spanning(0, length - 1);
  const constant = (): Code => scalar("int", dice.int(0, length - 1)).code;
  const variable = (): Code | undefined => {
    const apt = visible(scope).filter(
      ({ shape }) => shape.kind === "int" && isWithin(shape.range, positions),
    );
    if (apt.length === 0) return undefined;
    const { name, shape } = dice.pick(apt);
    return heldIn({ code: nameOf(name), shape }).code;
  };
  const computed = (): Code => {
    const { code: index, shape } = intValue(scope, dice.int(0, 1));
    if (isWithin(shape.range, positions) || writer.reckless()) return index;
    const size = fixed("int", length);
    const rest = infix(index, "%", size);
    return shape.range.min >= 0 ? rest : infix(infix(rest, "+", size), "%", size);
  };
  const chosen = writer.choose([
    [5, variable],
    [2, constant],
    // Not left to `choose`, which could turn to it every time: indexes within indexes must come to an end.
    [dice.chance(0.35) ? 6 : 0, computed, "%"],
    [1, () => infix(lengthOf(array.code), "-", fixed("int", 1))],
  ]);
  return chosen ?? constant();
}
