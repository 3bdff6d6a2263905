/** Recognises `loop { if counter >= limit { exit } ...; counter = counter + 1 }`, and its twin that counts down. */
import { isCellExpr, splitOffset } from "../expr.ts";
import { type Comparison, isComparison, MIRRORED } from "../ops.ts";
import type { Body, Cell, Expr, Label, Statement, StatementOf } from "../program.ts";
import { someStatement } from "../walk.ts";
import type { CallGraph } from "./call-graph.ts";
import { mentions, type Variable } from "./variables.ts";

export interface CountedLoop {
  readonly counter: Cell;
  readonly step: 1 | -1;
  /** The same in every iteration. */
  readonly limit: Expr;
  /** Whether there is an iteration in which the counter equals the limit. */
  readonly inclusive: boolean;
  /** The statements beside the test and the step. They do not set the counter. */
  readonly inner: Body;
  readonly stepsLast: boolean;
}

const LOOK_BACK = 8;

const ENDINGS: Partial<Record<Comparison, { step: 1 | -1; inclusive: boolean }>> = {
  ge: { step: 1, inclusive: false },
  gt: { step: 1, inclusive: true },
  le: { step: -1, inclusive: false },
  lt: { step: -1, inclusive: true },
};

export function countedLoop(loop: StatementOf<"loop">, calls: CallGraph): CountedLoop | undefined {
  const { body } = loop;
  const condition = exitCondition(body[0], loop.label);
  if (condition?.kind !== "binary" || !isComparison(condition.op)) return undefined;
  const isTested = (cell: Cell): boolean =>
    isCellExpr(condition.left, cell) || isCellExpr(condition.right, cell);
  const place = body.findLastIndex((statement) => statement.kind === "set" && isTested(statement.cell));
  const stepping = body[place];
  if (stepping?.kind !== "set" || stepping.cell.global) return undefined;
  const counter = stepping.cell;
  const { base, offset } = splitOffset(stepping.value);
  const onLeft = isCellExpr(condition.left, counter);
  const ending = ENDINGS[onLeft ? condition.op : MIRRORED[condition.op]];
  if (!isCellExpr(base, counter) || ending?.step !== offset) return undefined;
  const limit = onLeft ? condition.right : condition.left;
  const inner = body.filter((_, index) => index > 0 && index !== place);
  const { writes } = calls.effectsOfBody(inner);
  if (writes.has(counter) || mentions(limit, (variable) => variable === counter || writes.has(variable))) {
    return undefined;
  }
  return { counter, limit, inner, stepsLast: place === body.length - 1, ...ending };
}

/** The condition, if the statement is `if condition { exit label }`. */
export function exitCondition(statement: Statement | undefined, label: Label): Expr | undefined {
  if (statement?.kind !== "if" || statement.no.length > 0 || statement.yes.length !== 1) return undefined;
  const [exit] = statement.yes;
  return exit.kind === "exit" && exit.label === label ? statement.condition : undefined;
}

export function exitsTo(body: Body, label: Label): boolean {
  return someStatement(body, (statement) => statement.kind === "exit" && statement.label === label);
}

/** Whether an `exit` or a `return` can leave the statements. */
export function escapes(body: Body): boolean {
  const inside = new Set<Label>();
  return someStatement(body, (statement) => {
    if ("body" in statement) inside.add(statement.label);
    return statement.kind === "return" || (statement.kind === "exit" && !inside.has(statement.label));
  });
}

/** What the cell was set to in the `set`s just before `body[index]`, if that expression still has that value. */
export function valueBefore(body: Body, index: number, cell: Cell): Expr | undefined {
  const changed = new Set<Variable>([cell]);
  for (let back = index - 1; back >= Math.max(0, index - LOOK_BACK); back--) {
    const statement = body[back];
    if (statement.kind === "set" && statement.cell === cell) {
      return mentions(statement.value, (variable) => changed.has(variable)) ? undefined : statement.value;
    }
    if (statement.kind !== "set" && statement.kind !== "clear") return undefined;
    changed.add(statement.kind === "set" ? statement.cell : statement.array);
  }
  return undefined;
}
