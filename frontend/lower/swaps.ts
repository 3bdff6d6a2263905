/** Finds `let held = a[i]; a[i] = a[j]; a[j] = held;` on rows and structs, which then needs no copy. */
import { type Expr, hasIndex, operandsOf, type Statement } from "../check/tree.ts";
import { isScalar } from "../check/types.ts";
import type { Frame } from "./frame.ts";

export const SWAP_LENGTH = 3;

/** The two places, if the statements from `position` on exchange them and do nothing else. */
export function swapAt(
  frame: Frame,
  statements: readonly Statement[],
  position: number,
): [Expr, Expr] | undefined {
  const [hold, first, second] = statements.slice(position, position + SWAP_LENGTH);
  if (hold.kind !== "let" || first?.kind !== "assign" || second?.kind !== "assign") return undefined;
  const { variable, value: a } = hold;
  const b = first.value;
  /** Whether the two are written alike, and the exchange cannot change their value. */
  const isSameIndex = (left: Expr, right: Expr): boolean => {
    if (left.kind === "variable")
      return right.kind === "variable" && left.variable === right.variable && left.variable !== variable;
    if (left.kind === "constant") return right.kind === "constant" && left.value === right.value;
    const isAlike =
      (left.kind === "binary" && right.kind === "binary" && left.op === right.op) ||
      (left.kind === "field" && right.kind === "field" && left.field === right.field) ||
      (left.kind === "len" && right.kind === "len");
    return isAlike && operandsOf(left).every((operand, i) => isSameIndex(operand, operandsOf(right)[i]));
  };
  const isSwap =
    !isScalar(variable.type) &&
    hasIndex(a) &&
    second.value.kind === "variable" &&
    second.value.variable === variable &&
    frame.usage.neededUntil(variable) <= frame.during(second).end &&
    isSamePath(a, b, () => true) &&
    isSamePath(a, first.target, isSameIndex) &&
    isSamePath(b, second.target, isSameIndex);
  return isSwap ? [a, b] : undefined;
}

function isSamePath(a: Expr, b: Expr, isSameIndex: (left: Expr, right: Expr) => boolean): boolean {
  if (a.kind === "index")
    return b.kind === "index" && isSameIndex(a.index, b.index) && isSamePath(a.array, b.array, isSameIndex);
  if (a.kind === "field")
    return b.kind === "field" && a.field === b.field && isSamePath(a.record, b.record, isSameIndex);
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}
