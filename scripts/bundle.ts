/** Bundles the package with esbuild. What every command needs is inlined, since that starts far sooner. */
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { SCRIPT_FILE } from "../src/cli/cached-script.ts";
import { findFiles } from "../src/support/files/find.ts";
import { packagePath } from "../src/support/files/package.ts";
import { entryName } from "../src/support/threads/tasks.ts";

const COMMON: BuildOptions = {
  absWorkingDir: packagePath("."),
  bundle: true,
  splitting: true,
  format: "esm",
  target: "node20",
  external: [
    "binaryen",
    "fast-check",
    "undici",
    "vscode-languageserver",
    "zod",
    "@anthropic-ai/sandbox-runtime",
  ],
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: "error",
};

/** commander is CommonJS, and asks for Node's modules with `require`. */
export const REQUIRE =
  'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);';

/** Chunks lie beside the entries, so that any of them finds the modules that threads load. */
export async function bundleForNode(outdir: string, plugins: Plugin[] = []): Promise<void> {
  const entryPoints = {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    ...Object.fromEntries(threadModules().map((path) => [entryName(path), `src/${path}.ts`])),
    stdlib: "src/stdlib.ts",
  };
  const { metafile } = await build({
    ...COMMON,
    entryPoints,
    outdir,
    plugins,
    platform: "node",
    banner: { js: REQUIRE },
  });
  await bundleScript(join(outdir, SCRIPT_FILE), plugins);
  const launcher = { entryPoints: ["src/cli/launch.ts"], outfile: join(outdir, "esoc.cjs") };
  await build({
    ...COMMON,
    ...launcher,
    external: ["./cli.js"],
    platform: "node",
    format: "cjs",
    splitting: false,
  });
  for (const name of ["cli.js", "esoc.cjs"]) chmodSync(join(outdir, name), 0o755);
  writeFileSync(
    join(outdir, "THIRD-PARTY-LICENSES.txt"),
    licensesOf(Object.keys((metafile as Metafile).inputs)),
  );
}

function threadModules(): string[] {
  const named = findFiles([packagePath("src")], (path) => path.endsWith(".ts")).flatMap((path) =>
    Array.from(readFileSync(path, "utf8").matchAll(/tasksIn\(\s*"(.*?)"/g), (call) => call[1]),
  );
  return ["support/threads/worker", ...named];
}

/** The script that src/cli/cached-script.ts loads. */
async function bundleScript(outfile: string, plugins: Plugin[]): Promise<void> {
  const contents = `
    import { COMPILER_COMMANDS } from "./src/cli/commands.ts";
    import { runCli } from "./src/cli/run-cli.ts";
    export const done = runCli(COMPILER_COMMANDS, scriptArgs);`;
  const { outputFiles } = await build({
    ...COMMON,
    write: false,
    stdin: { contents, resolveDir: packagePath(".") },
    outfile,
    plugins,
    platform: "node",
    format: "iife",
    globalName: "cli",
    splitting: false,
    legalComments: "none",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "scriptUrl" },
    banner: { js: '(function (require, scriptUrl, scriptArgs) { "use strict";' },
    footer: { js: "return cli.done; })" },
  });
  // esbuild leaves regular expressions as they are, and one wide character would double the script in memory.
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(outfile, outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));
}

export async function bundleForBrowsers(outdir: string): Promise<void> {
  const entryPoints = {
    index: "src/api/index.ts",
    stdlib: "stdlib/index.ts",
  };
  await build({ ...COMMON, entryPoints, outdir, platform: "browser" });
}

/** The licences of the packages that these files of a bundle come from. */
export function licensesOf(inputs: readonly string[]): string {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(packagePath(folder))
      .filter((name) => /^(?:licen[cs]e|notice)/i.test(name))
      .map(
        (name) =>
          `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(packagePath(join(folder, name)), "utf8")}`,
      ),
  );
  return notices.join(`\n${"-".repeat(80)}\n`);
}
