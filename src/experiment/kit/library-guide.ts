/** GUIDE.md of a `library` kit. It tells only of the parts that the kit holds. */
import { EXTENSIONS } from "../../api/names.ts";
import { LANGUAGE_NAMES } from "./cards/index.ts";
import type { KitSettings, PartName } from "./settings.ts";

type Row = readonly [part: PartName, meaning: string, python: string, javascript: string];

// biome-ignore format: a table
const ROWS: readonly Row[] = [
  ["cells", "New variables", 'p.int(0, "name"), p.char("a"), p.bool(False)', 'p.int(0, "name"), p.char("a"), p.bool(false)'],
  ["cells", "Change one", "x.set(y), x += 1, x -= y", "x.set(y), x.inc(), x.dec(y)"],
  ["cells", "Add, subtract", "a + b, a - b, -a", "a.add(b), a.sub(b), a.neg()"],
  ["arithmetic", "Multiply", "a * b", "a.mul(b)"],
  ["arithmetic", "Divide, rounding down", "a // b, a % b", "a.floorDiv(b), a.mod(b)"],
  ["arithmetic", "Divide, toward zero", "a.div(b), a.rem(b)", "a.div(b), a.rem(b)"],
  ["arithmetic", "Bits", "a & b, a | b, a ^ b, a << n, a >> n", "a.bitAnd(b), bitOr, bitXor, shl, shr"],
  ["cells", "Compare", "a == b, !=, <, <=, >, >=", "a.eq(b), ne, lt, le, gt, ge"],
  ["cells", "Logic", "(a < b) & (b < c), c | d, ~c", "c.and(d), c.or(d), c.not()"],
  ["cells", "Skip the right side", "c & (lambda: d)", "c.and(() => d)"],
  ["cells", "Convert", "x.as_char(), x.as_int()", "x.asChar(), x.asInt()"],
  ["cells", "Branch", "with p.if_(c):, with p.elif_(d):, with p.else_():", "p.if(c, body).elseIf(d, body).else(body)"],
  ["cells", "Loop", "with p.while_(lambda: i < n):, with p.loop():", "p.while(() => i.lt(n), body), p.loop(body)"],
  ["cells", "Count from a to b - 1", "with p.range(a, b) as i:", "p.range(a, b, (i) => {...})"],
  ["cells", "Leave", "p.break_(), p.continue_(), p.halt()", "p.break(), p.continue(), p.halt()"],
  ["cells", "Next byte; 0 at the end of input", "p.read_char(), p.peek_char()", "p.readChar(), p.peekChar()"],
  ["cells", "Next byte; 0 at the end of the line", "p.read_line_char()", "p.readLineChar()"],
  ["decimal", "Read a signed number, and one space after it", "p.read_int()", "p.readInt()"],
  ["cells", "Print text and chars", 'p.print("is ", c), p.println(), p.print_char(x)', 'p.print("is ", c), p.println(), p.printChar(x)'],
  ["decimal", "Print an int in decimal", "p.print(x)", "p.print(x)"],
  ["arrays", "New arrays", 'p.array([1, 2]), p.string("ab"), p.filled(n, 0), p.read_line()', 'p.array([1, 2]), p.string("ab"), p.filled(n, 0), p.readLine()'],
  ["arrays", "Elements, from 0", "a[i], a[i] = x, a.len(), a.push(x), a.pop()", "a.get(i), a.set(i, x), a.len(), a.push(x), a.pop()"],
  ["arrays", "Whole arrays", "a == b, a.copy_from(b), a.clear(), p.print(text)", "a.equals(b), a.copyFrom(b), a.clear(), p.print(text)"],
  ["arrays", "Each element", "with p.each(a) as x:", "p.each(a, (x) => {...})"],
  ["std", "A function of REFERENCE.md", "p.std.clamp(x, 0, 9)", "p.std.clamp(x, 0, 9)"],
];

const python = (file: string): string => `\`\`\`python
from esolib import Program

p = Program()
stars = p.int(0, "stars")       # Marks each ? with one star more than the last.
c = p.read_char()
with p.while_(lambda: c != 0):
    with p.if_(c == "?"):
        stars += 1
        with p.range(stars):
            p.print("*")
    with p.else_():
        p.print(c)
    c.set(p.read_char())

print(p.run("a?b?"))            # a*b**
with open("${file}", "wb") as file:
    file.write(p.emit_bytes())
\`\`\``;

const javascript = (file: string): string => `\`\`\`js
import { writeFileSync } from "node:fs";
import { Program } from "./esolib.mjs";

const p = new Program();
const stars = p.int(0, "stars"); // Marks each ? with one star more than the last.
const c = p.readChar();
p.while(() => c.ne(0), () => {
  p.if(c.eq("?"), () => {
    stars.inc();
    p.range(stars, () => p.print("*"));
  }).else(() => p.print(c));
  c.set(p.readChar());
});

console.log(p.run("a?b?")); // a*b**
writeFileSync("${file}", p.emit());
\`\`\``;

export function libraryGuide({ target, parts, host }: KitSettings): string {
  const file = `answer${EXTENSIONS[target]}`;
  const faces = [
    { name: "Python", command: "python3 make.py", sample: python(file), column: 2 },
    { name: "JavaScript", command: "node make.mjs", sample: javascript(file), column: 3 },
  ].filter(({ name }) => host === undefined || host === name);
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const rows = ROWS.filter(([part]) => parts.includes(part)).map((cells) =>
    row([cells[1], ...faces.map(({ column }) => `\`${cells[column].replaceAll("|", "\\|")}\``)]),
  );
  return `# The helper library

Your script describes a program, step by step. \`p.run(input)\` tries it, and \`p.emit()\` gives it in ${LANGUAGE_NAMES[target]}. Keep the script in this folder.

${faces.map(({ name, command, sample }) => `## ${name}: \`${command}\`\n\n${sample}`).join("\n\n")}

## Rules

- Values are only known when the built program runs. Branch and loop on them with \`p\`, never with the script's own \`if\` and \`while\`.
- The script's own variables change once, while the script runs, and \`x = y\` copies nothing. Make a copy with \`p.int(y)\`, and change a variable with \`x.set(y)\`.
- What is made inside a block cannot be used after it. Make the variable first.
- An int has 32 bits and a sign. A char is from 0 to 255, and arithmetic on it gives an int.
- The script's own functions and loops are fine: each call or round adds its code again.

## Reference

${row(["", ...faces.map(({ name }) => name)])}
${row(Array(faces.length + 1).fill("---"))}
${rows.join("\n")}
`;
}
