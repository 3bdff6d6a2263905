import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runFast } from "../../runtime/brainfuck/fast.ts";
import { fold, longestSteadyLoop } from "../../runtime/brainfuck/fold.ts";
import { brainfuck } from "../../runtime/brainfuck/index.ts";
import { Machine } from "../../runtime/brainfuck/machine.ts";
import { Kind } from "../../runtime/brainfuck/op.ts";
import { parse } from "../../runtime/brainfuck/parse.ts";
import { openSession, runWith } from "../../runtime/run.ts";
import { brainfuckGenerator } from "../../src/tools/fuzz/native/brainfuck.ts";
import { sharedPath } from "../support/outside.ts";

const run = (program, options = {}) => runWith(brainfuck, program, options);

describe.each([true, false])("with plain: %s", (plain) => {
  test.each([
    ["standard", "+++[-]", 10],
    ["esolang-bench", "+++[-]", 10],
    ["esolang-agentic", "+++[-]", 12],
    ["esolang-agentic", "[-]", 1],
    ["standard", "+>+>+<<[>]", 14],
    ["esolang-agentic", "+>+>+<<[>]", 16],
  ])("%s counts %s as %i steps", (dialect, program, steps) => {
    expect(run(program, { dialect, plain })).toMatchObject({ verdict: "ok", steps });
  });

  test.each(["[a comment, with <commands>.]+.", "[<+>-]+.", "[<]+."])("skips the loop in %s", (program) => {
    expect(run(program, { plain })).toMatchObject({ verdict: "ok", output: Uint8Array.of(1) });
  });

  test("passes bytes above 127, and reads 0 at the end", () => {
    const input = Uint8Array.of(128, 255, 13, 10);
    expect([...run(",.,.,.,.,.-.", { input, plain }).output]).toEqual([...input, 0, 255]);
  });

  test.each([
    [8, [0, 0]],
    [16, [1, 0]],
    [32, [1, 1]],
  ])("cells of %i bits hold 256 and 65,536 as %j says", (cellBits, held) => {
    const times256 = `[>${"+".repeat(256)}<-]>`;
    const report = "[>>+<<[-]]>>.>";
    const { output } = run(`+${times256}${report}+${times256}${times256}${report}`, { cellBits, plain });
    expect([...output]).toEqual(held);
  });

  test.each([
    [0, 0],
    [-1, 255],
    ["unchanged", 3],
  ])("the end of input is %s", (eof, byte) => {
    expect([...run("+++,.", { eof, plain, strict: true }).output]).toEqual([byte]);
  });

  test("-1 at the end of input fills a wide cell", () => {
    expect([...run(",+[>+<[-]]>.", { eof: -1, cellBits: 16, plain }).output]).toEqual([0]);
  });

  test("a tape that is open both ways keeps its cells as it grows", () => {
    const [left, right] = ["<", ">"].map((move) => move.repeat(5000));
    expect([...run(`+${left}++${right}.${right}+++${left}${left}.`, { tape: "both", plain }).output]).toEqual(
      [1, 2],
    );
  });

  test.each([1, 5, 1024, 3000])("a ring of %i cells comes round both ways", (tape) => {
    const [left, right] = ["<", ">"].map((move) => move.repeat(tape));
    expect([...run(`+${left}.+${right}${right}.`, { tape, plain }).output]).toEqual([1, 2]);
  });

  test("a tape that is open both ways has the same room wherever it is used", () => {
    const options = { tape: "both", limits: { memoryBytes: 3000 }, plain };
    for (const program of ["+[<+]", "+[>+]"]) {
      expect(run(program, options)).toMatchObject({ steps: 9000, error: { limit: "memoryBytes" } });
    }
  });

  test("nests 50,000 deep", () => {
    const program = `+${"[".repeat(50_000)}-${"]".repeat(50_000)}+.`;
    expect(run(program, { plain })).toMatchObject({ output: Uint8Array.of(1), steps: 100_004 });
  });

  test("places a step left of cell 0", () => {
    expect(run("\ufeff+.\r\né [<+>-]", { plain })).toMatchObject({
      verdict: "runtime_error",
      output: Uint8Array.of(1),
      steps: 4,
      error: { line: 2, column: 4 },
    });
  });

  test.each([
    ["+[]", { steps: 1000 }, "timeout_error", "steps"],
    ["+[]", { seconds: 0.02 }, "timeout_error", "seconds"],
    ["+[.]", { outputBytes: 1000 }, "runtime_error", "outputBytes"],
    ["+[>+]", { memoryBytes: 100_000 }, "runtime_error", "memoryBytes"],
  ])("stops %s under %o", (program, limits, verdict, limit) => {
    expect(run(program, { limits, plain })).toMatchObject({ verdict, error: { limit } });
  });
});

