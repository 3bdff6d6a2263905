/** Calls of the standard library, and of a few generic functions that the program defines. */
import { INT, NATURAL, spanning } from "../../../../ir/range.ts";
import { type Code, code, featuring, operand } from "./code.ts";
import { below, charValue, intValue, value } from "./expressions.ts";
import type { EsoFeature } from "./features.ts";
import { literal, typed } from "./literals.ts";
import { heldIn, type Place, someArray, somePlace } from "./places.ts";
import type { Maker, Scope } from "./scope.ts";
import {
  type ArrayShape,
  admit,
  arrayShape,
  boolShape,
  charShape,
  intShape,
  isScalar,
  isString,
  SHORT,
  type Shape,
  typeOf,
  type Value,
} from "./shapes.ts";

const GENERICS: Readonly<Record<string, string>> = {
  either: "fn either<T>(first: bool, a: T, b: T) -> T {\nif first { return a; }\nreturn b;\n}",
  last_or:
    "fn last_or<T>(items: [T], other: T) -> T {\nlet found = other;\nfor item in items { found = item; }\nreturn found;\n}",
  pair: "fn pair<T>(a: T, b: T) -> [T] {\nreturn [a, b];\n}",
  rotate:
    "fn rotate<T>(items: [T]) {\nfor i in 1..items.len() {\nlet held = items[i];\nitems[i] = items[i - 1];\nitems[i - 1] = held;\n}\n}",
  copies:
    "fn copies<T>(item: T, count: int) -> [T] {\nlet items: [T] = [];\nif count > 0 {\nitems = copies(item, count - 1);\nitems.push(item);\n}\nreturn items;\n}",
};

/**
 * In a pattern, `$i` is an int, `$c` a char, `$s` a string, `$k` a small positive constant and
 * `$n` a number from -3 to 3. `$A` is some array, and `$T` a value of its items' type.
 */
type Entry = readonly [pattern: string, result: Shape, ...needs: EsoFeature[]];

function entries(scope: Scope): Entry[] {
  const chars = charShape(scope.writer.chars);
  const position = intShape(spanning(-1, SHORT.max));
  const returning = (result: Shape, patterns: string, ...needs: EsoFeature[]): Entry[] =>
    patterns.split(" | ").map((pattern) => [pattern, result, ...needs]);
  return [
    ...returning(intShape(INT), "min($i, $i) | $i.max($i) | clamp($i, $i, $i)"),
    ...returning(intShape(INT), "parse_int($i.to_string()) | parse_int(to_string($i, 16), 16)", "string"),
    ...returning(intShape(NATURAL), "abs($i / 2) | gcd($i, $i / 2)", "/"),
    ...returning(position, "sign($i) | mod($i, $k) | count_ones($i) | digit_value($c) | mul_mod($i, $i, $k)"),
    ...returning(
      intShape(spanning(-729, 46340)),
      "sqrt(max($i, 0)) | pow($i % 10, 3) | root($i % 99, 3)",
      "%",
    ),
    ...returning(position, "$A.index_of($T) | count($A, $T) | last_index_of($A, $T) | index_of($s, $s)"),
    ...returning(
      boolShape(),
      "is_digit($c) | is_alpha($c) | $c.is_space() | $A.contains($T) | $A.is_empty()",
    ),
    ...returning(boolShape(), "$s.contains($s) | starts_with($s, $s) | ends_with($s, $s) | is_number($s)"),
    ...returning(chars, "to_upper($c) | $c.to_lower()"),
    ...returning(arrayShape(chars), "to_upper($s) | $s.trim() | to_string($i) | pad_start($s, $n, $c)"),
    ...returning(arrayShape(chars), 'replace($s, $s, "-") | slice($s + "ab", 1, 2)', "concatenation"),
    ...returning(
      arrayShape(chars),
      "join(words($s), ',') | join(split($s, $c), \"; \")",
      "nested array",
      "array",
    ),
    ...returning(arrayShape(arrayShape(chars)), "words($s) | split($s, $c)"),
    ...returning(arrayShape(intShape(spanning(0, 9)), 1), "digits($i)"),
    ...returning(
      arrayShape(chars, 1),
      "add(big($i), big($i)).to_string() | to_string(mul(big($n), big($i))) | to_string(rem(big($i), big($k)))",
      "big integer",
      "struct",
    ),
  ];
}

export function libraryCall(scope: Scope, like: Shape, depth: number): Value | undefined {
  const { writer } = scope;
  const apt = writer.allows("library")
    ? entries(scope).filter(([, shape]) => typeOf(shape) === typeOf(like))
    : [];
  const ofLibrary = apt.map(([pattern, shape, ...needs]): Maker<Value> => {
    const make = (): Value | undefined => {
      const node = filled(scope, pattern, someArray(scope), depth);
      return node && typed(featuring(node, "library", ...needs), shape);
    };
    // Few programs may have big integers, so those that may should.
    return [needs.includes("big integer") ? 3 * apt.length : 1, make, ...needs];
  });
  return writer.choose([...ofLibrary, [apt.length + 1, () => genericCall(scope, like, depth), "generic"]]);
}

