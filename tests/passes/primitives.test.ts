import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluateOn } from "../../ir/evaluate.ts";
import { parseProgram } from "../../ir/parse.ts";
import { prepare } from "../../ir/passes/pipeline.ts";
import { contractFor } from "../../src/api/contract.ts";
import { MODES, runner, TRAITS } from "./support.ts";

const EDGES = [0, 1, 2, 3, 9, 10, 31, 32, 255, 256, 46341, 65536, 2 ** 30, 2 ** 31 - 1];
const VALUES = [...EDGES, ...EDGES.slice(1).map((value) => -value), -(2 ** 31)];
const main = (body) =>
  parseProgram(`exact_ranges\narray #a:0..255\nfn main() {\nlocal $x\nlocal $y\nlocal $c:0..255\n${body}\n}`);

function disagreements(program, inputs, options) {
  const run = runner(program, options);
  return inputs.filter((input) => {
    return contractFor(program, { ...options, input })?.allows(run(input)) === false;
  });
}

describe.each(["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"])("the operator %s", (symbol) => {
  const pairs = VALUES.flatMap((x) => VALUES.map((y) => `${x} ${y}`));
  const native = (target) => ({ ...target, native: new Set([...target.native, "input", "write_int"]) });

  it("is right at the edges, and faults as the evaluator does", () => {
    const program = main(`$x = read int\n$y = read int\nwrite_int ($x ${symbol} $y)`);
    for (const target of [TRAITS.bare, TRAITS.play]) {
      expect(disagreements(program, pairs, { level: "speed", target: native(target) })).toEqual([]);
    }
    expect(
      disagreements(program, pairs, { level: "none", target: native(TRAITS.stack), checked: true }),
    ).toEqual([]);
  });

  it("is right where the operands' signs are known", () => {
    for (const [x, y] of ["< <", "< >=", ">= <", ">= >=", "!= >=", ">= !=", "< !=", "!= <"].map((signs) =>
      signs.split(" "),
    )) {
      const program = main(
        `$x = read int\n$y = read int\nif (($x ${x} 0) && ($y ${y} 0)) { write_int ($x ${symbol} $y) }`,
      );
      expect(disagreements(program, pairs, { level: "speed", target: native(TRAITS.stack) }), x + y).toEqual(
        [],
      );
    }
  });

  it("is right with a constant on either side", () => {
    for (const constant of [0, 1, -1, 3, 6, 10, 31, -7, 2 ** 30, 2 ** 31 - 2, 2 ** 31 - 1, -(2 ** 31)]) {
      for (const expr of [`$x ${symbol} ${constant}`, `${constant} ${symbol} $x`]) {
        const program = main(`$x = read int\nwrite_int (${expr})`);
        const options = { level: "speed", target: native(TRAITS.dividing), checked: true };
        expect(disagreements(program, VALUES.map(String), options), expr).toEqual([]);
      }
    }
  });
});

it.each([1, 7, 16, 30, 31])("rotates by %d places", (count) => {
  const low = `(($a >> ${count}) & ${2 ** (32 - count) - 1})`;
  const program = parseProgram(`esoc_ir 1
    fn main() { local $a\n $a = read int\n write_int (${low} | ($a << ${32 - count})) }`);
  const inputs = [0, 1, -1, 0x12345678, -0x12345679, 2 ** 31 - 1, -(2 ** 31)].map(String);
  for (const target of [TRAITS.bare, TRAITS.stack]) {
    expect(disagreements(program, inputs, { level: "speed", target })).toEqual([]);
  }
});

it.each(Object.keys(TRAITS))("reads and writes numbers with the traits %s", (name) => {
  const program = main("$x = read int\nwrite_int $x\n$x, $y = divmod $x, -7\nwrite_int $x\nwrite_int $y");
  const inputs = [...VALUES.map(String), "2147483648", "-2147483649", "99999999999", "-", "", "+007"];
  for (const mode of Object.values(MODES)) {
    expect(disagreements(program, inputs, { level: "speed", target: TRAITS[name], ...mode })).toEqual([]);
  }
});

describe("input", () => {
  const READS = {
    int: "$x = read int\nwrite_int $x",
    char: "$c = read char\nwrite_byte $c",
    peek: "$c = read peek\nwrite_byte $c",
    line_char: "$c = read line_char\nwrite_byte $c",
    line: "read_line #a\neach 'e $c in #a {\nwrite_byte $c\n}",
  };

  /** The output, with a mark wherever the program looks at a new byte. */
  function transcript(program, input) {
    let [text, taken, seen] = ["", 0, 0];
    const peekByte = () => {
      if (taken === seen) text += `<${seen++}>`;
      return taken < input.length ? input.charCodeAt(taken) : -1;
    };
    const readByte = () => [peekByte(), taken++][0];
    const writeByte = (byte) => {
      text += String.fromCharCode(byte);
    };
    const fault = evaluateOn(program, {
      peekByte,
      readByte,
      writeByte,
      checkpoint: () => 1e9,
      checkMemory() {},
    });
    return { text, fault };
  }

  it("gives the same values in any mix of reads, and never reads further", () => {
    const kinds = fc.subarray(Object.keys(READS), { minLength: 1 });
    const reads = kinds.chain((some) => fc.array(fc.constantFrom(...some), { minLength: 1, maxLength: 5 }));
    const text = fc.string({ unit: fc.constantFrom(..."0179 \t\r\r\n\n+-a\0\x0b\xff"), maxLength: 10 });
    const property = fc.property(
      reads,
      fc.array(text, { minLength: 20 }),
      fc.constantFrom("none", "speed"),
      (names, inputs, level) => {
        const program = main(names.map((name) => `${READS[name]}\nwrite_text ";"`).join("\n"));
        const prepared = prepare(program, { level, target: TRAITS.stack, verify: true });
        for (const input of inputs) {
          const [expected, got] = [transcript(program, input), transcript(prepared, input)];
          if (expected.fault) continue;
          expect(got.text.replace(/<\d+>/g, "")).toBe(expected.text.replace(/<\d+>/g, ""));
          for (const [index, part] of expected.text.split(";").entries()) {
            const looks = (all) =>
              all
                .split(";")
                .slice(0, index + 1)
                .join("")
                .match(/<\d+>/g)?.length ?? 0;
            expect(looks(got.text), part).toBeLessThanOrEqual(looks(expected.text));
          }
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
