import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/api/run.ts";
import { Dice } from "../../src/support/dice.ts";
import { EDITS } from "../../src/tools/fuzz/corpus/edits.ts";
import { exampleCorpus } from "../../src/tools/fuzz/corpus/load.ts";
import { rehearsalOf } from "../../src/tools/fuzz/corpus/rehearse.ts";
import { Syntax } from "../../src/tools/fuzz/corpus/syntax.ts";
import { someVariant } from "../../src/tools/fuzz/corpus/vary.ts";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();
const { specimens } = exampleCorpus();

test("a variable is visible from its `let` to the end of its block", () => {
  const text =
    'let g = "";\nfn f(p: [int]) { for x in p { let y = x; A(); } B(); }\nfn A() {}\nfn B() {}\nfn main() { f([1]); }\n';
  const visible = (mark) =>
    Syntax.of(text)
      .visibleAt(text.indexOf(mark))
      .map(({ name, type }) => `${name}: ${type}`);
  expect(visible("A();")).toEqual(["g: string", "p: [int]", "x: int", "y: int"]);
  expect(visible("B();")).toEqual(["g: string", "p: [int]"]);
});

test.each(EDITS.map(([, edit], index) => [index, edit]))(
  "edit %i gives programs that compile",
  (index, edit) => {
    const dice = new Dice(index);
    const compiles = () => {
      const [{ syntax, text, runs }, donor] = [dice.pick(specimens), dice.pick(specimens)];
      const made = edit({ dice, syntax, input: runs[0].input, donor, suffix: "_1" });
      const edited = made?.text ?? made ?? text;
      return edited !== text && typeof rehearsalOf(edited) !== "string";
    };
    expect(Array.from({ length: 40 }).some(compiles)).toBe(true);
  },
);

test("most variations differ from their programs, and all end", async () => {
  const variants = Array.from({ length: 20 }, (_, seed) => someVariant(new Dice(seed), specimens, false));
  expect(variants.filter(({ text, specimen }) => text !== specimen.text).length).toBeGreaterThan(14);
  for (const { text, input, mostSteps } of variants) {
    expect((await evaluate(text, { input, limits: { steps: mostSteps } })).verdict, text).toBe("ok");
  }
});

describe("--corpus", () => {
  const FILES = {
    "saved.ESO":
      '\ufeff// test: "3" => "6"\r\nimport "./lib.eso";\r\nfn main() { print(twice(read_int())); }',
    "lib.eso": "fn twice(n: int) -> int { return 2 * n; }\nfn main() { print(twice(4)); }\n",
    "bare.eso": "fn main() { for _ in 0..read_int() { print(read_int() + 1); } }\n",
    "wrong.eso": "fn main() { int x = 1; }\n",
  };

  test("a seeded run is clean, says what it left out, and keeps programs that esoc test passes", () => {
    const space = workspace(FILES);
    const flags = "-t whitespace --generator corpus --seed 1 --runs 12 --jobs 1 --json";
    const { status, stdout } = space.sh(`esoc fuzz --corpus . --keep kept ${flags}`);
    const { findings, skipped, generators } = JSON.parse(stdout);
    expect({ status, findings, skipped, generators }).toMatchObject({
      status: 0,
      findings: [],
      skipped: [{ file: "wrong.eso", reason: expect.stringMatching(/^line 1: /) }],
      generators: [{ generator: "corpus", programs: 12, discarded: 0 }],
    });
    expect(Object.values(generators[0].features).map((count) => count > 0)).toEqual([true, true, true]);
    const kept = readdirSync(join(space.folder, "kept"));
    expect(kept).toHaveLength(12);
    for (const name of kept)
      expect(readFileSync(join(space.folder, "kept", name), "utf8")).toMatch(/^\/\/ test: /);
    expect(JSON.parse(space.sh("esoc test kept --jobs 1 --json").stdout)).toMatchObject({
      passed: 12,
      failed: 0,
    });
  });

  test("kept native programs have their cases beside them", () => {
    const space = workspace();
    space.sh("esoc fuzz -t whitespace --generator native --seed 1 --runs 8 --jobs 1 --keep kept");
    expect(JSON.parse(space.sh("esoc test kept --jobs 1 --json").stdout)).toMatchObject({
      passed: 8,
      failed: 0,
    });
  });

  test.each([
    ["--corpus wrong.eso", "no program of the corpus can be used"],
    ["--corpus missing", "cannot read missing"],
    ["--corpus . --generator native", "which --generator native leaves out"],
    ["--no-corpus --generator corpus", "needs a corpus"],
    ["--keep lib.eso/inside", "cannot write in lib.eso/inside"],
  ])("%s is wrong usage", (flags, message) => {
    const { status, stderr } = workspace(FILES).sh(`esoc fuzz -t whitespace ${flags}`);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
  });
});
