/** Turns a syntax error into a message, which names the Eso spelling if it is a habit of another language. */
import { mend, removing, replacing } from "../edits.ts";
import type { Advice, Problem, SourceFile, Span } from "../source.ts";
import { explainFloorDivision } from "./floor-division.ts";
import { Fragments } from "./fragments.ts";
import { C_DECLARATIONS, DECLARATIONS, FUNCTION } from "./habits/declarations.ts";
import { EXPRESSIONS } from "./habits/expressions.ts";
import { findHabit } from "./habits/habit.ts";
import { braced, bracedByIndent, C_FOR, STATEMENTS } from "./habits/statements.ts";
import type { Token } from "./lexer.ts";
import { doubleQuoted, fromTemplate } from "./placeholders.ts";
import { isInFirstColumn, startsLine } from "./recovery.ts";

export interface Failure {
  readonly file: SourceFile;
  readonly tokens: readonly Token[];
  /** The indices of the first token of the statement or item, and of the token that does not fit. */
  readonly start: number;
  readonly failed: number;
  readonly expected: string;
  readonly topLevel: boolean;
}

type Words = readonly [message: string, hint?: Advice];

const HABITS = [...DECLARATIONS, ...STATEMENTS, ...C_DECLARATIONS];
const RANGE = "write `for i in 0..n { ... }`, or use `while`";

type Pattern = readonly [RegExp, message: string, hint?: string];

