import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BYTECODE_FILE, scriptServes } from "../../src/cli/cached-script.ts";
import { installedPackage } from "../support/package.ts";

const { home, workspace } = await installedPackage();
const dist = join(home, "dist");

test("the command builds the same bytes as modules, and with no bytecode, sound bytecode or damaged", () => {
  const { sh } = workspace({ "a.eso": '// test: “” => ""\nfn main() { print("é", read_int()); }' });
  const args = "build a.eso --target brainfuck -o -";
  const expected = sh(`node ${dist}/cli.js ${args}`);
  expect(expected.stdout).toMatch(/^[-+<>.,[\]\s]+$/);
  expect(sh(`esoc ${args}`)).toEqual(expected);

  const bytecode = join(dist, BYTECODE_FILE);
  writeFileSync(bytecode, readFileSync(bytecode).subarray(0, 5000));
  expect(sh(`esoc ${args}`)).toEqual(expected);

  rmSync(bytecode);
  expect(sh(`esoc ${args}`)).toEqual(expected);
});

test("however WebAssembly is named, the full command takes over", () => {
  const lines = [
    "build a.eso -t WASM",
    "build a.eso -twa-sm",
    "build a.eso -o a.Wasm",
    "test a.eso",
    "--help",
  ];
  expect(lines.filter((line) => scriptServes(line.split(" ")))).toEqual([]);
  expect(scriptServes(["build", "a.eso", "-t", "brainfuck"])).toBe(true);
});
