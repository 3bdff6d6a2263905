/** GUIDE.md of a `library` kit. It tells only of the parts that the kit holds. */
import { EXTENSIONS } from "../../api/names.ts";
import { LANGUAGE_NAMES } from "./cards/index.ts";
import { type KitSettings, PARTS, type PartName } from "./settings.ts";

type Row = readonly [part: PartName, text: string];

// biome-ignore format: a table
const PYTHON_ROWS: readonly Row[] = [
  ["cells", "`if`, `while`, `for i in range(n)`, `break`, `def`, recursion, `+`, `-`, comparisons, `and`, `or`, `not`, `ord`, `chr`, `print`"],
  ["cells", "`p.read_char()` and `p.peek_char()` give the next character, or 0 at the end; `p.read_line_char()` gives 0 at the end of the line"],
  ["decimal", "`int(input())`; `p.read_int()` reads a signed number, and one space after it"],
  ["arithmetic", "`*`, `//`, `%`, `int(a / b)`, `&`, `|`, `^`, `<<`, `>>`"],
  ["arrays", "`input()`, `str(n)`, f-strings, lists, dicts, sets, slices, `in`, `len`, `join`, comprehensions"],
  ["std", "`p.std.NAME(...)` calls a function of REFERENCE.md"],
];

// biome-ignore format: a table
const JAVASCRIPT_ROWS: readonly Row[] = [
  ["cells", 'Variables: `p.int(0)`, `p.char("a")`, `p.bool(false)`; `x.set(y)`, `x.inc()`, `x.dec(y)`; `p.ord(c)`, `p.chr(n)`'],
  ["cells", "Values: `a.add(b)`, `sub`, `neg`; `a.eq(b)`, `ne`, `lt`, `le`, `gt`, `ge`; `c.and(() => d)`, `or`, `not`"],
  ["arithmetic", "Arithmetic: `a.mul(b)`; `a.floorDiv(b)` and `mod` round down, `div` and `rem` toward zero; `bitAnd`, `bitOr`, `bitXor`, `shl`, `shr`"],
  ["cells", "Blocks: `p.if(c, body).elseIf(d, body).else(body)`, `p.while(() => c, body)`, `p.loop(body)`, `p.range(from, to, (i) => {...})`; `p.break()`, `p.continue()`, `p.halt()`"],
  ["cells", "Functions, which may recurse: `const f = p.function((n) => { p.if(c, () => p.return(0)); return n; })`"],
  ["cells", 'Input and output: `p.readChar()` and `p.peekChar()` (0 at the end), `p.readLineChar()` (0 at the end of the line); `p.print("is ", x)`, `p.println()`'],
  ["decimal", "`p.readInt()` reads a signed number, and one space after it"],
  ["arrays", 'Arrays and strings: `p.readLine()`, `p.array([])`, `p.string("ab")`, `p.str(n)`, `p.filled(n, 0)`, `p.filled(n, p.filled(m, 0))`; `a.get(i)`, `a.set(i, x)`, `a.at(-1)`, `len()`, `push`, `pop`, `shift`, `slice`, `concat`, `includes`, `join`, `eq`, `copyFrom`; `p.each(a, (x, i) => {...})`'],
  ["arrays", "Collections: `p.map()` has `get(key, otherwise)`, `set`, `has`, `keys`; `p.set()` has `add`, `has`, `len`; `p.heap()` pops its least"],
  ["std", "Each function of REFERENCE.md is `p.std.gcd(a, b)`, or a method: `a.sort()`, `text.words()`, `text.toUpper()`"],
];

const wholePython = (file: string): string => `from esolib import Program

p = Program()
n = int(input())
for i in range(n):
    name, amount = input().split()
    if int(amount) > 0:
        print(name.upper(), "#" * int(amount))
p.save("${file}")`;

const leastPython = (file: string): string => `from esolib import Program

p = Program()
stars = 0
c = p.read_char()
while c != 0:
    if c == "?":
        stars += 1
        for i in range(stars):
            print("*", end="")
    else:
        print(c, end="")
    c = p.read_char()
p.save("${file}")`;

const listOf = (rows: readonly Row[], parts: readonly PartName[]): string =>
  rows.flatMap(([part, text]) => (parts.includes(part) ? `- ${text}` : [])).join("\n");

function pythonSection({ parts }: KitSettings, file: string): string {
  const isWhole = parts.length === PARTS.length;
  const features = isWhole
    ? "Loops, functions, strings, lists, dicts and sets work as usual. There are no floats: divide with `//`."
    : `These work:\n\n${listOf(PYTHON_ROWS, parts)}`;
  return `## Python

\`\`\`python
${isWhole ? wholePython(file) : leastPython(file)}
\`\`\`

Write ordinary Python between \`p = Program()\` and \`p.save(...)\`, and run it with \`python3 make.py\`. To try the program, add \`print(p.run("some input"))\` at the end.

${features}`;
}

function javascriptSection({ parts }: KitSettings, file: string): string {
  return `## JavaScript

\`\`\`js
import { Program } from "./esolib.mjs";

const p = new Program();
const stars = p.int(0);
const c = p.readChar();
p.while(() => c.ne(0), () => {
  p.if(c.eq("?"), () => {
    stars.inc();
    p.range(stars, () => p.print("*"));
  }).else(() => p.print(c));
  c.set(p.readChar());
});
p.save("${file}");
\`\`\`

Run it with \`node make.mjs\`. To try the program, add \`console.log(p.run("some input"))\` at the end. JavaScript's own operators, \`if\` and variables cannot see the program's values: make each variable with \`p\`, and use these.

${listOf(JAVASCRIPT_ROWS, parts)}`;
}

export function libraryGuide(settings: KitSettings): string {
  const { target, host } = settings;
  const file = `answer${EXTENSIONS[target]}`;
  const sections = [
    `# The helper library\n\nIt turns a script in this folder into a ${LANGUAGE_NAMES[target]} program. Integers have 32 bits.`,
    host !== "JavaScript" && pythonSection(settings, file),
    host !== "Python" && javascriptSection(settings, file),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
