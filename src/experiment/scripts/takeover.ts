/** Starts a JavaScript script again, rewritten so that the helper library can watch it. */
import { realpathSync } from "node:fs";
import modules from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import { type Program, parse } from "acorn";
import { LibraryError } from "../../../stdlib/helper/errors.ts";
import { handlesFor } from "../../../stdlib/helper/handles.ts";
import { engines } from "../../../stdlib/helper/names.ts";
import { createWatch, WATCH_NAME } from "../../../stdlib/helper/watch.ts";
import { readText } from "../../support/files/read.ts";
import { printError } from "../../support/streams.ts";
import { instrument } from "./instrument.ts";

/** Node loads a module once for each URL, so the second start needs others. */
const AGAIN = "?watched";

const HOOKS = `
  let sources;
  export const initialize = (given) => { sources = given; };
  export async function resolve(specifier, context, next) {
    const found = await next(specifier, context);
    return found.url in sources ? { ...found, url: found.url + "${AGAIN}" } : found;
  }
  export function load(url, context, next) {
    const source = url.endsWith("${AGAIN}") && sources[url.slice(0, -${AGAIN.length})];
    return source ? { format: "module", source, shortCircuit: true } : next(url, context);
  }`;

interface Module {
  readonly source: string;
  readonly tree: Program;
  readonly imports: readonly string[];
}

/** The script and its own modules. One that is not JavaScript, or cannot be read, is Node's to deal with. */
function modulesFrom(script: string, library: string, packageName?: string): Map<string, Module> {
  const found = new Map<string, Module>();
  const visit = (url: string): void => {
    if (url === library || found.has(url) || !/\.m?js$/.test(url)) return;
    const source = readText(fileURLToPath(url));
    const tree = parse(source, { ecmaVersion: "latest", sourceType: "module", preserveParens: true });
    const specifiers = tree.body.flatMap((node) =>
      "source" in node && node.source ? String(node.source.value) : [],
    );
    const imports = specifiers.flatMap((specifier) => {
      if (specifier === packageName) return library;
      return /^(\.{0,2}\/|file:)/.test(specifier) ? urlOf(fileURLToPath(new URL(specifier, url))) : [];
    });
    if (tree.body.some(({ type }) => /^(Import|Export)/.test(type)))
      found.set(url, { source, tree, imports });
    imports.forEach(visit);
  };
  try {
    visit(urlOf(script));
  } catch {
    found.clear();
  }
  return found;
}

function urlOf(path: string): string {
  return pathToFileURL(realpathSync(path)).href;
}

/** Call it as the library is loaded. If the script that Node was given imports the library, this does not return. */
export function watchScript(library: string, packageName?: string): void {
  if (library.endsWith(AGAIN)) {
    Reflect.set(globalThis, WATCH_NAME, createWatch(handlesFor((value) => engines.has(value as object))));
    return reportBriefly();
  }
  if (!isMainThread || !process.argv[1] || !modules.register) return;
  const found = modulesFrom(process.argv[1], library, packageName);
  const waiting = new Set([library]);
  for (const url of waiting)
    for (const [importer, { imports }] of found) if (imports.includes(url)) waiting.add(importer);
  const [script] = found.keys();
  if (!waiting.has(script)) return;

  const sources: Record<string, string | null> = { [library]: null };
  for (const [url, { source, tree }] of found) {
    // One that does not wait for the library may have been run already, which matters only if it does something.
    if (!waiting.has(url) && tree.body.some(({ type }) => !type.endsWith("Declaration"))) continue;
    // The import comes last, to leave the script's own in their order.
    sources[url] = `${instrument(source, tree, url)}\nimport ${JSON.stringify(library)};`;
  }
  modules.register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: sources });
  // Only an exception keeps Node from running the script as it stands.
  process.once("uncaughtException", () => import(script));
  throw new Error("the helper library starts the script again");
}

/** Node would show a line of the library or of the rewritten script, and a stack. */
export function reportBriefly(): void {
  process.on("uncaughtExceptionMonitor", (error) => {
    if (process.listenerCount("uncaughtException") > 0) return;
    const message = error instanceof LibraryError ? `${error.name}: ${error.message}` : slipIn(error);
    if (!message) return;
    printError(`${message}\n`);
    process.exit(1);
  });
}

function slipIn(error: unknown): string | undefined {
  if (!(error instanceof TypeError || error instanceof ReferenceError)) return undefined;
  const frames = error.stack?.matchAll(/(file:\S*?)\?watched:(\d+)/g) ?? [];
  const place = [...frames].find(([, url]) => `${url}${AGAIN}` !== import.meta.url);
  if (!place) return undefined;
  const problem = error.message.replace(/\$esolib\.\w+\(\.\.\.\)/g, "(...)");
  const mend = /not a function/.test(problem)
    ? 'A plain number or string has none of the library\'s methods: make a variable first, as in `p.int(0)` or `p.string("ab")`'
    : /constant/.test(problem)
      ? "Change a variable with `x.set(...)`"
      : "GUIDE.md shows the library's names, and a block's function gives no value";
  return `Misuse: ${fileURLToPath(place[1])}:${place[2]}: ${problem.replace(/\.$/, "")}. ${mend}`;
}
