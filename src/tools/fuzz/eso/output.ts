/** Statements that print, so that a wrong value is seen. */
import { block, type Code, cast, code, commas, featuring, nameOf } from "./code.ts";
import { value } from "./expressions.ts";
import { someType, typed } from "./literals.ts";
import { heldIn, lengthOf } from "./places.ts";
import { type Scope, type Variable, visible } from "./scope.ts";
import { fieldName, intShape, isScalar, isString, type Value } from "./shapes.ts";

/** What `print` can take for the value, if anything. Any byte might be invalid UTF-8, so it goes as a number. */
function printable(scope: Scope, { code: node, shape }: Value): Code | undefined {
  const ascii = !scope.writer.allows("high bytes");
  if (shape.kind === "char" && !ascii) return typed(cast(node, "int"), intShape(shape.range)).code;
  return isScalar(shape) || (isString(shape) && ascii) ? node : undefined;
}

export function printed(scope: Scope, place: Value): Code[] {
  const { shape } = place;
  const direct = printable(scope, heldIn(place));
  if (direct) return [code`println(${direct});`];
  if (shape.kind === "struct") {
    return shape.fields.flatMap((field, i) =>
      printed(scope, { code: code`${place.code}.${fieldName(i)}`, shape: field }),
    );
  }
  if (shape.kind !== "array") return [];
  if (!scope.writer.allows("for each")) return [code`println(${lengthOf(place.code)});`];
  const name = scope.writer.fresh("x");
  const body = block(printed(scope, { code: nameOf(name), shape: shape.item }), [name]);
  return [featuring(code`for ${name} in ${place.code} {\n${body}}`, "for each")];
}

/** Prints up to `most` of the variables that can be seen, the later ones by preference. */
export function shown(scope: Scope, variables: readonly Variable[], most: number): Code[] {
  const seen = visible(scope);
  const apt = variables.filter((variable) => variable.assignable && seen.includes(variable));
  const chosen = apt.filter((_, i) => i >= apt.length - most / 2 || scope.dice.chance(0.7)).slice(-most);
  return chosen.flatMap(({ name, shape }) => printed(scope, { code: nameOf(name), shape }));
}

export function printStatement(scope: Scope): Code | undefined {
  const { dice, writer } = scope;
  const args = dice
    .list(dice.pick([1, 1, 1, 2, 3]), () => someType(writer))
    .filter((type) => isScalar(type) || isString(type))
    .flatMap((type) => printable(scope, value(scope, type, dice.int(1, 2))) ?? []);
  if (args.length === 0) return undefined;
  if (dice.chance(0.6)) return code`println(${commas(args)});`;
  return code`print(${commas([...args, code`${dice.pick(["' '", '", "', '"|\\n"'])}`])});`;
}
