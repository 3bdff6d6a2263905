/** How other languages declare functions, variables and types. */
import { removing, replacing } from "../../edits.ts";
import type { Change } from "../../source.ts";
import type { Fragments } from "../fragments.ts";
import { FUNCTION_WORDS } from "../recovery.ts";
import type { Habit, Mend } from "./habit.ts";

export const FUNCTION = "write `fn name(a: int, b: int) -> int { ... }`";
const LET = "a variable is declared with `let`";
const TYPES = "int|long|short|char|bool|boolean|string|String|void|unsigned|double|float|size_t|vector";
const ZEROS: Readonly<Record<string, string>> = { int: "0", char: "'\\0'", bool: "false", string: '""' };

/** The Eso type for the words of a type in C, C++ or Java. */
function typeOf(words: string): string | undefined {
  const bare = words
    .replace(/\b(?:const|static|final|std ::) /g, "")
    .replaceAll(">>", "> >")
    .trim();
  const element = /^vector < (.*) >$|^(.*) \[ ]$/.exec(bare);
  if (element) return arrayOf(typeOf(element[1] ?? element[2]));
  // An unsigned number wraps, and an `int` does not.
  if (/^(?:(?:int|long|short|size_t) ?)+$/.test(bare)) return "int";
  if (bare === "char *") return "string";
  return /^(?:char|bool|string)(?:ean)?$/.exec(bare.toLowerCase())?.[0].replace("ean", "");
}

function arrayOf(element: string | undefined): string | undefined {
  return element && `[${element}]`;
}

