import { existsSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openSession, runWith } from "../../runtime/run.ts";
import { shakespeare } from "../../runtime/shakespeare/index.ts";
import { numeral } from "../../runtime/shakespeare/words.ts";
import { DIALECTS } from "../../runtime/types.ts";
import { shakespeareGenerator } from "../../src/tools/fuzz/native/shakespeare.ts";
import { sharedPath } from "../support/outside.ts";

const OPENING =
  "A Test.\nRomeo, one.\nJuliet, two.\nPuck, three.\nAct I: A.\nScene I: B.\n[Enter Romeo and Juliet]\n";
const AGENTIC = { dialect: "esolang-agentic" };
const BENCH = { dialect: "esolang-bench" };

function run(program, options = {}) {
  const result = runWith(shakespeare, program, options);
  return { ...result, text: new TextDecoder().decode(result.output) };
}
const say = (speech, options) => run(`${OPENING}Romeo: ${speech}`, options);
const worth = (value, options) => say(`You are ${value}. Open your heart.`, options);
const forever = (speech, options) =>
  say(`You big cat.\nScene II: Again.\nRomeo: ${speech} Let us return to scene II.`, options);
const power = (bits) => `a ${"big ".repeat(bits)}cat`;

const conformance = sharedPath("conformance/shakespeare/");
describe.skipIf(!conformance)("conformance", () => {
  const names = conformance ? readdirSync(conformance).filter((name) => name.endsWith(".spl")) : [];
  test.each(names)("%s", (name) => {
    const file = (extension) => conformance + name.replace(/spl$/, extension);
    const input = existsSync(file("in")) ? readFileSync(file("in")) : "";
    for (const plain of [false, true]) {
      const { verdict, text } = run(readFileSync(file("spl")), { input, plain });
      expect([verdict, text]).toEqual(["ok", readFileSync(file("out"), "utf8")]);
    }
  });
});

describe("values", () => {
  test.each([
    ["a fat-kidneyed fat flirt-gill", "-4"],
    ["as lovely as a summer's day", "1"],
    ["as big stone wall", "2"],
    ["the quotient between the sum of a pig and a big big hog and a big cat", "-2"],
    ["the remainder of the quotient between the sum of a pig and a big big hog and a big cat", "-1"],
    ["the square root of the sum of the cube of a big cat and twice the square of a big cat", "4"],
    ["the factorial of nothing", "1"],
    [`the factorial of ${power(5)}`, "263130836933693530167218012160000000"],
    [`the sum of ${power(53)} and a cat`, "9007199254740993"],
    [`the square root of the sum of ${power(200)} and a pig`, String(2n ** 100n - 1n)],
  ])("%s", (value, expected) => expect(worth(value).text).toBe(expected));

  test("division above 2^53 is exact, but as shakespearelang's in the harness", () => {
    const value = `the quotient between the sum of ${power(60)} and a big cat and a big cat`;
    expect(worth(value).text).toBe(String(2n ** 59n + 1n));
    expect(worth(value, AGENTIC).text).toBe(String(2n ** 59n));
    expect(worth(value, { strict: true }).verdict).toBe("runtime_error");
  });

  test("nesting has a limit, and never overflows the host's stack", () => {
    const nested = (depth) => `${"twice ".repeat(depth)}nothing`;
    expect(worth(nested(1000)).text).toBe("0");
    expect(worth(nested(50_000)).error.message).toMatch(/at most 1000 deep/);
    expect([60, 61].map((depth) => worth(nested(depth), AGENTIC).verdict)).toEqual(["ok", "runtime_error"]);
    expect(forever(`You ${nested(1000)}.`, { limits: { steps: 500 } }).verdict).toBe("timeout_error");
  });
});

