/** `npm run bench:layouts`: the Brainfuck back end's way of holding numbers, beside others. */
import { backend } from "../../backends/brainfuck/index.ts";
import { compileIr } from "../../backends/compile.ts";
import { Builder } from "../../ir/builder.ts";
import type { Program } from "../../ir/program.ts";
import { interpret } from "../../src/api/index.ts";
import { lower } from "../../src/api/source.ts";
import { grouped, table } from "../../src/support/format.ts";
import { print } from "../../src/support/streams.ts";
import { runBenchmark } from "../command.ts";
import { markdownTable, rewritePart } from "../page.ts";
import { type Digits, FixedWidth } from "./fixed-width.ts";

const INPUTS = [
  [7, 3],
  [365, 24],
  [46_340, 12_345],
];

interface Operation {
  readonly name: string;
  readonly eso: string;
  expected(a: number, b: number): number;
  write(layout: FixedWidth, a: Digits, b: Digits, builder: Builder): void;
}

const OPERATIONS: readonly Operation[] = [
  { name: "Read, print", eso: "a", expected: (a) => a, write: (layout, a) => layout.print(a) },
  {
    name: "Add",
    eso: "a + b",
    expected: (a, b) => a + b,
    write(layout, a, b) {
      layout.add(a, b);
      layout.print(a);
    },
  },
  {
    name: "Compare",
    eso: "(a < b) as int",
    expected: (a, b) => +(a < b),
    write: (layout, a, b, builder) => builder.writeInt(layout.isLess(a, b)),
  },
  {
    name: "Multiply",
    eso: "a * b",
    expected: (a, b) => a * b,
    write: (layout, a, b) => layout.print(layout.multiply(a, b)),
  },
  {
    name: "Divide",
    eso: "a / b",
    expected: (a, b) => Math.floor(a / b),
    write(layout, a, b) {
      layout.divide(a, b);
      layout.print(a);
    },
  },
];

function inFixedWidth(base: number, { write }: Operation): Program {
  const b = new Builder();
  const layout = new FixedWidth(b, base);
  return { main: b.function("main", [], undefined, () => write(layout, layout.read(), layout.read(), b)) };
}

async function measure(program: Program, { name, expected }: Operation): Promise<string> {
  const { code } = compileIr(program, backend, { dialect: "standard", optimize: "speed" });
  let product = 1;
  for (const [a, b] of INPUTS) {
    const { output, steps } = await interpret(code, { language: "brainfuck", input: `${a} ${b}\n` });
    if (Buffer.from(output).toString() !== String(expected(a, b)))
      throw new Error(`${name} is wrong on ${a} ${b}`);
    product *= steps ?? 0;
  }
  return `${grouped(Math.round(product ** (1 / INPUTS.length)))} / ${grouped(code.length)}`;
}

async function main(flags: { dryRun?: boolean }): Promise<void> {
  const rows = [
    ["Steps / bytes", "Lanes (in use)", "10 decimal cells", "8 hexadecimal cells", "32 bit cells"],
  ];
  for (const operation of OPERATIONS) {
    const { program } = await lower(
      `fn main() { let a = read_int(); let b = read_int(); print(${operation.eso}); }`,
    );
    const row = [operation.name];
    for (const each of [program, ...[10, 16, 2].map((base) => inFixedWidth(base, operation))]) {
      row.push(await measure(each, operation));
    }
    rows.push(row);
  }
  print(table(rows, "lr"));
  if (!flags.dryRun) rewritePart("layouts", markdownTable(rows, "lr"));
}

await runBenchmark(
  "bench:layouts",
  "Counts steps and bytes for four ways to hold a number in Brainfuck.",
  (command) => command.action(main),
);
