import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Unsupported } from "../../backends/backend.ts";
import { compileIr } from "../../backends/compile.ts";
import { spell } from "../../backends/shakespeare/constants.ts";
import { backend } from "../../backends/shakespeare/index.ts";
import { evaluate } from "../../ir/evaluate.ts";
import { OPTIMIZATION_LEVELS } from "../../ir/target-traits.ts";
import { verify } from "../../ir/verify.ts";
import { runWith } from "../../runtime/run.ts";
import { shakespeare } from "../../runtime/shakespeare/index.ts";
import { lower } from "../../src/api/source.ts";
import { numbers, repeated, testing } from "../support/backend.ts";

const { agreesOnRandomIr } = await testing("shakespeare");
const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

async function build(source, options = {}) {
  const { program } = await lower(source);
  const emitted = compileIr(program, backend, { dialect: "standard", optimize: "speed", ...options });
  return { ...emitted, program, text: decode(emitted.code) };
}

function perform({ code }, input = "") {
  const result = runWith(shakespeare, code, { input, strict: true, limits: { steps: 5e7 } });
  expect(result.error).toBeUndefined();
  return result.output;
}

async function agrees(source, inputs, levels = OPTIMIZATION_LEVELS) {
  for (const optimize of levels) {
    const play = await build(source, { optimize });
    for (const input of inputs) {
      const { ending, output } = evaluate(play.program, { input });
      expect([ending, decode(perform(play, input))]).toEqual(["ok", decode(output)]);
    }
  }
}

