import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Dice } from "../../src/support/dice.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { parseJsonValues } from "../../src/support/json.ts";
import { takeLock } from "../../src/support/processes/lock.ts";
import { newFolder } from "../kit/support.ts";

test("a lock has one holder, passes from a dead one, and leaves nothing behind", () => {
  const folder = newFolder();
  const take = () => takeLock(join(folder, ".lock"), "results");
  writeFileSync(join(folder, `.lock@${spawnSync("true").pid} 1@old`), "");
  const release = take();
  expect(take).toThrow(`process ${process.pid} is writing results`);
  expect(take).toThrow("is writing");
  release();
  take()();
  expect(readdirSync(folder)).toEqual([]);
});

test("a seed gives what it always has", () => {
  const dice = new Dice(7, "E01");
  expect(dice.list(4, () => dice.int(0, 999))).toEqual([671, 468, 926, 654]);
});

test.each([
  ['{\r\n  "a": [1,\r\n  ]\r\n}', /^f:3: .*a comma too many at column 3/],
  ['{"a": 1}\r{"a" 2}\r', /^f:2: .*colon expected at column 6, before "2}"/],
  ["[".repeat(1e5), /^f:1: .*nests too deeply/],
])("an error in JSON is placed: %#", (text, message) => {
  expect(() => parseJsonValues(text, "f")).toThrow(message);
});

test("the linter refuses a cycle of folders, and an import against the layers", () => {
  const root = newFolder();
  const imports = {
    "ir/a/x.ts": "../b/x.ts",
    "ir/b/x.ts": "../c/deep/x.ts",
    "ir/c/deep/x.ts": "../../a/x.ts",
    "ir/d/x.ts": "../a/x.ts",
    "src/api/x.ts": "../tools/x.ts",
  };
  for (const [file, target] of Object.entries(imports)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), `import type { X } from "${target}";`);
  }
  const args = ["--import", "tsx", "scripts/check-imports.ts", root];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: packagePath("."), encoding: "utf8" });
  expect([status, ...stderr.trim().split("\n")]).toEqual([
    1,
    "ir/a/x.ts: ir/a and ir/b import each other",
    "ir/b/x.ts: ir/b and ir/c import each other",
    "ir/c/deep/x.ts: ir/c and ir/a import each other",
    "src/api/x.ts: src/api may not import src/tools",
  ]);
});