test.each([
  ["+\n[[]", 2, 1],
  ["[]\n\n ]", 3, 2],
])("refuses the unmatched bracket in %j", (program, line, column) => {
  expect(run(program)).toMatchObject({ verdict: "compile_error", error: { line, column } });
});

test("esolang-agentic stops at ten million steps", () => {
  expect(run("+[]", { dialect: "esolang-agentic" })).toMatchObject({ verdict: "timeout_error", steps: 1e7 });
});

test("strict mode refuses to lean on what the end of input stores", () => {
  expect(run(",", { strict: true }).verdict).toBe("ok");
  expect(run("+,", { strict: true }).verdict).toBe("runtime_error");
});

test("a profile counts steps by byte", () => {
  expect([...run("++ [-]", { profile: true }).profile]).toEqual([1, 1, 0, 1, 2, 2]);
});

test("a wide cell that counts the long way round takes its steps, but no time", () => {
  expect(run("-[-]", { cellBits: 32 }).steps).toBe(2 ** 33);
  const turns = 60_000;
  const hot = `${"+".repeat(turns)}[>-[>+<-]>[-]<<-]`;
  expect(run(hot, { cellBits: 32 }).steps).toBe(turns + 1 + turns * (9 + 7 * (2 ** 32 - 1)));
});

test("a limit on steps inside a long loop is met at once, at the plain path's place", () => {
  const program = "-[>+<-]";
  const stopAt = (steps, plain) => run(program, { cellBits: 32, limits: { steps }, plain });
  for (const steps of [100_001, 100_002, 100_004]) expect(stopAt(steps, false)).toEqual(stopAt(steps, true));
  expect(stopAt(2e10 + 1, false)).toMatchObject({ steps: 2e10 + 1, error: { column: 7 } });
});

test("a count of steps past 2^53 still meets the limit on time", () => {
  const result = run(`+[>-[${"+-".repeat(2000)}-]<,+]`, { cellBits: 32, limits: { seconds: 0.2 } });
  expect(result.error.limit).toBe("seconds");
  expect(result.steps).toBeGreaterThan(2 ** 53);
});

test.each([
  ["both", -2, -256],
  [600, 598, 512],
])("a stepper shows the cells left of the first, on the tape %s", (tape, pointer, firstCell) => {
  const program = new TextEncoder().encode("<++<+");
  const stepper = brainfuck.load(program, openSession(brainfuck, program, { tape }));
  stepper.advance(9);
  expect(stepper.view()).toMatchObject({ pointer, firstCell });
  expect(stepper.view().cells.slice(-3)).toEqual([0, 1, 2]);
});

test("a stepper shows the tape", () => {
  const program = new TextEncoder().encode("++> +");
  const stepper = brainfuck.load(program, openSession(brainfuck, program, {}));
  expect(stepper.advance(3)).toBe(false);
  expect(stepper.offset()).toBe(4);
  expect(stepper.advance(9)).toBe(true);
  expect(stepper.view().pointer).toBe(1);
  expect(stepper.view().cells.slice(0, 3)).toEqual([2, 1, 0]);
});

