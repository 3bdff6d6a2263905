// Builds for each width of cell, end of input and tape.
import { describe, expect, test } from "vitest";
import { backendWith } from "../../backends/brainfuck/index.ts";
import { interpret } from "../../src/api/interpret.ts";
import { run } from "../../src/api/run.ts";
import { MIXED_READS, repeated, testing } from "../support/backend.ts";

const { build, agrees } = await testing("brainfuck");
const runOn = ({ code }, input, options) => interpret(code, { language: "brainfuck", input, ...options });

const TEXT = `fn main() {
  let line = read_line();
  let known = "é~ÿ a";
  for i in 0..line.len() {
    let c = line[i];
    print(c as int - 100, c == line[0], c < 'Z', c == known[i % known.len()], c.to_upper(), ' ');
  }
  print(line.reversed(), known, 100 / (line.len() - 1));
}`;

describe("the width of a cell", () => {
  test("makes no difference to the default build on ASCII, in output or much in steps", async () => {
    const built = await build(TEXT.replace("é~ÿ", "~"));
    const input = "a\t Z~09\x01";
    const [narrow, ...wide] = await Promise.all(
      [8, 16, 32].map((cellBits) => runOn(built, input, { cellBits })),
    );
    for (const { text, steps } of wide) {
      expect(text).toBe(narrow.text);
      expect(steps).toBeLessThan(1.1 * narrow.steps);
    }
  });

  test("makes no difference to the default build's output on other bytes", async () => {
    const built = await build(TEXT);
    const [narrow, wide] = await Promise.all([8, 16].map((cellBits) => runOn(built, "é€\x7f", { cellBits })));
    expect(wide.output).toEqual(narrow.output);
  });

  test.each(["speed", "size"])(
    "a build for wide cells at -O %s never counts the long way round",
    async (optimize) => {
      const built = await build(TEXT, { optimize, cellBits: 32 });
      for (const input of ["é€\x7f a\t", "x"]) {
        const wide = await runOn(built, input, { cellBits: 32, limits: { steps: 1e8 } });
        expect(wide.verdict).toBe("ok");
        expect(wide.output).toEqual((await runOn(built, input)).output);
      }
      await agrees(TEXT, ["é€\x7f a\t"], { optimize, cellBits: 32 });
    },
  );

  test("a table of high bytes is right in a copy too", () =>
    agrees(
      `fn main() {
        let table = [${repeated(40, (k) => `${(k * 97) % 256},`)}];
        let copy = table;
        copy[read_int()] = 200;
        for i in 0..40 { print(table[i], ' ', copy[i], ' '); }
      }`,
      ["3"],
    ));
});

describe("a build for -1 at the end of input", () => {
  test.each([8, 32])("reads rightly with cells of %i bits", (cellBits) =>
    agrees(MIXED_READS.source, MIXED_READS.inputs, { cellBits, eof: -1 }),
  );

  test.each([0, -1, "unchanged"])("runs where the end of input is %s", async (eof) => {
    const built = await build("fn main() { println(read_line()); }", { eof: -1 });
    expect((await runOn(built, "hi", { eof, limits: { steps: 1e6 } })).text).toBe("hi\n");
  });

  test.each([
    [{ eof: -1 }, "1"],
    [{ eof: -1, cellBits: 16 }, "3"],
    [{}, "3"],
  ])("with %o, a line that holds byte 255 is %s long", async (machine, length) => {
    const options = { ...machine, target: "brainfuck", input: Uint8Array.of(97, 255, 98) };
    expect((await run("fn main() { print(read_line().len()); }", options)).text).toBe(length);
  });
});

