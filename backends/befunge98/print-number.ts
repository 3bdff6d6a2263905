/** Decimal output where `.` adds a space. Digits are pushed last first, above a 0, and then printed. */
import type { Position } from "../../ir/program.ts";
import { INT_MIN, type Range } from "../../ir/range.ts";
import { setJump } from "../graph/block.ts";
import { type CodeBlock, codeBlock, opsOf, PRINT_LOOP, type Test } from "./code.ts";
import type { Machine } from "./moves.ts";

const NONZERO: readonly Test[] = [{ code: ":", sense: true, boolean: false }];
const NEGATIVE: readonly Test[] = [{ code: ":0\\`", sense: true, boolean: true }];
const DIGITS = 2;

/** Blocks that pop a number and print it. The first is the entry, and the last is yet to be given its end. */
export function printNumber(
  range: Range,
  { abilities, constants }: Machine,
  small: boolean,
  calls: number,
  at: Position,
): CodeBlock[] {
  const [ten, zero] = [10, "0".charCodeAt(0)].map((value) => constants.push(value));
  // Each takes n to a digit and n / 10. The second is for an n that is not above 0.
  const ofNatural = `:${ten}%${zero}+\\${ten}/`;
  const ofNegated = abilities.signedRemainder
    ? `:${ten}%${zero}\\-\\${ten}/`
    : `::${ten}/${ten}*\\-${zero}+\\${ten}/`;
  const block = (share: number, code: string): CodeBlock => codeBlock(calls * share, at, code);
  const branch = (
    from: CodeBlock,
    test: readonly Test[],
    yes: CodeBlock,
    no: CodeBlock,
    chance: number,
  ): void => {
    from.end = { kind: "branch", test, yes, no, chance, at };
  };
  const entry = block(1, "0\\");
  const digit = block(DIGITS, ofNatural);
  const turn = block(1, abilities.layout === "line" ? `$${PRINT_LOOP}$` : "$");
  const printing = [turn];
  if (abilities.layout !== "line") {
    const [print, done] = [block(DIGITS, ","), block(1, "$")];
    setJump(turn, print);
    branch(print, NONZERO, print, done, 1 - 1 / DIGITS);
    printing.push(print, done);
  }
  branch(digit, NONZERO, digit, turn, 1 - 1 / DIGITS);
  const rest = [digit, ...printing];
  if (range.min >= 0) {
    setJump(entry, digit);
    return [entry, ...rest];
  }

  const minus = block(0.1, `${constants.push("-".charCodeAt(0))},`);
  if (range.min > INT_MIN || abilities.wideStack) {
    minus.items.push(...opsOf("0\\-", at));
    branch(entry, NEGATIVE, minus, digit, 0.1);
    setJump(minus, digit);
    return [entry, minus, ...rest];
  }
  // The least integer has no opposite: either all numbers are made negative, or one digit comes off first.
  if (small) {
    const plus = block(0.9, "0\\-");
    digit.items = opsOf(ofNegated, at);
    branch(entry, NEGATIVE, minus, plus, 0.1);
    for (const side of [minus, plus]) setJump(side, digit);
    return [entry, minus, plus, ...rest];
  }
  const test = block(DIGITS, "");
  test.end = { kind: "branch", test: NONZERO, yes: digit, no: turn, chance: 1 - 1 / DIGITS, at };
  minus.items.push(...opsOf(`${ofNegated}0\\-`, at));
  branch(entry, NEGATIVE, minus, digit, 0.1);
  for (const side of [minus, digit]) setJump(side, test);
  return [entry, minus, digit, test, ...printing];
}
