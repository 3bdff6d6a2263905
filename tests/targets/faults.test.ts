// Every build keeps the contract on faults, on inputs that reach them. `SEED=7 RUNS=500` looks further.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileIr } from "../../backends/compile.ts";
import { contractFor } from "../../src/api/contract.ts";
import { run } from "../../src/api/index.ts";
import { loadBackend } from "../../src/api/registry.ts";
import { lower } from "../../src/api/source.ts";
import { quote } from "../../src/support/literal.ts";
import { MODES } from "../passes/support.ts";
import { MACHINES } from "../support/machines.ts";
import { quickEffort } from "../support/targets.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 40);

/** Gives the kinds of fault that the inputs reached. */
async function keepsContract(machine, mode, source, inputs) {
  const { program } = await lower(source);
  const { target, dialect } = machine;
  const options = { dialect, optimize: "speed", effort: quickEffort(target), ...MODES[mode] };
  const { code } = compileIr(program, await loadBackend(target), { ...options, highBytes: true });
  const faults = new Set();
  for (const input of fc.sample(inputs, { seed: SEED, numRuns: Math.ceil(RUNS * machine.share) })) {
    const contract = contractFor(program, { ...options, input, onlyUtf8: target === "shakespeare" });
    if (!contract) continue;
    const { output, status } = await machine.run(code, input);
    const seen = `${quote(input)} gave ${quote(output)}, not ${quote(contract.expected)}`;
    expect(contract.allows(output), seen).toBe(true);
    if (machine.hasStatus) expect(status, seen).toBe(contract.fault ? 1 : 0);
    faults.add(contract.fault);
  }
  return faults;
}

// biome-ignore format: a table
const OPERATIONS = [
  "a + b", "a - b", "a * b", "a / b", "a % b", "-a", "a + 7", "a * -3", "a * b / 3", "a * a % 1000 + b",
  "(a + b) & 255", "1 << b", "(a - b) as char as int", "items[a + b]", "abs(a) * abs(b)", "root(a * a, 2)",
];
const ARITHMETIC = `fn main() {
  let items = [4, 5, 6];
  let operation = read_int();
  let a = read_int();
  let b = read_int();
  print("= ");
  ${OPERATIONS.map((expr, index) => `if operation == ${index} { print(${expr}); }`).join("\n")}
  for _ in 0..min(b, 4) { print(' ', items.pop()); }
}`;
const EDGES = [1, 2, 3, 31, 256, 46_340, 46_341, 65_536, 100_000, 715_827_883, 2 ** 30, 2 ** 31 - 1];
const edge = fc.constantFrom(0, -(2 ** 31), ...EDGES, ...EDGES.map((value) => -value));
const operands = fc.tuple(fc.nat(OPERATIONS.length - 1), edge, edge).map((all) => Buffer.from(all.join(" ")));

const READS = {
  numbers: "for _ in 0..3 { print(read_int(), '|'); }",
  characters: "for _ in 0..4 { print(read_char() as int, '|'); }",
  lines: "let first = read_line(); print(first.len(), first); for c in read_line() { print(c as int, '|'); }",
  "all kinds": `print(read_int(), '|', peek_char() as int, '|', read_char() as int, '|', read_line().len());
    print('|', read_int(), '|', eof(), read_line().len(), '|', read_char() as int);`,
};
const piece = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.constantFrom("7", "12 ", "-3", "+05", " 8\n", "9\r\n", "-2147483648", "2147483648"),
  },
  { weight: 4, arbitrary: fc.constantFrom(..." \t\r\n+-.,/:x\0\x0b\x1f") },
  { weight: 1, arbitrary: fc.constantFrom("\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x98\x80") },
  { weight: 1, arbitrary: fc.nat(255).map((byte) => String.fromCharCode(byte)) },
);
const bytes = fc
  .array(piece, { maxLength: 7, size: "max" })
  .map((all) => Buffer.from(all.join(""), "latin1"));

