import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();
const PLUS_ONE = '// test: "4" => "5\\n"\nfn main() { println(read_int() + 1); }\n';

test("a dialect of one language implies its target, and `.b93` implies the dialect", () => {
  const { sh, folder } = workspace({ "a.eso": PLUS_ONE });
  const commands =
    "esoc build a.eso -d befunge93 && esoc build a.eso -o b.b93 && cmp a.b93 b.b93 && esoc run a.b93 -i 4";
  expect(sh(commands)).toEqual({ status: 0, stdout: "5\n", stderr: "" });
  expect(sh("esoc build a.eso -d spl2c -t whitespace")).toMatchObject({ status: 2 });
  expect(existsSync(`${folder}/a.ws`)).toBe(false);
});

test("Befunge in a `.bf` file runs as Befunge, with a warning, unless the language is named", () => {
  const { sh } = workspace({
    "hi.bf": '"ih",,@\n',
    "hi.out": "hi",
    "EOF.B93": "\ufeff~1+.@\r\n",
    "EOF.out": "0 ",
  });
  expect(sh("esoc run hi.bf")).toMatchObject({ stdout: "hi", stderr: expect.stringContaining("as Befunge") });
  expect(sh("esoc run hi.bf -l brainfuck")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(sh("esoc test . -j 1").stdout).toContain("2 passed");
});
