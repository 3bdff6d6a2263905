/** Bundles what `esoc kit` copies into a workspace. Each bundle is one file that needs only Node. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { obtain } from "../ir/obtain.ts";
import { LANGUAGES } from "../runtime/types.ts";
import { packagePath } from "../src/support/files/package.ts";
import { licensesOf, REQUIRE } from "./bundle.ts";
import { bundlePython } from "./bundle-python.ts";

const PARTS = {
  decimal: "decimal",
  arithmetic: "arithmetic",
  arrays: "arrays",
  std: "std",
  "scalar-std": "scalarStd",
};

const ASSETS: Readonly<Record<string, () => Promise<string>>> = {
  python: async () => bundlePython(),
  inspect: async () => readFileSync(packagePath("src/experiment/export/inspect_task.py"), "utf8"),
  esolib: () => bundle('export * from "./src/cli/standalone/esolib.ts";'),
  esoc: () =>
    bundle('import "./src/cli/standalone/esoc.ts";', {
      banner: { js: REQUIRE },
      plugins: [
        standIn(/\/threads\/pool\.ts$/, "serial-pool.ts"),
        standIn(/\/support\/run-meter\.ts$/, "run-meter.ts"),
        standIn(/\/backends\/wasm\/index\.ts$/, "no-wasm.ts"),
      ],
    }),
  harness: () => bundle('import "./src/cli/standalone/harness.ts";', { banner: { js: REQUIRE } }),
  grader: () => bundle('import "./src/cli/standalone/grader.ts";'),
  ...Object.fromEntries(LANGUAGES.map((language) => [`run-${language}`, () => interpreter(language)])),
  ...Object.fromEntries(
    Object.entries(PARTS).map(([file, name]) => [`part-${file}`, () => part(file, name)]),
  ),
};

const made = new Map<string, Promise<string>>();

export function makeAsset(name: string): Promise<string> {
  return obtain(made, name, ASSETS[name]);
}

export async function buildKitAssets(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const name of Object.keys(ASSETS)) writeFileSync(join(folder, `${name}.txt`), await makeAsset(name));
}

function interpreter(language: string): Promise<string> {
  return bundle(`
    import { ${language} } from "./runtime/${language}/index.ts";
    import { runLocally } from "./src/cli/standalone/run.ts";
    runLocally(${language});
  `);
}

/** An expression whose value is the part. */
async function part(file: string, name: string): Promise<string> {
  const entry = `export { ${name} } from "./stdlib/helper/parts/${file}.ts";`;
  return `(() => {\n${await bundle(entry, { format: "iife", globalName: "part" })}return part.${name};\n})()`;
}

function standIn(filter: RegExp, file: string): Plugin {
  const path = packagePath(`src/cli/standalone/${file}`);
  const contents = `export * from ${JSON.stringify(path)};`;
  return {
    name: file,
    setup: (build) => build.onLoad({ filter }, () => ({ contents, resolveDir: packagePath(".") })),
  };
}

async function bundle(contents: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles = [], metafile } = await build({
    stdin: { contents, resolveDir: packagePath(".") },
    absWorkingDir: packagePath("."),
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    write: false,
    logLevel: "error",
    ...options,
  });
  const licenses = licensesOf(Object.keys((metafile as Metafile).inputs));
  return outputFiles[0].text + (licenses && `${licenses.replace(/^/gm, "// ")}\n`);
}
