/**
 * Stack code for expressions. `held` lists the cells whose values lie on top of the stack, topmost last; the
 * code uses them up, and loads any other cell from memory. Only `:` and `\` reach into the stack, so there may
 * be no such code, and then the result is undefined.
 */
import { mentions } from "../../ir/analysis/variables.ts";
import { rangeOf, toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { isComparison, MIRRORED } from "../../ir/ops.ts";
import type { ArrayVar, Cell, Expr, ExprOf } from "../../ir/program.ts";
import { BOOL, INT_MAX, INT_MIN, isWithin } from "../../ir/range.ts";
import { RETURN_ADDRESS, shortest, type Test, testFor } from "./code.ts";
import type { Constants } from "./constants.ts";
import type { Abilities } from "./dialects.ts";
import type { Memory } from "./memory.ts";

export type Held = readonly Cell[];

/** Code that leaves two values, with the second on top or with the first. */
interface Pair {
  readonly straight: string;
  readonly swapped: string;
}

export const INSTRUCTIONS: Partial<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  rem: "%",
};

/** The operand that stands for a `RETURN_ADDRESS`. */
export const ADDRESS_TO_COME = toExpr(0);

export class Expressions {
  private readonly known = new Map<Expr, { held: Held; code: string | undefined }[]>();

  /** `scratch` holds a divisor for a moment. */
  constructor(
    private readonly memory: Memory,
    private readonly constants: Constants,
    private readonly abilities: Abilities,
    private readonly scratch: Cell,
  ) {}

  value(expr: Expr, held: Held): string | undefined {
    const known = obtain(this.known, expr, () => []);
    const found = known.find((entry) => sameCells(entry.held, held));
    if (found) return found.code;
    const code = this.generate(expr, held);
    known.push({ held, code });
    return code;
  }

  /** Leaves the values in order. Only the first two can use held cells. */
  values(exprs: readonly Expr[], held: Held): string | undefined {
    if (exprs.length < 2) return exprs.length === 0 ? "" : this.value(exprs[0], held);
    const [first, second, ...rest] = exprs;
    if (rest.some((expr) => heldIn(expr, held).length > 0)) return undefined;
    return this.pair(first, second, held)?.straight.concat(...rest.map((expr) => this.plain(expr)));
  }

  storeElement(array: ArrayVar, index: Expr, value: Expr, held: Held): string | undefined {
    const alone = heldIn(index, held).length === 0;
    const operands = alone ? this.value(value, held) : this.pair(value, index, held)?.straight;
    return operands?.concat(this.memory.storeElement(array, alone ? this.plain(index) : "", alone));
  }

  /** Ways to test a truth value. There are none if the held cells cannot be reached. */
  tests(expr: Expr, held: Held): Test[] {
    if (expr.kind === "unary" && expr.op === "not") return opposite(this.tests(expr.operand, held));
    if (expr.kind !== "binary") return this.nonzero(expr, held);
    const { op, left, right } = expr;
    if (left.kind === "const" && right.kind !== "const" && isComparison(op)) {
      return this.tests({ ...expr, op: MIRRORED[op], left: right, right: left }, held);
    }
    switch (op) {
      case "gt":
        return this.greater(left, right, held);
      case "le":
        return opposite(this.greater(left, right, held));
      case "lt":
        return this.less(left, right, held);
      case "ge":
        return opposite(this.less(left, right, held));
      case "ne":
        return this.different(left, right, held);
      case "eq":
        return opposite(this.different(left, right, held));
      case "and":
        return testOf(this.commuting(left, right, held, "*"), true);
      case "or":
        return testOf(this.commuting(left, right, held, "+"), false);
      default:
        return this.nonzero(expr, held);
    }
  }

  private plain(expr: Expr): string {
    return this.value(expr, []) as string;
  }

  private generate(expr: Expr, held: Held): string | undefined {
    switch (expr.kind) {
      case "const":
        return expr === ADDRESS_TO_COME ? RETURN_ADDRESS : this.constants.push(expr.value);
      case "cell":
        return held.length > 0 ? "" : this.memory.load(expr.cell);
      case "load": {
        const index = this.value(expr.index, held);
        return index === undefined
          ? undefined
          : this.memory.loadElement(expr.array, index, held.length === 0);
      }
      case "unary":
        if (expr.op === "not") return this.truth(expr, held);
        return this.pair(toExpr(0), expr.operand, held)?.straight.concat("-");
      case "binary":
        return INSTRUCTIONS[expr.op] ? this.arithmetic(expr, held) : this.truth(expr, held);
      default:
        throw new Error("a length was not lowered");
    }
  }

  private truth(expr: Expr, held: Held): string | undefined {
    const tests = this.tests(expr, held);
    return tests.length > 0 ? testFor(tests, true, true) : undefined;
  }

