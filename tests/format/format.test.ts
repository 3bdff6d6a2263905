import { describe, expect, test } from "vitest";
import { SourceFile, textOf } from "../../frontend/source.ts";
import { tokenize } from "../../frontend/syntax/lexer.ts";
import { format } from "../../src/api/format.ts";
import { Dice } from "../../src/support/dice.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readText } from "../../src/support/files/read.ts";
import { findSources } from "../../src/tools/files/source.ts";
import { MEANINGS } from "../frontend/meanings.ts";
import { outputOf } from "../frontend/support.ts";

const lexed = (text) => tokenize({ file: new SourceFile({ path: "", text }), start: 0, end: text.length });
const commentsOf = (text) => lexed(text).comments.map((comment) => textOf(comment).trimEnd());
const inMain = async (body) => (await format(`fn main() {\n${body}\n}`)).replace(/^ {4}|^\S.*\n/gm, "");

test("lays out every form", async () => {
  const formatted = await format(readText(packagePath("tests/format/untidy.eso")));
  await expect(formatted).toMatchFileSnapshot("tidy.eso");
  expect(await format(formatted)).toBe(formatted);
});

test("the standard library and the examples are formatted", async () => {
  for (const path of findSources(["stdlib", "examples"].map(packagePath)))
    expect(await format(readText(path)), path).toBe(readText(path));
});

test.each([
  ["a lone block on the line of its call", "f(match a{_=>1});", "f(match a {\n    _ => 1,\n});\n"],
  ["a tuple of one", "let t=(1,);let(a,)=t;", "let t = (1,);\nlet (a,) = t;\n"],
  ["a struct in a head", "if p==P{x,}{f()}", "if p == P { x, } { f() }\n"],
  ["a value that is dropped", "if a{f()};;", "if a { f() };\n"],
  ["a step with no semicolon", "i++;if a{i--}", "i++;\nif a { i -= 1 }\n"],
  ["brackets that touch", "let m:Map<int,Set<int>>=Map::new();", "let m: Map<int, Set<int>> = Map::new();\n"],
])("keeps %s", async (_what, body, expected) => expect(await inMain(body)).toBe(expected));

test.each([
  ["", ""],
  ["// alone", "// alone\n"],
  ["#!/bin/esoc run\nfn main(){}", "#!/bin/esoc run\nfn main() {}\n"],
  ["\ufefffn main(){\r\nf();}", "\ufefffn main() {\r\n    f();\r\n}\r\n"],
])("takes the file %j", async (text, expected) => expect(await format(text)).toBe(expected));

test("refuses a syntax error, IR and a chain past the limit, but not an error of meaning", async () => {
  await expect(format("fn main() { let = 1; }")).rejects.toThrow(/main.eso:1:17: error/);
  await expect(format("esoc_ir 1")).rejects.toThrow(/is IR/);
  await expect(format(`const A = 1${"+1".repeat(50_000)};`)).rejects.toThrow(/chains more than 1000/);
  expect((await format(`const A = 1${"+1".repeat(1000)};`)).split("\n")).toHaveLength(1002);
  expect(await inMain(`${"f(".repeat(120)}${")".repeat(120)};`)).toContain("f()");
});

describe("for seeded changes to the space between tokens", () => {
  const cases = Object.values(MEANINGS)
    .flat()
    .map(([body, output, items = ""]) => ({ source: `${items}\nfn main() { ${body} }`, output }));
  const files = findSources(["tests/language", "tests/format/untidy.eso"].map(packagePath));
  const programs = [...cases, ...files.map((path) => ({ source: readText(path) }))];
  const SPACES = [" ", "  ", "\t", "\n", "\n  "];
  const COMMENTS = [" // #\n", "\n// #\n", " /* # */ ", "\n/* # */ ", " /* #\n */ ", " /* # */\n", "\n\n"];

  function respaced(source, gap) {
    const { tokens } = lexed(source);
    // `break` and `++` look at what follows them on their line.
    const isTied = ({ text, kind }) => text === "break" || kind === "step";
    return tokens.map((token) => token.text + (isTied(token) ? " " : gap())).join("");
  }

  test("the layout is the same", async () => {
    for (const [seed, { source }] of programs.entries()) {
      const dice = new Dice(seed);
      const flat = await format(respaced(source, () => " "));
      expect(await format(respaced(source, () => dice.pick(SPACES)))).toBe(flat);
    }
  });

  test("meaning and comments are kept, and a second pass changes nothing", async () => {
    for (let seed = 0; seed < Number(process.env.ESOC_ROUNDS ?? 1) * programs.length; seed++) {
      const { source, output } = programs[seed % programs.length];
      const dice = new Dice(seed);
      const density = dice.pick([0.02, 0.1, 0.5]);
      const comment = () => dice.pick(COMMENTS).replace("#", String(dice.int(0, 999)));
      const text = respaced(
        source,
        () => (dice.chance(density) ? comment() : " ") + (dice.chance(0.02) ? comment() : ""),
      );
      const once = await format(text);
      expect(commentsOf(once), text).toEqual(commentsOf(text));
      expect(await format(once), `seed ${seed}`).toBe(once);
      if (output !== undefined && seed < programs.length) expect(outputOf(once), once).toBe(output);
    }
  });
});