const { body: anyProgram } = fc.letrec((tie) => ({
  body: fc.array(tie("piece"), { maxLength: 9 }).map((pieces) => pieces.join("")),
  piece: fc.oneof(
    { maxDepth: 4 },
    { weight: 6, arbitrary: fc.constantFrom(..."+-+->><.,", "+++", ">>+<<", ">-<", ">+>+") },
    {
      weight: 3,
      arbitrary: fc.constantFrom("[-]", "[>]", "[<<]", "[->+<]", "[<++>---]", "[>>-<+<+]", "[-<<<<<+>>>>>]"),
    },
    { weight: 3, arbitrary: tie("body").map((body) => `[${body}]`) },
    { weight: 1, arbitrary: tie("body").map((body) => `-[>${body}<-]`) },
    { weight: 1, arbitrary: tie("body").map((body) => `[${body}[-]]`) },
    { weight: 1, arbitrary: fc.constantFrom("[->+<[->+<[->>+<<]]]", "[[-<+>]>]", "[>[-]+<<]", "[-[->]>]") },
  ),
}));

const anyDialect = fc.constantFrom("standard", "esolang-agentic");
const anyMachine = fc.oneof(
  fc.constant({}),
  fc.record({
    cellBits: fc.constantFrom(8, 16, 32),
    eof: fc.constantFrom(0, -1, "unchanged"),
    tape: fc.constantFrom("right", "both", 1, 7, 290, 1500),
  }),
);

const eager = {
  ...brainfuck,
  execute(program, session) {
    const machine = new Machine(parse(program), session);
    machine.locating(() => runFast(machine, 0));
  },
};

test.each([
  ["folded", brainfuck],
  ["compiled", eager],
])("%s code agrees with the plain path on verdict, place, output and steps", (_, interpreter) => {
  const limits = fc.record({
    steps: fc.integer({ min: 1, max: 200 }).map((thousands) => thousands * 1001),
    memoryBytes: fc.constantFrom(12, 300, 3000),
    outputBytes: fc.constantFrom(3, 500),
  });
  const padding = fc.constantFrom("", "", "+>-<".repeat(400), `${">".repeat(280)}+${"<".repeat(280)}`);
  const programs = fc
    .tuple(anyProgram, padding, anyProgram)
    .map(([inner, pad, outer]) => `>>+>+>+++[>+[${inner}${pad}-]${outer}<-].>.>.`);
  const agree = fc.property(programs, anyDialect, limits, anyMachine, (program, dialect, limits, machine) => {
    const options = { ...machine, dialect, limits, input: "ab\xff" };
    expect(runWith(interpreter, program, options)).toEqual(run(program, { ...options, plain: true }));
    const profiling = { ...options, profile: true };
    expect(run(program, profiling)).toEqual(run(program, { ...profiling, plain: true }));
  });
  fc.assert(agree, { seed: 1, numRuns: Number(process.env.RUNS ?? 300) });
});

test("a loop whose later turns are alike agrees with the plain path", () => {
  const piece = fc.constantFrom(..."+ +++ - [-] [-]++ [->+<] [-<++>] [+>>-<<] [-<<<+>>>]".split(" "));
  const visit = fc
    .tuple(fc.constantFrom("><", "><", "<>", ">><<", ""), fc.array(piece, { maxLength: 3 }))
    .map(([way, work]) => way.slice(0, way.length / 2) + work.join("") + way.slice(way.length / 2));
  const loops = fc
    .tuple(fc.nat(3), fc.array(visit, { maxLength: 4 }), fc.constantFrom("-", "+++", "--"))
    .map(
      ([start, visits, step]) =>
        `${"+>".repeat(start)}>+++[>++>+<<<++++[${visits.join("")}${step}]>.>.>.<<-]`,
    );
  let folded = 0;
  const agree = fc.property(loops, anyDialect, anyMachine, (program, dialect, machine) => {
    const options = { ...machine, dialect, limits: { steps: 3e5, outputBytes: 40 } };
    const commands = parse(new TextEncoder().encode(program));
    const { ops } = fold(commands, {
      repeatCost: 0,
      longestSteadyLoop: longestSteadyLoop(options.limits.steps),
      mask: 255,
    });
    if (ops.some(({ kind, command }) => kind === Kind.Count && program[command] === "]")) folded++;
    const expected = run(program, { ...options, plain: true });
    expect(run(program, options)).toEqual(expected);
    expect(runWith(eager, program, options)).toEqual(expected);
  });
  fc.assert(agree, { seed: 1, numRuns: Number(process.env.RUNS ?? 300) });
  expect(folded).toBeGreaterThan(15);
});

