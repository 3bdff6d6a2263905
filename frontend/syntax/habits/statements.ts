/** The loops, branches and other statements of other languages. */
import { asOperand, before, behind, isRepeatable, replacing } from "../../edits.ts";
import type { Change } from "../../source.ts";
import type { Fragments } from "../fragments.ts";
import type { Habit, Mend } from "./habit.ts";

const CHANGES =
  "(?:[-+*/%&|^<>]*= |\\+\\+|--|[-+] [-+] |\\. (?:push|pop|app|ext|ins|rem|era|clear|trun|spl|shift|unsh|add))";
const TUPLE = "a tuple is written in round brackets";
const INPUT = "use `read_line()`, `read_word()` or `read_int()`";

/** Whether these words may change the variable. */
function changes(words: string, name: string): boolean {
  const target = `\\b${name} (?:\\[ [^;=]*] |\\. \\w+ )*?`;
  const assignment = `${target}(?![=!<>]= )${CHANGES}|([-+]) \\1 ${name} |\\( (?:\\w+ , )*${name} (?:, \\w+ )*\\) = `;
  return new RegExp(assignment).test(words);
}

/** A range, if nothing in the body could make C's loop count otherwise. */
function asRange(code: Fragments, open: number, body: string): string | undefined {
  const head =
    "( let|var|int|long|size_t|auto long? mut? $i = $first:expr ; $i $test:<|<=|>|>= $last:sum ; $step:any )";
  const { i, first, test, last, step } = code.search(head, open, 0)?.parts ?? {};
  if (!i || changes(body, i) || !isRepeatable(last.replace(/\b(?:size|length|strlen)\(/g, "len(")))
    return undefined;
  // A function may change an array that it is given.
  const isLent = (name: string): boolean =>
    new RegExp(`\\b${name}\\b(?:[.)]|\\[)`).test(last) && new RegExp(`[(,] ${name} [,)]`).test(body);
  const isAssigned = (name: string): boolean =>
    changes(last.includes("[") ? body : body.replace(/\b\w+ (?:\[ [^;=]*?] )+[-+*/%]?= /g, ""), name);
  if (last.match(/[A-Za-z_]\w*/g)?.some((name) => isAssigned(name) || isLent(name))) return undefined;
  const [, sign, by = "1"] =
    new RegExp(`^(?:${i})?([-+])(?:\\1(?:${i})?|=([1-9]\\d*))$`).exec(step.replace(/\s/g, "")) ?? [];
  if (sign !== (test[0] === "<" ? "+" : "-")) return undefined;
  const least = test === ">=" ? last : /^\d+$/.test(last) ? Number(last) + 1 : `${asOperand(last)} + 1`;
  const range = sign === "+" ? `${first}..${test.slice(1)}${last}` : `(${least}..=${first}).rev()`;
  return `for ${i} in ${by === "1" ? range : `${asOperand(range)}.step_by(${by})`}`;
}

const cFor: Mend = ({ from, to, span }, code) => {
  const end = code.afterStatement(to);
  if (!end) return undefined;
  const body = code.words(to, end);
  const range = asRange(code, from + 1, body);
  if (range) return [replacing(span, range), ...(code.at(to) === "{" ? [] : braced(code, to))];
  const [first, test, step] = code.split(from + 2, to - 1, ";");
  if (!test) return undefined;
  const steps = step ? code.split(...step).map((piece) => ` ${code.text(...piece)};`) : [];
  // `continue` would skip the step.
  if (steps.length > 0 && /\bcontinue /.test(body)) return undefined;
  const [start, condition] = [code.text(...first), code.text(...test)];
  const head = `${start && `{ ${start}; `}${condition ? `while ${condition}` : "loop"}`;
  const close = `${steps.join("")} }${start && " }"}`;
  if (code.at(to) !== "{") return [replacing(span, `${head} {`), behind(code.span(end - 1), close)];
  return [
    replacing(span, head),
    behind(code.span(end - 2), steps.join("")),
    behind(code.span(end - 1), start && " }"),
  ];
};

const doWhile: Mend = ({ from, to, parts: { body, test } }, code) => {
  const close = (code.afterBrackets(from + 1) as number) - 1;
  if (/\bcontinue\b/.test(body)) return undefined;
  return [
    replacing(code.span(from), "loop"),
    replacing(code.span(close, to), `if !${asOperand(test)} { break; } }`),
  ];
};

/** Only where no case falls into the next, and `break` does nothing but end one. */
const cSwitch: Mend = ({ from, to, parts: { subject } }, code) => {
  const end = code.afterBrackets(to - 1);
  if (!end) return undefined;
  const result: (Change | undefined)[] = [replacing(code.span(from, to), `match ${subject} {`)];
  let labels: string[] = [];
  for (let index = to; index < end - 1; ) {
    const start = index;
    for (labels = []; ["case", "default"].includes(code.at(index)); ) {
      const colon = code.find(index, ":") ?? end;
      labels.push(code.text(index + 1, colon) || "_");
      index = colon + 1;
    }
    const stop = code.find(index, "case", "default") ?? end - 1;
    const breaks = code.words(stop - 2, stop) === "break ; " && [";", ":", "}"].includes(code.at(stop - 3));
    const body = code.words(index, breaks ? stop - 2 : stop);
    const isLast = stop === end - 1;
    if (labels.length === 0 || stop < index || /\bbreak /.test(body)) return undefined;
    if (labels.includes("_") && !isLast) return undefined;
    if (!breaks && !isLast && !/(?:^|[;}] )(?:return|continue) [^;]*; $/.test(body)) return undefined;
    result.push(replacing(code.span(start, index), `${labels.join(" | ")} => {`));
    result.push(breaks ? replacing(code.span(stop - 2, stop), "}") : behind(code.span(stop - 1), " }"));
    index = stop;
  }
  return labels.includes("_") ? result : [...result, before(code.span(end - 1), "_ => {} ")];
};

/** Braces for the statement at `body`. */
export function braced(code: Fragments, body: number): (Change | undefined)[] {
  const end = code.afterStatement(body);
  return end ? [before(code.span(body), "{ "), behind(code.span(end - 1), " }")] : [undefined];
}

/** Braces for what follows Python's `:`, which is the rest of the line, or else the lines that are indented further. */
export function bracedByIndent(code: Fragments, colon: number): (Change | undefined)[] {
  const span = code.span(colon);
  const { text } = code.file;
  const line = text.slice(text.lastIndexOf("\n", span.start) + 1, span.start);
  const indent = /^[ \t]*/.exec(line)?.[0] ?? "";
  const block = new RegExp(`[^\\n]*(?:(?:\\n[ \\t]*(?=\\n))*\\n${indent}[ \\t]+\\S[^\\n]*)*`, "y");
  block.lastIndex = span.end;
  const body = block.exec(text)?.[0] ?? "";
  const end = span.end + body.length;
  if (body.trim() === "" || code.at(colon + 1) === "{") return [undefined];
  return [replacing(span, " {"), behind({ ...span, end }, `\n${indent}}`)];
}

const swap: Mend = ({ parts: { a, b } }) => (isRepeatable(a + b) ? `(${a}, ${b}) = (${b}, ${a})` : undefined);

const tally: Mend = ({ parts: { map, key, zero, by, sign } }) =>
  isRepeatable(map + key)
    ? `${map}[${key}] = ${map}.get(${key}).unwrap_or(${zero || 0}) ${sign[0]} ${asOperand(by)}`
    : undefined;

const scanf: Mend = ({ from, to, parts: { format } }, code) => {
  const places = code
    .split(from + 4, to - 2)
    .map(([start, end]) => code.at(start) === "&" && code.text(start + 1, end));
  const isNumbers = new RegExp(`^"(?: ?%l*d){${places.length}}"$`).test(format) && !places.includes(false);
  return isNumbers ? places.map((place) => `${place} = read_int();`).join(" ") : undefined;
};

const ENTRY = ["Eso has no `entry`", "write `m[k] = m.get(k).unwrap_or(0) + 1;`", tally] as const;

export const STATEMENTS: readonly Habit[] = [
  [
    "for ( const|let|var|auto|int|char|string|String? auto? &? $item $word:of|:|in $items:any )",
    "`for` takes no parentheses",
    "write `for $item in $items { ... }`",
    ({ from, to, span, parts: { item, items, word } }, code) => {
      // JavaScript's `in` gives positions, and C++'s `&` changes the items.
      const isOther =
        code.at(from + 2) !== item &&
        (word === "in" || /^for \( (?!const)\w+ & /.test(code.words(from, from + 5)));
      return isOther
        ? undefined
        : [replacing(span, `for ${item} in ${items}`), ...(code.at(to) === "{" ? [] : braced(code, to))];
    },
  ],
  [
    "for ( const|let|var [ $names:any ] of $items:any )",
    "`for` takes no parentheses",
    "write `for ($names) in $items { ... }`",
    "for ($names) in $items",
  ],
  [
    "for $first @ , $rest:any in",
    "`for` takes one pattern",
    "write `for ($first, $rest) in ...`",
    "for ($first, $rest) in",
  ],
  ["for $item of|:", "`for` takes `in`", "write `for $item in items { ... }`", "for $item in"],
  [
    "do { $body:any } while $test:expr ;?",
    "Eso has no `do`",
    "write `loop { ... }`, and leave it with `break`",
    doWhile,
  ],
  ["switch $subject:expr {", "Eso has no `switch`", "write `match n { 1 => ..., _ => ... }`", cSwitch],
  ["+ + $place:operand ;", "Eso has no prefix `++`", "write `$place += 1;`", "$place += 1;"],
  ["- - $place:operand ;", "Eso has no prefix `--`", "write `$place -= 1;`", "$place -= 1;"],
  ["print $text:string ;", "`print` needs parentheses", "write `print($text);`", "print($text);"],
  ["* $map:any . entry ( $key:any ) . or_insert ( $zero:any ) $sign:+=|-= $by:expr", ...ENTRY],
  ["* $map:any . entry ( $key:any ) . or_default ( ) $sign:+=|-= $by:expr", ...ENTRY],
  [
    "std? ::? mem? ::? swap ( & mut $a:operand , & mut $b:operand )",
    "Eso has no references",
    "write `($a, $b) = ($b, $a);`",
    swap,
  ],
  [
    "std? ::? io? ::? stdin ( ) . read_line ( & mut $line ) . unwrap|expect|ok ( $why:any )",
    "Eso has no `stdin`",
    INPUT,
    "$line += read_line()",
  ],
  ["scanf ( $format:string , $places:any ) ;", "Eso has no `scanf`", INPUT, scanf],
  [
    "$first:operand @ , $rest:any = $values:any ;",
    TUPLE,
    "write `(a, b) = (b, a);`",
    ({ from, to, parts: { first, rest, values } }, code) => {
      if (![";", "{", "}"].includes(code.at(from - 1)) || rest.includes(";")) return undefined;
      const isList = code.split((code.find(from, "=") as number) + 1, to - 1).length > 1;
      return `(${first}, ${rest}) = ${isList ? `(${values})` : values};`;
    },
  ],
  ["return $first:expr @ , $rest:any ;", TUPLE, "write `return ($first, $rest);`", "return ($first, $rest);"],
  [
    "$a = $b @ = $value:expr ;",
    "an assignment gives no value",
    "write `$b = $value; $a = $b;`",
    ({ from, parts: { a, b, value } }, code) =>
      [";", "{", "}"].includes(code.at(from - 1)) ? `${b} = ${value}; ${a} = ${b};` : undefined,
  ],
  ["$place:operand * @ *= $power:expr", "Eso has no `**=`", "write `n = pow(n, exponent);`"],
];

/** Tried after the other shapes of `for`. */
export const C_FOR: Habit = [
  "for ( $head:any )",
  "Eso has no C-style `for`",
  "write `for i in 0..n { ... }`, or use `while`",
  cFor,
];
