/** What can be told of an agent's shell command from its words. */
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { stemOf } from "../../api/names.ts";
import { shellWord } from "../../support/processes/shell.ts";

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
  return `${command.slice(0, start)}${shellWord(resolve(word))}${command.slice(end)}`;
}

/** The program, script and launcher that the command names by a path, in full. */
export function filesOf(command: string): string[] {
  const program = programIn(command);
  const launchers = wordsIn(command.slice(0, program?.start)).map(({ word }) => word);
  const script = program && (program.isLaunched || program.word.includes("/")) ? [program.word] : [];
  return [...launchers.filter((word) => word.includes("/")), ...script]
    .filter((word) => !KIT_COMMANDS.test(word))
    .map((word) => resolve(word.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, homedir)))
    .filter(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

interface Word {
  /** Without its quotes. */
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

function wordsIn(command: string): Word[] {
  return Array.from(command.matchAll(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()])+/g), ({ 0: text, index: start }) => ({
    word: text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
    start,
    end: start + text.length,
  }));
}

/** The first word that is no assignment, option or launcher. */
function programIn(command: string): (Word & { isLaunched: boolean }) | undefined {
  let isLaunched = false;
  for (const each of wordsIn(command)) {
    if (LAUNCHERS.test(basename(each.word))) isLaunched = true;
    else if (!/^(?:\w+=|-)/.test(each.word)) return { ...each, isLaunched };
  }
  return undefined;
}
