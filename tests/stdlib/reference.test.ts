import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { libraryReference } from "../../src/experiment/kit/reference.ts";

test("docs/standard-library.md is current; `npm run docs:stdlib` makes it so", () => {
  const page = readFileSync(new URL("../../docs/standard-library.md", import.meta.url), "utf8");
  expect(page.split("-->\n\n")[1]).toBe(libraryReference());
});