function filled(
  scope: Scope,
  pattern: string,
  array: Place<ArrayShape> | undefined,
  depth: number,
): Code | undefined {
  const { dice, writer } = scope;
  if (pattern.includes("$A") && !array) return undefined;
  if (pattern.includes("$s") && !writer.allows("string")) return undefined;
  const holes: Record<string, () => Code> = {
    $i: () => intValue(scope, depth).code,
    $c: () => charValue(scope, depth).code,
    $s: () => value(scope, arrayShape(charShape(writer.chars)), 0).code,
    $k: () => code`${dice.int(1, SHORT.max)}`,
    $n: () => below(scope, 4),
    $A: () => (array as Place).code,
    $T: () => itemFor(scope, array as Place<ArrayShape>).code,
  };
  const pieces = pattern.split(/(\$\w)/);
  const parts = pieces.map((piece, i) => {
    if (i % 2 === 0) return piece;
    return /^[,)]/.test(pieces[i + 1]) ? holes[piece]() : operand(holes[piece]());
  });
  return { parts };
}

/** A value to pass beside an array: never a part of it that is passed by reference, which is an error. */
function itemFor(scope: Scope, array: Place<ArrayShape>): Value {
  const { item } = array.shape;
  if (isScalar(item)) return value(scope, item, 0);
  const other = somePlace(scope, (shape, root) => root !== array.root && typeOf(shape) === typeOf(item));
  return other ? heldIn(other) : literal(scope.dice, item);
}

function generic(scope: Scope, name: string, args: Code): Code {
  const needs: EsoFeature[] = ["generic", "function", ...(name === "copies" ? (["recursion"] as const) : [])];
  scope.writer.items.set(name, code`${GENERICS[name]}`);
  return featuring(code`${name}(${args})`, ...needs);
}

function genericCall(scope: Scope, like: Shape, depth: number): Value | undefined {
  const merged = (a: Shape, b: Shape): Shape => {
    const shape = structuredClone(a);
    admit(shape, b);
    return shape;
  };
  const either = (): Value => {
    const [test, a, b] = [boolShape(), like, like].map((shape) => value(scope, shape, depth));
    return typed(
      generic(scope, "either", code`${test.code}, ${a.code}, ${b.code}`),
      merged(a.shape, b.shape),
    );
  };
  const lastOr = (): Value | undefined => {
    const array = somePlace<ArrayShape>(scope, (shape) => typeOf(shape) === typeOf(arrayShape(like)));
    if (!array) return undefined;
    const other = itemFor(scope, array);
    const shape = merged(other.shape, array.shape.item);
    return typed(generic(scope, "last_or", code`${array.code}, ${other.code}`), shape);
  };
  const several = (item: Shape): Value => {
    const a = value(scope, item, depth);
    if (scope.dice.chance(0.4)) {
      return typed(generic(scope, "copies", code`${a.code}, ${below(scope, 4)}`), arrayShape(a.shape));
    }
    const b = value(scope, item, 0);
    return typed(generic(scope, "pair", code`${a.code}, ${b.code}`), arrayShape(merged(a.shape, b.shape), 2));
  };
  return scope.writer.choose([
    [1, either],
    [2, lastOr],
    [2, () => (like.kind === "array" ? several(like.item) : undefined)],
  ]);
}

/** A call that changes an array, and leaves it no shorter. */
export function libraryStatement(scope: Scope): Code | undefined {
  const array = someArray(scope, true);
  if (!array) return undefined;
  const { item, least } = array.shape;
  const ordered = item.kind === "int" || item.kind === "char" || isString(item);
  const using = (node: Code): Code => featuring(node, "library");
  const putting = (write: (item: Code) => Code): Code => {
    const added = itemFor(scope, array);
    admit(item, added.shape);
    return using(write(added.code));
  };
  const position = (): number => scope.dice.int(0, least - 1);
  const once = scope.repeats === 1 && !array.shared;
  return scope.writer.choose([
    [4, () => code`${generic(scope, "rotate", array.code)};`, "generic"],
    [ordered ? 3 : 0, () => using(code`${array.code}.sort();`), "library"],
    [1, () => using(code`reverse(${array.code});`), "library"],
    [least > 0 ? 1 : 0, () => using(code`swap(${array.code}, ${position()}, ${position()});`), "library"],
    [
      once ? 1 : 0,
      () => featuring(using(code`append(${array.code}, ${array.code});`), "aliasing"),
      "library",
    ],
    [
      1,
      () => putting((added) => code`insert(${array.code}, ${scope.dice.int(0, least)}, ${added});`),
      "library",
    ],
    [0.5, () => putting((added) => code`fill(${array.code}, ${added});`), "library"],
    [0.5, () => using(code`truncate(${array.code}, ${least});`), "library"],
  ]);
}
