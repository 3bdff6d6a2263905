import { expect, test } from "vitest";
import { MIXED_READS, repeated, testing } from "../support/backend.ts";

const { build, agrees, agreesOnRandomIr } = await testing("unlambda");

test.each([
  ["esolang-bench", /has no `c`/],
  ["esolang-agentic", /has no Unlambda/],
])("the %s dialect is refused, with the reason", (dialect, reason) =>
  expect(build("fn main() {}", { dialect })).rejects.toThrow(reason),
);

test("reads of all kinds mix", () => agrees(MIXED_READS.source, MIXED_READS.inputs));

test("the output grows about as the program does", async () => {
  const sizeOf = async (count) => {
    const steps = repeated(count, (i) => `if a > ${i} { b = b * 3 % 1009 + a; } else { print(b); }`);
    const source = `fn main() { let a = read_int(); let b = 1; ${steps} }`;
    return (await build(source, { optimize: "none" })).code.length;
  };
  expect(await sizeOf(160)).toBeLessThan(9 * (await sizeOf(20)));
});

test("an element costs the logarithm of its index", async () => {
  const { run } = await build(`fn main() {
    let items = [0; 1025];
    let at = read_int();
    for _ in 0..read_int() { items[at] = 1 - items[at]; }
    print(items[1]);
  }`);
  const costAt = async (index) => (await run(`${index} 20`)).steps - (await run(`${index} 10`)).steps;
  expect(await costAt(1024)).toBeLessThan(2 * (await costAt(32)));
});

test("an ASCII program passes high bytes on, and stops rather than guess their values", async () => {
  const echo = await build("fn main() { print(read_line()); }");
  expect(echo.text).toMatch(/^[^\x80-\xff]*$/);
  expect((await echo.run("é")).text).toBe("\xc3\xa9");

  const compare = "fn main() { print(read_char() == read_char()); }";
  expect((await (await build(compare)).run("é")).text).toBe("\nerror: build with --high-bytes\n");
  await agrees(compare, ["é"], { highBytes: true });
});

test("a program that prints a big integer is ASCII, though its digits and their text could share an array", async () => {
  const { text, run } = await build(
    "fn main() { let (a, b) = (big(0), big(1)); for _ in 0..read_int() { (a, b) = (b, a + b); } print(a); }",
  );
  expect(text).toMatch(/^[^\x80-\xff]*$/);
  expect((await run("12")).text).toBe("144");
});

test("random IR agrees with the evaluator", () => agreesOnRandomIr("standard"), 3_600_000);

test("a literal of a million characters is refused, with the limit", async () => {
  const source = `fn main() { let s = "${"abcdefghij".repeat(100_000)}"; print(s[read_int()]); }`;
  await expect(build(source)).rejects.toThrow(/at most 100000/);
});
