import { binary, negation, unary } from "../../ir/expr.ts";
import type { Expr as IrExpr, Label } from "../../ir/program.ts";
import {
  type Block,
  type Branch,
  type Expr,
  type Statement,
  type StatementOf,
  type Variable,
  variableOf,
} from "../check/tree.ts";
import { CHAR, isScalar, isTuple, NONE } from "../check/types.ts";
import { appendTo, assign, buildInto, built, pop, push } from "./aggregates.ts";
import { call } from "./calls.ts";
import { copy, setScalar, swap } from "./changes.ts";
import type { Frame } from "./frame.ts";
import { countLoop, eachLoop } from "./loops.ts";
import { locate, recheck } from "./places.ts";
import { print } from "./print.ts";
import { fitting, scalar } from "./scalars.ts";
import { isHome, scalarIn, viewOf } from "./storage.ts";
import { SWAP_LENGTH, swapAt } from "./swaps.ts";
import type { Stretch } from "./usage.ts";

/** Past this depth, `else if` and `&&` are laid out flat, so that no later pass runs out of stack. */
const NESTING = 32;

interface Loop {
  readonly end: Label;
  readonly next: Label;
  isContinued: boolean;
}

export class BodyLowerer {
  private readonly loops: Loop[] = [];
  private depth = 0;

  constructor(private readonly frame: Frame) {}

  block({ statements }: Block): void {
    const { frame } = this;
    this.depth++;
    for (let position = 0; position < statements.length; position++) {
      const statement = statements[position];
      const { mark } = frame;
      const swapped = swapAt(frame, statements, position);
      frame.now = frame.during(statement).start;
      frame.at(statement.span, () => {
        if (swapped) swap(frame.w, locate(frame, swapped[0]).place, locate(frame, swapped[1]).place);
        else this.statement(statement);
      });
      if (swapped) position += SWAP_LENGTH - 1;
      frame.release(mark);
      if (statement.kind === "return" || statement.kind === "break" || statement.kind === "continue") break;
    }
    this.depth--;
  }

  private statement(statement: Statement): void {
    const { frame } = this;
    const { w } = frame;
    const loop = this.loops[this.loops.length - 1];
    switch (statement.kind) {
      case "let":
        define(frame, statement);
        break;
      case "assign":
        if (isScalar(statement.target.type)) assignScalar(frame, statement);
        else assign(frame, locate(frame, statement.target, "store"), statement.value);
        break;
      case "update":
        if (statement.target.type.kind === "array") appendTo(frame, statement.target, statement.value);
        else update(frame, statement);
        break;
      case "evaluate":
        evaluate(frame, statement.value);
        break;
      case "if":
        this.choice(statement.branches, statement.otherwise);
        break;
      case "while":
        w.loop((end) => {
          for (const test of conjuncts(statement.condition)) {
            if (test.kind !== "constant" || !test.value) w.exitIf(negation(this.condition(test)), end);
          }
          this.loopBody(statement.body, end);
        });
        break;
      case "count":
        countLoop(frame, statement, (end) => this.loopBody(statement.body, end));
        break;
      case "each":
        eachLoop(frame, statement, (end) => this.loopBody(statement.body, end));
        break;
      case "break":
        w.exit(loop.end);
        break;
      case "continue":
        loop.isContinued = true;
        w.exit(loop.next);
        break;
      case "return":
        leave(frame, statement.value);
        break;
      case "block":
        this.block(statement.body);
    }
  }

  private loopBody(block: Block, end: Label): void {
    const { w } = this.frame;
    const loop = { end, next: { name: "next" }, isContinued: false };
    this.loops.push(loop);
    const body = w.capture(() => this.block(block));
    this.loops.pop();
    if (loop.isContinued) w.add({ kind: "block", label: loop.next, body });
    else w.append(body);
  }

  private condition(expr: Expr): IrExpr {
    return this.frame.scoped(() => scalar(this.frame, expr));
  }

  private choice(branches: readonly Branch[], otherwise: Block | undefined): void {
    const { frame } = this;
    const { w } = frame;
    if (branches.length === 0) {
      if (otherwise) this.block(otherwise);
    } else if (branches.length > 1 && this.depth + branches.length > NESTING) {
      w.block((end) => {
        for (const { condition, body } of branches) {
          w.at = frame.position(condition.span);
          w.if(this.condition(condition), () => {
            this.block(body);
            w.exit(end);
          });
        }
        this.choice([], otherwise);
      });
    } else {
      const [{ condition, body }, ...rest] = branches;
      w.at = frame.position(condition.span);
      this.depth++;
      if (rest.length === 0 && !otherwise) this.guarded(conjuncts(condition), body);
      else
        w.if(
          this.condition(condition),
          () => this.block(body),
          () => this.choice(rest, otherwise),
        );
      this.depth--;
    }
  }

