/** Bundles esoc, or one interpreter, with a fault in it. The sources are not touched. */
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { bundleForNode } from "../../scripts/bundle.ts";
import { packagePath } from "../../src/support/files/package.ts";
import type { Fault } from "./faults.ts";

/** The faulty text of the file, or nothing if the edit no longer fits it. */
export function edited({ file, edit: [sound, faulty] }: Fault): string | undefined {
  const parts = readFileSync(packagePath(file), "utf8").split(sound);
  return parts.length === 2 ? parts.join(faulty) : undefined;
}

function planting(fault: Fault | undefined): Plugin[] {
  if (!fault) return [];
  const setup: Plugin["setup"] = ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) =>
      path === packagePath(fault.file) ? { contents: edited(fault), loader: "ts" } : undefined,
    );
  return [{ name: "plant", setup }];
}

/** Gives the path of the command's script. */
export async function bundleEsoc(folder: string, fault?: Fault): Promise<string> {
  mkdirSync(folder, { recursive: true });
  copyFileSync(packagePath("package.json"), join(folder, "package.json"));
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));
  await bundleForNode(join(folder, "dist"), planting(fault));
  return join(folder, "dist/cli.js");
}

/** Gives the path of a script that runs a program of any of the five languages. */
export async function bundleInterpreter(folder: string, fault?: Fault): Promise<string> {
  await build({
    entryPoints: [packagePath("bench/fuzz/interpreter.ts")],
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: ["binaryen"],
    plugins: planting(fault),
    logLevel: "error",
  });
  return join(folder, "interpreter.mjs");
}
