/**
 * Most of a small build is Node compiling esoc itself. So the everyday commands are also bundled as one script,
 * and `npm run build` saves V8's bytecode for it. Any other release of Node compiles the script.
 */
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

export const SCRIPT_FILE = "compiler.script";
/** V8's own check of bytecode cannot tell apart the releases of Node that patch one version of it. */
export const BYTECODE_FILE = `compiler-${process.version}-${process.platform}-${process.arch}.bytecode`;

/** The script is an expression of this type. `url` stands for its `import.meta.url`. */
type Main = (require: (name: string) => unknown, url: string, args: readonly string[]) => Promise<void>;

const EVERYDAY_COMMANDS = ["build", "check", "run", "interpret", "profile"];
/** These bring in Node's streams and sockets, and a usual run never calls them. */
const LOADED_ON_USE = ["node:child_process", "node:tty"];

/**
 * A script cannot import binaryen, which is a module, so it serves no command line that may name WebAssembly.
 * Nor does it hold the probes of `--for`.
 */
export function scriptServes(args: readonly string[]): boolean {
  if (args.some((arg) => /^--for(?:=|$)/.test(arg))) return false;
  return EVERYDAY_COMMANDS.includes(args[0]) && !/wasm/i.test(args.join().replace(/[-_ ]/g, ""));
}

/** `folder` is the bundle's. Each `run` starts the script afresh. */
export function loadScript(folder: string): { script: Script; run(args: readonly string[]): Promise<void> } {
  const [source, bytecode] = [SCRIPT_FILE, BYTECODE_FILE].map((name) => join(folder, name));
  const script = new Script(readFileSync(source, "latin1"), {
    filename: SCRIPT_FILE,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
  const main: Main = script.runInThisContext();
  const load = createRequire(source);
  const loadLate = (name: string): unknown =>
    LOADED_ON_USE.includes(name) ? new Proxy({}, { get: (_, key) => load(name)[key] }) : load(name);
  return { script, run: (args) => main(loadLate, pathToFileURL(source).href, args) };
}
