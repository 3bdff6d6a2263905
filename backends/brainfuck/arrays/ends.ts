/**
 * Lengths as places on the tape. The end of a fixed row can be found by a scan, so to index by a length, or to
 * compare two lengths, needs no number.
 */
import { splitOffset } from "../../../ir/expr.ts";
import type { ArrayVar, Expr, Program, Statement } from "../../../ir/program.ts";
import { functionsOf, walkBody, walkExprs } from "../../../ir/walk.ts";
import { hasFixedFormat } from "./rows.ts";

/** The length of the array, or 0 if there is none, plus the offset. */
export interface End {
  readonly array?: ArrayVar;
  readonly offset: number;
}

/** Whether the array is longer than the end says, whose offset is not negative. With no array, it is not. */
export interface LengthTest {
  readonly array?: ArrayVar;
  readonly than: End;
  /** The outcome that the comparison needs. */
  readonly holds: boolean;
}

/** An offset is crossed by plain moves, whose bytes grow with it. */
export const MOST_OFFSET = 16;

export function endOf(expr: Expr): End | undefined {
  if (expr.kind === "length") return { array: expr.array, offset: 0 };
  if (expr.kind === "const") return { offset: expr.value };
  const { base, offset } = splitOffset(expr);
  const end = base === expr ? undefined : endOf(base);
  return end && { ...end, offset: end.offset + offset };
}

/** The index as an end, if the array can be accessed that way. In a row of digits, only the last element can. */
export function indexEnd(array: ArrayVar, index: Expr): End | undefined {
  const end = endOf(index);
  if (!end || Math.abs(end.offset) > MOST_OFFSET) return undefined;
  if (!hasFixedFormat(array)) return end.array === array && end.offset === -1 ? end : undefined;
  return (end.array ? hasFixedFormat(end.array) : end.offset >= 0) ? end : undefined;
}

/** Whether any element of a fixed array is reached by a numeric index. */
export function needsTrail(program: Program): boolean {
  let needed = false;
  const note = (node: Expr | Statement): void => {
    needed ||= "index" in node && hasFixedFormat(node.array) && !indexEnd(node.array, node.index);
  };
  for (const { body } of functionsOf(program)) {
    walkBody(body, note);
    walkExprs(body, note);
  }
  return needed;
}

/** The comparison as tests that must all come out as they say, or as the `negated` of that. */
export function lengthTests(expr: Expr): { tests: LengthTest[]; negated: boolean } | undefined {
  if (expr.kind !== "binary") return undefined;
  const [a, b] = [endOf(expr.left), endOf(expr.right)];
  if (!a || !b || !(a.array || b.array)) return undefined;
  const [above, below] = [isGreater(a, b), isGreater(b, a)];
  const not = (test: LengthTest): LengthTest => ({ ...test, holds: !test.holds });
  const equal = [not(above), not(below)];
  const byOp: Record<string, LengthTest[]> = {
    gt: [above],
    lt: [below],
    le: [not(above)],
    ge: [not(below)],
    eq: equal,
    ne: equal,
  };
  const tests = Object.hasOwn(byOp, expr.op) ? byOp[expr.op] : undefined;
  return tests?.every(isPossible) ? { tests, negated: expr.op === "ne" } : undefined;
}

function isGreater(a: End, b: End): LengthTest {
  const offset = b.offset - a.offset;
  if (offset >= 0) return { array: a.array, than: { array: b.array, offset }, holds: true };
  return { array: b.array, than: { array: a.array, offset: -offset - 1 }, holds: false };
}

/** A row of digits shows only whether it is empty. */
function isPossible({ array, than }: LengthTest): boolean {
  if (!array) return true;
  if (!hasFixedFormat(array)) return !than.array && than.offset === 0;
  return than.offset <= MOST_OFFSET && (!than.array || hasFixedFormat(than.array));
}