  private arithmetic({ op, left, right }: ExprOf<"binary">, held: Held): string | undefined {
    if (right.kind === "const" && (op === "add" || (op === "sub" && right.value !== INT_MIN))) {
      return this.value(left, held)?.concat(this.constants.add(op === "add" ? right.value : -right.value));
    }
    const instruction = INSTRUCTIONS[op] as string;
    if (op === "add" || op === "mul") return this.commuting(left, right, held, instruction);
    const pair = this.pair(left, right, held);
    if (
      op !== "rem" ||
      this.abilities.signedRemainder ||
      (rangeOf(left).min >= 0 && rangeOf(right).min >= 0)
    ) {
      return pair?.straight.concat(instruction);
    }
    // Interpreters differ on `%` of a negative number, but all truncate `/`.
    if (!pair) return undefined;
    const remainder = (divisor: string): string => `:${divisor}/${divisor}*-`;
    const ways = [
      pair.straight + this.memory.store(this.scratch) + remainder(this.memory.load(this.scratch)),
    ];
    if (heldIn(right, held).length === 0) ways.push(this.value(left, held) + remainder(this.plain(right)));
    return shortest(ways);
  }

  private nonzero(expr: Expr, held: Held): Test[] {
    // A floored remainder is 0 just when a truncated one is.
    if (expr.kind === "binary" && expr.op === "rem" && !this.abilities.unbounded) {
      return testOf(this.pair(expr.left, expr.right, held)?.straight.concat("%"), false).concat(
        testOf(this.value(expr, held), isWithin(rangeOf(expr), BOOL)),
      );
    }
    return testOf(this.value(expr, held), isWithin(rangeOf(expr), BOOL));
  }

  private greater(left: Expr, right: Expr, held: Held): Test[] {
    const tests = this.above(left, right, held);
    if (right.kind !== "const") return tests;
    if (right.value < INT_MAX) tests.push(...opposite(this.above(toExpr(right.value + 1), left, held)));
    if (right.value === 0 && rangeOf(left).min >= 0) tests.push(...this.nonzero(left, held));
    return tests;
  }

  private less(left: Expr, right: Expr, held: Held): Test[] {
    if (right.kind !== "const" || right.value === INT_MIN) return this.above(right, left, held);
    return opposite(this.greater(left, toExpr(right.value - 1), held));
  }

  /** A difference may pass 32 bits, but is 0 or not at any width. */
  private different(left: Expr, right: Expr, held: Held): Test[] {
    if (right.kind !== "const") return testOf(this.commuting(left, right, held, "-"), false);
    const { min, max } = rangeOf(left);
    const difference = this.value(left, held)?.concat(this.constants.push(right.value), "-");
    return [
      ...(right.value === 0 ? this.nonzero(left, held) : testOf(difference, false)),
      ...(right.value === min ? this.greater(left, right, held) : []),
      ...(right.value === max ? this.less(left, right, held) : []),
    ];
  }

  private above(upper: Expr, lower: Expr, held: Held): Test[] {
    return testOf(this.pair(upper, lower, held)?.straight.concat("`"), true);
  }

  private commuting(left: Expr, right: Expr, held: Held, instruction: string): string | undefined {
    const pair = this.pair(left, right, held);
    return pair && shortest([pair.straight, pair.swapped]) + instruction;
  }

  private pair(first: Expr, second: Expr, held: Held): Pair | undefined {
    const [inFirst, inSecond] = [heldIn(first, held), heldIn(second, held)];
    const [a, b] = [this.value(first, inFirst), this.value(second, inSecond)];
    if (a === undefined || b === undefined) return undefined;
    if (a === b && sameCells(inFirst, inSecond)) return { straight: `${a}:`, swapped: `${a}:` };
    if (held.length === 0) return { straight: a + b, swapped: b + a };
    if (inSecond.length === 0) return { straight: a + b, swapped: `${a}${b}\\` };
    if (inFirst.length === 0) return { straight: `${b}${a}\\`, swapped: b + a };
    if (held.length === 1) {
      return { straight: `:${a && `${a}\\`}${b}`, swapped: `:${b && `${b}\\`}${a}` };
    }
    if (inFirst.length > 1 || inSecond.length > 1) return undefined;
    const firstIsOnTop = inFirst[0] === held[1];
    const [upper, lower] = firstIsOnTop ? [a, b] : [b, a];
    const kept = lower === "" ? upper : `${upper}\\${lower}\\`;
    const turned = `${upper}\\${lower}`;
    return firstIsOnTop ? { straight: turned, swapped: kept } : { straight: kept, swapped: turned };
  }
}

function heldIn(expr: Expr, held: Held): Held {
  return held.filter((cell) => mentions(expr, (variable) => variable === cell));
}

function sameCells(a: Held, b: Held): boolean {
  return a.length === b.length && a.every((cell, index) => cell === b[index]);
}

function testOf(code: string | undefined, boolean: boolean): Test[] {
  return code === undefined ? [] : [{ code, sense: true, boolean }];
}

function opposite(tests: readonly Test[]): Test[] {
  return tests.map((test) => ({ ...test, sense: !test.sense }));
}
