/**
 * Cuts of Eso's text that its generator cannot make, because they change a declaration and all of its uses at
 * once. They lean on the generator's layout: a statement a line, and top-level items at the margin.
 */
import { type Cut, withoutRuns } from "./reducer.ts";

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'|\w+|./gs;

/** The items between a pair of brackets. */
interface List {
  /** The word before the opening bracket. */
  readonly owner: string;
  readonly start: number;
  readonly end: number;
  readonly items: readonly string[];
}

export function esoCuts(text: string): Cut[] {
  const lists = listsIn(text);
  const owners = [...text.matchAll(/^(?:fn|struct) (\w+)/gm)].map(([, name]) => name);
  const members = owners.flatMap((owner) => {
    const count = lists.find((list) => list.owner === owner)?.items.length ?? 0;
    return Array.from({ length: count }, (_, index) => () => withoutMember(text, owner, index)).reverse();
  });
  const items = lists
    .filter(({ owner, items }) => items.length > 1 && !owners.includes(owner))
    .flatMap((list) => list.items.map((_, index) => () => withoutItem(text, list, index)));
  return [
    ...withoutRuns(text.split(/(?<=\n)(?=[a-z])/), 1),
    ...withoutRuns(text.split(/(?<=\n)/), 3),
    ...owners.map((owner) => () => withoutResult(text, owner)),
    ...members,
    ...owners.map((owner) => () => withoutCalls(text, owner)),
    ...items,
    ...[...text.matchAll(/^ *let (\w+)(?:: [^=]+)? = (.*);\n/gm)].map((match) => () => inlined(text, match)),
    ...[...text.matchAll(/^( *)(?:let \w+ = |\w+\((?=.*\)\);))(.*);$/gm)].map(
      (match) => () => bare(text, match),
    ),
    () => text.replace(/(let \w+): [^=\n]+ =/g, "$1 ="),
  ];
}

function listsIn(text: string): List[] {
  const lists: List[] = [];
  const open: { owner: string; start: number; from: number; items: string[] }[] = [];
  let word = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (/^[([{]$/.test(token)) open.push({ owner: word, start: index + 1, from: index + 1, items: [] });
    if (inner && /^[,)\]}]$/.test(token)) {
      const item = text.slice(inner.from, index).trim();
      if (item !== "") inner.items.push(item);
      inner.from = index + 1;
    }
    if (inner && /^[)\]}]$/.test(token)) {
      open.pop();
      if (!text.slice(inner.start, index).includes("\n")) lists.push({ ...inner, end: index });
    }
    if (token !== " ") word = token;
  }
  return lists.sort((a, b) => a.start - b.start);
}

function withoutItem(text: string, { start, end, items }: List, index: number): string {
  const padding = text[start] === " " ? " " : "";
  return text.slice(0, start) + padding + items.toSpliced(index, 1).join(", ") + padding + text.slice(end);
}

/** Drops a function's parameter or a struct's field, there and in every call or literal. */
function withoutMember(text: string, owner: string, index: number): string {
  const listsOf = (source: string): List[] => listsIn(source).filter((list) => list.owner === owner);
  let shorter = text;
  // From the last, so that a list inside another is cut first.
  for (let position = listsOf(text).length - 1; position >= 0; position--) {
    shorter = withoutItem(shorter, listsOf(shorter)[position], index);
  }
  return shorter;
}

function withoutResult(text: string, name: string): string {
  return text
    .replace(new RegExp(`^fn ${name}\\(.*?^\\}`, "ms"), (item) =>
      item.replace(/ -> .* \{/, " {").replace(/\breturn [^\n]*;/g, "return;"),
    )
    .replace(new RegExp(`let \\w+(?:: [^=\\n]+)? = (?=${name}\\()`, "g"), "");
}

/** Puts the body of a function that takes nothing in the place of each statement that only calls it. */
function withoutCalls(text: string, name: string): string {
  const [item = "", body = ""] = new RegExp(`^fn ${name}\\(\\) \\{\\n(.*?)^\\}\\n`, "ms").exec(text) ?? [];
  return text.replace(item, "").replace(new RegExp(`^ *${name}\\(\\);\\n`, "gm"), () => body);
}

/** Puts a variable's first value in the place of each later use. */
function inlined(text: string, { 0: line, 1: name, 2: value, index }: RegExpExecArray): string {
  const operand = /^[\w"'.]+(?:\(\))?$/.test(value) ? value : `(${value})`;
  const rest = text.slice(index + line.length).replace(TOKEN, (token) => (token === name ? operand : token));
  return text.slice(0, index) + rest;
}

/** Keeps only the value of a `let`, or the argument of a call, as a statement. */
function bare(text: string, { 0: line, 1: indent, 2: rest, index }: RegExpExecArray): string {
  const value = line.trimStart().startsWith("let ") ? rest : rest.slice(0, -1);
  return `${text.slice(0, index)}${indent}${value};${text.slice(index + line.length)}`;
}
