import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { casesIn } from "../../src/api/cases.ts";
import { check } from "../../src/api/check.ts";
import { fix } from "../../src/api/fix.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { HINTED, MENDED } from "./foreign-programs.ts";
import { outputOf } from "./support.ts";

const whole = (text: string) => (/\bmain\(/.test(text) ? text : `fn main() {\n${text}\n}\n`);
const filesIn = (folder: string) =>
  readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".eso"))
    .map((name) => ({ name, text: readFileSync(packagePath(`${folder}/${name}`), "utf8") }));

describe.each(Object.entries(MENDED))("a habit of %s is mended", (_, programs) => {
  test.each(programs)("%s", async (source, input, output) => {
    const { text, diagnostics } = await fix(whole(source));
    expect(diagnostics).toEqual([]);
    expect(outputOf(text, input)).toBe(output);
  });
});

test.each(HINTED)(
  "the hint for %s leads to working code",
  async (source, hint, old, mended, input, output) => {
    const { diagnostics } = await fix(whole(source));
    expect(diagnostics.map((each) => each.hint).join("\n")).toContain(hint);
    expect(
      outputOf(
        whole(source)
          .replace(/\n}\n$/, " }")
          .replace(old, mended),
        input,
      ),
    ).toBe(output);
  },
);

test("of thirty habits, all but two work once mended, and those two are warned of", async () => {
  const left = {};
  for (const { name, text } of filesIn("tests/frontend/habits")) {
    const [{ input, output }] = casesIn(text);
    const mended = await fix(text);
    if (outputOf(mended.text, input).trimEnd() !== Buffer.from(output).toString())
      left[name] = mended.diagnostics.map(({ severity }) => severity);
  }
  expect(left).toEqual({ "foreach-assign.eso": ["warning"], "neg-mod.eso": ["warning"] });
});

test("right programs draw no warning", async () => {
  for (const { name, text } of [...filesIn("examples"), ...filesIn("bench/programs")])
    expect(await check({ path: name, text })).toEqual([]);
});

test.each([
  "let a = [1]; let b = a; b.push(2); print(b.len());",
  "let a = [1]; let b = a; for i in 0..2 { print(b.len()); b.push(i); }",
  "let a = [[1]]; for row in a { row.push(1); print([0].map(|i| row[i]).sum()); }",
  "let (n, c) = (read_int(), read_char()); print((n - 1) % 9, ' ', (c - 'a') % 26, ' ', (n + 7 - 2) % 7);",
  "let n = read_int(); print(((n - 3) % 26 + 26) % 26, (n - 3) % 2 == 0, read_char() - 48);",
  'let n = read_int(); print(f"{n}{n}", n, ":", n);',
  "fn f(n: int) -> int {\nn * 2 // twice\n}\nfn main() { print(f(1)); }",
  "let (cout, Math, vector) = (1, 2, 3); print(cout << 1, Math.max(vector) < 4);",
])("%s is left alone", async (source) => {
  expect(await fix(whole(source))).toEqual({ text: whole(source), fixed: [], diagnostics: [] });
});

test("a fix keeps line ends, the byte order mark and comments", async () => {
  const lines = (...each: string[]) => `\ufeff${each.join("\r\n")}`;
  const { text } = await fix(
    lines("def main():", '    print("é", 1 ** /* why */ 2, True) // done\r', "// end"),
  );
  expect(text).toBe(lines("fn main() {", '    print("é", 1 ** /* why */ 2, True) // done', "}\r", "// end"));
});

test("no edit drops a comment", async () => {
  const text = whole("print([1].reduce( // why\n|s, x| s + // why\nx, 0));");
  expect((await fix(text)).text).toBe(text);
});

test("a fix leaves imported files to themselves", async () => {
  const text = 'import "./a.eso";\nfn main() { f(); }';
  const result = await fix({ text, imports: { "a.eso": "fn f() { print(True); }" } });
  expect(result).toMatchObject({
    text,
    fixed: [],
    diagnostics: [{ file: "a.eso", edits: [{ text: "true" }] }],
  });
});

test.each([
  ["m[1][0] += f();", "15 20"],
  ["m[1][0] = f();", "5 20"],
  ["m[1] += [f()];", "15 20"],
  ["m[1].push(f());", "5 20"],
  ["m[1].append([f()]);", "15 20"],
])("%s stays with its key when `f` gives that key's room to another", (statement, output) => {
  const source = `let m: Map<int, [int]> = Map::new();
    fn f() -> int { m.remove(1); m[2] = [20]; m[1] = [0]; 5 }
    fn main() { m[1] = [10]; ${statement} print(m[1].sum(), ' ', m[2].sum()); }`;
  expect(outputOf(source)).toBe(output);
});