describe.each(MACHINES)("on $name", (machine) => {
  test.skipIf(machine.absent).each(["default", "checked"])(
    "a %s build's arithmetic is right, or faults",
    async (mode) => {
      expect(await keepsContract(machine, mode, ARITHMETIC, operands)).toContain("overflow");
    },
    120_000,
  );

  test.skipIf(machine.absent).each(Object.keys(READS))(
    "reads of %s follow the protocol",
    async (name) => {
      for (const mode of machine.share < 1 ? ["default"] : Object.keys(MODES)) {
        const faults = await keepsContract(machine, mode, `fn main() { ${READS[name]} }`, bytes);
        if (mode === "default" && name === "numbers") expect(faults).toContain("no number");
      }
    },
    120_000,
  );
});

describe.each(MACHINES.filter(({ target }) => target === "shakespeare"))("text on $name", (machine) => {
  const ECHO =
    "fn main() { for n in read_ints() { if n < 0 { print('.', 1 / (n + 2)); } else { print(n as char); } } }";
  const tail = fc.constantFrom(0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf);
  const lead = fc.constantFrom(
    -1,
    -2,
    65,
    0x80,
    0xc0,
    0xc1,
    0xc2,
    0xdf,
    0xe0,
    0xed,
    0xef,
    0xf0,
    0xf4,
    0xf5,
    0xf8,
    0xff,
  );
  const character = fc.tuple(lead, fc.array(tail, { maxLength: 4 })).map((parts) => parts.flat());

  test.skipIf(machine.absent)(
    "bytes that are not UTF-8 are the fault `text`",
    async () => {
      const inputs = fc
        .array(character, { minLength: 1, maxLength: 2 })
        .map((all) => Buffer.from(all.flat().join(" ")));
      await keepsContract({ ...machine, share: machine.share * 5 }, "default", ECHO, inputs);
    },
    120_000,
  );
});

describe("a run through a target", () => {
  const REVERSE = "fn main() {\n  let text = read_line();\n  text.reverse();\n  print(text);\n}";
  const FACTORIAL =
    "fn main() {\n  let n = 1;\n  for k in 1..=20 { n *= k; }\n  println(n);\n  println(n / read_int());\n}";
  const ending = async (source, options) => {
    const { verdict, fault, diagnostic, text } = await run(source, options);
    return [verdict, fault, diagnostic?.line, text];
  };

  test("shows the line of a fault", async () => {
    expect(await ending(FACTORIAL, { target: "whitespace" })).toEqual([
      "runtime_error",
      "overflow",
      3,
      "\nerror: overflow\n",
    ]);
    expect(await ending(REVERSE, { target: "shakespeare", input: "café" })).toEqual([
      "runtime_error",
      "text",
      4,
      "\nerror: text\n",
    ]);
  });

  test("carries on with the exact value, and shows the line of a later fault", async () => {
    expect(await ending(FACTORIAL, { target: "brainfuck", input: "0" })).toEqual([
      ...["runtime_error", "division by zero", 5],
      "2432902008176640000\n\nerror: division by zero\n",
    ]);
  });

  test("takes no printed message for a fault", async () => {
    const source = 'fn main() { print("\\nerror: index\\n"); }';
    expect(await ending(source, { target: "befunge98" })).toEqual([
      "ok",
      undefined,
      undefined,
      "\nerror: index\n",
    ]);
  });

  test("cannot be both checked and unchecked", async () => {
    await expect(run(REVERSE, { target: "wasm", checked: true, unchecked: true })).rejects.toThrow(/both/);
  });
});

test("a false range in IR text is an error at its line", async () => {
  const text = "esoc_ir 1\nfn main() {\n  local $c:0..9\n  $c = read int\n  write_int $c\n}";
  const { verdict, diagnostic } = await run(text, { input: "12" });
  expect([verdict, diagnostic.line, diagnostic.message]).toEqual([
    "runtime_error",
    4,
    "c is 12, outside 0..9",
  ]);
});
