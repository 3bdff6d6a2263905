/** Finds what a program needs in order to start, wherever it is installed. */
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin, realPath } from "../../support/files/paths.ts";
import { withOpenFile } from "../../support/files/write.ts";

const MAX_SCRIPT_BYTES = 1 << 16;

export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
}

/** Every program of that name on the PATH, in its order. */
export function programsNamed(name: string): string[] {
  return pathFolders()
    .map((folder) => join(folder, name))
    .filter(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The programs on the PATH that a command or a script mentions. */
export function programsIn(text: string): string[] {
  return [...new Set(text.match(/[\w.+-]+/g))].flatMap((word) => programsNamed(word).slice(0, 1));
}

/** The start of a script; nothing of a binary. */
export function scriptText(path: string): string {
  try {
    const buffer = Buffer.alloc(MAX_SCRIPT_BYTES);
    const start = buffer.subarray(
      0,
      withOpenFile(openSync(path, "r"), (file) => readSync(file, buffer)),
    );
    return start.includes(0) ? "" : start.toString();
  } catch {
    return "";
  }
}

/** The files and folders that these programs need: each link on the way, the installation, and the interpreter. */
export function needsOf(programs: readonly string[]): string[] {
  const files = new Set(programs);
  for (const file of files) {
    if (!existsSync(file)) continue;
    if (lstatSync(file).isSymbolicLink()) {
      files.add(resolve(realpathSync(dirname(file)), readlinkSync(file)));
    } else {
      const [, interpreter, rest = ""] = /^#! *(\/\S+)(.*)/.exec(scriptText(file)) ?? [];
      if (interpreter) for (const each of [interpreter, ...programsIn(rest)]) files.add(each);
    }
  }
  return [...new Set([...files].filter(existsSync).map(installationOf))];
}

/** The least that is sure to be only software. A script's own folder may hold anything, so it is left out. */
function installationOf(file: string): string {
  const [packages] = /^.*?\/node_modules(?=\/)/.exec(file) ?? [];
  if (packages) return packages;
  const [folder, prefix] = [dirname(file), dirname(dirname(file))];
  if (!["bin", "shims"].includes(basename(folder))) return file;
  const isPersonal = [join(homedir(), ".local"), "."].some((own) =>
    isWithin(realPath(own), realPath(prefix)),
  );
  if (!isPersonal && isToolchain(prefix)) return prefix;
  // A script that is started through a link looks for its own files from the link's target.
  return lstatSync(file).isSymbolicLink() && pathFolders().includes(folder) ? folder : file;
}

/** Node, Python, a virtual environment, or a version manager with its shims. */
function isToolchain(prefix: string): boolean {
  const has = (name: string): boolean => existsSync(join(prefix, name));
  const libraries = has("lib/") ? readdirSync(join(prefix, "lib")) : [];
  return (
    has("pyvenv.cfg") || has("shims") || libraries.some((name) => /^(?:node_modules|python\d.*)$/.test(name))
  );
}
