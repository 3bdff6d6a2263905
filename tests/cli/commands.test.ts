import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();
const SUM = readFileSync(new URL("../../examples/sum.eso", import.meta.url), "utf8");
const BROKEN = "fn main() {\n    println(missing);\n}\n";
const ok = (stdout) => ({ status: 0, stdout, stderr: "" });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("build", () => {
  test("writes NAME.ext in the current folder, which then runs", () => {
    const { sh } = workspace({ "src/sum.eso": SUM });
    expect(sh("esoc build src/sum.eso --target brainfuck && esoc run sum.bf", "2 40\r\n")).toEqual(
      ok("42\n"),
    );
  });

  test("gives the same bytes however the source was saved", () => {
    const crlf = SUM.replaceAll("\n", "\r\n");
    const { sh, folder } = workspace({ "a.eso": SUM, "b.eso": `\ufeff${crlf.trim()}`, "C.ESO": utf16(crlf) });
    expect(sh("esoc build . --target Befunge-98 --out-dir out/deep -j 2")).toEqual(ok(""));
    const outputs = ["a", "b", "C"].map((name) => readFileSync(`${folder}/out/deep/${name}.b98`, "latin1"));
    expect(new Set(outputs).size).toBe(1);
  });

  test("a failure leaves the old output, and the other files are built", () => {
    const { sh, folder } = workspace({ "bad.eso": BROKEN, "bad.ws": "old", "sum.eso": SUM });
    const { status, stderr } = sh("esoc build bad.eso sum.eso -t whitespace -j 2");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^bad.eso:2:13: error: /)]);
    expect(readFileSync(`${folder}/bad.ws`, "utf8")).toBe("old");
    expect(readdirSync(folder).sort()).toEqual(["bad.eso", "bad.ws", "sum.eso", "sum.ws"]);
  });

  test.each(["", "--target whitespace"])("IR written with '%s' reads back in", (target) => {
    const { sh } = workspace({ "sum.eso": SUM });
    const commands = `esoc build sum.eso --emit ir ${target} && esoc build sum.ir -o x.ws && esoc run x.ws -i "2 40"`;
    expect(sh(commands)).toEqual(ok("42\n"));
  });

  test("warns of an output whose extension is another language's", () => {
    const space = workspace();
    space.write("sum.eso", SUM);
    const { status, stderr } = space.sh("esoc build sum.eso -t whitespace -o sum.bf");
    expect([status, stderr]).toEqual([0, expect.stringContaining("sum.bf will hold whitespace")]);
  });

  test("imports a file once, by whatever path", () => {
    const { sh } = workspace({
      "main.eso": 'import "./lib/a.eso"; import "./lib/../lib/b.eso"; fn main() { print(a() + b()); }',
      "lib/a.eso": 'import "./b.eso"; fn a() -> int { return b() + 1; }',
      "lib/b.eso": "fn b() -> int { return 20; }",
    });
    expect(sh("esoc run ./main.eso")).toEqual(ok("41"));
  });
});