test.each([1, 2, 3, 4, 5, 9, -1, -2, -3, -4, -5, -9])(
  "a compiled scan by %i stops at the first 0",
  (stride) => {
    const [forth, back] = (stride > 0 ? "><" : "<>").split("").map((move) => move.repeat(Math.abs(stride)));
    // Each turn makes the trail one cell longer, until it meets an end of the tape or the limit.
    const trail = `${">".repeat(stride > 0 ? 9 : 200)}+[[${forth}]+.[${back}]${forth}]`;
    for (const dialect of ["standard", "esolang-agentic"]) {
      const options = { dialect, limits: { steps: 3e6, memoryBytes: 700 } };
      const expected = run(trail, { ...options, plain: true });
      expect(expected.output.length).toBeGreaterThan(20);
      expect(runWith(eager, trail, options)).toEqual(expected);
    }
  },
);

test.each([1, 2, 3, 4, 5])("a compiled scan by %i falls off the left end from any distance", (stride) => {
  const [right, left] = [">", "<"].map((move) => move.repeat(stride));
  for (let length = 3; length < 40; length++) {
    // The first turn skips the scan, and the second, which is compiled, takes it.
    const falling = `${`+${right}`.repeat(length)}>++[<[${left}]+>-]`;
    expect(runWith(eager, falling)).toEqual(run(falling, { plain: true }));
  }
});

test("compiled code stays exact as the tape grows long", () => {
  const options = { limits: { steps: 4e6 } };
  const program = `>+[[>]${"+>".repeat(3000)}<[<]>]`;
  expect(runWith(eager, program, options)).toEqual(run(program, { ...options, plain: true }));
});

test("hot code gives way to a limit on time while it prints", () => {
  const result = run("+[.]", { limits: { seconds: 0.1 }, onOutput: () => {} });
  expect(result).toMatchObject({ verdict: "timeout_error", error: { limit: "seconds" } });
});

describe("the generator of programs", () => {
  const sample = (without) =>
    fc.sample(brainfuckGenerator.cases("standard", new Set(without)), { seed: 1, numRuns: 200 });

  test("shows every feature, in programs that end well in strict mode", () => {
    const cases = sample([]);
    for (const { program, input } of cases) expect(run(program, { input, strict: true }).verdict).toBe("ok");
    expect(new Set(cases.flatMap(({ features }) => features))).toEqual(
      new Set(brainfuckGenerator.features("standard")),
    );
  });

  test("leaves out what it is told to", () => {
    const outputs = sample(["high output bytes", "NUL output"]).flatMap(({ program, input }) => [
      ...run(program, { input }).output,
    ]);
    expect(outputs.length).toBeGreaterThan(200);
    expect(outputs.filter((byte) => byte === 0 || byte > 127)).toEqual([]);
  });
});

const CONFORMANCE = "Beer Counter Factor Golden Hanoi Hello Hello2 Long Mandelbrot SelfInt numwarp".split(
  " ",
);
const folder = sharedPath("conformance/brainfuck/");
test.skipIf(!folder).each(CONFORMANCE)("runs %s", (name) => {
  const file = (extension) => `${folder}${name}.${extension}`;
  const input = existsSync(file("in")) ? readFileSync(file("in")) : "";
  const { output } = run(readFileSync(file("b")), { input });
  expect(Buffer.from(output)).toEqual(readFileSync(file("out")));
});
