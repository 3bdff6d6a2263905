/** From a function to blocks of operations: comparisons become `jz` and `jn`, and division gets its signs right. */
import { NOWHERE } from "../../ir/builder.ts";
import { binary, exact, rangeOf, sameExpr, toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { isComparison } from "../../ir/ops.ts";
import { withRange } from "../../ir/passes/rewrite.ts";
import { div, mul, rem, sub } from "../../ir/primitives/definitions.ts";
import type { Cell, Expr, ExprOf, Position, StatementOf } from "../../ir/program.ts";
import { BOOL, clamp, INT, INT_MAX, INT_MIN, isWithin, NATURAL, type Range } from "../../ir/range.ts";
import { mapExprs, mapOperands, rewriteExpr } from "../../ir/walk.ts";
import { newBlock, setJump } from "../graph/block.ts";
import type { FunctionGraph, IrBlock, Straight } from "../graph/from-ir.ts";
import { type HelperKind, type Helpers, NEGATIVE } from "./helpers.ts";
import type { Operation, OperationBlock, Routine } from "./routine.ts";

export interface SelectOptions {
  /** Integers have no bound, and `div` truncates: the harnesses' rules. */
  readonly wide: boolean;
  /** The bytes that a step is worth. */
  readonly price: number;
  readonly helpers: Helpers;
}

interface Outcomes {
  readonly yes: OperationBlock;
  readonly no: OperationBlock;
  readonly chance: number;
}

const CHANCE_OF_NEGATIVE = 0.03;
/** Testing signs in place takes about this many bytes more than a call of a helper, for each step that it saves. */
const BYTES_PER_STEP_SAVED = 6;

export function select({ func, blocks }: FunctionGraph, options: SelectOptions): Routine {
  return { func, entry: new Selector(options).graph(blocks) };
}

class Selector {
  private readonly blocks = new Map<IrBlock, OperationBlock>();
  private at: Position = NOWHERE;
  private current = this.block();
  private frequency = 0;

  constructor(private readonly options: SelectOptions) {}

  graph(sources: readonly IrBlock[]): OperationBlock {
    const entry = this.current;
    const blockFor = (source: IrBlock): OperationBlock => obtain(this.blocks, source, () => this.block());
    this.at = (sources[0].items[0] ?? sources[0].end).at;
    entry.frequency = sources[0].frequency;
    this.jump(blockFor(sources[0]));
    for (const source of sources) {
      this.current = blockFor(source);
      this.frequency = source.frequency;
      for (const statement of source.items) {
        this.at = statement.at;
        this.statement(statement);
      }
      const { end } = source;
      this.at = end.at;
      if (end.kind === "jump") this.jump(blockFor(end.to));
      else if (end.kind === "branch") {
        this.branch(end.test, { yes: blockFor(end.yes), no: blockFor(end.no), chance: end.chance });
      } else if (end.kind === "return") {
        const value = end.value && this.value(end.value);
        this.current.end = { ...end, value };
      } else if (end.kind === "halt") this.current.end = end;
    }
    return entry;
  }

  private statement(statement: Straight): void {
    if (statement.kind === "set" && isLogical(statement.value)) {
      this.truth(statement.value, statement.cell);
      return;
    }
    let operation = mapExprs(statement, (expr) => this.value(expr)) as Operation;
    if (operation.kind === "store") operation = this.withOneAddress(operation);
    this.current.items.push(operation);
  }

  /** Works out the address once, for a store that also loads from there. */
  private withOneAddress(store: StatementOf<"store">): Operation {
    let index: Expr | undefined;
    const value = rewriteExpr(store.value, (expr) => {
      if (expr.kind !== "load" || !sameExpr(expr.index, store.index)) return expr;
      index ??= this.named(store.index);
      return { ...expr, index };
    });
    return index ? { ...store, index, value } : store;
  }

  private get hot(): boolean {
    return this.frequency * this.options.price > BYTES_PER_STEP_SAVED;
  }

  private block(): OperationBlock {
    return newBlock(this.at);
  }

  private jump(to: OperationBlock): void {
    setJump(this.current, to, this.at);
  }

  private test(op: "jz" | "jn", value: Expr, outcomes: Outcomes): void {
    this.current.end = { kind: "branch", test: { op, value }, ...outcomes, at: this.at };
  }

  private set(cell: Cell, value: Expr): void {
    this.current.items.push({ kind: "set", cell, value, at: this.at });
  }

  /** The value in a form that is cheap to name twice. */
  private named(value: Expr): Expr {
    if (value.kind === "const" || value.kind === "cell") return value;
    const cell = temporary(rangeOf(value));
    this.set(cell, value);
    return toExpr(cell);
  }

  private help(kind: HelperKind, args: Expr[], cell: Cell): Expr {
    const callee = this.options.helpers.for(kind, args, this.at, this.frequency);
    this.current.items.push({ kind: "call", callee, args, cell, at: this.at });
    return toExpr(cell);
  }

  private value(expr: Expr): Expr {
    if (expr.kind === "unary") {
      const difference = sub(expr.op === "not" ? 1 : 0, this.value(expr.operand));
      return withRange(expr.exact ? exact(difference) : difference, rangeOf(expr));
    }
    if (isLogical(expr)) return this.truth(expr, temporary(BOOL));
    const lowered = mapOperands(expr, (operand) => this.value(operand));
    const divides = lowered.kind === "binary" && (lowered.op === "div" || lowered.op === "rem");
    return divides ? withRange(this.division(lowered), rangeOf(lowered)) : lowered;
  }

  private truth(condition: Expr, cell: Cell): Expr {
    const [no, yes, after] = [this.block(), this.block(), this.block()];
    this.branch(condition, { yes, no, chance: 0.5 });
    for (const [value, block] of [no, yes].entries()) {
      this.current = block;
      this.set(cell, toExpr(value));
      this.jump(after);
    }
    this.current = after;
    return toExpr(cell);
  }

  private division(expr: ExprOf<"binary">): Expr {
    const kind = expr.op === "div" ? "div" : "rem";
    const signed = (operand: Expr): boolean => rangeOf(operand).min < 0;
    // With one sign, a floored quotient is a truncated one.
    if (!signed(expr.left) && !signed(expr.right)) return expr;
    if (rangeOf(expr.left).max <= 0 && rangeOf(expr.right).max < 0) return expr;
    if (this.options.wide) {
      if (kind === "div") return expr;
      const [left, right] = [this.named(expr.left), this.named(expr.right)];
      return sub(left, mul(div(left, right), right));
    }
    if (expr.right.kind === "const" && expr.right.value < 0 && expr.right.value > INT_MIN) {
      const result = this.division(binary(kind, expr.left, -expr.right.value) as ExprOf<"binary">);
      return kind === "div" ? sub(0, result) : result;
    }
    const result = temporary(rangeOf(expr));
    if (!this.hot) return this.help(kind, [expr.left, expr.right], result);
    const operands = [this.named(expr.left), this.named(expr.right)];
    const [slow, after] = [this.block(), this.block()];
    for (const operand of operands.filter(signed)) {
      const no = this.block();
      this.test("jn", operand, { yes: slow, no, chance: CHANCE_OF_NEGATIVE });
      this.current = no;
    }
    this.set(result, binary(kind, operands[0], operands[1]));
    this.jump(after);
    this.current = slow;
    const narrowed = (operand: Expr): Expr => (signed(operand) ? withRange(operand, NEGATIVE) : operand);
    this.help(kind, operands.every(signed) ? operands : operands.map(narrowed), result);
    this.jump(after);
    this.current = after;
    return toExpr(result);
  }

  private branch(condition: Expr, straight: Outcomes): void {
    if (condition.kind === "unary" && condition.op === "not") {
      this.branch(condition.operand, opposite(straight));
    } else if (condition.kind === "binary" && (condition.op === "and" || condition.op === "or")) {
      const rest = this.block();
      this.branch(
        condition.left,
        condition.op === "and" ? { ...straight, yes: rest } : { ...straight, no: rest },
      );
      this.current = rest;
      this.branch(condition.right, straight);
    } else if (condition.kind === "binary" && isComparison(condition.op)) {
      const { op, left, right } = condition;
      if (op === "eq" || op === "ne") this.equal(left, right, op === "eq" ? straight : opposite(straight));
      else if (op === "lt" || op === "ge")
        this.less(left, right, op === "lt" ? straight : opposite(straight));
      else this.less(right, left, op === "gt" ? straight : opposite(straight));
    } else {
      this.test("jz", this.value(condition), opposite(straight));
    }
  }

  private equal(left: Expr, right: Expr, outcomes: Outcomes): void {
    const divisible =
      left.kind === "binary" && left.op === "rem" && right.kind === "const" && right.value === 0;
    // However `mod` rounds, it gives 0 for the same operands.
    if (divisible && this.options.wide)
      this.test("jz", rem(this.value(left.left), this.value(left.right)), outcomes);
    // A difference may pass 32 bits, but is 0 or not at any width.
    else this.test("jz", exact(sub(this.value(left), this.value(right))), outcomes);
  }

  private less(left: Expr, right: Expr, outcomes: Outcomes): void {
    const range = rangeOf(left);
    if (left.kind === "const" && left.value < INT_MAX && right.kind !== "const") {
      this.less(right, toExpr(left.value + 1), opposite(outcomes));
    } else if (
      right.kind === "const" &&
      !differenceFits(range, rangeOf(right)) &&
      right.value === range.max
    ) {
      this.equal(left, right, opposite(outcomes));
    } else if (
      right.kind === "const" &&
      !differenceFits(range, rangeOf(right)) &&
      right.value === range.min + 1
    ) {
      this.equal(left, toExpr(range.min), outcomes);
    } else {
      this.compare(this.value(left), this.value(right), outcomes);
    }
  }

  /** Tests `left - right < 0`. Where that may not fit, the signs are tested first: like signs always fit. */
  private compare(leftValue: Expr, rightValue: Expr, outcomes: Outcomes): void {
    const [leftRange, rightRange] = [rangeOf(leftValue), rangeOf(rightValue)];
    if (this.options.wide || differenceFits(leftRange, rightRange)) {
      this.test("jn", exact(sub(leftValue, rightValue)), outcomes);
      return;
    }
    const simple = leftValue.kind === "cell" || rightValue.kind === "cell";
    if (hasBothSigns(leftRange) && hasBothSigns(rightRange) && !(this.hot && simple)) {
      this.test("jn", this.help("compare", [leftValue, rightValue], temporary(INT)), outcomes);
      return;
    }
    const [left, right] = [this.named(leftValue), this.named(rightValue)];
    const subtracting = this.block();
    const decide = (a: Range, b: Range): OperationBlock => {
      if (a.min > b.max) return outcomes.no;
      if (a.max < b.min) return outcomes.yes;
      if (differenceFits(a, b)) return subtracting;
      const onLeft = hasBothSigns(a) && (a.min <= b.min || !hasBothSigns(b));
      const [yes, no] = halves(onLeft ? a : b).map((half) => (onLeft ? decide(half, b) : decide(a, half)));
      const value = onLeft ? left : right;
      const block = this.block();
      block.end = {
        kind: "branch",
        test: { op: "jn", value },
        yes,
        no,
        chance: CHANCE_OF_NEGATIVE,
        at: this.at,
      };
      return block;
    };
    this.jump(decide(leftRange, rightRange));
    this.current = subtracting;
    this.test("jn", sub(left, right), outcomes);
  }
}

function isLogical(expr: Expr): boolean {
  return expr.kind === "binary" && (isComparison(expr.op) || expr.op === "and" || expr.op === "or");
}

function temporary(range: Range): Cell {
  return { name: "temporary", global: false, range };
}

function opposite({ yes, no, chance }: Outcomes): Outcomes {
  return { yes: no, no: yes, chance: 1 - chance };
}

function differenceFits(a: Range, b: Range): boolean {
  return isWithin({ min: a.min - b.max, max: a.max - b.min }, INT);
}

function hasBothSigns({ min, max }: Range): boolean {
  return min < 0 && max >= 0;
}

function halves(range: Range): Range[] {
  return [clamp(range, NEGATIVE), clamp(range, NATURAL)];
}
