import { expect, test } from "vitest";
import { loadRunner } from "../../src/api/registry.ts";
import { testing } from "../support/backend.ts";
import { SETUPS } from "../support/targets.ts";

const SOURCE = `fn main() {
  let squares = [0];
  for i in 1..read_int() { squares.push(i * i); }
  for square in squares { print(square, ' '); }
}`;

const RUNS = [
  { input: "5" },
  { input: "30", limits: { steps: 50 } },
  { input: "30", limits: { outputBytes: 7 } },
  { input: "60" },
  { input: "5" },
];

// Befunge can rewrite its own text, and so keeps nothing.
const setups = SETUPS.filter(({ target }) => target !== "befunge98");

test.each(setups)("runs on $target in $dialect are the same when they share groundwork", async (setup) => {
  const { target, dialect, strict } = setup;
  const { code } = await (await testing(target)).build(SOURCE, { dialect });
  const run = await loadRunner(target, dialect);
  const groundwork = new Map();
  const texts = [];
  for (const each of RUNS) {
    const shared = await run(code, { ...each, strict }, groundwork);
    expect(shared).toEqual(await run(code, { ...each, strict }));
    texts.push(new TextDecoder().decode(shared.output));
  }
  expect(texts.at(-1)).toBe("0 1 4 9 16 ");
  expect(groundwork.size).toBeGreaterThan(0);
});
