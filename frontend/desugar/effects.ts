/** What code may do besides giving a value, and so whether its order against other code can show. */
import type { BinaryOp, FaultKind } from "../../ir/ops.ts";
import { type Expr, type Routine, type Statement, type Variable, variableOf } from "../check/tree.ts";
import { CHAR, isScalar } from "../check/types.ts";
import { childrenOf, isExpr, isStatement, type Node, walk } from "../check/walk.ts";

/** Calls deeper than this are taken to do anything, as recursive ones are. */
const CALL_DEPTH = 16;

export class Effects {
  readonly reads = new Set<Variable>();
  readonly writes = new Set<Variable>();
  readonly faults = new Set<FaultKind>();
  /** It reads input or prints. */
  hasIo = false;
  /** It has a `return`, or a `break` of a loop outside it. */
  exits = false;
  /** It has a `continue` of a loop outside it. */
  continues = false;
  /** It makes a call that was not looked into, which may do anything. */
  isUnknown = false;

  get changesNothing(): boolean {
    return !this.isUnknown && this.writes.size === 0;
  }

  /** Whether nothing would show if it were not run. */
  get isSilent(): boolean {
    return this.changesNothing && !this.hasIo && this.faults.size === 0;
  }

  /** Takes in what the other does, apart from its jumps, and from what it does to the variables left out. */
  add(other: Effects, isLeftOut: (variable: Variable) => boolean = () => false): this {
    for (const variable of other.reads) if (!isLeftOut(variable)) this.reads.add(variable);
    for (const variable of other.writes) if (!isLeftOut(variable)) this.writes.add(variable);
    for (const fault of other.faults) this.faults.add(fault);
    this.hasIo ||= other.hasIo;
    this.isUnknown ||= other.isUnknown;
    return this;
  }
}

export interface Summary {
  /** On variables that are not its own. */
  readonly effects: Effects;
  /** For each parameter: whether it changes the caller's value. */
  readonly changes: readonly boolean[];
}

export class ProgramEffects {
  private readonly summaries = new Map<Routine, Summary>();
  private readonly open = new Set<Routine>();

  of(nodes: readonly Node[]): Effects {
    const effects = new Effects();
    for (const node of nodes) this.gather(node, effects, false);
    return effects;
  }

  summaryOf(routine: Routine): Summary {
    const known = this.summaries.get(routine);
    if (known) return known;
    const effects = new Effects();
    if (this.open.has(routine) || this.open.size === CALL_DEPTH) {
      effects.isUnknown = true;
      return { effects, changes: routine.params.map(({ type }) => !isScalar(type)) };
    }
    this.open.add(routine);
    const body = this.of([routine.body]);
    this.open.delete(routine);
    const own = variablesOf(routine);
    const changes = routine.params.map((param) => !isScalar(param.type) && body.writes.has(param));
    const summary = { effects: effects.add(body, (variable) => own.has(variable)), changes };
    this.summaries.set(routine, summary);
    return summary;
  }

  private gather(node: Node, effects: Effects, isInLoop: boolean): void {
    if (isExpr(node)) this.noteExpr(node, effects);
    else if (isStatement(node)) noteStatement(node, effects, isInLoop);
    const body = isStatement(node) && node.kind !== "block" && "body" in node ? node.body : undefined;
    for (const child of childrenOf(node)) this.gather(child, effects, isInLoop || child === body);
  }

  private noteExpr(expr: Expr, effects: Effects): void {
    const { faults } = effects;
    switch (expr.kind) {
      case "variable":
        effects.reads.add(expr.variable);
        break;
      case "index":
      case "slice":
      case "repeat":
        if (!expr.isSafe) faults.add("index");
        break;
      case "unary":
        if (expr.op !== "not") faults.add(expr.op === "neg" ? "overflow" : "char");
        break;
      case "binary":
        if (!expr.isSafe) noteOperator(expr.op, expr.left, expr.right, effects);
        break;
      case "read":
      case "read_line":
      case "print":
        effects.hasIo = true;
        if (expr.kind === "read" && expr.what === "int") faults.add("no number").add("overflow");
        break;
      case "pop":
      case "push":
        if (expr.kind === "pop" && !expr.isSafe) faults.add("empty").add("index");
        noteWrite(expr.array, effects);
        break;
      case "fault":
        faults.add(expr.fault);
        break;
      case "call": {
        const summary = this.summaryOf(expr.callee);
        effects.add(summary.effects);
        for (const [i, item] of expr.items.entries()) if (summary.changes[i]) noteWrite(item, effects);
      }
    }
  }
}

