import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { writeKit } from "../../src/experiment/kit/index.ts";

// Outside the checkout, so that a kit can find no package.
export function newFolder() {
  return mkdtempSync(join(inject("scratch"), "kit "));
}

export async function newKit(options) {
  const folder = newFolder();
  return {
    folder,
    manifest: await writeKit(folder, { target: "brainfuck", ...options }),
    write: (name, text) => writeFileSync(join(folder, name), text),
    sh: (command, input = "") =>
      spawnSync(command, { cwd: folder, shell: true, input, encoding: "utf8", timeout: 100_000 }),
  };
}
