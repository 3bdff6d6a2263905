import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, inject } from "vitest";
import { bundleForNode } from "../../scripts/bundle.ts";
import { saveBytecode } from "../../scripts/bytecode.ts";
import { buildKitAssets } from "../../scripts/kit-assets.ts";
import { packagePath } from "../../src/support/files/package.ts";

let bundled = null;
let kitAssets = null;

/** Built once for all the files that a worker runs. Each gets a copy, which it may change. */
async function bundle() {
  const dist = mkdtempSync(join(inject("scratch"), "dist-"));
  await bundleForNode(dist);
  await saveBytecode(dist);
  return dist;
}

async function bundleKits() {
  const folder = mkdtempSync(join(inject("scratch"), "kit-"));
  await buildKitAssets(folder);
  return folder;
}

/**
 * Bundles today's sources into a scratch project, laid out as if it had installed esoc. Call it at the top of
 * a test file. Each `workspace(files)` is a new folder there, with a shell that has `esoc` on its PATH.
 * `kits` adds the bundles that `kit`, `harness` and `ablate` copy.
 */
export async function installedPackage({ kits = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), "esoc-test-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  const home = join(root, "node_modules/esoc");
  const bin = join(root, "node_modules/.bin");
  bundled ??= bundle();
  cpSync(await bundled, join(home, "dist"), { recursive: true });
  if (kits) {
    kitAssets ??= bundleKits();
    cpSync(await kitAssets, join(home, "dist/kit"), { recursive: true });
  }
  copyFileSync(packagePath("package.json"), join(home, "package.json"));
  for (const name of ["node_modules", "examples", "docs", "stdlib"])
    symlinkSync(packagePath(name), join(home, name));
  mkdirSync(bin);
  symlinkSync(join(home, "dist/esoc.cjs"), join(bin, "esoc"));
  // Extra certificates triple the time that Node takes to start.
  const env = {
    ...process.env,
    PATH: `${bin}:${process.env.PATH}`,
    NODE_EXTRA_CA_CERTS: undefined,
    XDG_STATE_HOME: join(root, "state"),
  };

  function workspace(files = {}) {
    const folder = mkdtempSync(join(root, "work-"));
    const write = (name, content) => {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    };
    for (const [name, content] of Object.entries(files)) write(name, content);
    const sh = (command, input = "") => {
      const options = { cwd: folder, env, input, encoding: "utf8", timeout: 100_000 };
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], options);
      return { status, stdout, stderr };
    };
    return { folder, env, write, sh };
  }
  return { home, workspace };
}