function noteStatement(statement: Statement, effects: Effects, isInLoop: boolean): void {
  if (statement.kind === "return" || (statement.kind === "break" && !isInLoop)) effects.exits = true;
  if (statement.kind === "continue" && !isInLoop) effects.continues = true;
  if (statement.kind !== "assign" && statement.kind !== "update") return;
  const { target, value } = statement;
  noteWrite(target, effects);
  // A shorter array can make a loop over it fault.
  if (statement.kind === "assign" && !isScalar(target.type) && variableOf(target)?.role !== "local")
    effects.faults.add("index");
  if (statement.kind === "assign" || !isScalar(target.type)) return;
  if (target.type === CHAR) effects.faults.add("char");
  if (!statement.isSafe) noteOperator(statement.op, target, value, effects);
}

function noteOperator(op: BinaryOp, left: Expr, right: Expr, { faults }: Effects): void {
  const number = right.kind === "constant" ? (right.value as number) : undefined;
  if (op === "add" || op === "sub" || op === "mul") {
    const isSmall = (side: Expr): boolean =>
      side.type === CHAR || (side.kind === "constant" && Math.abs(side.value as number) < 2 ** 15);
    if (!isSmall(left) || !isSmall(right)) faults.add("overflow");
  } else if (op === "div" || op === "rem") {
    if (!number) faults.add("division by zero");
    if (number === undefined || number === -1) faults.add("overflow");
  } else if ((op === "shl" || op === "shr") && (number === undefined || number >>> 5)) faults.add("shift");
}

function noteWrite(target: Expr, effects: Effects): void {
  const variable = variableOf(target);
  if (variable) effects.writes.add(variable);
}

/** Its parameters and locals. */
export function variablesOf({ params, body }: Pick<Routine, "params" | "body">): Set<Variable> {
  const own = new Set(params);
  walk(
    body,
    (node) =>
      isStatement(node) && "variable" in node && node.variable.role !== "global" && own.add(node.variable),
  );
  return own;
}

/** Whether the code may change the variable, under any name. */
export function mayChange(effects: Effects, variable: Variable, within: Routine): boolean {
  if (effects.isUnknown || effects.writes.has(variable)) return true;
  // A parameter may be another parameter or a global; near a closure, also a variable that the closure names.
  const mayBe = (a: Variable, b: Variable): boolean =>
    a.role === "parameter" && (b.role !== "local" || within.functions !== undefined);
  const isAlias = (other: Variable): boolean =>
    !isScalar(other.type) && (mayBe(variable, other) || mayBe(other, variable));
  return !isScalar(variable.type) && [...effects.writes].some(isAlias);
}

/**
 * Whether two stages give the same results if they take turns, one element at a time, as when all of the
 * first runs before any of the second.
 */
export function mayInterleave(first: Effects, second: Effects, within: Routine): boolean {
  if (first.isUnknown || (!first.isSilent && (second.exits || second.isUnknown))) return false;
  const disturbs = (writer: Effects, other: Effects): boolean =>
    [...other.reads].some((variable) => mayChange(writer, variable, within));
  if (disturbs(first, second) || disturbs(second, first)) return false;
  const mayStop = ({ faults }: Effects): boolean => faults.size > 0;
  if (first.hasIo && (second.hasIo || mayStop(second))) return false;
  // Where both can have only the same fault, it does not matter which has it first.
  return (
    !mayStop(first) ||
    (!second.hasIo && (!mayStop(second) || new Set([...first.faults, ...second.faults]).size === 1))
  );
}
