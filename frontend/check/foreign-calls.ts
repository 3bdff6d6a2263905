/** The library functions of other languages, and how Eso writes each. */

import { obtain } from "../../ir/obtain.ts";
import {
  asOperand,
  filled,
  isRepeatable,
  mend,
  replacing,
  rewrite,
  textAfter,
  textBefore,
} from "../edits.ts";
import { type Advice, textOf } from "../source.ts";
import type { ExpressionOf } from "../syntax/ast.ts";
import { fromBraces, fromPercents } from "../syntax/placeholders.ts";

type Call = ExpressionOf<"call">;
type Rewrite = (args: readonly string[], types: readonly string[], call: Call) => string | undefined;

/**
 * `types` is a pattern for the arguments' types, with `; ` between them, in which `A` is any array or string, `N` a
 * number, `C` a collection and `T` anything. A closure is `fn`. In the new text, `$0` is the first argument. A
 * bare name is the function to call instead. A row with `then` needs that text after the call, and replaces it too.
 * No row matches a call that Eso takes.
 */
type Row = readonly [names: string, types: string, text: string | Rewrite, then?: RegExp];

const KINDS = { A: "(?:\\[[^;]*]|string)", N: "(?:int|char)", C: "(?:Map|Set|Heap|Deque)<[^;]*", T: "[^;]+" };