describe("input and output", () => {
  const echo = "Open your mind. Open your heart. Speak your mind.";
  test("code points are UTF-8", () =>
    expect(say(echo.repeat(2), { input: "é🎭" }).text).toBe("233é127917🎭"));
  test("a byte that is not UTF-8 passes through", () => {
    const input = Uint8Array.of(0xe9, 0x41);
    expect(say("Open your mind. Speak your mind.".repeat(2), { input }).output).toEqual(input);
  });
  test("the end of input is -1", () => expect(say("Open your mind. Open your heart.").text).toBe("-1"));
  test("a number takes one line feed with it", () => {
    expect(say(`Listen to your heart. Open your heart. ${echo}`, { input: "12\nA" }).text).toBe("1265A");
  });
  test.each(["", "-1", " 1"])("%j is no number", (input) => {
    expect(say("Listen to your heart.", { input }).verdict).toBe("runtime_error");
  });
});

describe("errors", () => {
  test.each([
    ["Recall it.", "runtime_error", "Juliet has nothing to recall", 8],
    ["You are Hamlet.", "runtime_error", "Hamlet is not in the cast", 8],
    ["You cat.\nPuck: You cat.", "runtime_error", "Puck is not on stage", 9],
    ["You cat.\n[Enter Romeo]", "runtime_error", "Romeo is already on stage", 9],
    ["You cat.\n[Enter Puck]\nPuck: You cat.", "runtime_error", "more than one character", 10],
    ["You cat.\n[Exit Juliet]\nRomeo: You cat.", "runtime_error", "talking to nobody", 10],
    ["You pig. Speak your mind.", "runtime_error", "no character has the code -1", 8],
    ["You the quotient between me and me.", "runtime_error", "division by zero", 8],
    ["Let us proceed to scene II.\nAct II: C.\nScene II: D.", "runtime_error", "act I has no scene II", 8],
    ["You cat.\nScene I: Twice.", "runtime_error", "already scene I", 9],
    ["Recall é, é.\n\nYou are a fine pig.", "compile_error", "no kind adjective", 10],
    ["Am I not better than you?", "compile_error", 'found "not"', 8],
    ["You are King Lear.", "compile_error", 'found "Lear"', 8],
    ["You are a cat", "compile_error", "the end of the play", 8],
  ])("%j", (speech, verdict, message, line) => {
    expect(say(speech)).toMatchObject({
      verdict,
      error: { message: expect.stringContaining(message), line },
    });
  });
});

test("a goto that leads to itself falls through", () => {
  expect(forever("")).toMatchObject({ verdict: "ok", steps: 3 });
});

test("CRLF, a byte order mark and UTF-16 change nothing", () => {
  const play = `\ufeff${OPENING}Romeo: You big\ncat. Open your heart.\n`.replaceAll("\n", "\r\n");
  for (const encoding of ["utf8", "utf16le"]) expect(run(Buffer.from(play, encoding)).text).toBe("2");
});

describe.each([false, true])("limits, with plain %s", (plain) => {
  test.each([
    ["You me.", { steps: 1001 }, "steps"],
    ["You me.", { seconds: 0.02 }, "seconds"],
    ["Open your heart.", { outputBytes: 999 }, "outputBytes"],
    ["Remember me.", { memoryBytes: 99_999 }, "memoryBytes"],
    [`Remember ${power(99)}.`, { memoryBytes: 99_999 }, "memoryBytes"],
    ["You the square of you.", {}, "memoryBytes"],
    ["You the factorial of twice you.", {}, "memoryBytes"],
  ])("%s under %j", (speech, limits, limit) => {
    expect(forever(speech, { limits, plain }).error).toMatchObject({ limit, line: 10 });
  });

  test("the harness's cap stops a play that ends on its last step", () => {
    const options = { limits: { steps: 2 }, plain };
    expect(say("You cat.", options).verdict).toBe("ok");
    expect(say("You cat.", { ...options, ...AGENTIC }).verdict).toBe("timeout_error");
  });
});

