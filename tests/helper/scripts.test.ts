import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Dice } from "../../src/support/dice.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { newKit } from "../kit/support.ts";
import { hasProgram } from "../support/outside.ts";
import { drawScript, inJavaScript, inPython } from "./mixed-scripts.ts";

const kit = await newKit({ condition: "library" });
const fileOf = (name) => packagePath(`tests/helper/scripts/${name}`);
const DRAWN = Number(process.env.MIXED_SCRIPTS ?? 60);
const INPUTS = ["0", "1", "3"];
const drawn = Array.from({ length: DRAWN }, (_, seed) => drawScript(new Dice("mixed", seed)));

/** Each script opens with `### NAME: INPUTS`. An input may be paired with its output. */
function scriptsIn(name) {
  const found = readFileSync(fileOf(name), "utf8").matchAll(/^### (.*?): (\[.*\])\n((?:(?!###).*\n)*)/gm);
  return Array.from(found, ([, name, json, source]) => {
    const tests = JSON.parse(json).map((each) => [each].flat());
    return {
      name,
      source,
      inputs: tests.map(([input]) => input),
      outputs: tests.map(([, output]) => output),
    };
  });
}

function withResults(cases, command, input) {
  const { stdout, stderr } = kit.sh(command, input);
  expect(stderr).toBe("");
  return JSON.parse(stdout).map((result, index) => ({ ...cases[index], result }));
}

describe.skipIf(!hasProgram("python3"))("Python scripts", () => {
  // One process runs many, as modules beside a script.
  function run(cases) {
    copyFileSync(fileOf("driver.py"), join(kit.folder, "driver.py"));
    kit.write("main.py", 'import esolib\nexec(open("driver.py").read(), {})\n');
    return withResults(cases, "python3 -B main.py", JSON.stringify(cases));
  }
  const START = "from esolib import Program; p = Program()\n";

  test("plain Python means what it does to Python", () => {
    for (const { name, result } of run(
      scriptsIn("plain-python.txt").map((each) => ({ ...each, meaning: each.source })),
    )) {
      expect.soft(result.python, name).not.toContain(null);
      expect.soft(result.outputs ?? result.error, name).toEqual(result.python);
    }
  });

  test("the library's blocks and variables mix with Python's", () => {
    const cases = scriptsIn("mixed-python.txt").map((each) => ({ ...each, source: START + each.source }));
    for (const { name, result, outputs } of run(cases))
      expect.soft(result.outputs ?? result.error, name).toEqual(outputs);
  });

  test("drawn scripts that mix both kinds of state are right", () => {
    const cases = drawn.map((script) => ({
      source: inPython(script),
      meaning: inPython(script, true),
      inputs: INPUTS,
    }));
    for (const { source, result } of run(cases))
      expect(result.outputs ?? result.error, source).toEqual(result.python);
  });

  // biome-ignore format: a table
  const REFUSED = {
    "print(n / 2)": "`a // b`",
    "x = float(s)": "`int(text)`",
    "print('n is ' + n)": "`str(n)`",
    "print(s == 5)": "`int(text)`",
    "print(len(n))": "`len(str(n))`",
    "for d in n: pass": "`for c in str(n):`",
    "p.print(s[0] + 1)": "`chr(x)`",
    "s.upper()": "never used",
    "s.append('x')": "`text += c`",
    "s.split()[0][0] = 'x'": "`list(text)`",
    "s.lenght()": "There are:",
    "p.int(1, 2, 3)": "TypeError",
    "count = 0; count.set(n)": "`x = ...`",
    "x = [1] if n else 2; print(x)": "one type",
    "a, b = [1], [2]; t = a if n else b; t.append(3)": "its own name",
    "rows = [[0]] * n; row = [1]; rows.append(row); row.append(2)": "`rows.append(row.copy())`",
    "f = lambda xs: xs.pop() + f(xs[1:]) if xs else 0; f(list(range(n)))": "Return the new collection",
    "it = iter([1, 2]); x = [next(it) for _ in range(n)]": "Use a list",
    "def f(x): x += 1; return x\nv = p.int(0); f(v); print(v)": "`x = x + 1`",
    "while True:\n try: input()\n except EOFError: break": "`for line in sys.stdin:`",
    "try:\n if n: raise ValueError\nexcept ValueError: pass": "cannot catch",
    "try: print(n / 2)\nexcept Exception: pass": "`a // b`",
    "block, k = p.range, 0\nwith block(n): k += 1": "`k` changes in this block once",
    "while n < 9: print(n)": "can never end",
    "sorted(n, n, n, n)": "`sorted(items, key=None, reverse=False)`",
    "p.save()": "prints nothing",
    "print(eval(s))": "with a loop",
    "print(p.run(s))": "plain string",
  };

  test("what cannot work is refused, with its line and a mend", () => {
    const cases = Object.entries(REFUSED).map(([code, mend]) => ({
      code,
      mend,
      inputs: [],
      source: `${START}n, s = int(input()), input(); t = s\n${code}\n`,
    }));
    for (const { code, mend, result } of run(cases)) {
      expect.soft(result.error, code).toMatch(/^Misuse: \S*.*case\d+\.py:[34]: /);
      expect.soft(result.error, code).toContain(mend);
    }
  });

  test("a script keeps its own input, output and modules, and may be saved with CRLF and a BOM", () => {
    kit.write(
      "routines.py",
      "import esolib\ndef twice(n):\n    total = 0\n    for _ in range(n): total += 2\n    return total\n",
    );
    const script =
      'print("start")\nfrom routines import *\ntest = input()\np = esolib.Program()\nprint("building")\np.print(twice(p.read_int()))\nprint(p.run(test))';
    kit.write("own.py", `\uFEFF${script.replaceAll("\n", "\r\n")}`);
    expect(kit.sh("python3 own.py", "21")).toMatchObject({
      stdout: "start\nbuilding\n42\n",
      stderr: "",
      status: 0,
    });
  });

  test("a script that drops its program, or has no file, is told so", () => {
    kit.write("dropped.py", `${START}print(1)`);
    expect(kit.sh("python3 dropped.py")).toMatchObject({
      stderr: expect.stringContaining("`p.save()`"),
      status: 1,
    });
    expect(kit.sh("python3 -", `${START}print(1)\np.save()`).stderr).toContain("run `python3 FILE`");
    const piped = `${START}out = []\nwith p.range(p.read_int()):\n    out.append(1)\n`;
    expect(kit.sh("python3 -", piped).stderr).toMatch(
      /^Misuse: <stdin>:3: a list changes in this block once/,
    );
  });

  test("rows, strings and recursion in Brainfuck", () => {
    const script =
      "def back(s): return back(s[1:]) + s[0] if s else ''\nprint(*sorted(map(back, input().split())), int(input()))";
    kit.write("built.py", `${START}${script}\np.save()`);
    expect(kit.sh("python3 built.py && node run.mjs answer.bf", "ab ca\n-12")).toMatchObject({
      stdout: "ac ba -12\n",
      stderr: "",
    });
  });
});

describe("JavaScript scripts", () => {
  function run(cases) {
    const functions = cases.map(
      ({ source, inputs }) => `[${JSON.stringify(inputs)}, (p) => {\n${source}\n}]`,
    );
    kit.write(
      "main.mjs",
      `import { Program } from "./esolib.mjs"; const cases = [${functions.join(",")}];
      console.log(JSON.stringify(cases.map(([inputs, script]) => {
        try {
          const p = new Program();
          script(p);
          return { outputs: inputs.map((input) => p.run(input)) };
        } catch (error) {
          return { error: error.name + ": " + error.message };
        }
      })));`,
    );
    return withResults(cases, "node main.mjs");
  }

  test("strings, rows, collections and functions", () => {
    for (const { name, result, outputs } of run(scriptsIn("javascript.txt")))
      expect.soft(result.outputs ?? result.error, name).toEqual(outputs);
  });

  test("drawn scripts that mix both kinds of state are right, or refused", () => {
    const more = Array.from({ length: 3 * DRAWN }, (_, seed) => drawScript(new Dice("mixed", DRAWN + seed)));
    const results = run(
      [...drawn, ...more].map((script) => ({ script, source: inJavaScript(script), inputs: INPUTS })),
    );
    for (const { script, source, result } of results) {
      const meaning = new Function("n", inJavaScript(script, true));
      // A plain number has no methods, which the process reports as a misuse.
      if (result.error) expect(result.error, source).toMatch(/^Misuse: |^TypeError: .* is not a function/);
      else expect(result.outputs, source).toEqual(INPUTS.map((input) => meaning(Number(input))));
    }
    expect(results.filter(({ result }) => result.outputs).length).toBeGreaterThan(DRAWN / 4);
  });

  // biome-ignore format: a table
  const REFUSED = {
    "let count = 0; p.each(s, () => { count++; }); p.print(count);": "`const count = p.int(0)`",
    "let out = ''; const add = () => { out += '*'; }; p.range(n, add);": '`const out = p.string("")`',
    "let found = false; p.if(n.gt(0), () => { found = true; }); p.print(found);": "`found.set(true)`",
    "const items = []; p.each(s, (c) => items.push(1));": "`p.array([])`",
    "const seen = new Set(); p.each(s, (c) => { seen.add(c); });": "`p.set()`",
    "const state = { n: 0 }; p.range(n, () => { state.n += 1; });": "`p.int(0)` for a field",
    "p.each(s, (c) => p.if(c.eq('a'), () => { return true; }));": "`p.return(x)`",
    "p.each(s, (c) => { p.if(c.eq('a'), () => { return; }); p.print(c); });": "`p.continue()`",
    "if (n) p.print('x');": "`p.if(c, () => {...})`",
    "p.each(s, (c) => { if (c === 'a') p.print('x'); });": "`a.eq(b)`",
    "p.print(new Map([[1, 2]]).get(n));": "`p.map()`",
    "const it = [1].values(); p.range(n, () => p.print(it.next().value));": "`shift`",
    "p.print(Math.max(n, 1));": "`a.lt(b)`",
    "new Array(n).fill(0);": "`p.filled(n, 0)`",
    "p.if(n.gt(0), () => console.log('yes'));": "`p.println(...)`",
    "p.print(s.get(0).add(1));": "`x.asChar()`",
    "s.split(' ').get(0).push('x');": "never used",
    "s.sort((a, b) => a - b);": "`a.reverse()`",
    "const f = p.function((a) => { p.if(a.len().gt(0), () => { a.pop(); f(a.slice(1)); }); }); f(p.array([1]));": "pass the same array",
  };

  test("a slip is refused, with its line and a mend", () => {
    const cases = Object.entries(REFUSED).map(([code, mend]) => ({
      code,
      mend,
      inputs: ["1 a"],
      source: `const n = p.readInt(), s = p.readLine(); ${code}`,
    }));
    for (const [index, { code, mend, result }] of run(cases).entries()) {
      expect.soft(result.error, code).toMatch(new RegExp(`^Misuse: .*main\\.mjs:${2 + 2 * index}: `));
      expect.soft(result.error, code).toContain(mend);
    }
  });

  test.each([
    ["common.js", (body) => `const fs = require("fs"), { Program } = require("./esolib.mjs");\n${body}`],
    [
      "late.cjs",
      (body) => `import("./esolib.mjs").then(({ Program }) => {\n${body} }).catch(console.error);`,
    ],
    ["late.mjs", (body) => `const { Program } = await import("./esolib.mjs");\n${body}`],
  ])("%s, which loads the library as it runs, is watched, and runs once", (name, script) => {
    const body = (array) =>
      `console.log("once"); const p = new Program(), items = ${array}; p.range(p.readInt(), () => items.push(1));
      p.print(items.length); console.log(p.run("3"));`;
    kit.write(name, script(body("p.array([])")));
    expect(kit.sh(`node ${name}`)).toMatchObject({ stdout: "once\n3\n", status: 0 });
    kit.write(name, script(body("[]")));
    expect(kit.sh(`node ${name}`)).toMatchObject({
      stdout: "once\n",
      stderr: expect.stringContaining(`${name}:2: this array changes`),
    });
  });

  test("a script's own modules are watched, and its TypeError names the line", () => {
    kit.write(
      "routines.mjs",
      "export function any(p, s) {\nlet found;\np.each(s, () => { found = 1; });\nreturn found; }",
    );
    const start =
      '#!/usr/bin/env node\nimport { any } from "./routines.mjs"; import { Program } from "./esolib.mjs"; const p = new Program();\n';
    kit.write("own.mjs", `${start}any(p, p.readLine());`);
    expect(kit.sh("node own.mjs")).toMatchObject({
      stderr: expect.stringMatching(/^Misuse: .*routines\.mjs:3: `found`/),
      status: 1,
    });
    kit.write("own.mjs", `${start}const count = 0; count.inc();`);
    expect(kit.sh("node own.mjs").stderr).toMatch(
      /^Misuse: .*own\.mjs:3: count\.inc is not a function\. .*`p\.int\(0\)`.*\n$/,
    );
  });
});

test.each(readdirSync(fileOf("faults")).filter((name) => name.endsWith(".mjs") || hasProgram("python3")))(
  "%s does what its author meant, or is refused",
  (name) => {
    const source = readFileSync(fileOf(`faults/${name}`), "utf8");
    kit.write(name, source);
    const { stdout, stderr } = kit.sh(`${name.endsWith(".py") ? "python3" : "node"} ${name}`);
    if (name.endsWith(".py")) expect(stdout).toBe(`${JSON.parse(/meant: (.*)/.exec(source)[1])}\n`);
    else expect(stderr).toMatch(/^Misuse: .*:6: `found` .* `found.set\(true\)`\n$/);
  },
);
