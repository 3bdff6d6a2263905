import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { renderDiagnostic } from "../../frontend/index.ts";
import { evaluate } from "../../ir/evaluate.ts";
import { verify } from "../../ir/verify.ts";
import { Dice } from "../../src/support/dice.ts";
import { MEANINGS } from "./meanings.ts";
import { compile } from "./support.ts";

const RUNS = Number(process.env.ESOC_RUNS ?? 1500);
const folder = new URL("../language/", import.meta.url);
const SAMPLES = readdirSync(folder)
  .filter((name) => name.endsWith(".eso") && !name.startsWith("limit"))
  .map((name) => readFileSync(new URL(name, folder), "utf8").replace(/\/\/.*/g, ""))
  .concat(
    Object.values(MEANINGS).flatMap((cases) =>
      cases.map(([body, , items = ""]) => `${items}\nfn main() { ${body} }`),
    ),
  )
  .map((text) => text.match(/\s*(?:f?"[^"\n]*"|\w+|'[^'\n]*'|[-+=!<>&|.:]+|\S)/g));
const ODD = [
  ..."\"'\\#@?“\ud800\n\r",
  "/*",
  "[]",
  "[[]]",
  " as ",
  "++;",
  "constructor",
  "__proto__",
  "main",
  "_fault",
  "9999999999",
];

/** Bad source must get a diagnostic with a real place. Whatever compiles must be sound IR. */
function survives(text: string) {
  try {
    const { program, diagnostics } = compile(text);
    if (program) {
      verify(program);
      evaluate(program, { input: "1 2 3", maxSteps: 2000 });
    } else expect(diagnostics.some(({ severity }) => severity === "error")).toBe(true);
    for (const diagnostic of diagnostics)
      expect(renderDiagnostic(diagnostic)).toMatch(/^main\.eso:[1-9]\d*:[1-9]\d*: /);
    return program !== undefined;
  } catch (cause) {
    throw new Error(`On this source:\n${text}`, { cause });
  }
}

test("mutated programs get a diagnostic or sound IR", () => {
  const dice = new Dice("mutations");
  const compiled = dice.list(RUNS, () => {
    const tokens = [...dice.pick(SAMPLES)];
    for (let edits = dice.pick([1, 1, 1, 2, 5]); edits > 0; edits--) {
      const at = dice.int(0, tokens.length - 1);
      const isWord = (token = "") => /^\s*[\w"']/.test(token);
      dice.weighted([
        [
          4,
          () =>
            tokens.splice(at, 1, dice.pick(tokens.filter((token) => isWord(token) === isWord(tokens[at])))),
        ],
        [1, () => tokens.splice(at, dice.pick([1, 1, 2, 10, 1000]))],
        [1, () => tokens.splice(at, dice.int(0, 1), dice.pick(dice.pick(SAMPLES)))],
        [1, () => tokens.splice(at, dice.int(0, 1), dice.pick(ODD))],
        [1, () => tokens.splice(at, 0, ...tokens.slice(at, at + dice.int(1, 8)))],
      ])();
      tokens.push(" ");
    }
    return survives(tokens.join(""));
  });
  expect(compiled.filter(Boolean).length).toBeGreaterThan(RUNS / 50);
});

test("random tokens and bytes get a diagnostic", () => {
  const dice = new Dice("noise");
  const tokens = [...new Set(SAMPLES.flat()), ...ODD];
  for (let run = 0; run < RUNS / 5; run++) {
    const soup = dice.list(dice.int(0, 30), () => dice.pick(tokens)).join("");
    survives(soup);
    survives(`fn main() { ${soup} }`);
    survives(String.fromCharCode(...dice.list(dice.int(0, 40), () => dice.int(1, 255))));
  }
});
