/** The operators, literals and macros of other languages. */
import { asOperand, replacing } from "../../edits.ts";
import { doubleQuoted, fromBraces } from "../placeholders.ts";
import type { Habit, Mend } from "./habit.ts";

const REFERENCE = [
  "Eso has no references",
  "leave it out: arrays and structs are passed as they are",
] as const;
const CHOICE = "write `if condition { a } else { b }`";
const CLOSURE = "a closure is written `|x| x * 2`";
const CHAIN = ["Eso has no comprehensions", "write `items.filter(|x| x > 0).map(|x| x * 2)`"] as const;
const NEW = ["Eso has no `new`", "write `[0; n]`, `Map::new()`, or `Point { x: 1, y: 2 }`"] as const;
const NAMED = "arguments have no names";
const SLICE = "a slice is written with `..`";

const formatMacro: Mend = ({ from, to, parts: { name } }, code) => {
  const [literal, ...values] = code.split(from + 3, to - 1).map((piece) => code.text(...piece));
  if (literal === undefined) return `${name}()`;
  const text = literal[0] === '"' ? fromBraces(literal, values) : undefined;
  if (!text || name === "format") return text;
  return `${name}(${/^f"\{([^{}]+)\}"$/.exec(text)?.[1] ?? text})`;
};

const comprehension: Mend = ({ parts: { open, value, names, items, test } }) => {
  const params = `|${names.includes(",") && names[0] !== "(" ? `(${names})` : names}|`;
  const kept = asOperand(items) + (test ? `.filter(${params} ${test})` : "");
  const chain = value === names ? kept : `${kept}.map(${params} ${value})`;
  return open === "(" ? `(${chain})` : chain;
};

/** Drops the marks, from the one that failed. */
const without =
  (count: number): Mend =>
  ({ to }, code) => [
    replacing({ ...code.span(to - count), end: code.tokens[to]?.start ?? code.span(to - 1).end }, ""),
  ];

