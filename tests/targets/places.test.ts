// Source maps: steps, bytes and errors lead to the right line, or to none.
import { expect, test } from "vitest";
import { profile, run } from "../../src/api/index.ts";
import { TESTED_TARGETS } from "../support/targets.ts";

const among = (...targets) => targets.filter((target) => TESTED_TARGETS.includes(target));
const SHARE = `fn main() {
  let a = read_int();
  let b = read_int();
  println(a);
  println(a / b);
}`;

test.each(among("befunge98", "whitespace", "shakespeare", "unlambda", "wasm"))(
  "on %s, a routine that two lines share counts at neither",
  async (target) => {
    const { lines, functions } = await profile(SHARE, {
      target,
      input: "123456789 1",
      optimize: "size",
      unchecked: true,
    });
    const reading = functions.find(({ name }) => /^read.*int$/i.test(name));
    expect(reading.file).toBe("<runtime>");
    expect(lines.find(({ file }) => file === "<runtime>").bytes).toBeGreaterThanOrEqual(reading.bytes);
    expect(lines.find(({ line }) => line === 2)?.bytes ?? 0).toBeLessThan(reading.bytes / 2);
  },
);

test.each(among("whitespace", "shakespeare", "wasm"))("on %s, an error names its line", async (target) => {
  for (const optimize of ["none", "speed"]) {
    const { diagnostic } = await run(SHARE, { target, optimize, input: "7 0" });
    expect(diagnostic).toMatchObject({ line: 5, message: expect.stringMatching(/by zero/) });
  }
});

test("an error names the one of two divisions that failed", async () => {
  const source = SHARE.replace("println(a);", "println(b / a);");
  const { error, diagnostic } = await run(source, { target: "whitespace", input: "7 0", unchecked: true });
  expect([error.message, diagnostic.line]).toEqual(["division by zero", 5]);
});
