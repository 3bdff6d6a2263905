import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Makes the generated sources, and a scratch folder that lasts for the whole run. */
export default function setup(project) {
  execFileSync("npm", ["run", "--silent", "generate"], { stdio: "inherit" });
  const scratch = mkdtempSync(join(tmpdir(), "esoc-tests-"));
  project.provide("scratch", scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
