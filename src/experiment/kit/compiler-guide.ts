/** GUIDE.md of a `compiler` kit. */
import type { Language } from "../../../runtime/types.ts";
import { EXTENSIONS } from "../../api/names.ts";
import { LANGUAGE_NAMES } from "./cards/index.ts";

/** The language in one page, with no word of commands. */
export const ESO_GUIDE = `\`\`\`eso
// Draws a bar for each entry.
// test: "2\\ntea 3\\nmilk 12" => "tea ###\\nmilk #####+\\n"
const WIDTH = 5;
struct Entry { name: string, amount: int }

fn draw(entry: Entry) {
    print(entry.name, ' ');
    for _ in 0..min(entry.amount, WIDTH) { print('#'); }
    if entry.amount > WIDTH { print('+'); }
    println();
}

fn main() {
    let entries: [Entry] = [];
    for _ in 0..read_int() {
        entries.push(Entry { name: read_word(), amount: read_int() });
    }
    for entry in entries { draw(entry); }
}
\`\`\`

- **Types:** \`int\` (signed, 32 bits), \`char\` (0 to 255), \`bool\`, growable arrays \`[T]\`, \`string\` (which is \`[char]\`), tuples, structs, enums and \`Option<T>\`. A \`char\` serves as an \`int\`, and \`n as char\` goes back. \`[0; n]\` is n zeros.
- **Statements:** \`let x = 1;\` (always assignable), \`=\`, \`+=\` and its kin, \`if\`, \`else if\`, \`else\`, \`while\`, \`for i in a..b\`, \`a..=b\`, \`for x in array\`, \`loop\`, \`break\`, \`continue\`, \`return\`. Braces are required. As in Rust, \`if\`, \`match\` and blocks give values, and there are patterns, \`if let\`, \`while let\` and \`(a, b) = (b, a);\`.
- **Operators:** \`+ - * / %\` (division rounds toward zero), comparisons, \`&& || !\`, \`& | ^ ~ << >> >>>\`. \`+\` joins arrays, and comparisons work on them and on tuples. \`big(n)\` is an integer of any length, with the same arithmetic.
- **Functions:** \`fn name(a: int, b: [int]) -> int { ... }\`, in any order; they may recurse. \`a.f(b)\` means \`f(a, b)\`. Assignment copies, but an array or struct parameter is the caller's own.
- **Arrays:** \`a[i]\` from 0, \`a.len()\`, \`a.push(x)\`, \`a.pop()\`, \`a[i..j]\` (a copy). Arrays and ranges have \`rev\`, \`step_by\`, \`enumerate\`, \`zip\`, \`map\`, \`filter\`, \`any\`, \`all\`, \`fold\` and \`sum\`, with no \`iter\` or \`collect\`. A closure, \`|x| x * 2\`, can only be an argument.
- **Collections:** \`Map<K, V>\` (\`m[k] = v\`, \`m[k]\`, \`m.get(k).unwrap_or(0)\`), \`Set<T>\`, \`Heap<T>\` (least first) and \`Deque<T>\`, each made with \`::new()\`. \`for\` goes through a map or set in ascending order.
- **Output:** \`print(a, b, ...)\` and \`println(...)\` write an \`int\` in decimal, a \`char\` as itself, and strings, with nothing between. \`f"{a} and {b + 1}"\` is a string.
- **Input:** \`read_int()\` and \`read_word()\` skip white space before, and take one white-space character after. \`read_line()\` gives the rest of the line, and \`read_ints()\` its integers. \`read_char()\` and \`peek_char()\` give 0 at the end, where \`eof()\` is true.`;

export function compilerGuide(target: Language): string {
  return `# Eso

Write Eso, and \`./esoc\` compiles it to ${LANGUAGE_NAMES[target]}, as it is run here.

${ESO_GUIDE}
- **The standard library** needs no import. REFERENCE.md lists it.

\`\`\`sh
./esoc check --fix answer.eso          # rewrites the spellings of other languages
./esoc test answer.eso                 # runs the cases in its comments
./esoc run answer.eso --input "1 ab 2" # stops at a fault, and shows the line
./esoc build answer.eso                # writes answer${EXTENSIONS[target]}
./esoc profile answer.eso --input "1 ab 2"
\`\`\`

A built program prints \`error: KIND\` and stops at a fault, such as an overflow or a bad index, so try the corners with \`./esoc run\` first; \`--unchecked\` leaves those tests out. If it takes too many steps, \`profile\` shows the lines that cost most. Arrays cost more than plain variables, and \`for x in array\` less than indexing.
`;
}
