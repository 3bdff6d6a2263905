/** Saves V8's bytecode for the commands' script, after a small build has made it compile what builds use. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BYTECODE_FILE, loadScript } from "../src/cli/cached-script.ts";
import { packagePath } from "../src/support/files/package.ts";
import { withTemporaryFolder } from "../src/support/processes/cleanup.ts";

/** It has loops, calls and an array. */
const SAMPLE = packagePath("examples/esolang-bench/M13.eso");

export async function saveBytecode(outdir: string): Promise<void> {
  const { script, run } = loadScript(outdir);
  // Every start reads all of the bytecode, so it holds just one back end: the largest.
  await withTemporaryFolder((folder) => run(["build", SAMPLE, "--target", "brainfuck", "--out-dir", folder]));
  if (process.exitCode) throw new Error("the bundled command cannot build an example");
  writeFileSync(join(outdir, BYTECODE_FILE), script.createCachedData());
}