/** The index of the first name that a C declaration declares. */
function declared(code: Fragments, from: number): number | undefined {
  for (let index = from + 1; index < from + 20; index++) {
    const follows = `${code.at(index + 1)}${code.at(index + 2) === "]" ? "]" : ""}`;
    if (code.tokens[index]?.kind !== "name" || TYPES.split("|").includes(code.at(index))) continue;
    if (/^[=;,()[]/.test(follows)) return index;
  }
  return undefined;
}

const cFunction: Mend = ({ from }, code) => {
  const name = declared(code, from);
  const end = name && code.afterBrackets(name + 1);
  if (!name || !end || code.at(end) !== "{") return undefined;
  if (code.at(name) === "main") return [replacing(code.span(from, end), "fn main()")];
  const params = code.split(name + 2, end - 1).map(([start, stop]) => {
    const [, words = "", isReference, param, isArray] =
      /^(.*?) (& )?(\w+) (\[ ] )?$/.exec(code.words(start, stop)) ?? [];
    const type = isArray ? arrayOf(typeOf(words)) : typeOf(words);
    // A number is always copied, so a reference to one has no spelling.
    if (!type || (isReference && !/^\[|string/.test(type))) return undefined;
    const isCopied = !isReference && /^(?:std :: )?(?:vector|string)\b/.test(words);
    return `${isCopied ? "mut " : ""}${param}: ${type}`;
  });
  const words = code.words(from, name);
  const result = /\bvoid $/.test(words) ? "" : typeOf(words);
  const list = code.words(name + 2, end - 1) === "void " ? [] : params;
  if (result === undefined || list.includes(undefined)) return undefined;
  return [
    replacing(code.span(from, end), `fn ${code.at(name)}(${list.join(", ")})${result && ` -> ${result}`}`),
  ];
};

const cVariables: Mend = ({ from }, code) => {
  const first = declared(code, from);
  const end = first && code.find(first, ";");
  const type = first && typeOf(code.words(from, first));
  if (!end || !type) return undefined;
  const keyword = code.at(from) === "const" && code.file.locate(code.span(from).start).column === 1;
  const lines = code.split(first, end).map(([name, stop]) => {
    const rest = cValue(code, type, name + 1, stop);
    return rest && `${keyword ? "const" : "let"} ${code.at(name)}${rest}`;
  });
  return lines.includes(undefined) ? undefined : [replacing(code.span(from, end), lines.join("; "))];
};

/** What follows the name in Eso, for what follows it in C. */
function cValue(code: Fragments, type: string, from: number, to: number): string | undefined {
  if (code.at(from) === "(") {
    const [count, item] = code.split(from + 1, to - 1).map((piece) => code.text(...piece));
    const value = item ?? ZEROS[type.slice(1, -1)];
    return type[0] === "[" && count && value ? `: ${type} = [${value}; ${count}]` : undefined;
  }
  const lengths: string[] = [];
  let index = from;
  while (code.at(index) === "[") {
    const end = code.afterBrackets(index) ?? to;
    lengths.unshift(code.text(index + 1, end - 1));
    index = end;
  }
  const whole = "[".repeat(lengths.length) + type + "]".repeat(lengths.length);
  const value = code.text(index + 1, to);
  if (index < to && code.at(index) !== "=") return undefined;
  // An array of `char` is mostly room for a string, which ends at its first 0.
  if (whole === "[char]") return value[0] === '"' ? ` = ${value}` : undefined;
  if (index === to || (lengths[0] && /^\{\s*0?\s*\}$/.test(value))) {
    const zero = lengths.reduce((item, length) => `[${item}; ${length}]`, ZEROS[type] ?? "[]");
    return `${type[0] === "[" ? `: ${whole}` : ""} = ${zero}`;
  }
  if (value[0] !== "{") return `: ${whole} = ${value}`;
  // C fills a short list with zeros.
  const count = String(code.split(index + 2, to - 1).length);
  if (/["'].*[{}].*["']/.test(value)) return undefined;
  if (lengths.length > 1 || (lengths[0] && lengths[0] !== count)) return undefined;
  return `: ${whole} = ${value.replaceAll("{", "[").replaceAll("}", "]")}`;
}

/** The methods become functions, whose first parameter is `self`. */
const methods: Mend = ({ to, span, parts: { type } }, code) => {
  const end = code.afterBrackets(to - 1);
  if (!end) return undefined;
  const changes: (Change | undefined)[] = [removing(span), removing(code.span(end - 1))];
  for (let index = to; index < end; index++) {
    if (code.at(index) === "Self") changes.push(replacing(code.span(index), type));
    const self = code.at(index) === "fn" && code.search("( $how:any self", index + 2, 0);
    if (self && /^(?:&? ?mut|&|)$/.test(self.parts.how)) {
      const text = `(${self.parts.how === "mut" ? "mut " : ""}self: ${type}`;
      changes.push(replacing(self.span, text));
    }
  }
  return changes;
};

const dropped: Mend = ({ span }) => [removing(span)];

export const DECLARATIONS: readonly Habit[] = [
  [
    `$word:${FUNCTION_WORDS.join("|")} $name`,
    "a function starts with `fn`, not `$word`",
    FUNCTION,
    "fn $name",
  ],
  [
    "$word:pub|public|private|export|inline fn|struct|enum|const|let|static|function|int|void|bool",
    "Eso has no `$word`",
    "leave it out",
    ({ from }, code) => [replacing({ ...code.span(from), end: code.span(from + 1).start }, "")],
  ],
  ["pub @ $field :", "Eso has no `pub`", "leave it out", "$field:"],
  [
    "static mut? $name :",
    "Eso has no `static`",
    "a `let` at the top level is a global",
    (found, code) =>
      code.file.locate(found.span.start).column === 1 ? `let ${found.parts.name}:` : undefined,
  ],
  [`static? const? $type:${TYPES} long? int? $name (`, "a function starts with `fn`", FUNCTION, cFunction],
  ["var|val|auto|local $name", LET, "write `let $name = ...;`", "let $name"],
  ["$name :=", LET, "write `let $name = ...;`", "let $name ="],
  [
    "use $path:any ;",
    "the standard library needs no import",
    "leave it out",
    (found, code) => (found.parts.path.startsWith("std") ? dropped(found, code) : undefined),
  ],
  [
    "(|, $type:int|char|bool|string @ $name ,|)",
    "a parameter's type comes after its name",
    "write `$name: $type`",
    ({ from, parts: { name, type } }, code) => [replacing(code.span(from + 1, from + 3), `${name}: ${type}`)],
  ],
  ["using namespace std ;", "the standard library needs no import", "leave it out", dropped],
  ["import math|sys ;?", "the standard library needs no import", "leave it out", dropped],
  [
    "impl $type {",
    "Eso has no `impl`",
    "write plain functions: `a.f(b)` calls `fn f(a: $type, b: int)`",
    methods,
  ],
  [
    "let|const [ $names:any ] =",
    "an array is not taken apart",
    "write `let (a, b) = (items[0], items[1]);`",
    ({ parts: { names } }) => (/^\w+(?:, *\w+)+$/.test(names) ? `let (${names}) =` : undefined),
  ],
  [
    "let mut? $first @ , $rest:any = $values:any ;",
    "a tuple is written in round brackets",
    "write `let (a, b) = (1, 2);`",
    ({ from, to, parts: { first, rest, values } }, code) => {
      const isList = code.split((code.find(from, "=") as number) + 1, to - 1).length > 1;
      return `let (${first}, ${rest}) = ${isList ? `(${values})` : values};`;
    },
  ],
  [
    "let $first = $value:expr @ , $second =",
    "one `let` declares one variable",
    "write `let a = 1; let b = 2;`",
    "let $first = $value; let $second =",
  ],
  ["fn $name ( $params:any ) @ : void", "expected `{` or `->`", FUNCTION, "fn $name($params)"],
  [
    "fn $name ( $params:any ) @ : $type:number|int|string|boolean|bool|char|[",
    "expected `{` or `->`",
    FUNCTION,
    ({ to }, code) => [replacing(code.span(to - 2), " ->")],
  ],
  [
    ": @ & mut $type",
    "Eso has no references",
    "an array or a struct is passed as it is; return a number that changes",
    ({ parts: { type } }) => (/^(?:[iu]\d+|[iu]size|int|char|bool)$/.test(type) ? undefined : `: ${type}`),
  ],
  [": @ & mut [", "Eso has no references", "leave out the `&mut`: an array is passed as it is", ": ["],
  [
    "$mark::|-> Vec|vector|List|list|Array @ [ $element:any ]",
    "an array type is written in brackets",
    "write `[$element]`",
    "$mark [$element]",
  ],
  [
    "$mark::|-> $element @ [ ]",
    "an array type is written in brackets",
    "write `[$element]`",
    "$mark [$element]",
  ],
  [
    "[ $element:operand @ ; $length:expr ]",
    "an array type has no length",
    "write `[$element]`, and make the array with `[0; n]`",
    "[$element]",
  ],
];

/** Tried last, since a name of a type opens many other things. */
export const C_DECLARATIONS: readonly Habit[] = [
  [
    "vector < $element:any >|>> $name ( int|vector|string|const|)",
    "a function starts with `fn`",
    FUNCTION,
    cFunction,
  ],
  ["vector <", LET, "write `let items = [0; n];`", cVariables],
  [
    `const? $type:${TYPES} long? int? [? ]? [? ]? $name`,
    LET,
    "write `let $name = ...;`, and the type is inferred",
    cVariables,
  ],
];