describe("a build for a ring", () => {
  const GROWING = {
    "numbers that grow in place":
      "fn main() { let n = read_int(); let all = [0; n]; for i in 0..n { all[i] = -2000000000; } print(all[read_int()]); }",
    "text, and its copy":
      "fn main() { let s = \"\"; for i in 0..read_int() { s.push('a'); } let t = s; t.push('b'); print(t[read_int()], s.len()); }",
    "a cursor loop":
      "fn main() { let all = [1]; for i in 0..read_int() { all.push(i - 1999999999); } print(all.pop()); }",
    calls:
      "fn f(n: int) -> int { if n == 0 { return 0; } return f(n - 1) / 2 + n; } fn main() { print(f(read_int())); }",
  };

  describe.each([
    [1200, {}],
    [1500, { mostArrays: 1, fastFrom: 0 }],
  ])("of %i cells, tuned as %o", async (tape, tuning) => {
    const tuned = await testing("brainfuck", backendWith(tuning));

    test.each(Object.entries(GROWING))("stops before %s pass the last cell", async (_, source) => {
      const [limited, free] = await Promise.all(
        [{ tape }, {}].map((options) => tuned.build(source, options)),
      );
      const stops = [];
      for (let count = 2; !stops.at(-1); count = Math.ceil(count * 1.4)) {
        // An open tape of that length makes an error of what a ring would hide.
        const { verdict, text } = await runOn(limited, `${count} 1`, { limits: { memoryBytes: tape } });
        expect(verdict).toBe("ok");
        stops.push(text === "\nerror: out of memory\n");
        if (!stops.at(-1)) expect(text).toBe((await runOn(free, `${count} 1`)).text);
      }
      expect(stops[0]).toBe(false);
    });
  });

  test("an index far past the end of a full array stays on the tape", async () => {
    const tape = 8000;
    const built = await build(
      "fn main() { let s = read_line(); s[read_int()] = 'x'; print(s[read_int()]); }",
      { tape },
    );
    const ending = async (length, index) =>
      (await runOn(built, `${"~".repeat(length)}\n${index} 0`, { limits: { memoryBytes: tape } })).text;
    let length = 0;
    for (let step = 4096; step >= 1; step /= 2) if ((await ending(length + step, 0)) === "x") length += step;
    expect(length).toBeGreaterThan(1000);
    for (const index of [length, length + 199, 99_999])
      expect(await ending(length, index)).toBe("\nerror: index\n");
  });

  test("a number that outgrows its frames is a fault", async () => {
    const source = "fn main() { let n = read_int(); for _ in 0..9 { n += 1; } print(n); }";
    const { run } = await build(source, { tape: 500 });
    expect((await run("9999999980")).text).toBe("9999999989");
    expect((await run("9999999995")).text).toBe("\nerror: overflow\n");
    expect((await run("9".repeat(200))).text).toBe("\nerror: overflow\n");
  });

  test("is refused if the ring is too short, with a length that serves", async () => {
    const source = "fn main() { println(read_ints().sorted()[0]); }";
    const refusal = await build(source, { tape: 40 }).catch(({ message }) => message);
    const [, tape] = /needs a tape of at least (\d+) cells, and --tape gives 40/.exec(refusal);
    expect((await (await build(source, { tape: Number(tape) })).run("7")).text).toBe("7\n");
  });

  test("says that the tape was the cause", async () => {
    const options = { target: "brainfuck", tape: 1000, input: "a".repeat(1000) };
    const { fault, error } = await run("fn main() { print(read_line().reversed()); }", options);
    expect([fault, error.message]).toEqual(["out of memory", expect.stringContaining("tape of 1000 cells")]);
  });
});

test.each([
  [{ cellBits: 12 }, "cellBits cannot be 12; choose from 8, 16, 32"],
  [{ eof: "-1" }, 'eof cannot be "-1"; choose from 0, -1, "unchanged"'],
  [{ tape: 0 }, "or a number of cells above 0"],
])("%o is refused", async (machine, message) => {
  await expect(run("fn main() {}", { target: "brainfuck", ...machine })).rejects.toThrow(message);
  await expect(interpret("", { language: "brainfuck", ...machine })).rejects.toThrow(message);
});
