/** Starts a JavaScript script again, rewritten so that the helper library can watch it. */
import { spawnSync } from "node:child_process";
import modules from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import { LibraryError } from "../../../stdlib/helper/errors.ts";
import { handlesFor } from "../../../stdlib/helper/handles.ts";
import { engines } from "../../../stdlib/helper/names.ts";
import { createWatch, WATCH_NAME } from "../../../stdlib/helper/watch.ts";
import { printError } from "../../support/streams.ts";
import { instrument } from "./instrument.ts";
import { leadingTo, type Module, modulesFrom } from "./modules.ts";

/** Node loads a module once for each URL, so the second start needs others. */
const AGAIN = "?watched";

const HOOKS = `
  let sources;
  export const initialize = (given) => { sources = given; };
  export async function resolve(specifier, context, next) {
    const found = await next(specifier, context);
    return found.url in sources ? { ...found, url: found.url + "${AGAIN}" } : found;
  }
  export async function load(url, context, next) {
    const loaded = await next(url, context);
    const source = url.endsWith("${AGAIN}") && sources[url.slice(0, -${AGAIN.length})];
    return source && loaded.format === "module" ? { ...loaded, source } : loaded;
  }`;

/** The rewritten text of each module, by its URL. The library keeps its own. */
type Sources = Record<string, string | null>;

interface CommonJs {
  exports: unknown;
  _compile(this: CommonJs, source: string, file: string, format?: string): unknown;
}

/** Call it as the library is loaded. If the script that Node was given loads the library, this does not return. */
export function watchScript(loaded: string, packageName?: string): void {
  const library = loaded.replace(AGAIN, "");
  const isPreloaded = process.execArgv.includes(loaded) && loaded !== library;
  if (loaded !== library) {
    Reflect.set(globalThis, WATCH_NAME, createWatch(handlesFor((value) => engines.has(value as object))));
    reportBriefly();
    if (!isPreloaded) return;
  }
  if (!isMainThread || !process.argv[1] || !modules.register) return;
  const found = modulesFrom(process.argv[1], library, packageName);
  const [script] = found.keys();
  const waiting = leadingTo(library, found, ({ imports }) => imports);
  if (isPreloaded) rewriteAll(found, library);
  else if (waiting.has(script)) importAgain(found, library, waiting);
  else if (leadingTo(library, found, ({ imports, loads }) => [...imports, ...loads]).has(script)) {
    // The script could catch an exception from `require` or `import()`, so it starts again in another process.
    const args = [...process.execArgv, "--import", library + AGAIN, ...process.argv.slice(1)];
    process.exit(spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1);
  }
}

function importAgain(
  found: ReadonlyMap<string, Module>,
  library: string,
  waiting: ReadonlySet<string>,
): never {
  const sources: Sources = { [library]: null };
  for (const [url, { source, tree }] of found) {
    // One that does not wait for the library may have been run already, which matters only if it does something.
    if (!waiting.has(url) && tree.body.some(({ type }) => !type.endsWith("Declaration"))) continue;
    // The import comes last, to leave the script's own in their order.
    sources[url] = `${instrument(source, tree, url)}\nimport ${JSON.stringify(library)};`;
  }
  registerHooks(sources);
  const [script] = found.keys();
  // Only an exception keeps Node from running the script as it stands.
  process.once("uncaughtException", () => import(script));
  throw new Error("the helper library starts the script again");
}

/** For a script that has not begun. */
function rewriteAll(found: ReadonlyMap<string, Module>, library: string): void {
  const sources: Sources = { [library]: null };
  for (const [url, { source, tree }] of found) sources[url] = instrument(source, tree, url);
  registerHooks(sources);
  // Node 20 runs no hook for CommonJS.
  const commonJs = modules.prototype as unknown as CommonJs;
  const { _compile: compile } = commonJs;
  // This settles before the script begins, since the library is that module.
  let watched: unknown;
  void import(library + AGAIN).then((exports) => {
    watched = exports;
  });
  commonJs._compile = function (source, file, format) {
    const url = pathToFileURL(file).href;
    if (url !== library) return compile.call(this, sources[url] ?? source, file, format);
    this.exports = watched;
  };
}

function registerHooks(data: Sources): void {
  modules.register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data });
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