/** A function could change a variable that it is given, so the copy must stay one. */
const copy: Rewrite = ([value], [type], { span }) => {
  const isCopied = /^(?:int|char|bool)$/.test(type) || /^"/.test(value) || /^\s*[;}]/.test(textAfter(span));
  if (isCopied || /\.(?:push|insert)\($/.test(textBefore(span))) return value;
  return /^\[|string/.test(type) ? `${asOperand(value)}[..]` : `{ ${value} }`;
};

const printf: Rewrite = ([literal, ...values], [, ...types]) => {
  const text = literal[0] === '"' ? fromPercents(literal, values, types) : undefined;
  return text && `print(${text})`;
};

const nested: Rewrite = (args, _, { name }) => args.reduce((all, next) => `${name.text}(${all}, ${next})`);

/** A comparison of one key of each item, as in `|a, b| a.age - b.age` or `|a, b| b.1.cmp(&a.1)`. */
const sortByKey: Rewrite = ([items, closure], [type]) => {
  const [, a, b, left, subtracted, compared] =
    /^\|(\w+), *(\w+)\| *([\w.[\]()]+?)(?: *- *([\w.[\]()]+)|\.cmp\(&?([\w.[\]()]+)\))$/.exec(closure) ?? [];
  if (!a) return undefined;
  const of = (key: string, name: string, other: string): string =>
    key.replace(new RegExp(`(?<![\\w.])${name}\\b`, "g"), other);
  const right = subtracted ?? compared;
  const sort = `${asOperand(items)}.sort`;
  if (left !== right && of(left, a, b) === right)
    return left === a ? `${sort}()` : `${sort}_by_key(|${a}| ${left})`;
  const isNumber = left !== b || type === "[int]" || type === "string";
  return left !== right && of(left, b, a) === right && isNumber
    ? `${sort}_by_key(|${a}| -${right})`
    : undefined;
};

const steppedRange: Rewrite = ([first, end, step]) => {
  // `step_by` faults if the step turns out negative.
  if (step[0] !== "-") return `(${first}..${end}).step_by(${step})`;
  if (!/^-\d+$/.test(step)) return undefined;
  const least = /^-?\d+$/.test(end) ? Number(end) + 1 : `${asOperand(end)} + 1`;
  return `(${least}..=${first}).rev()${step === "-1" ? "" : `.step_by(${step.slice(1)})`}`;
};

const twice =
  (template: string): Rewrite =>
  (args) =>
    args.every(isRepeatable) ? filled(template, (i) => args[Number(i)]) : undefined;

/** An iterator in a variable moves on, and any other is not seen again. */
const next: Rewrite = ([items], _, { args: [arg] }) =>
  `${asOperand(items)}${arg.kind === "name" ? ".remove(0)" : "[0]"}`;

const setOf: Rewrite = ([items]) =>
  /\bunique\b/.test(items)
    ? undefined
    : `{ let unique = Set::new(); for item in ${items} { unique.insert(item); } unique }`;

const SAME_ITEMS = "iter into_iter chars copied cloned collect as_str as_slice c_str";
const UNWRAP = String.raw`\s*\.(?:unwrap\(\)|expect\("[^"]*"\))`;
const UNWRAPPED = new RegExp(`^${UNWRAP}`);

const ROWS: readonly Row[] = [
  ["length size strlen", "A|C", "len"],
  ["empty isEmpty", "A|C", "is_empty"],
  ["append", "\\[_]; (?:int|char|bool|string|\\(.*)|\\[(.*)]; \\1|\\[int]; char|string; char", "push"],
  ["add push_back emplace_back", "A; T", "push"],
  ["add", "Set<T; T", "insert"],
  ["append", "Deque<T; T", "push_back"],
  ["appendleft", "Deque<T; T", "push_front"],
  ["popleft", "Deque<T", "pop_front"],
  ["extend push_str extend_from_slice", "A; A", "append"],
  ["push_str", "string; char", "push"],
  ["push", "string; string", "append"],
  ["set put", "Map<T; T; T", "insert"],
  ["pop_back", "A", "pop"],
  [
    "pop",
    "A; int",
    (args) => (args[1] === "-1" ? `${asOperand(args[0])}.pop()` : `${asOperand(args[0])}.remove(${args[1]})`),
  ],
  ["shift", "A", "$0.remove(0)"],
  ["unshift", "A; T", "$0.insert(0, $1)"],
  ["back", "A", "last"],
  ["front first", "A", "$0[0]"],
  ["includes contains_key containsKey has", "(?:A|C); T", "contains"],
  ["delete discard erase", "(?:Map|Set)<T; T", "remove"],
  ["get getOrDefault", "T; T; T", "$0.get($1).unwrap_or($2)"],
  ["items", "Map<T", "entries"],
  ["indexOf index", "A; T", "index_of"],
  ["find", "string; (?:string|char)", "$0.contains($1)", /^\.is_some\(\)/],
  ["find", "string; (?:string|char)", "!$0.contains($1)", /^\.is_none\(\)/],
  ["find index indexOf", "string; string; int", "index_of"],
  ["position", "A; fn", "$0.map($1).index_of(true)", UNWRAPPED],
  // Rust's gives an `Option`, which no `int` is taken for.
  ["find", "string; (?:string|char)", "index_of"],
  ["lastIndexOf", "A; T", "last_index_of"],
  ["startswith startsWith", "A; A", "starts_with"],
  ["endswith endsWith", "A; A", "ends_with"],
  ["starts_with", "string; char", "$0.starts_with([$1])"],
  ["ends_with", "string; char", "$0.ends_with([$1])"],
  ["charAt at nth", "A; int", "$0[$1]"],
  ["charCodeAt", "string; int", "$0[$1] as int"],
  ["substring", "string; int; int", "$0[$1..$2]"],
  ["substring substr slice skip", "A; int", "$0[$1..]"],
  ["substr", "string; int; int", twice("$0[$1..$1 + $2]")],
  ["take", "A; int", twice("$0[..min($1, $0.len())]")],
  ["iter into_iter", "Map<T", "$0.entries()"],
  ["iter into_iter", "(?:Set|Deque)<T", "$0.values()"],
  [SAME_ITEMS, "A", "$0[0]", new RegExp(String.raw`^\s*\.next\(\)${UNWRAP}`)],
  [SAME_ITEMS, "A", "$0"],
  ["next", "A", next, UNWRAPPED],
  ["set", "", "Set::new()"],
  ["set", "A", setOf],
  ["bytes as_bytes", "string", "$0.map(|c| c as int)"],
  ["char_indices entries", "A", "enumerate"],
  ["clone copy to_owned to_vec list slice", "T", copy],
  ["unwrap", "(?!Option)T", "$0"],
  ["expect", "Option<T; string", "$0.unwrap()"],
  ["expect", "T; string", "$0"],
  ["strip", "string", "trim"],
  ["lstrip trimStart", "string", "trim_start"],
  ["rstrip trimEnd", "string", "trim_end"],
  ["split split_whitespace split_ascii_whitespace", "string", "words"],
  ["upper toupper toUpperCase to_uppercase to_ascii_uppercase", "string|char", "to_upper"],
  ["lower tolower toLowerCase to_lowercase to_ascii_lowercase", "string|char", "to_lower"],
  ["isdigit is_ascii_digit is_numeric isnumeric", "char", "is_digit"],
  ["isdigit", "string", twice('$0 != "" && $0.all(is_digit)')],
  ["isalpha", "string", twice('$0 != "" && $0.all(is_alpha)')],
  ["isalnum", "string", twice('$0 != "" && $0.all(is_alnum)')],
  ["isspace", "string", twice('$0 != "" && $0.all(is_space)')],
  ["isupper", "string", twice("$0.any(is_upper) && !$0.any(is_lower)")],
  ["islower", "string", twice("$0.any(is_lower) && !$0.any(is_upper)")],
  ["swapcase", "string", "$0.map(|c| if c.is_upper() { c.to_lower() } else { c.to_upper() })"],
  ["is_ascii isascii", "char", "$0 < 128"],
  ["is_digit", "char; int", ([c, base]) => (base === "10" ? `${asOperand(c)}.is_digit()` : undefined)],
  ["isalpha is_alphabetic is_ascii_alphabetic", "char", "is_alpha"],
  ["isalnum is_alphanumeric is_ascii_alphanumeric", "char", "is_alnum"],
  ["isupper is_uppercase is_ascii_uppercase", "char", "is_upper"],
  ["islower is_lowercase is_ascii_lowercase", "char", "is_lower"],
  ["isspace is_whitespace is_ascii_whitespace", "char", "is_space"],
  ["to_digit", "char; int", "$0.digit_value()", UNWRAPPED],
  ["replaceAll", "string; string; string", "replace"],
  [
    "replace",
    "string; char; (?:char|string)|string; string; char",
    (args, types) => filled("$0.replace($1, $2)", (i) => (types[+i] === "char" ? `[${args[+i]}]` : args[+i])),
  ],
  ["join", "(?:string|char); \\[[^;]*]", "$1.join($0)"],
  ["concat", "A; A", "$0 + $1"],
  ["concat", "\\[string]", '$0.join("")'],
  [
    "format",
    "string(?:; T)+",
    ([literal, ...values]) => (literal[0] === '"' ? fromBraces(literal, values) : undefined),
  ],
  ["str String toString itoa", "N|bool|string|BigInt", "to_string"],
  ["toString", "int; int", "to_string"],
  // Only where Python's `0b` is cut off, or cannot matter.
  ["bin", "int", "$0.to_string(2)", /^\[2\.\.]|^\.replace\("0b", ""\)|^(?=\.count\(["']1["']\))/],
  ["oct", "int", "$0.to_string(8)", /^\[2\.\.]/],
  ["hex", "int", "$0.to_string(16)", /^\[2\.\.]/],
  ["parse", "string", twice("if $0.is_number() { $0.parse_int() } else { 0 }"), /^\.unwrap_or\(0\)/],
  ["parse", "char", "$0.to_string().parse_int()"],
  ["int parseInt Number atoi stoi parse", "string", "parse_int"],
  ["int parseInt", "string; int", "parse_int"],
  ["parseInt Number", "char", "digit_value"],
  // Python's gives the digit, and C++'s the code, from which something is then taken.
  [
    "int",
    "char",
    ([c], _, { span }) =>
      `${asOperand(c)}${/^ *- *(?:'|48|6[45]|9[67])/.test(textAfter(span)) ? " as int" : ".digit_value()"}`,
  ],
  ["not", "bool", "!$0"],
  ["int", "bool", "$0 as int"],
  ["int trunc", "int", "$0"],
  [
    "floor",
    "int",
    ([n], _, { args: [arg] }) =>
      arg.kind === "binary" && arg.operator.text === "/"
        ? `div_floor(${textOf(arg.left.span)}, ${textOf(arg.right.span)})`
        : n.includes("/")
          ? undefined
          : n,
  ],
  ["ord", "char", "$0 as int"],
  ["ord", "string", "$0[0] as int"],
  ["chr char fromCharCode", "N", "$0 as char"],
  ["rem_euclid", "int; int", "mod"],
  ["isqrt", "int", "sqrt"],
  ["factorial", "int", "(1..=$0).fold(1, |product, n| product * n)"],
  ["signum", "int", "sign"],
  ["abs_diff", "N; N", "abs($0 - $1)"],
  ["pow", "int; int; int", "pow_mod"],
  ["divmod", "int; int", twice("(div_floor($0, $1), $0 - div_floor($0, $1) * $1)")],
  ["min max", "N; N(?:; N)+", nested],
  ["sum", "\\[BigInt]", "$0.fold(big(0), |total, n| total + n)"],
  ["sum", "\\[bool]", "$0.count(true)"],
  ["any", "\\[bool]", "$0.contains(true)"],
  ["all", "\\[bool]", "!$0.contains(false)"],
  ["product prod", "\\[int]", "$0.fold(1, |product, n| product * n)"],
  ["reduce", "A; fn; T", "$0.fold($2, $1)"],
  ["some", "A; fn", "any"],
  ["every", "A; fn", "all"],
  ["sort_unstable", "A", "sort"],
  ["sort_unstable_by_key", "A; fn", "sort_by_key"],
  ["sort sort_by sort_unstable_by", "A; fn", sortByKey],
  [
    "forEach for_each",
    "A; fn",
    ([items, closure]) => {
      const [, name, body] = /^\|(\w+)\| *(.*)$/s.exec(closure) ?? [];
      return name && !/\breturn\b/.test(body)
        ? `for ${name} in ${items} ${body[0] === "{" ? body : `{ ${body}; }`}`
        : undefined;
    },
  ],
  ["get", "A; int", "$0[$1]", UNWRAPPED],
  ["retain", "A; fn", twice("$0 = $0.filter($1)")],
  ["swap", "(T); \\1", twice("($0, $1) = ($1, $0)")],
  ["range", "N", "0..$0"],
  ["range", "N; N", "$0..$1"],
  ["range", "N; N; int", steppedRange],
  ["input readline readLine", "", "read_line"],
  ["getchar", "", "read_char"],
  ["puts", "string", "println"],
  ["putchar", "char", "print"],
  ["putchar", "int", "print($0 as char)"],
  ["printf", "string(?:; T)*", printf],
];

const ROWS_BY_NAME = new Map<string, Row[]>();
for (const row of ROWS) for (const name of row[0].split(" ")) obtain(ROWS_BY_NAME, name, () => []).push(row);

export interface ForeignCall {
  readonly advice: Advice;
  /** The function that does the same with the same arguments. */
  readonly instead?: string;
}

export function foreignCall(call: Call, types: readonly string[]): ForeignCall | undefined {
  const { name, span } = call;
  // A map whose type only its `get` could have told is an error by now.
  if (types.includes("error") && name.text !== "get") return undefined;
  const row = ROWS_BY_NAME.get(name.text)?.find(([, pattern, , then]) => {
    if (then && !then.test(textAfter(span))) return false;
    const wanted = pattern.replace(/\b[ANCT]\b/g, (kind) => KINDS[kind as keyof typeof KINDS]);
    return new RegExp(`^(?:${wanted})$`).test(types.join("; "));
  });
  if (!row) return undefined;
  const [, , how, then] = row;
  if (typeof how === "string" && /^\w+$/.test(how))
    return { advice: mend(`write \`${how}\``, replacing(name.span, how)), instead: how };
  const args = call.args.map((arg) => textOf(arg.span));
  const text = typeof how === "string" ? filled(how, (i) => args[Number(i)]) : how(args, types, call);
  const end = span.end + (then?.exec(textAfter(span))?.[0].length ?? 0);
  return text === undefined ? undefined : { advice: rewrite({ ...span, end }, text) };
}

/** Python's `map(int, words)`. */
export function reversedMap({ name, args, isMethod, span }: Call): Advice | undefined {
  if (isMethod || name.text !== "map" || args.length !== 2) return undefined;
  const [change, items] = args.map((arg) => textOf(arg.span));
  const isFunction = args[0].kind === "closure" || change === "int" || change === "str";
  return isFunction ? rewrite(span, `${asOperand(items)}.map(${change})`) : undefined;
}

/** For a call such as `Math.max(a, b)`, whose first part is no variable. */
export function callOnModule({ name, args: [module, ...rest], span }: Call): Advice | undefined {
  const args = rest.map((arg) => textOf(arg.span));
  const whole = `${textOf(module.span)}.${name.text}`;
  if (whole === "console.log" && !args[0]?.includes("%"))
    return rewrite(span, `println(${args.join(', " ", ')})`);
  const plain = /^(?:System\.out|[Mm]ath|Integer|Number|String|Character)\.(\w+)$/.exec(whole)?.[1];
  const other = /^(?:process|sys)\.stdout\.write$/.test(whole) ? "print" : plain;
  return other && mend(`write \`${other}(...)\``, replacing({ ...span, end: name.span.end }, other));
}
