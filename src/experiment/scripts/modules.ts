/** Finds the modules of a JavaScript script, and how each comes to load the helper library. */
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type AnyNode, type Program, parse } from "acorn";
import { readText } from "../../support/files/read.ts";
import { childrenOf } from "./instrument.ts";

export interface Module {
  readonly source: string;
  readonly tree: Program;
  /** The URLs of its static imports. */
  readonly imports: readonly string[];
  /** The URLs that it loads by `require` or `import()`, before it has called anything else. */
  readonly loads: readonly string[];
}

/** One reading that takes both CommonJS and ES modules. */
const SYNTAX = {
  ecmaVersion: "latest",
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  preserveParens: true,
} as const;

/** By URL, the script first. One that is not JavaScript, or cannot be read, is Node's to deal with. */
export function modulesFrom(script: string, library: string, packageName?: string): Map<string, Module> {
  const found = new Map<string, Module>();
  const visit = (url: string): void => {
    if (url === library || found.has(url) || !/\.[cm]?js$/.test(url)) return;
    const source = readText(fileURLToPath(url));
    const tree = parse(source, SYNTAX);
    const resolved = (specifiers: string[], pathOf: (specifier: string) => string): string[] =>
      specifiers.flatMap((specifier) => {
        if (specifier === packageName) return library;
        return /^(\.{0,2}\/|file:)/.test(specifier) ? urlOf(pathOf(specifier)) : [];
      });
    const imports = resolved(
      tree.body.flatMap((node) => ("source" in node && node.source ? String(node.source.value) : [])),
      (specifier) => fileURLToPath(new URL(specifier, url)),
    );
    const loads = resolved(openingLoads(tree), (specifier) =>
      specifier.startsWith("file:") ? fileURLToPath(specifier) : createRequire(url).resolve(specifier),
    );
    found.set(url, { source, tree, imports, loads });
    [...imports, ...loads].forEach(visit);
  };
  try {
    visit(urlOf(script));
  } catch {
    found.clear();
  }
  return found;
}

/** The library, and each module that reaches it along these edges. */
export function leadingTo(
  library: string,
  modules: ReadonlyMap<string, Module>,
  edgesOf: (module: Module) => readonly string[],
): Set<string> {
  const leading = new Set([library]);
  for (const url of leading)
    for (const [importer, module] of modules) if (edgesOf(module).includes(url)) leading.add(importer);
  return leading;
}

function urlOf(path: string): string {
  return pathToFileURL(realpathSync(path)).href;
}

/** In the order of the text, up to the first other call, which might do something that must not be done twice. */
function openingLoads(tree: Program): string[] {
  const specifiers: string[] = [];
  const staysOpen = (node: AnyNode): boolean => {
    const isRequire =
      node.type === "CallExpression" && "name" in node.callee && node.callee.name === "require";
    const argument = isRequire ? node.arguments[0] : node.type === "ImportExpression" && node.source;
    if (argument && argument.type === "Literal") return specifiers.push(String(argument.value)) > 0;
    return childrenOf(node).every(staysOpen) && node.type !== "CallExpression";
  };
  staysOpen(tree);
  return specifiers;
}
