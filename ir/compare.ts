/** Whether two pieces of code are written alike, range annotations and places aside. */
import { sameExpr } from "./expr.ts";
import type { Body, Statement } from "./program.ts";
import { areSame, bodiesOf, exprsOf } from "./walk.ts";

const NAMED_PARTS = ["cell", "array", "label", "callee", "what", "fault", "failed", "quotient", "remainder"];

export function sameBody(a: Body, b: Body): boolean {
  return a === b || alike(a, b, sameStatement);
}

export function sameStatement(a: Statement, b: Statement): boolean {
  if (a === b) return true;
  const [mine, theirs] = [a as Record<string, unknown>, b as Record<string, unknown>];
  return (
    a.kind === b.kind &&
    NAMED_PARTS.every((part) => mine[part] === theirs[part]) &&
    areSame(constantsOf(a), constantsOf(b)) &&
    alike(exprsOf(a), exprsOf(b), sameExpr) &&
    alike(bodiesOf(a), bodiesOf(b), sameBody)
  );
}

export function constantsOf(statement: Statement): readonly number[] {
  if (statement.kind === "write_text") return statement.bytes;
  return statement.kind === "extend" ? statement.values : [];
}

function alike<Item>(a: readonly Item[], b: readonly Item[], same: (a: Item, b: Item) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => same(item, b[index]));
}