/** For habits that have no one mend: how a statement or item opens, with one space after each token. */
const OPENINGS: readonly Pattern[] = [
  [/^(pub|public|private|static|export) \w+ /, "Eso has no `$1`", "leave it out"],
  [/^for \( (?:\w+ )+(?:in|of|:) /, "`for` takes no parentheses", "write `for item in items { ... }`"],
  [/^for (?:\( (?:;|\w+ [\w=;])|\w+ :?= )/, "Eso has no C-style `for`", RANGE],
  [/^(do|repeat) \{ /, "Eso has no `$1`", "write `loop { ... }`, and leave it with `break`"],
  [/^switch [\w(]/, "Eso has no `switch`", "write `match n { 1 => ..., _ => ... }`"],
  [
    /^(class|impl|trait|interface|typedef) \w+ /,
    "Eso has no `$1`",
    "use a `struct` or an `enum`, and functions",
  ],
  [
    /^(?:use|using|from|package|import) \w+ /,
    "the standard library needs no import",
    'another file is imported with `import "./file.eso";`',
  ],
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
const SURROUNDINGS: readonly Pattern[] = [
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
  [/\b(\w+) @! \( /, "Eso has no macros such as `$1!`"],
  [/@:: /, "`::` follows only the name of a type", "call functions by their plain names"],
  [/\bnew @\w/, "Eso has no `new`", "write `[0; n]` for an array, or `Point { x: 1, y: 2 }` for a struct"],
  [/@=> /, "`=>` belongs to `match` alone", "a closure is written `|x| x * 2`"],
  [/@\. \. |\.\. @\. /, "a range is written `a..b` or `a..=b`"],
];

export function explain(failure: Failure): Problem {
  const { file, tokens, start, failed, expected } = failure;
  const token: Token | undefined = tokens[failed];
  const spanOf = (of: Token): Span => ({ file, start: of.start, end: of.end });
  const code = new Fragments(file, tokens);
  const words = (from: number, to: number): string => code.words(Math.max(start, from), to);

  const isCFor = words(start, start + 2) === "for ( " && code.find(start + 2, ";") !== undefined;
  const habit =
    explainFloorDivision(code, start, failed) ??
    findHabit(isCFor ? [C_FOR] : HABITS, code, start, failed) ??
    findHabit(EXPRESSIONS, code, start, failed);
  if (habit) return habit;

  const opening = wordsFor(OPENINGS, words(start, start + 8));
  if (opening) return { span: spanOf(tokens[start]), message: opening[0], hint: opening[1] };

  const advice =
    token &&
    (wordsFor(SURROUNDINGS, `${words(failed - 3, failed)}@${words(failed, failed + 3)}`) ??
      (token.kind === "invalid" ? invalidText(token.text, spanOf(token)) : misplaced(failure, code)));
  if (token && advice) return { span: spanOf(token), message: advice[0], hint: advice[1] };

  if (token && (failed === start || !startsLine(file, tokens, failed))) {
    return { span: spanOf(token), message: `expected ${expected}, found \`${token.text.slice(0, 40)}\`` };
  }
  const end = tokens[failed - 1].end;
  const message = `expected ${expected}${token ? "" : ", found the end of the file"}`;
  return { span: { file, start: end, end }, message };
}

function wordsFor(table: readonly Pattern[], text: string): Words | undefined {
  for (const [pattern, message, hint] of table) {
    const match = pattern.exec(text);
    if (!match) continue;
    const filled = (template: string): string => template.replace(/\$(\d)/g, (_, group) => match[group]);
    return [filled(message), hint && filled(hint)];
  }
  return undefined;
}

function invalidText(text: string, span: Span): Words {
  const becomes = (hint: string, other: string | undefined): Advice => mend(hint, replacing(span, other));
  const isWhole = text.length > 1 && /[`\u2019\u201d]$/.test(text);
  if (text.startsWith("/*")) return ["this comment is never closed", "end it with `*/`"];
  if (text.startsWith('f"'))
    return ["this string, or a `{` in it, is not closed on its line", "a brace is written `{{`"];
  if (text[0] === '"') return ["this string is not closed on its line", "a line break in a string is `\\n`"];
  if (/^'\w+: /.test(text)) return ["Eso has no labels", "set a flag, or `return` from a function"];
  if (text[0] === "'")
    return ["this character is not closed", "a quote is `'\\''`, and a backslash `'\\\\'`"];
  if (/^#\s*include\s*<[^>]*>\s*$/.test(text))
    return ["the standard library needs no import", mend("leave it out", removing(span))];
  if (/^#!?\[(?:derive|allow|inline)[^\]]*]\s*$/.test(text))
    return [
      "Eso has no attributes",
      mend("leave it out: every type is copied, and has `==`", removing(span)),
    ];
  if (/^#(?:define|include|if|!?\[)/.test(text)) {
    const [, name, value] = /^#define (\w+) +(-?\w+|\(.*\))\s*$/.exec(text) ?? [];
    return [
      "Eso has no directives",
      becomes("a constant is `const N = 10;`", name && `const ${name} = ${value};`),
    ];
  }
  if (text[0] === "#")
    return [
      "`#` does not start a comment",
      mend("write `//`", replacing({ ...span, end: span.start + 1 }, "//")),
    ];
  if (/^[\u2018\u2019]/.test(text))
    return [
      "these are curly quotes",
      becomes("write straight ones: `'a'`", isWhole ? `'${text.slice(1, -1)}'` : undefined),
    ];
  if (/^[\u201c\u201d]/.test(text))
    return [
      "these are curly quotes",
      becomes('write straight ones: `"text"`', isWhole ? doubleQuoted(text) : undefined),
    ];
  if (text[0] === "`")
    return [
      "a string is written in double quotes",
      becomes('write `"text"`, or `f"n = {n}"`', isWhole ? fromTemplate(text) : undefined),
    ];
  if (/^[\u2010-\u2015\u2212]/.test(text))
    return ["this is a dash, not a minus sign", becomes("write `-`", text.length === 1 ? "-" : undefined)];
  if (text[0] === "\ufffd") return ["the file is not valid UTF-8 here", "save it as UTF-8"];
  const [character] = text;
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? `\`${character}\`` : code;
  const hint = /\p{L}/u.test(character) ? "names are made of ASCII letters, digits and `_`" : undefined;
  return [`unexpected character ${shown}`, hint];
}

/** Words that depends on what was expected. */
function misplaced(
  { file, tokens, start, failed, expected, topLevel }: Failure,
  code: Fragments,
): Words | undefined {
  const { text, kind } = tokens[failed];
  const opener = tokens[start].text;
  if (text === "." && tokens[failed - 1]?.text === "}")
    return [
      "a statement that ends in `}` takes no `.`",
      "put it in round brackets, as in `(match n { ... }).len()`",
    ];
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
      !(text === ":" && startsLine(file, tokens, failed + 1)) &&
      tokens[failed - 1].text === ")" &&
      /^\w/.test(tokens[failed + +(text === ":")]?.text ?? "")
    ) {
      return ["expected `{` or `->`", FUNCTION];
    }
    if (text === "=") return ["`=` assigns, and a condition cannot", "write `==` to compare"];
    if (text === ";")
      return ["expected `{`, found `;`", "a body is always in braces, and an empty one is `{}`"];
    if (text === ":" || /^\w/.test(text)) {
      const isLikeC = [")", "else"].includes(tokens[failed - 1].text) && !topLevel;
      const changes = text === ":" ? bracedByIndent(code, failed) : isLikeC ? braced(code, failed) : [];
      return [`expected \`{\`, found \`${text}\``, mend("a body is always in braces", ...changes)];
    }
  }
  if (expected === "`:`" && (opener === "fn" || opener === "struct")) {
    return [
      `${opener === "fn" ? "a parameter" : "a field"} needs a type after its name`,
      "write `name: int`",
    ];
  }
  if (opener === "struct" && text === ";" && expected.startsWith("`,`"))
    return ["fields are separated by `,`, not `;`", mend(undefined, replacing(code.span(failed), ","))];
  if (expected === "`,` after this arm" && text === ";")
    return ["an arm ends with `,`, not `;`", mend(undefined, replacing(code.span(failed), ","))];
  if (expected === "`]`" && text === ",")
    return [
      "expected `]`, found `,`",
      "arrays nest: write `rows[i][j]`, and `[[0; columns]; rows]` to make one",
    ];
  if (text === ":" && (expected === "`]`" || tokens[failed - 1].text === "["))
    return ["a slice is written with `..`", "write `items[start..end]`"];
  if (text.startsWith("..") || tokens[failed - 1].text.startsWith(".."))
    return [
      "a range has a start and an end",
      "write `a..b`; to count without end, write `loop { ... }` with a counter",
    ];
  return undefined;
}
