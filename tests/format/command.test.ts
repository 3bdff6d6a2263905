import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();

test("esoc fmt rewrites what it can, in the encoding that it found, and --check only lists", () => {
  const wide = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const space = workspace({
    "a.eso": "fn main({}",
    "b.eso": wide("fn main(){}\r\n"),
    "c.eso": "fn main() {}\n",
  });
  const bytesOf = (name) => readFileSync(join(space.folder, name));
  expect(space.sh("esoc fmt --check b.eso c.eso")).toEqual({ status: 1, stdout: "b.eso\n", stderr: "" });
  expect(space.sh("esoc fmt .")).toMatchObject({
    status: 1,
    stdout: "b.eso\n",
    stderr: expect.stringMatching(/^a.eso:1:9: error/),
  });
  expect([String(bytesOf("a.eso")), bytesOf("b.eso")]).toEqual(["fn main({}", wide("fn main() {}\r\n")]);
  expect(space.sh("esoc fmt -", "fn main(){}")).toEqual({ status: 0, stdout: "fn main() {}\n", stderr: "" });
});
