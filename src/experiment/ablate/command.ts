/** What can be told of an agent's shell command from its words. */
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { stemOf } from "../../api/names.ts";

const LAUNCHERS = /^(?:(?:ba|da|z)?sh|node|npx|tsx|python[\d.]*|uvx|env|exec|nice)$/;
const KIT_COMMANDS = /^(?:\.\/)?(?:harness|esoc)(?:\.mjs)?$/;

/** Only one word is kept, since the rest may hold a key. */
export function defaultName(command: string): string {
  return /^[\w.-]{1,40}$/.exec(stemOf(programIn(command)?.word ?? ""))?.[0] ?? "agent";
}

/** The command runs in the workspace, so a program or script in the current folder gets its full path. */
export function withFullPath(command: string): string {
  const program = programIn(command);
  if (!program) return command;
  const { word, start, end, isLaunched } = program;
  const isRelativePath = /^(?!\/)[^$`~\\*?]+$/.test(word) && (isLaunched || word.includes("/"));
  if (!isRelativePath || KIT_COMMANDS.test(word) || !isFile(word)) return command;
  return `${command.slice(0, start)}'${resolve(word).replaceAll("'", "'\\''")}'${command.slice(end)}`;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The first word that is no assignment, option or launcher, without its quotes. */
function programIn(
  command: string,
): { word: string; start: number; end: number; isLaunched: boolean } | undefined {
  let isLaunched = false;
  for (const { 0: text, index: start } of command.matchAll(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()])+/g)) {
    const word = text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
    if (LAUNCHERS.test(basename(word))) isLaunched = true;
    else if (!/^(?:\w+=|-)/.test(word)) return { word, start, end: start + text.length, isLaunched };
  }
  return undefined;
}