test.each([
  ["build sum.eso", /no target was given; choose from brainfuck/],
  ["build sum.eso -t cobol", /unknown target "cobol"/],
  ["build none.eso -t brainfuck", /cannot read none.eso: no such file/],
  ["build sum.eso -t brainfuck -o sum.eso", /is a source file/],
  ["build sum.eso sub/sum.eso -t brainfuck", /would both be written to sum.bf/],
  ["build sum.eso -t shakespeare -d esolang-bench", /cannot express/],
  ["build latin.eso -t brainfuck", /line 2 is not valid UTF-8/],
  ["run a.unl -d esolang-agentic", /has no unlambda/],
  ["run a.txt", /--language/],
  ["run sum.eso --max-steps -1", /whole number/],
  ["interpret -l brainfuck", /--code or --file/],
  ["test a.unl", /nothing to test/],
  ["test sum.eso --against cat", /which language/],
  ["test sum.eso -t whitespace --against 'no-such-interpreter {}'", /cannot run `no-such-interpreter/],
  ["biuld", /Did you mean build/],
])("`esoc %s` is wrong usage", (command, message) => {
  const latin = Buffer.from("\n// caf\xe9\nfn main() {}", "latin1");
  const { sh } = workspace({
    "sum.eso": SUM,
    "sub/sum.eso": SUM,
    "latin.eso": latin,
    "a.unl": "i",
    "a.txt": "+.",
  });
  const { status, stdout, stderr } = sh(`esoc ${command}`);
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("every command's help has examples", () => {
  const { sh } = workspace();
  const names = [...sh("esoc --help").stdout.matchAll(/^ {2}(?!help|esoc)([a-z]+) {2}/gm)].map(
    (match) => match[1],
  );
  expect(names).toEqual(expect.arrayContaining(["build", "run", "check", "test", "interpret", "profile"]));
  for (const name of names) expect(sh(`esoc ${name} --help`).stdout, name).toMatch(/^Examples?:\n/m);
});

describe("run", () => {
  test.each(["\r\n", "\r"])("IR text may open with a comment, and end its lines in %j", (end) => {
    const text = ["// note", "esoc_ir 1", "fn main() {", "write_int 7 // seven", "}"].join(end);
    expect(workspace({ "a.ir": text }).sh("esoc run a.ir")).toEqual(ok("7"));
  });

  test.skipIf(!existsSync("/dev/full")).each(["", "--target brainfuck", "--target wasm"])(
    "a full disk is named, in the middle of a run too %s",
    (flags) => {
      const { sh } = workspace({ "a.eso": "fn main() { while true { print('a'); } }" });
      expect(sh(`esoc run a.eso ${flags} > /dev/full`)).toMatchObject({
        status: 2,
        stderr: "error: cannot write standard output: the disk is full\n",
      });
    },
  );

  test.each(["run a.eso", "run a.b98", "report a.jsonl"])("%s names UTF-16 with no mark", (command) => {
    const { sh } = workspace({ [command.split(" ")[1]]: Buffer.from("1.@", "utf16le") });
    const { status, stderr } = sh(`esoc ${command}`);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining("UTF-16 with no byte order mark")]);
  });

  test("shows the line of a fault, after the output so far", () => {
    const { sh } = workspace({ "a.eso": 'fn main() {\n    print("x");\n    print(1 / read_int());\n}' });
    const stderr = expect.stringMatching(/^a.eso:3:\d+: error: division by zero\n 3 \| {5}print/);
    expect(sh("esoc run a.eso", "0")).toEqual({ status: 1, stdout: "x", stderr });
  });

  test("points from a target's error to the line of Eso, directly and by a source map", () => {
    const { sh } = workspace({ "a.eso": "fn main() {\n    let n = read_int();\n    print(100 / n);\n}" });
    expect(sh("esoc run a.eso -t whitespace", "0").stderr).toMatch(/^a.eso:3:/);
    expect(sh("esoc build a.eso -t whitespace --unchecked --source-map; esoc run a.ws", "0").stderr).toMatch(
      /^a.eso:3:.*100 \/ n/s,
    );
    expect(sh("esoc build a.eso -t whitespace --unchecked -O none; esoc run a.ws", "0").stderr).toMatch(
      /^a.ws:\d+:\d+: runtime error/,
    );
  });

  test("passes on the status of Befunge's q", () => {
    expect(workspace({ "a.b98": "fq" }).sh("esoc run a.b98").status).toBe(15);
  });

  test("ends quietly when its reader has gone", () => {
    expect(workspace({ "a.b": `${"+".repeat(65)}[.]` }).sh("esoc run a.b | head -c 3")).toEqual(ok("AAA"));
  });

  test("--json gives the verdict, and bytes that are not text", () => {
    const { status, stdout } = workspace({ "a.bf": "-.[]" }).sh("esoc run a.bf --max-steps 1e3 --json");
    expect(status).toBe(1);
    const expected = { version: 1, verdict: "timeout_error", outputBase64: "/w==", steps: 1000 };
    expect(JSON.parse(stdout)).toMatchObject({ ...expected, error: { limit: "steps" } });
  });

  test("answers before its input ends, and --timeout ends a wait for more", async () => {
    const { folder, env } = workspace({ "a.bf": ",[.,]" });
    const child = spawn("esoc", ["run", "a.bf", "--timeout", "2"], { cwd: folder, env });
    child.stdin.write("hi");
    expect(`${await once(child.stdout, "data")}`).toBe("hi");
    expect((await once(child, "exit"))[0]).toBe(1);
  });
});

test("check --json lists diagnostics", () => {
  const { status, stdout } = workspace({ "a.eso": BROKEN, "b.eso": SUM }).sh("esoc check . --json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    diagnostics: [{ file: "a.eso", line: 2, column: 13 }],
  });
});

test("check --fix mends files in place, each in its own encoding", () => {
  const [foreign, mended] = ["True", "true"].map((word) => `fn main() {\r\n    print("é", ${word});\r\n}`);
  const files = (text) => ({
    "a.eso": text,
    "b.eso": `\ufeff${text}`,
    "c.eso": utf16(text),
    "d.eso": utf16(text).swap16(),
  });
  const { sh, folder } = workspace({ ...files(foreign), "e.eso": BROKEN });
  const { status, stderr } = sh("esoc check --fix .");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^a.eso:2:16: fixed: unknown variable `True`\n.*e.eso:2:13: error/s);
  for (const [name, content] of Object.entries({ ...files(mended), "e.eso": BROKEN }))
    expect(readFileSync(`${folder}/${name}`), name).toEqual(Buffer.from(content));
  expect(sh("esoc check --fix -", foreign).status).toBe(2);
});

test("interpret takes the flags of esolang-interpret", () => {
  const { sh } = workspace();
  expect(sh(`esoc interpret --language brainfuck --code '-+,.' --input '-' --timeout 1.5`)).toEqual(ok("-"));
  expect(sh("esoc interpret -l brainfuck -c '+[]' -t 0.1")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("timeout"),
  });
});

describe("test", () => {
  test("a case saved with CRLF passes, and a doubtful one says why it failed", () => {
    const { sh } = workspace({
      ...{ "a.eso": "fn main() { println(1); println(2); }", "a.out": "1\r\n2\r\n" },
      ...{ "b.bf": ",.,+.,.", "b.in": "a\r\nb", "b.out": "a\vb\r\n" },
      ...{ "c.bf": ",[.,]", "c.in": "a\r\nb", "c.out": "a\r\nb" },
      ...{ "d.bf": ",[.,]", "d.in": "a\r\nb", "d.out": "a\nb" },
      ...{ "e.bf": ",[.,]", "e.in": "ab", "e.out": Buffer.from("ab", "utf16le") },
      ...{ "f.bf": ",[.,]", "f.in": "a\r\nb", "f.out": "a\r\nc" },
    });
    const { results } = JSON.parse(sh("esoc test . --json").stdout);
    expect(results.map(({ cases }) => cases[0].message)).toEqual([
      ...[undefined, undefined, undefined],
      expect.stringContaining("the .in file has CRLF"),
      expect.stringContaining("UTF-16 with no byte order mark"),
      "wrong output",
    ]);
  });

  test("shows each warning once", () => {
    const { sh } = workspace({ "a.eso": '// test: "" => "{}1"\nfn main() { print("{}", 1); }' });
    const { stderr } = sh("esoc check a.eso");
    expect(stderr).toContain("warning");
    for (const args of ["test -t all -d esolang-bench", "build --emit ir", "profile -t brainfuck"]) {
      expect(sh(`esoc ${args} a.eso`), args).toMatchObject({ status: 0, stderr });
    }
  });

  const rows = [
    { id: "E04", test_cases: [{ input: "5 7", output: "12" }] },
    {
      id: "E02",
      test_cases: [
        { input: "a", output: "a" },
        { input: "b", output: "b b" },
      ],
    },
    { id: "E03", test_cases: [{ input: "", output: "" }] },
  ];
  const files = {
    "d.jsonl": rows.map((row) => JSON.stringify(row)).join("\r\n"),
    "e04.eso": SUM,
    "E02.bf": ",.",
    "x.eso": SUM,
  };

  test("matches files to a dataset, and shows what failed", () => {
    const { status, stdout } = workspace(files).sh("esoc test . --dataset d.jsonl -j 2");
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /FAIL E02.bf, case 2, on brainfuck: wrong output\n +input +"b"\n +expected +"b b"\n +got +"b"\n/,
    );
    expect(stdout).toMatch(
      /skipped x.eso.*\nno program for 1 problem: E03\n1 passed, 1 failed \(2 of 3 cases\)\n$/,
    );
  });

  test("--target all is one table, without what the dialect lacks", () => {
    const { status, stdout } = workspace(files).sh("esoc test x.eso -t all -d esolang-agentic");
    expect(stdout).toMatch(
      /^program +evaluator +brainfuck +befunge98 +whitespace +shakespeare +wasm\nx.eso( +4\/4){6}\n/,
    );
    expect([status, stdout]).toEqual([0, expect.stringContaining("skipped unlambda")]);
  });

  test("--against runs an outside interpreter, whatever the file is called", () => {
    const { sh, folder } = workspace({ "$(touch hit) 'a'.eso": SUM });
    expect(sh(`esoc test . -t whitespace --against 'esoc run "{}"'`)).toMatchObject({
      status: 0,
      stderr: "",
    });
    expect(readdirSync(folder)).toHaveLength(1);
  });
});