describe("the play", () => {
  const source = `fn main() {
    let total = 0;
    for _ in 0..read_int() { total += read_int(); }
    print("sum ", total);
  }`;

  test("has a title, a cast that names the variables, acts and scenes", async () => {
    const { text, names } = await build(source, { title: "sum" });
    expect(text).toMatch(/^The Tale of sum\.\n\n(\w+, [^.]+\.\n)+\nAct I: \w.*\n\nScene I: \w/);
    const [character] = Object.entries(names).find(([, held]) => held.includes("total"));
    expect(text).toMatch(new RegExp(`^${character}, .*total`, "m"));
  });

  test.each(["a. Romeo, b! Act I: [Exeunt]", "\n\0é🎭\u202e", "", "x".repeat(9999)])(
    "keeps a title harmless: %#",
    async (title) => {
      const play = await build(source, { title });
      expect(play.text).toMatch(/^[\w' -]{1,80}\.\n[\n -~]*$/);
      expect(decode(perform(play, "2 3 -9"))).toBe("sum -6");
    },
  );

  test("is shorter with -O size", async () => {
    const [usual, small] = await Promise.all(
      ["speed", "size"].map((optimize) => build(source, { optimize, unchecked: true })),
    );
    expect(usual.code.length).toBeLessThan(2400);
    expect(small.code.length).toBeLessThan(usual.code.length * 0.9);
  });

  test("has spans in order, which lead to the source", async () => {
    const { text, spans } = await build(source);
    expect(spans.every(({ start, end }, index) => start < end && start >= (spans[index - 1]?.end ?? 0))).toBe(
      true,
    );
    const offset = text.indexOf("pen thy heart");
    expect(spans.find(({ start, end }) => start <= offset && offset < end).at.line).toBe(4);
  });

  test("converts UTF-8 only where it can be needed", async () => {
    expect((await build(source, { unchecked: true })).text).not.toContain("remainder");
    expect((await build("fn main() { print(read_line().len()); }")).text).toContain("remainder");
  });
});

test("every number can be said", () => {
  const root = (a) => Math.floor(Math.sqrt(a));
  const factorial = (a) => (a > 1 ? a * factorial(a - 1) : 1);
  const meanings = {
    ...{ twice: (a) => 2 * a, square: (a) => a * a, cube: (a) => a ** 3, root, factorial },
    ...{ sum: (a, b) => a + b, difference: (a, b) => a - b, product: (a, b) => a * b },
  };
  const worth = (value) => {
    if (typeof value !== "number")
      return value.held ?? meanings[value.operator](...value.operands.map(worth));
    expect(value === 0 || Number.isInteger(Math.log2(Math.abs(value)))).toBe(true);
    return value;
  };
  const some = [...numbers(1400).map((n) => n - 700), ...fc.sample(fc.integer(), { seed: 1, numRuns: 500 })];
  for (const number of [...some, 2 ** 31 - 1, -(2 ** 31)]) {
    const held = (number * 7) % 131;
    expect(worth(spell(number, new Map([[{ names: [], held }, held]])))).toBe(number);
  }
});

describe("input and output", () => {
  const TEXTS = [
    "",
    "a",
    "é€🎭\x7f\u0080\u07ff\u0800\uffff\u{10000}\u{10ffff}",
    "a\r\nb\r\r\n\ré\r",
    "a\0b\n",
  ];

  test("bytes", () =>
    agrees(
      `fn main() {
        while !eof() { print(peek_char() as int, " ", read_char() as int, " "); }
        print(read_char() as int, read_line(), eof());
      }`,
      TEXTS,
    ));

  test("lines", () =>
    agrees(`fn main() { for _ in 0..4 { let s = read_line(); println(s.len(), "«", s, "»"); } }`, TEXTS));

  test("a character split between a literal and a variable", () =>
    agrees(`fn main() { print("\\xc3", read_int() as char, "\\xe2\\x82", '\\xac'); }`, ["169"]));

  test("integers, alone and before other reads", async () => {
    const inputs = ["-2147483648 2147483647", " \t\r\n+7-8é", "1 2\r\nx", "1 2\ré", "1 2  x", "1 2\0x"];
    await agrees("fn main() { println(read_int(), ' ', read_int()); }", inputs);
    await agrees("fn main() { println(read_int(), ' ', read_int(), read_line()); }", inputs);
  });
});

describe("size", () => {
  test("recursion 5,000 deep, with arguments that change places", () =>
    agrees(
      `fn walk(n: int, a: int, b: int) -> int {
        if n == 0 { return a - b; }
        return (walk(n - 1, b, a + 1) * 3 + a) % 1009;
      }
      fn main() { print(walk(read_int(), 1, 2)); }`,
      ["5000"],
    ));

  test("more variables than characters, round a recursive call", () =>
    agrees(
      `fn crowd(depth: int) {
        ${repeated(200, (i) => `let v${i} = read_int();`)}
        if depth > 0 { crowd(depth - 1); }
        ${repeated(200, (i) => `print(v${199 - i}, ' ');`)}
      }
      fn main() { crowd(read_int()); }`,
      [`1 ${numbers(400).join(" ")}`],
      ["none", "speed"],
    ));

  test("more arrays than characters", () =>
    agrees(
      `fn main() {
        ${repeated(70, (i) => `let a${i} = read_line(); a${i}.push('!'); a${i}[0] = '<';`)}
        let i = read_int();
        ${repeated(70, (i) => `print(a${i}[i], a${i}.pop(), a${i}.len());`)}
      }`,
      [`${repeated(70, (i) => i * 37)}\n1`],
      ["none"],
    ));

  test("arrays that are interleaved mean the same to the evaluator", async () => {
    const source = `fn main() {
      ${repeated(70, (i) => `let a${i} = [${i}, read_int()];`)}
      let i = read_int();
      ${repeated(70, (i) => `print(a${i}[i], a${i}.pop(), a${i}.len());`)}
    }`;
    const input = `${numbers(70).join(" ")} 1`;
    const outputs = [];
    const afterRewrite = (_, rewritten) => {
      verify(rewritten);
      outputs.push(decode(evaluate(rewritten, { input }).output));
    };
    const { program } = await build(source, { optimize: "none", effort: 0, afterRewrite });
    expect(new Set(outputs)).toEqual(new Set([decode(evaluate(program, { input }).output)]));
  });

  test("calls that nest deeper than there are characters", () =>
    agrees(
      `${repeated(160, (i) => `fn f${i}(n: int) { if n > 0 { f${i + 1}(n - 1); } else { f${i + 1}(2); } print(n); }`)}
      fn f160(n: int) {}
      fn main() { f0(read_int()); }`,
      ["7"],
      ["none"],
    ));

  test("an expression that nests deeper than shakespearelang can parse", () =>
    agrees(
      `fn main() { let a = read_ints(); print(${"a[0] - (".repeat(62)}a[1]${")".repeat(62)}); }`,
      ["3 4"],
      ["none"],
    ));

  test("over 4,999 scenes go into several acts, or are refused if one loop holds them", async () => {
    const loops = repeated(
      5100,
      (i) => `loop 'l${i} { $n = ($n / 2)\n write_int $n\n if ($n < 2) { exit 'l${i} } }`,
    );
    const emit = async (body) => {
      const { program } = await lower(`esoc_ir 1\nfn main() {\nlocal $n\n$n = 5\n${body}\n}`);
      return backend.emit(program, { dialect: "standard", optimize: "size" });
    };
    expect(decode(perform(await emit(loops)))).toBe(`21${"0".repeat(5099)}`);
    await expect(emit(`loop 'all { ${loops} }`)).rejects.toThrow(/scenes in one act.*4999/);
  });
});

test("the esolang-bench dialect is refused, with the reason", async () => {
  const building = build("fn main() {}", { dialect: "esolang-bench" });
  await expect(building).rejects.toThrow(Unsupported);
  await expect(building).rejects.toThrow(/cannot express general programs: .*end of input/);
});

test("an empty program ends, and an empty loop does not", async () => {
  expect(perform(await build("fn main() {}"))).toHaveLength(0);
  const { code } = await build("fn main() { while true {} }");
  expect(runWith(shakespeare, code, { limits: { steps: 99 } }).verdict).toBe("timeout_error");
});

test("random IR agrees with the evaluator", () => agreesOnRandomIr("standard"), 3_600_000);
