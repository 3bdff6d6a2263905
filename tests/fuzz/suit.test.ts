// `esoc build --for`, and the flags of the Brainfuck machine on the command line.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { brainfuck } from "../../runtime/brainfuck/index.ts";
import { runWith } from "../../runtime/run.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { measureTape } from "../../src/tools/fuzz/suit/tape.ts";
import { hasProgram } from "../support/outside.ts";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();
const FILES = {
  "bf.awk": readFileSync(packagePath("tests/fuzz/brainfuck.awk")),
  "echo.eso": '// test: "hi" => "hi\\n"\nfn main() { println(read_line()); }',
  "wide.bf": ">++++++++++++++++[<++++++++++++++++>-]<[>+<[-]]>>++++++[<++++++++>-]<.,.",
};

describe.skipIf(!hasProgram("awk"))("--for", () => {
  const awk = (settings) => `od -An -v -tu1 | LC_ALL=C awk -v program={} ${settings} -f bf.awk`;

  test("finds the language and the machine, and builds what runs there", () => {
    const { sh } = workspace(FILES);
    const command = awk("-v cells=65536 -v eof=-1");
    const { status, stderr } = sh(`esoc build echo.eso --tape right --for '${command}'`);
    expect(stderr).toMatch(
      /^note: building with --target brainfuck --cell-bits 16 --eof -1 --tape right, .*\n$/,
    );
    expect(status).toBe(0);
    expect(sh(command.replace("{}", "echo.bf"), "hi").stdout).toBe("hi\n");
  });

  test("says what an interpreter lacks, and writes nothing", () => {
    const { sh } = workspace(FILES);
    const { status, stderr } = sh(`esoc build echo.eso -t brainfuck --for '${awk("-v eof=7")}'`);
    expect(stderr).toMatch(/no build for brainfuck would run.*\n {2}end of input: prints "8"/);
    expect([status, sh("ls").stdout]).toEqual([2, "bf.awk\necho.eso\nwide.bf\n"]);
  });

  test("says why a command does not start", () => {
    const { status, stderr } = workspace(FILES).sh("esoc build echo.eso --for './missing {}'");
    expect([status, stderr]).toEqual([2, expect.stringContaining("./missing: not found")]);
  });
});

test("--for picks a dialect", () => {
  const { sh } = workspace(FILES);
  const { stderr } = sh("esoc build echo.eso -t befunge98 --for 'esoc run {} --dialect befunge93'");
  expect(stderr).toContain("--target befunge98 --dialect befunge93");
  expect(sh("esoc run echo.b93", "hi").stdout).toBe("hi\n");
});

test.each([
  [{ tape: 3 }, 3],
  [{ tape: 4096 }, 4096],
  [{ tape: 4098 }, 4098],
  [{ tape: 65_536 }, 65_536],
  [{ limits: { memoryBytes: 30_000 } }, 30_000],
  [{}, undefined],
])("the tape of %o is measured as %s", async (options, cells) => {
  expect(await measureTape({ run: async (program) => runWith(brainfuck, program, options) })).toBe(cells);
});

describe("the machine's flags", () => {
  const { sh } = workspace(FILES);

  test("a program that prints something else with wide cells gets a note", () => {
    const note = expect.stringMatching(/^note: wide.bf prints something else with --cell-bits 32/);
    expect(sh("esoc run wide.bf", "!")).toEqual({ status: 0, stdout: "0!", stderr: note });
    expect(sh("esoc run wide.bf --cell-bits 16", "!")).toEqual({ status: 0, stdout: "1!", stderr: "" });
  });

  test("one that relies on wrapping at 256 gets none", () => {
    expect(sh("echo '--[>+<--]>.' > narrow.bf; esoc run narrow.bf")).toMatchObject({
      stdout: "\x7f",
      stderr: "",
    });
  });

  test("they reach both the build and the run", () => {
    expect(sh("esoc test echo.eso -t brainfuck --eof -1 --cell-bits 32 --tape 30,000").status).toBe(0);
  });

  test.each([
    ["run echo.eso --eof -1", "--eof -1 is for Brainfuck, so it needs --target brainfuck"],
    ["build echo.eso -t wasm --tape both", "--tape both is for Brainfuck, not wasm"],
    ["run wide.bf --tape 0", "It should be right, both or a number of cells above 0"],
  ])("`%s` is refused", (args, message) => {
    expect(sh(`esoc ${args}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
