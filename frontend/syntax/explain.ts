/** Turns a syntax error into a message, which names the Eso spelling if it is a habit of another language. */
import type { Problem, SourceFile, Span } from "../source.ts";
import type { Token } from "./lexer.ts";
import { FUNCTION_WORDS, isInFirstColumn, startsLine } from "./recovery.ts";

export interface Failure {
  readonly file: SourceFile;
  readonly tokens: readonly Token[];
  /** The indices of the first token of the statement or item, and of the token that does not fit. */
  readonly start: number;
  readonly failed: number;
  readonly expected: string;
  readonly topLevel: boolean;
}

type Advice = readonly [message: string, hint?: string];

const FUNCTION = "write `fn name(a: int, b: int) -> int { ... }`";
const RANGE = "write `for i in 0..n { ... }`, or use `while`";
const TYPE = "(?:int|long|char|bool|boolean|string|String|void|auto|unsigned|double|float|size_t)";

/** Patterns for how a statement or item opens, with one space after each token. */
const OPENINGS: readonly (readonly [RegExp, ...Advice])[] = [
  [new RegExp(`^(${FUNCTION_WORDS.join("|")}) \\w+ `), "a function starts with `fn`, not `$1`", FUNCTION],
  [new RegExp(`^(?:static )?${TYPE} (?:\\[ ] )*\\w+ \\( `), "a function starts with `fn`", FUNCTION],
  [/^(pub|public|private|static|export) \w+ /, "Eso has no `$1`", "leave it out"],
  [/^(?:var|val|auto|local) (\w+) /, "a variable is declared with `let`", "write `let $1 = ...;`"],
  [/^(\w+) := /, "a variable is declared with `let`", "write `let $1 = ...;`"],
  [
    new RegExp(`^(?:const )?${TYPE} (?:\\[ ] )*(\\w+) [=;[,]`),
    "a variable is declared with `let`",
    "write `let $1 = ...;`, and the type is inferred",
  ],
  [/^for \( (?:\w+ )+(?:in|of|:) /, "`for` takes no parentheses", "write `for item in items { ... }`"],
  [/^for \w+ , /, "`for` takes one pattern", "write `for (i, item) in items.enumerate() { ... }`"],
  [/^for (?:\( (?:;|\w+ [\w=;])|\w+ :?= )/, "Eso has no C-style `for`", RANGE],
  [/^for \w+ (?:of|:) /, "`for` takes `in`", "write `for item in items { ... }`"],
  [/^(do|repeat) \{ /, "Eso has no `$1`", "write `loop { ... }`, and leave it with `break`"],
  [/^switch [\w(]/, "Eso has no `switch`", "write `match n { 1 => ..., _ => ... }`"],
  [
    /^(class|impl|trait|interface|typedef) \w+ /,
    "Eso has no `$1`",
    "use a `struct` or an `enum`, and functions",
  ],
  [
    /^(?:use|using|from|package|import) \w+ |^#\s*include/,
    "the standard library needs no import",
    'another file is imported with `import "./file.eso";`',
  ],
  [/^(print|println) ! /, "`$1` is a function, not a macro", 'write `$1("n = ", n);`'],
  [/^(print|println) [\w"']/, "`$1` needs parentheses", "write `$1(...);`"],
  [/^(?:std :: )?(cout|cin) /, "Eso has no `$1`", "use `print(...)` and `read_int()`"],
  [/^([-+]) \1 (\w+) /, "Eso has no prefix `$1$1`", "write `$2 $1= 1;`"],
  [
    /^let (?:mut )?\w+ , |^\w+ , \w+ = /,
    "a tuple is written in round brackets",
    "write `(a, b) = (b, a);`, or `let (a, b) = (1, 2);`",
  ],
  [
    /^(?:\w+ : (?:for|while|loop)|continue \w+ ;) /,
    "Eso has no labels",
    "set a flag, or `return` from a function",
  ],
  [
    /^enum \w+ \{ \w+ = /,
    "a variant has no number of its own",
    "leave it out; `as int` counts the variants from 0",
  ],
  [/^else /, "this `else` has no `if` before it"],
];

/** Patterns for the tokens round the one that does not fit, which follows the `@`. */
const SURROUNDINGS: readonly (readonly [RegExp, ...Advice])[] = [
  [/@and /, "Eso has no `and`", "write `&&`"],
  [/@or /, "Eso has no `or`", "write `||`"],
  [/\bnot @\w/, "Eso has no `not`", "write `!`"],
  [/@([=!]=)= /, "Eso has no `$1=`", "write `$1`"],
  [/\* @\* /, "Eso has no `**`", "write `pow(base, exponent)`"],
  [
    /\+ @\+ |- - @[^\w(]|@\+\+ |@-- /,
    "`++` and `--` are statements, and give no value",
    "write `i += 1;` by itself",
  ],
  [/@\? /, "Eso has no `?`", "write `if condition { a } else { b }`, or `match` on an `Option`"],
  [/[(,=] @\+ /, "Eso has no prefix `+`", "leave it out; to add to a variable, write `+=`"],
  [/@(?:step|by) \S+ /, "a step is given with `step_by`", "write `(a..b).step_by(2)`"],
  [
    /: (?:\w*(?:Map|Set)|dict|map|set) @\[ /,
    "types are given in angle brackets",
    "write `Map<string, int>` or `Set<int>`",
  ],
  [
    /[(,:=] @& |in @& /,
    "Eso has no references",
    "leave out the `&`: arrays and structs are passed as they are",
  ],
  [/\bvec @! /, "Eso has no `vec!`", "write `[1, 2]` or `[0; n]`"],
  [/\b(\w+) @! \( /, "Eso has no macros such as `$1!`"],
  [/@:: /, "`::` follows only the name of a type", "call functions by their plain names"],
  [/\bnew @\w/, "Eso has no `new`", "write `[0; n]` for an array, or `Point { x: 1, y: 2 }` for a struct"],
  [
    /(?::|->) (?:Vec|vector|List|list|Array) @\[ (\w+) /,
    "an array type is written in brackets",
    "write `[$1]`",
  ],
  [/(?::|->) (\w+) @\[ ] /, "an array type is written in brackets", "write `[$1]`"],
  [/: \[ (\w+) @; /, "an array type has no length", "write `[$1]`, and make the array with `[0; n]`"],
  [
    /= @\{ /,
    "braces do not make a collection",
    "write `[1, 2]` for an array, `Map::new()` for a map, or `Point { x: 1, y: 2 }` for a struct",
  ],
  [/@=> /, "`=>` belongs to `match` alone", "a closure is written `|x| x * 2`"],
  [/@\. \. |\.\. @\. /, "a range is written `a..b` or `a..=b`"],
];

export function explain(failure: Failure): Problem {
  const { file, tokens, start, failed, expected } = failure;
  const token: Token | undefined = tokens[failed];
  const spanOf = (of: Token): Span => ({ file, start: of.start, end: of.end });
  const words = (from: number, to: number): string =>
    tokens
      .slice(Math.max(start, from), to)
      .map(({ text }) => `${text.slice(0, 40)} `)
      .join("");

  const opening = adviceFor(OPENINGS, words(start, start + 8));
  if (opening) return { span: spanOf(tokens[start]), message: opening[0], hint: opening[1] };

  const advice =
    token &&
    (adviceFor(SURROUNDINGS, `${words(failed - 3, failed)}@${words(failed, failed + 3)}`) ??
      (token.kind === "invalid" ? invalidText(token.text) : misplaced(failure)));
  if (token && advice) return { span: spanOf(token), message: advice[0], hint: advice[1] };

  if (token && (failed === start || !startsLine(file, tokens, failed))) {
    return { span: spanOf(token), message: `expected ${expected}, found \`${token.text.slice(0, 40)}\`` };
  }
  const end = tokens[failed - 1].end;
  const message = `expected ${expected}${token ? "" : ", found the end of the file"}`;
  return { span: { file, start: end, end }, message, hint: hintOfFloorDivision(file, end) };
}

/** For a statement that stops short at `offset`, as Python's `n // 2;` does. */
export function hintOfFloorDivision(file: SourceFile, offset: number): string | undefined {
  const isDivision = /^ *\/\/=? *[\w(].*[;{] *(?:\n|$)/.test(file.text.slice(offset, offset + 200));
  return isDivision ? "`//` starts a comment; `/` divides, and rounds toward zero" : undefined;
}

function adviceFor(table: readonly (readonly [RegExp, ...Advice])[], text: string): Advice | undefined {
  for (const [pattern, message, hint] of table) {
    const match = pattern.exec(text);
    if (!match) continue;
    const filled = (template: string): string => template.replace(/\$(\d)/g, (_, group) => match[group]);
    return [filled(message), hint && filled(hint)];
  }
  return undefined;
}

function invalidText(text: string): Advice {
  if (text.startsWith("/*")) return ["this comment is never closed", "end it with `*/`"];
  if (text.startsWith('f"'))
    return ["this string, or a `{` in it, is not closed on its line", "a brace is written `{{`"];
  if (text[0] === '"') return ["this string is not closed on its line", "a line break in a string is `\\n`"];
  if (text[0] === "'")
    return ["this character is not closed", "a quote is `'\\''`, and a backslash `'\\\\'`"];
  if (text[0] === "#") return ["`#` does not start a comment", "write `//`"];
  if (/^[\u2018\u2019]/.test(text)) return ["these are curly quotes", "write straight ones: `'a'`"];
  if (/^[\u201c\u201d]/.test(text)) return ["these are curly quotes", 'write straight ones: `"text"`'];
  if (text[0] === "`") return ["a string is written in double quotes", 'write `"text"`'];
  if (/^[\u2010-\u2015\u2212]/.test(text)) return ["this is a dash, not a minus sign", "write `-`"];
  if (text[0] === "\ufffd") return ["the file is not valid UTF-8 here", "save it as UTF-8"];
  const [character] = text;
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? `\`${character}\`` : code;
  const hint = /\p{L}/u.test(character) ? "names are made of ASCII letters, digits and `_`" : undefined;
  return [`unexpected character ${shown}`, hint];
}

/** Advice that depends on what was expected. */
function misplaced({ file, tokens, start, failed, expected, topLevel }: Failure): Advice | undefined {
  const { text, kind } = tokens[failed];
  const opener = tokens[start].text;
  if (failed === start) {
    if (!topLevel) {
      const isItem = ["fn", "struct", "import"].includes(text);
      return isItem ? [`\`${text}\` cannot stand inside a function`, "move it to the top level"] : undefined;
    }
    if (text === "}") return ["this `}` closes nothing"];
    const isStatement = kind === "name" || kind === "keyword";
    const followsEarlyEnd = tokens[failed - 1]?.text === "}" && !isInFirstColumn(file, tokens[failed]);
    const hint = followsEarlyEnd ? "there may be a `}` too many above it" : "put it in `fn main() { ... }`";
    return isStatement ? ["this statement is outside any function", hint] : undefined;
  }
  if (opener === "enum" && !topLevel)
    return ["`enum` cannot stand inside a function", "move it to the top level"];
  if (topLevel && opener === "let" && failed === start + 1 && text === "(")
    return ["a global has one name", "write `let pair = (1, 2);`"];
  if (expected === "a name" && kind === "keyword")
    return [`\`${text}\` is a keyword, so it cannot be a name`];
  if (expected === "`{`") {
    if (
      opener === "fn" &&
      tokens[failed - 1].text === ")" &&
      /^\w/.test(tokens[failed + +(text === ":")]?.text ?? "")
    ) {
      return ["expected `{` or `->`", FUNCTION];
    }
    if (text === "=") return ["`=` assigns, and a condition cannot", "write `==` to compare"];
    if (text === ";")
      return ["expected `{`, found `;`", "a body is always in braces, and an empty one is `{}`"];
    if (text === "in") return ["`in` belongs to `for` alone", "write `items.contains(x)`"];
    if (text === ":" || /^\w/.test(text))
      return [`expected \`{\`, found \`${text}\``, "a body is always in braces"];
  }
  if (expected === "`:`" && (opener === "fn" || opener === "struct")) {
    return [
      `${opener === "fn" ? "a parameter" : "a field"} needs a type after its name`,
      "write `name: int`",
    ];
  }
  if (opener === "struct" && text === ";" && expected.startsWith("`,`"))
    return ["fields are separated by `,`, not `;`"];
  if (expected === "`]`" && text === ",")
    return [
      "expected `]`, found `,`",
      "arrays nest: write `rows[i][j]`, and `[[0; columns]; rows]` to make one",
    ];
  if (expected === "`=`" && text === ";") return ["a variable needs a first value", "write `let n = 0;`"];
  if (text === ":" && (expected === "`]`" || tokens[failed - 1].text === "["))
    return ["a slice is written with `..`", "write `items[start..end]`"];
  if (text.startsWith("..") || tokens[failed - 1].text.startsWith(".."))
    return ["a range has a start and an end", "write `a..b`; only a slice or a pattern may leave one out"];
  return undefined;
}