  /** Where a test needs statements, an inner `if` is cheaper than a flag. */
  private guarded(tests: readonly Expr[], block: Block): void {
    const { w } = this.frame;
    const stages: ReturnType<typeof w.captureValue<IrExpr>>[] = [];
    for (const test of tests) {
      const stage = w.captureValue(() => this.condition(test));
      const last = stages.at(-1);
      if (last && stage.body.length === 0) last.value = binary("and", last.value, stage.value);
      else stages.push(stage);
    }
    const write = (index: number): void => {
      if (index === stages.length) this.block(block);
      else {
        w.append(stages[index].body);
        w.if(stages[index].value, () => write(index + 1));
      }
    };
    write(0);
  }
}

/** The sides of a short chain of `&&`. */
function conjuncts(expr: Expr, most = 4): Expr[] {
  return expr.kind === "binary" && expr.op === "and" && most > 1
    ? [...conjuncts(expr.left, most - 1), expr.right]
    : [expr];
}

function define(frame: Frame, statement: StatementOf<"let">): void {
  const { variable, value } = statement;
  const { start, end } = frame.during(statement);
  const { w, usage, layout } = frame;
  if (variable.role === "global") {
    buildInto(frame, value, layout.homesOf(variable, frame.routine));
    return;
  }
  if (isScalar(variable.type)) {
    const home = layout.local(variable);
    w.set(home.cell, scalar(frame, value));
    frame.bind(variable, [home]);
    return;
  }
  const life = { start: end, end: usage.neededUntil(variable) };
  const isRead = !usage.isEverWritten(variable);
  const isView = isRead && isTuple(value.type) && isSteadyLiteral(frame, value, { ...life, start });
  const source = isView || holderOf(value) ? locate(frame, value).place : undefined;
  if (!isView && source?.every((part) => isHome(part) && !frame.isNeeded(part, end))) {
    frame.bind(variable, source);
    return;
  }
  if (source && isRead && !frame.isWritten(source, life)) {
    frame.bind(
      variable,
      source.map((part) => viewOf(part, (expr) => w.keep(expr, variable.name))),
    );
    return;
  }
  const isResult = usage.returned.has(variable) && frame.result.every((home) => !frame.isNeeded(home, start));
  const homes = isResult ? frame.result : layout.homesOf(variable, frame.routine);
  frame.hold(homes);
  if (source) copy(w, homes, source);
  else buildInto(frame, value, homes);
  frame.bind(variable, homes);
}

/** The variable whose storage the value lies in. A slice is a copy, but one that is only read need not be made. */
function holderOf(expr: Expr): Variable | undefined {
  return expr.kind === "slice" ? holderOf(expr.array) : variableOf(expr);
}

/** Whether the literal holds only scalars, and parts of variables that stay as they are. */
function isSteadyLiteral(frame: Frame, literal: Expr, life: Stretch): boolean {
  const isSteady = (item: Expr): boolean => {
    if (isScalar(item.type) || isSteadyLiteral(frame, item, life)) return true;
    const holder = holderOf(item);
    return holder !== undefined && !frame.isWritten(frame.placeOf(holder), life);
  };
  return literal.kind === "record" && literal.items.every(isSteady);
}

/** The indices, then the value, then the check of the last index. */
function assignScalar(frame: Frame, { target, value }: StatementOf<"assign">): void {
  const { w } = frame;
  const source = w.captureValue(() => scalar(frame, value));
  const isDirect = source.body.length === 0 && indexCount(target) <= 1;
  const { place, checks } = locate(frame, target, isDirect ? "access" : "store");
  w.append(source.body);
  const stored = checks.length > 0 ? w.pin(source.value) : source.value;
  w.append(checks);
  setScalar(w, place[0], stored);
}

function indexCount(expr: Expr): number {
  if (expr.kind === "index") return 1 + indexCount(expr.array);
  return expr.kind === "field" ? indexCount(expr.record) : 0;
}

function update(frame: Frame, { target, op, value, mark, isSafe }: StatementOf<"update">): void {
  const { w } = frame;
  const location = locate(frame, target);
  const [part] = location.place;
  const [left, right] = w.inOrder([() => scalarIn(part), () => scalar(frame, value)]);
  const at = frame.position(mark);
  const result = fitting(binary(op, left, right, at), isSafe);
  const converted = target.type === CHAR ? unary("to_char", result, at) : result;
  const again = w.capture(() => recheck(frame, location, frame.during(value).start, frame.during(value).end));
  const stored = again.length > 0 ? w.pin(converted) : converted;
  w.append(again);
  setScalar(w, part, stored);
}

function evaluate(frame: Frame, expr: Expr): void {
  if (expr.kind === "print") print(frame, expr);
  else if (expr.kind === "push") push(frame, expr);
  else if (expr.kind === "pop") pop(frame, expr);
  else if (expr.kind === "fault") frame.w.add({ kind: "fault", fault: expr.fault });
  else if (expr.kind === "call" && expr.type === NONE) call(frame, expr);
  else if (isScalar(expr.type)) frame.w.pin(scalar(frame, expr));
  else if (variableOf(expr)) locate(frame, expr);
  else built(frame, expr);
}

function leave(frame: Frame, value: Expr | undefined): void {
  if (value && isScalar(value.type)) {
    frame.w.return(scalar(frame, value));
    return;
  }
  if (value) assign(frame, { place: frame.result, checks: [] }, value);
  frame.w.return();
}
