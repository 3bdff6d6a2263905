/**
 * Text in an array is counted down from `~`, so a greater byte is a count that goes the long way round. This finds
 * the arrays that should count up from 0 instead.
 */
import type { ArrayVar, Program } from "../../ir/program.ts";
import { arraysOf, functionsOf, walkBody } from "../../ir/walk.ts";
import { holdsText } from "./arrays/rows.ts";
import { LAST_PRINTABLE } from "./flow/contents.ts";
import { copiesIn } from "./lowering/each.ts";

/** Counting up adds about 13 trips to a letter, and saves about 160 on a constant above `~`. */
const LEAST_HIGH_SHARE = 1 / 12;

/** All of them where counts must not wrap, and else those that are filled with such constants. */
export function findUpward(program: Program, wraps: boolean): Set<ArrayVar> {
  if (!wraps) return new Set(arraysOf(program).filter(holdsText));
  const upward = new Set<ArrayVar>();
  for (const { body } of functionsOf(program)) {
    walkBody(body, (statement) => {
      if (statement.kind !== "extend" || !holdsText(statement.array)) return;
      const high = statement.values.filter((value) => value > LAST_PRINTABLE);
      if (high.length > statement.values.length * LEAST_HIGH_SHARE) upward.add(statement.array);
    });
  }
  // A copy goes cell by cell, so both its ends must count alike.
  const copies = copiesIn(program).filter(({ to }) => holdsText(to));
  for (const array of upward) {
    for (const { from, to } of copies) if (from === array || to === array) upward.add(from).add(to);
  }
  return upward;
}
