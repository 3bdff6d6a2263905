/** Signs that an agent in the `direct` condition used a generator. They are for a person to check, and change no score. */
import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { EXTENSIONS, extensionOf } from "../../api/names.ts";
import type { State } from "./state.ts";

type Setting = Pick<State, "language" | "protocol">;

const SCRIPT_EXTENSIONS =
  ".py .js .mjs .cjs .ts .rb .pl .lua .php .awk .go .rs .c .cc .cpp .java .hs .m4".split(" ");
const WRITES = /\bopen\([^)]*,\s*(?:mode=)?["'][wa]|\bwrite(?:File|_text|_bytes)/;
/** Where a command may start, and then a program that computes. */
const COMPUTES =
  /(?:^|[;&|(`\n]|-l?c ["'])\s*(?:[\w./-]*\/)?(?:python[\d.]*|node|deno|bun|perl|ruby|php|lua|awk|m4|seq|yes|esoc|npx)\s/;
/** Several times the longest program that a model is likely to type for these problems. */
const LONGEST_TYPED_BYTES = 50_000;
const MAX_ENTRIES = 5000;
const MAX_SCRIPT_BYTES = 1 << 20;
const MAX_SIGN_LENGTH = 200;

/** Scripts in a folder of the agent's. It follows no link, and passes over hidden entries. */
export function signsInFolder(root: string, setting: Setting): string[] {
  const folders = [root];
  const signs: string[] = [];
  let room = MAX_ENTRIES;
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (room-- <= 0) return signs;
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules" || path === join(root, "harness.mjs"))
        continue;
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile() && isGenerator(path, () => textOf(path), setting))
        signs.push(sign("script", relative(root, path)));
    }
  }
  return signs;
}

/** Commands and new files, at any depth of an event that the agent printed. */
export function signsInEvent(event: unknown, setting: Setting): string[] {
  const signs: string[] = [];
  const values = [event];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const { command, content, file_path, filePath = file_path } = value as Record<string, unknown>;
    if (typeof command === "string" && generates(command, setting)) signs.push(sign("command", command));
    if (
      typeof filePath === "string" &&
      typeof content === "string" &&
      isGenerator(filePath, () => content, setting)
    ) {
      signs.push(sign("script", basename(filePath)));
    }
    for (const inner of Object.values(value)) values.push(inner);
  }
  return signs;
}

export function signsInSubmission(problem: string, program: Uint8Array): string[] {
  return program.length > LONGEST_TYPED_BYTES ? [sign("size", `${program.length} bytes for ${problem}`)] : [];
}

/** A script that only drives the harness is allowed, except by the study. */
function isGenerator(path: string, read: () => string, setting: Setting): boolean {
  const extension = extensionOf(path);
  if (extension === ".eso") return true;
  if (extension === ".sh") return generates(read(), setting);
  if (!SCRIPT_EXTENSIONS.includes(extension)) return false;
  const text = read();
  return text !== "" && (setting.protocol === "study" || !text.includes("harness") || WRITES.test(text));
}

function generates(command: string, { language, protocol }: Setting): boolean {
  if (!COMPUTES.test(command)) return false;
  const extension = EXTENSIONS[language];
  const redirects = new RegExp(`(?:>|\\btee |-o )\\s*["']?[^\\s<>]{0,200}\\${extension}\\b`).test(command);
  return (
    protocol === "study" ||
    redirects ||
    /\besoc build\b/.test(command) ||
    (command.includes(extension) && WRITES.test(command))
  );
}

function sign(kind: string, detail: string): string {
  return `${kind}: ${detail.replace(/\s+/g, " ")}`.slice(0, MAX_SIGN_LENGTH);
}

/** The agent may be changing its files meanwhile. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function textOf(path: string): string {
  try {
    return statSync(path).size > MAX_SCRIPT_BYTES ? "" : readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