export const EXPRESSIONS: readonly Habit[] = [
  [
    "$name:print|println|format @ ! ( $values:any )",
    "Eso has no macros such as `$name!`",
    'write `println(f"n = {n}")`',
    formatMacro,
  ],
  ["vec @ !", "Eso has no `vec!`", "write `[1, 2]` or `[0; n]`", ({ span }) => [replacing(span, "")]],
  [
    "matches @ ! ( $value:expr , $pattern:any )",
    "Eso has no macros such as `matches!`",
    "write `match value { pattern => true, _ => false }`",
    "= match $value { $pattern => true, _ => false }",
  ],
  ["@ and", "Eso has no `and`", "write `&&`", "&&"],
  ["@ or", "Eso has no `or`", "write `||`", "||"],
  [
    "$item:sum @ not in $items:sum",
    "`in` belongs to `for` alone",
    "write `!$items.contains($item)`",
    "!$items.contains($item)",
  ],
  ["not @ $item:sum in $items:sum", "Eso has no `not`", "write `!`", "!$items.contains($item)"],
  ["not @ $a:sum $test:==|!=|<|<=|>|>= $b:sum", "Eso has no `not`", "write `!`", "!($a $test $b)"],
  ["not @ $a:sum", "Eso has no `not`", "write `!`", "!$a"],
  [
    "$item:sum @ in $a:sum $mark:..|..= $b:sum",
    "`in` belongs to `for` alone",
    "write `($a$mark$b).contains($item)`",
    "($a$mark$b).contains($item)",
  ],
  [
    "$item:sum @ in $items:sum",
    "`in` belongs to `for` alone",
    "write `items.contains(x)`",
    ({ parts: { item, items } }) => `${asOperand(items.replace(/^\((.*,.*)\)$/, "[$1]"))}.contains(${item})`,
  ],
  ["@ is not None", "Eso has no `is`", "write `!= None`", "!= None"],
  ["@ is None", "Eso has no `is`", "write `== None`", "== None"],
  ["@ ===", "Eso has no `===`", "write `==`", "=="],
  ["@ !==", "Eso has no `!==`", "write `!=`", "!="],
  [
    "int ( $base:operand * @ * 0.5 )",
    "Eso has no `**`",
    "write `sqrt($base)`, which rounds down",
    "sqrt($base)",
  ],
  [
    "$base:operand * @ * $power:operand",
    "Eso has no `**`",
    "write `pow($base, $power)`",
    // It groups to the right.
    ({ to, parts: { base, power } }, code) =>
      code.words(to, to + 2) === "* * " ? undefined : `pow(${base}, ${power})`,
  ],
  [
    "$test:expr @ ? $a:any : $b:any ;|)|]|,|}",
    "Eso has no `?`",
    CHOICE,
    ({ from, to, parts: { test, a, b } }, code) =>
      /[?;]/.test(
        code
          .words(from, to - 1)
          .replace("?", "")
          .replace(/: .*/, ""),
      ) || b.includes("\n\n")
        ? undefined
        : [replacing(code.span(from, to - 1), `if ${test} { ${a} } else { ${b} }`)],
  ],
  ["$test:expr @ ? $a:expr : $b:expr", "Eso has no `?`", CHOICE, "if $test { $a } else { $b }"],
  [
    "$a:expr @ if $test:any else $b:any ;|)|]|,|}|for",
    "`if` comes before its values",
    CHOICE,
    ({ from, to, parts: { test, a, b } }, code) =>
      /[{;]/.test(code.words(from, to - 1)) || b.includes("\n")
        ? undefined
        : [replacing(code.span(from, to - 1), `if ${test} { ${a} } else { ${b} }`)],
  ],
  ["$open:[|( $value:any @ for $names:any in $items:expr if $test:expr ]|)", ...CHAIN, comprehension],
  ["$open:[|( $value:any @ for $names:any in $items:expr ]|)", ...CHAIN, comprehension],
  ["lambda @ $names:any :", "Eso has no `lambda`", CLOSURE, "|$names|"],
  ["( $names:any ) @ =>", "`=>` belongs to `match` alone", CLOSURE, "|$names|"],
  ["$name @ =>", "`=>` belongs to `match` alone", CLOSURE, "|$name|"],
  [". sort ( key @ =", NAMED, "write `items.sort_by_key(|x| ...)`", ".sort_by_key("],
  [
    "$name:min|max ( $items:expr , key @ =",
    NAMED,
    "write `items.min_by_key(|x| ...)`, or `max_by_key`",
    ({ parts: { name, items } }) => `${asOperand(items)}.${name}_by_key(`,
  ],
  [
    "sorted ( $items:expr , reverse @ = True|true )",
    NAMED,
    "write `$items.sorted().reversed()`",
    "$items.sorted().reversed()",
  ],
  [
    "sorted ( $items:expr , key @ = $key:any )",
    NAMED,
    "write `items.sort_by_key(|x| ...)`",
    ({ parts: { items, key } }) =>
      /\b(?:reverse|ordered)\b/.test(key)
        ? undefined
        : `= { let ordered = ${items}; ordered.sort_by_key(${key}); ordered }`,
  ],
  [
    "$items . sort ( reverse @ = True|true ) ;",
    NAMED,
    "write `$items.sort(); $items.reverse();`",
    "$items.sort(); $items.reverse();",
  ],
  [
    "print ( $value:expr , end @ = $end:string )",
    NAMED,
    "`print` adds no line break, and `println` does",
    ({ parts: { value, end } }) => `print(${value}${end === '""' ? "" : `, ${end}`})`,
  ],
  [
    "print ( @ * $items:operand )",
    "Eso has no `*` before a value",
    'write `$items.join(" ")`',
    'println($items.join(" "))',
  ],
  ["[ @ :: - 1 ]", SLICE, "write `.reversed()`", ".reversed()"],
  ["[ @ :: $step:operand ]", SLICE, "write `.step_by($step)`", ".step_by($step)"],
  [
    "[ $start:any @ :: $step:any ]",
    SLICE,
    "write `[$start..].step_by($step)`",
    ({ parts: { start, step } }) => (/^\w+$/.test(step) ? `[${start}..].step_by(${step})` : undefined),
  ],
  ["[ @ : $end:expr? ]", SLICE, "write `items[start..end]`", "[..$end]"],
  ["[ $start:expr @ : $end:expr? ]", SLICE, "write `items[start..end]`", "[$start..$end]"],
  [
    "[ @ .. . $items:expr ]",
    "Eso has no `...`",
    "assignment copies, and `a + b` joins two arrays",
    "$items[..]",
  ],
  [
    "max|min ( @ .. . $items:expr )",
    "Eso has no `...`",
    "leave it out: `max` and `min` take an array",
    ({ from }, code) => [replacing(code.span(from + 2, from + 4), "")],
  ],
  ["new @ Array ( $count:expr ) . fill ( $item:expr )", ...NEW, "[$item; $count]"],
  ["new @ int|long [ $rows:expr ] [ $columns:expr ]", ...NEW, "[[0; $columns]; $rows]"],
  ["new @ int|long [ $count:expr ]", ...NEW, "[0; $count]"],
  ["new @ boolean|bool [ $count:expr ]", ...NEW, "[false; $count]"],
  ["new @ $type:Map|Set ( )", ...NEW, "$type::new()"],
  [
    "( int ) @ $value:operand",
    "a conversion is written with `as`",
    "write `$value as int`",
    "= $value as int",
  ],
  [
    "= @ { $items:any }",
    "braces do not make a collection",
    "write `[1, 2]` for an array, or `Map::new()` and then `m[k] = v` for a map",
  ],
  [". collect @ :: < String > ( )", "Eso has no `collect`", 'write `.join("")`', '.join("")'],
  [
    ". collect @ :: < HashSet|BTreeSet < $element:any >> ( )",
    "Eso has no `collect`",
    "make a `Set::new()`, and `insert` each item",
    ".set()",
  ],
  [
    ". collect @ :: < Vec < $element:any >> ( )",
    "Eso has no `collect`",
    "leave it out: a chain gives an array",
    ({ span }) => [replacing(span, "")],
  ],
  [
    ". $name:parse|sum|product @ :: < i32|i64|u32|u64|usize|isize|int >",
    "`::` follows only the name of a type",
    "leave out the type",
    ".$name",
  ],
  [
    "std :: $name @ ::",
    "the standard library has no modules",
    "call functions by their plain names",
    ({ parts: { name } }) =>
      /^[iu]\d/.test(name) ? `${name}::` : /^(?:cmp|collections)$/.test(name) ? "" : undefined,
  ],
  ["b @ $letter:char", "Eso has no byte literals", "leave out the `b`: a `char` is a byte", "$letter"],
  [
    "f @ $text:char",
    "a string is written in double quotes",
    'write `f"…"`',
    ({ parts: { text } }) => `f${doubleQuoted(text)}`,
  ],
  ["(|, @ & mut", ...REFERENCE, without(2)],
  [
    "@ & mut",
    "Eso has no references",
    "change the place itself, as in `for i in 0..items.len() { items[i] += 1; }`",
  ],
  ["@ &", ...REFERENCE, without(1)],
  ["| @ &&", ...REFERENCE, without(1)],
  ["(|,|=|[|+|-|==|!=|<|>|<=|>=|+=|-=|if|return @ *", ...REFERENCE, without(1)],
  ["| @ *", ...REFERENCE, without(1)],
  [
    "@ * $name",
    "Eso has no references",
    "assign to the place itself, as in `items[i] += 1;`, or return the new value",
  ],
];
