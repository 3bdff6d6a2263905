// Lets Node load the compiler's TypeScript itself. Vitest's own loader turns each use of an import into a
// call of a getter, and tsx wraps each closure to keep its name; both slow the compiler down.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";

if (!import.meta.url.endsWith("?hooks")) register(`${import.meta.url}?hooks`);

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const options = { loader: "ts", target: "node20", sourcemap: "inline", sourcefile: url };
  const { code } = await transform(readFileSync(fileURLToPath(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
