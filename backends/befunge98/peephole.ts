/** Shortens straight code by looking at a few instructions at a time. */
import type { Op } from "./code.ts";

type Pattern = string | ((text: string) => boolean);

const isConstant = (text: string): boolean => /^([0-9a-f]|'.|".")$/.test(text);
const isCommuting = (text: string): boolean => text === "+" || text === "*";
const isBinary = (text: string): boolean => /^[-+*/%`g]$/.test(text);
const isPure = (text: string): boolean => isConstant(text) || isBinary(text) || /^[$:\\!]$/.test(text);

/** A pattern, and its replacement: text, or the place of a matched instruction. */
const RULES: readonly (readonly [readonly Pattern[], readonly (string | number)[]])[] = [
  [["\\", "\\"], []],
  [[":", "\\"], [0]],
  [[":", "$"], []],
  [[isConstant, "$"], []],
  [["!", "$"], [1]],
  [
    [isBinary, "$"],
    [1, 1],
  ],
  [
    ["\\", "$", "$"],
    [1, 2],
  ],
  [["\\", isCommuting], [1]],
  [
    [isConstant, isConstant, "\\"],
    [1, 0],
  ],
  [
    [isConstant, isConstant, isConstant, "g", "\\"],
    [1, 2, 3, 0],
  ],
  [
    [isConstant, isConstant, "g", isConstant, "\\"],
    [3, 0, 1, 2],
  ],
  [
    [":", isConstant, isConstant, "p", "$"],
    [1, 2, 3],
  ],
  [["0", "\\", "-", "+"], [2]],
  [["0", "\\", "-", "-"], ["+"]],
  [["!", "!", "!"], [0]],
  [[isPure, "@"], [1]],
];

/** `holdsWords` says that a cell gives back whatever was stored in it. */
export function peephole(ops: readonly Op[], holdsWords: boolean): Op[] {
  const done: Op[] = [];
  const waiting = ops.toReversed();
  for (let op = waiting.pop(); op; op = waiting.pop()) {
    done.push(op);
    const replacement = byRule(done) ?? withoutReload(done, holdsWords);
    if (replacement) waiting.push(...replacement.reverse());
  }
  return done;
}

/** These two take a match off the end, and give what stands for it. */
function byRule(done: Op[]): Op[] | undefined {
  for (const [pattern, replacement] of RULES) {
    if (!endsWith(done, pattern)) continue;
    const matched = done.splice(-pattern.length);
    return replacement.map((part) =>
      typeof part === "number" ? matched[part] : { ...matched[0], text: part },
    );
  }
  return undefined;
}

function withoutReload(done: Op[], holdsWords: boolean): Op[] | undefined {
  const [x, y, access] = done.slice(-6);
  if (!access || !(access.text === "g" || (access.text === "p" && holdsWords))) return undefined;
  if (!isConstant(x.text) || !isConstant(y.text)) return undefined;
  if (!endsWith(done, [x.text, y.text, access.text, x.text, y.text, "g"])) return undefined;
  const copy = { ...done.splice(-6)[3], text: ":" };
  return access.text === "g" ? [x, y, access, copy] : [copy, x, y, access];
}

function endsWith(ops: readonly Op[], pattern: readonly Pattern[]): boolean {
  for (let back = 1; back <= pattern.length; back++) {
    const [op, wanted] = [ops[ops.length - back], pattern[pattern.length - back]];
    if (!op || !(typeof wanted === "string" ? op.text === wanted : wanted(op.text))) return false;
  }
  return true;
}
