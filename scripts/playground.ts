/** Builds the playground with Vite. Its scripts are classic ones, since a page in a folder cannot load modules. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build, type InlineConfig, type Rolldown } from "vite";
import { packagePath } from "../src/support/files/package.ts";
import { carrierName, carrierOf } from "../src/tools/playground/carrier.ts";
import { makeCatalog } from "../src/tools/playground/catalog.ts";
import { licensesOf } from "./bundle.ts";

/** The first with `light-dark()` and nested styles. */
const BROWSERS = ["chrome123", "firefox120", "safari17.5"];

const sourcePath = (name: string): string => packagePath(`src/tools/playground/${name}`);

/** The text of each file, by name. */
export async function makePlayground(): Promise<Map<string, string>> {
  const page = await bundle("page/main.ts", { define: { CATALOG: JSON.stringify(makeCatalog()) } });
  const worker = await bundle("worker/main.ts", {
    resolve: { alias: { binaryen: sourcePath("worker/binaryen.ts") } },
  });
  const modules = [...page.modules, ...worker.modules, "node_modules/binaryen"];
  return new Map([
    ["index.html", readFileSync(sourcePath("page/index.html"), "utf8")],
    ["playground.js", page.script],
    ["playground.css", page.styles],
    [carrierName("worker"), carrierOf(worker.script)],
    ["playground-licenses.txt", `esoc\n\n${readFileSync(packagePath("LICENSE"))}\n${licensesOf(modules)}`],
  ]);
}

export async function buildPlayground(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of await makePlayground()) writeFileSync(join(folder, name), text);
}

async function bundle(
  entry: string,
  config: InlineConfig,
): Promise<{ script: string; styles: string; modules: string[] }> {
  const root = packagePath(".");
  const built = await build({
    ...config,
    root,
    configFile: false,
    publicDir: false,
    logLevel: "error",
    build: {
      write: false,
      target: BROWSERS,
      lib: { entry: sourcePath(entry), formats: ["iife"], name: "esoc" },
    },
  });
  const [script, styles] = (built as Rolldown.RolldownOutput[])[0].output;
  return {
    script: script.code,
    styles: styles?.type === "asset" ? String(styles.source) : "",
    modules: script.moduleIds.map((id) => relative(root, id).replaceAll("\\", "/")),
  };
}