describe("esolang-bench", () => {
  const act = (speech, input) => run(`Scene I: A.\nEnter Romeo.\nRomeo: ${speech}`, { ...BENCH, input });
  test.each([
    ["You are a brave vile noble hero. Open your heart.", "ok", "12", 2],
    ["You are the quotient between -7 and 2. Open your heart.", "ok", "-4", 2],
    ["Remember 321. Speak your mind. Recall. Recall.", "runtime_error", "A", 3],
    ["You are as brave as nothing.", "runtime_error", "", 0],
    ["Listen to your head.", "runtime_error", "", 0],
    ["Remember 1.\nEnter Miranda\nMiranda: Remember 1.", "runtime_error", "", 1],
    ["Am I better than you?", "compile_error", "", 0],
  ])("%j", (speech, verdict, text, steps) => expect(act(speech)).toMatchObject({ verdict, text, steps }));

  test("numbers may have a sign", () =>
    expect(act("Listen to your heart. Open your heart", " -5").text).toBe("-5"));
  test("a real play does not run", () => expect(say("You cat.", BENCH).verdict).toBe("compile_error"));
});

test("a stepper shows the stage, and a profile counts each step at its place", () => {
  const text = `${OPENING}Romeo: Remember a cat. Remember ${power(60)}. You big cat.`;
  const program = new TextEncoder().encode(text);
  const stepper = shakespeare.load(program, openSession(shakespeare, program, {}));
  expect(stepper.advance(3)).toBe(false);
  expect(stepper.offset()).toBe(text.indexOf("You big"));
  expect(stepper.view()).toMatchObject({
    scene: "Act I, Scene I",
    speaker: "Romeo",
    characters: [
      { name: "Romeo", onStage: true },
      { name: "Juliet", value: "0", stack: [String(2n ** 60n), "1"], stackSize: 2 },
      { name: "Puck", onStage: false },
    ],
  });
  expect(stepper.advance(1)).toBe(true);
  const { profile } = run(program, { profile: true });
  expect([profile[text.indexOf("[Enter")], profile.reduce((sum, steps) => sum + steps)]).toEqual([1, 4]);
});

test("numerals", () =>
  expect([4, 49, 1994, 4999].map(numeral)).toEqual(["IV", "XLIX", "MCMXCIV", "MMMMCMXCIX"]));

describe("the fast path", () => {
  const agree = (program, options) =>
    expect(run(program, options)).toEqual(run(program, { ...options, plain: true }));

  test.each([
    "You twice you. Remember you. Open your heart. Recall it.",
    `You the sum of you and a cat. Are you nicer than ${power(6)}? If so, recall it.`,
    `You the sum of you and a cat. Is the quotient between me and the difference between you and ${power(6)} as big as me?`,
    "Open your mind. Speak your mind.",
    "You the sum of you and a cat. Remember me. ".repeat(500),
  ])("leaves at the right step: %#", (speech) => {
    const program = `${OPENING}Romeo: You cat.\nScene II: C.\nRomeo: ${speech} Let us return to scene II.`;
    agree(program, { input: "x".repeat(99), limits: { steps: speech.length * 2 + 2001 } });
  });

  test.each([...DIALECTS, "spl2c"])("agrees with the plain one on generated plays in %s", (dialect) => {
    const seen = new Set();
    const cases = shakespeareGenerator.cases(dialect, new Set());
    const property = fc.property(cases, fc.nat(3000), ({ program, input, features }, steps) => {
      for (const feature of features) seen.add(feature);
      expect(run(program, { dialect, input, strict: true }).verdict).toBe("ok");
      agree(program, { dialect, input });
      agree(program, { dialect, input, limits: { steps } });
    });
    fc.assert(property, { seed: 1, numRuns: 80 });
    expect([...seen].sort()).toEqual([...shakespeareGenerator.features(dialect)].sort());
  });
});

test.each([...DIALECTS, "spl2c"])("a damaged play never crashes %s", (dialect) => {
  const cases = shakespeareGenerator.cases(dialect, new Set());
  const property = fc.property(cases, fc.nat(), fc.nat(20), fc.uint8Array(), (made, place, cut, noise) => {
    const at = place % made.program.length;
    const program = Uint8Array.of(
      ...made.program.subarray(0, at),
      ...noise,
      ...made.program.subarray(at + cut),
    );
    expect(run(program, { dialect, limits: { steps: 5000 } }).verdict).not.toBe("internal_error");
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});
