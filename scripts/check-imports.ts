/** Fails if a folder imports against the order of the layers, or if folders import each other. */
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { obtain } from "../ir/obtain.ts";
import { findFiles } from "../src/support/files/find.ts";

/** Which of the folders beside it each may import. One that is not listed may import any, but not in a cycle. */
const ALLOWED: Readonly<Record<string, readonly string[]>> = {
  ir: [],
  runtime: [],
  frontend: ["ir"],
  backends: ["ir", "runtime"],
  stdlib: ["ir", "backends"],
  src: ["ir", "runtime", "frontend", "backends", "stdlib"],
  "src/support": [],
  "src/api": ["src/support"],
  "src/tools": ["src/support", "src/api"],
  "src/experiment": ["src/support", "src/api", "src/tools"],
};

const root = process.argv[2] ?? ".";
/** For each folder, those beside it that it imports, each with a file that does so. */
const graph = new Map<string, Map<string, string>>();
for (const path of findFiles([root], (name) => name.endsWith(".ts"))) {
  const file = relative(root, path);
  for (const [, target] of readFileSync(path, "utf8").matchAll(/\b(?:from |import\s*\(?\s*)"(\.\.\/.*?)"/g)) {
    const [from, to] = [file, join(dirname(file), target)].map((name) => dirname(name).split("/"));
    const depth = from.findIndex((part, index) => part !== to[index]);
    // A folder's own files are a part of it, and may use its subfolders as those use them.
    if (depth < 0 || depth >= to.length || to[0] === ".") continue;
    const [importer, imported] = [from, to].map((parts) => parts.slice(0, depth + 1).join("/"));
    obtain(graph, importer, () => new Map()).set(imported, file);
  }
}

function reaches(from: string, to: string): boolean {
  const found = new Set([from]);
  for (const folder of found) for (const next of graph.get(folder)?.keys() ?? []) found.add(next);
  return found.has(to);
}

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

for (const [importer, imports] of graph) {
  for (const [imported, file] of imports) {
    if (ALLOWED[importer]?.includes(imported) === false)
      fail(`${file}: ${importer} may not import ${imported}`);
    else if (reaches(imported, importer)) fail(`${file}: ${importer} and ${imported} import each other`);
  }
}
