import { describe, expect, test } from "vitest";
import { runWith } from "../../runtime/run.ts";
import { shakespeare } from "../../runtime/shakespeare/index.ts";
import { EDGE_ARITHMETIC, MIXED_READS, repeated, testing } from "../support/backend.ts";

const dialect = "spl2c";
const { build, agrees, agreesOnRandomIr } = await testing("shakespeare");
const OPENING =
  "A Test.\nRomeo, one!\nKing Lear, two.\nAct I: A.\nScene I: B.\n[Enter Romeo and King Lear]\nRomeo: ";
const SHOW = "Open your heart!";
const TWO_TO_16 = `a ${"big ".repeat(16)}cat`;

function say(speech, options) {
  const { output, error } = runWith(shakespeare, OPENING + speech, {
    dialect,
    limits: { steps: 9999 },
    ...options,
  });
  return error?.message ?? Buffer.from(output).toString("latin1");
}

describe("the interpreter", () => {
  // Each output is that of spl2c 1.2.1.
  test.each([
    [`You big cat! You are as good as twice King Lear. ${SHOW}`, "", "4"],
    [`Am I not less fair than you? If so, ${SHOW} Am I not as big as you? If so, ${SHOW}`, "", "0"],
    [`Let us proceed to act ii. ${SHOW} Act II: C. Scene I: D. Romeo: You cat. ${SHOW}`, "", "1"],
    [`Listen to your heart. ${SHOW} Listen to your heart. ${SHOW}`, " -12 3\n+4", "-124"],
    [`Open your mind. ${SHOW} Speak your mind.`, "é", "195\xc3"],
  ])("%s", (speech, input, expected) => {
    expect(say(speech, { input, strict: true })).toBe(expected);
  });

  test.each([
    [`You are as good as the square of ${TWO_TO_16}. ${SHOW}`, "0"],
    [`You are the twice the square of a big cat. ${SHOW}`, "8"],
    [`You are the sum of a cat and a cat. ${SHOW}`, "2"],
    [`You a pig. Remember you. Recall. ${SHOW}`, "-1"],
    [`${SHOW} Scene II: No stop [Exeunt]`, "0"],
  ])("only a strict run refuses: %s", (speech, expected) => {
    expect(say(speech)).toBe(expected);
    expect(say(speech, { strict: true })).toMatch(/^not portable/);
  });

  test.each([
    ["You the sum of a cat and a cat.", /expected "are"/],
    ["Remember big cat.", /such as "a cat"/],
    [`${SHOW} Scene II: Empty.`, /expected a speaker/],
    [`${SHOW} [A pause]`, /"Exeunt"/],
    ["Remember Juliet.", /not in the cast/],
    ["If so, let us proceed to scene X.", /no scene X/],
    [`You are ${TWO_TO_16}. Speak your mind!`, /no character has the code/],
  ])("refuses: %s", (speech, message) => expect(say(speech)).toMatch(message));

  test("a hot loop wraps as the plain machine does", () => {
    const play = `You cat. Scene II: C. Romeo: You are as good as the sum of twice you and you. ${SHOW} Let us return to scene II.`;
    const [fast, plain] = [false, true].map(
      (isPlain) =>
        runWith(shakespeare, OPENING + play, { dialect, plain: isPlain, limits: { steps: 600 } }).output,
    );
    expect(fast).toEqual(plain);
    expect(Buffer.from(fast).toString()).toContain("1162261467-808182895");
  });
});

test.each(["standard", dialect])("`the difference of` asks for `between` in %s", (name) => {
  expect(say("Remember the difference of a cat and a cat.", { dialect: name })).toMatch(/takes "between"/);
});

test("`the twice` is read in the standard dialect too, unless the run is strict", () => {
  const speech = `You are the twice a cat. ${SHOW}`;
  expect(say(speech, { dialect: "standard" })).toBe("2");
  expect(say(speech, { dialect: "standard", strict: true })).toMatch(/^expected/);
});

// These runs are strict, so they fail where spl2c would warn, or a value would leave its `int`.
describe.each(["speed", "size"])("a play built for %s", (optimize) => {
  test("has the right arithmetic at the edges", () =>
    agrees(EDGE_ARITHMETIC.source, EDGE_ARITHMETIC.inputs, { dialect, optimize }));

  test("mixes reads of all kinds", () =>
    agrees(MIXED_READS.source, MIXED_READS.inputs, { dialect, optimize }));

  test("says any number, and carries any byte", () =>
    agrees(
      `fn main() {
        let n = read_int();
        println(2147483647, ' ', -2147483648, ' ', 2147483600, ' ', -2147395601, ' ', n != 65536, n >= 2147483647);
        print("é", read_line().reversed(), n - -2147483648);
      }`,
      ["-65536 café", "-1"],
      { dialect, optimize },
    ));

  test("has no empty scene", async () => {
    const source = `fn main() { ${repeated(140, (i) => `while read_char() > '${i % 10}' { print('x'); }`)} }`;
    await agrees(source, ["z0z"], { dialect, optimize });
    await agrees("fn main() {}", [""], { dialect, optimize });
  });
});

test("random IR keeps the contract", () => agreesOnRandomIr(dialect), 60_000);

test("a default play parses there too", async () => {
  const { code } = await build("fn main() { println(read_int() + 1); }");
  expect(Buffer.from(runWith(shakespeare, code, { dialect, input: "4" }).output).toString()).toBe("5\n");
});
