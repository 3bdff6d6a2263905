/** What an agent may see of the machine, beside its own folders. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../support/errors.ts";
import { packagePath } from "../../support/files/package.ts";
import { ancestors, isWithin, realPath } from "../../support/files/paths.ts";
import { needsOf, pathFolders, programsIn, programsNamed, scriptText } from "./programs.ts";

export interface ViewOptions {
  readonly command: string;
  /** The program and script that the command names by path. */
  readonly files: readonly string[];
  readonly share: readonly string[];
  /** Files and folders that hold tests, state or other runs. */
  readonly secrets: readonly string[];
  /** Tells any other such folder, near the top of one that is shared. */
  readonly isSecret: (folder: string) => boolean;
}

export interface View {
  /** To be read, not written. */
  readonly visible: readonly string[];
  /** Real paths, which stay out of sight even inside a visible folder. */
  readonly hidden: readonly string[];
}

/** A run's own folders, which it can write. */
export interface Room {
  readonly workspace: string;
  readonly home: string;
  readonly temporary: string;
}

export const SYSTEM_FOLDERS = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/libx32",
  "/etc",
  "/sys",
];
const PACKAGE_STORES = ["/nix/store", "/run/current-system/sw", "/home/linuxbrew/.linuxbrew"];
/** Images keep a project in these, inside the system's folders. */
const SOURCE_FOLDERS = ["/usr/src", "/usr/local/src"];
const CERTIFICATE_VARIABLES = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
];

const SEARCH_DEPTH = 2;

/** These lead out of the run's own home, or tell where the experiment is. */
export function variablesToUnset(): string[] {
  const pattern =
    /^(?:XDG_\w+|npm_\w+|TMPDIR|OLDPWD|INIT_CWD|_|CODEX_HOME|CLAUDE_CONFIG_DIR|GEMINI_CLI_HOME|ESOLANG_\w+)$/;
  return Object.keys(process.env).filter((name) => pattern.test(name));
}

/** Throws `UsageError` if a shared path is missing, or would give the experiment away. */
export function viewOf({ command, files, share, secrets, isSecret }: ViewOptions): View {
  const mentioned = programsIn(["node python3", command, ...files.map(scriptText)].join(" "));
  const programs = [process.execPath, ...files, ...mentioned.filter((path) => basename(path) !== "esoc")];
  const toolchains = pathFolders()
    .filter((folder) => /^\/opt\/.+\/bin$/.test(folder))
    .map(dirname);
  const certificates = CERTIFICATE_VARIABLES.flatMap((name) => process.env[name] || []);
  const shared = share.map((path) => resolve(path));
  const needed = [
    ...PACKAGE_STORES,
    realPath("/etc/resolv.conf"),
    ...certificates,
    ...toolchains,
    ...needsOf(programs),
  ];
  const forbidden = [
    ...secrets,
    ...shared.flatMap((path) => foldersIn(path, SEARCH_DEPTH)).filter(isSecret),
    packagePath("examples"),
    packagePath("dist"),
  ].map(realPath);
  const isForbidden = (path: string): boolean => forbidden.some((secret) => isWithin(realPath(path), secret));
  for (const path of shared) {
    if (!existsSync(path)) throw new UsageError(`cannot share ${path}: no such file or folder`);
    if (isForbidden(path)) throw new UsageError(`cannot share ${path}: it holds tests, runs or solutions`);
    if (isWithin(realPath(homedir()), realPath(path))) {
      throw new UsageError(
        `cannot share ${path}: the agent has a home of its own, so name only the parts of yours that it needs`,
      );
    }
  }
  const visible = [...SYSTEM_FOLDERS, ...needed.filter((path) => !isForbidden(path)), ...shared]
    .filter(existsSync)
    .map((path) => resolve(path));
  const hidden = [...forbidden, ...SOURCE_FOLDERS, ...copiesOfEsoc(visible)].filter(existsSync).map(realPath);
  return { visible: [...new Set(visible)], hidden: [...new Set(hidden)] };
}

function foldersIn(path: string, depth: number): string[] {
  try {
    const inside =
      depth > 0 ? readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory()) : [];
    return [path, ...inside.flatMap(({ name }) => foldersIn(join(path, name), depth - 1))];
  } catch {
    return [];
  }
}

/** This package, any other that the PATH leads to, and any that is installed in a visible folder. */
function copiesOfEsoc(visible: readonly string[]): string[] {
  const onPath = programsNamed("esoc").map((path) => ancestors(realPath(path)).find(isEsoc) ?? path);
  const places = ["esoc", "node_modules/esoc", "lib/node_modules/esoc", "local/lib/node_modules/esoc"];
  const installed = visible.flatMap((folder) => places.map((place) => join(folder, place)));
  return [packagePath("."), ...onPath, ...installed.filter(isEsoc)];
}

function isEsoc(folder: string): boolean {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).name === "esoc";
  } catch {
    return false;
  }
}
