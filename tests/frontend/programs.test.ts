import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { casesIn } from "../../src/api/cases.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { outputOf } from "./support.ts";

const sourceOf = (name: string) => readFileSync(packagePath(`examples/programs/${name}.eso`), "utf8");

test.each(["lisp", "sha256", "sudoku", "tictactoe"])("the example %s passes its cases", (name) => {
  const source = sourceOf(name);
  expect(casesIn(source)).not.toEqual([]);
  for (const { input, output } of casesIn(source))
    expect(outputOf(source, input)).toBe(Buffer.from(output).toString());
});

test.each([55, 56, 64])("SHA-256 pads a message of %i bytes", (length) => {
  const message = "x".repeat(length);
  expect(outputOf(sourceOf("sha256"), message).trim()).toBe(
    createHash("sha256").update(message).digest("hex"),
  );
});
