/** IR expressions as lambda terms in which the state is free. */
import { rangeOf } from "../../ir/expr.ts";
import { type Comparison, isComparison, MIRRORED } from "../../ir/ops.ts";
import type { Expr, ExprOf } from "../../ir/program.ts";
import { INT_MAX, INT_MIN, magnitude, type Range } from "../../ir/range.ts";
import { isAscii } from "./high-bytes.ts";
import type { RoutineName } from "./routines/index.ts";
import type { Scope } from "./scope.ts";
import { holdsTruth } from "./state.ts";
import { apply, code, FALSE, FIRST, K, SECOND, STATE, type Term, TRUE } from "./term.ts";

/** A truth value. To turn one round costs nothing until it is used. */
export interface Test {
  readonly term: Term;
  readonly negated: boolean;
}

export function choose({ term, negated }: Test, yes: Term, no: Term): Term {
  return negated ? apply(term, no, yes) : apply(term, yes, no);
}

function opposite({ term, negated }: Test): Test {
  return { term, negated: !negated };
}

function truthOf(test: Test): Term {
  return test.negated ? choose(test, TRUE, FALSE) : test.term;
}

export function isNatural(expr: Expr): boolean {
  return rangeOf(expr).min >= 0;
}

function constantOf(expr: Expr): number | undefined {
  return expr.kind === "const" ? expr.value : undefined;
}

/** The routines take time by the length of their first operand. A constant first also leaves a plain change. */
function shorterFirst(left: Expr, right: Expr): [Expr, Expr] {
  return magnitude(rangeOf(left)) < magnitude(rangeOf(right)) ? [left, right] : [right, left];
}

export class Expressions {
  constructor(private readonly scope: Scope) {}

  /** The value as a cell of this range holds it. */
  storedAs(range: Range, expr: Expr): Term {
    return holdsTruth(range) ? truthOf(this.test(expr)) : this.copy(expr);
  }

  /** Changes a value that is 0 or 1 from one way of holding it to the other. */
  converted(value: Term, fromTruth: boolean, toTruth: boolean): Term {
    if (fromTruth === toTruth) return value;
    return toTruth
      ? this.scope.call("isOdd", value)
      : apply(value, this.scope.constant(1), this.scope.constant(0));
  }

  /** A number, or else an opaque byte. */
  copy(expr: Expr): Term {
    const { scope } = this;
    switch (expr.kind) {
      case "const":
        return scope.constant(expr.value);
      case "cell":
        return this.converted(scope.get(expr.cell), holdsTruth(expr.cell.range), false);
      case "length":
        return apply(scope.get(expr.array), FIRST);
      case "load":
        return apply(scope.get(expr.array), SECOND, this.number(expr.index));
      case "unary":
        return expr.op === "neg"
          ? this.scope.call("negate", this.number(expr.operand))
          : this.testAsNumber(expr);
      case "binary":
        return scope.placed(expr.at, () => this.arithmetic(expr));
    }
  }

  number(expr: Expr): Term {
    return this.scope.unit.bytes.isOpaque(expr) ? this.scope.call("known", this.copy(expr)) : this.copy(expr);
  }

  /** For an expression that is 0 or 1. */
  test(expr: Expr): Test {
    const plain = (term: Term): Test => ({ term, negated: false });
    if (expr.kind === "const") return plain(expr.value ? TRUE : FALSE);
    if (expr.kind === "cell" && holdsTruth(expr.cell.range)) return plain(this.scope.get(expr.cell));
    if (expr.kind === "unary" && expr.op === "not") return opposite(this.test(expr.operand));
    if (expr.kind === "binary" && isComparison(expr.op))
      return this.comparison(expr.op, expr.left, expr.right);
    if (expr.kind !== "binary" || (expr.op !== "and" && expr.op !== "or")) {
      return plain(this.scope.call("isOdd", this.number(expr)));
    }
    const [left, right] = [this.test(expr.left), this.test(expr.right)];
    const settled = apply(K, (expr.op === "or") !== right.negated ? TRUE : FALSE);
    const chosen = choose(expr.op === "and" ? left : opposite(left), code(right.term), settled);
    return { term: apply(chosen, STATE), negated: right.negated };
  }

  /** The pair of the quotient and the remainder. */
  division(left: Expr, right: Expr): Term {
    const name = isNatural(left) && isNatural(right) ? "divideNaturals" : "divide";
    return this.scope.call(name, this.number(right), this.number(left));
  }

  private testAsNumber(expr: Expr): Term {
    return choose(this.test(expr), this.scope.constant(1), this.scope.constant(0));
  }

  private comparison(op: Comparison, left: Expr, right: Expr): Test {
    if (left.kind === "const" && right.kind !== "const") return this.comparison(MIRRORED[op], right, left);
    if (op === "ne") return opposite(this.comparison("eq", left, right));
    if (op === "ge" || op === "gt") return opposite(this.comparison(op === "ge" ? "lt" : "le", left, right));
    const constant = constantOf(right);
    if (op === "eq" && (constant === 0 || constant === 1)) {
      const bit = this.lowestBit(left) ?? (holdsTruth(rangeOf(left)) ? this.test(left) : undefined);
      if (bit && (constant === 0 || isNatural(left))) return constant === 0 ? opposite(bit) : bit;
    }
    const side = (expr: Expr, other: Expr): Term =>
      this.scope.unit.bytes.isOpaque(expr) && isAscii(other)
        ? this.scope.call("blurred", this.copy(expr))
        : this.number(expr);
    const a = side(left, right);
    const found = (name: RoutineName, ...rest: Term[]): Test => ({
      term: this.scope.call(name, a, ...rest),
      negated: false,
    });
    const bound = constant === undefined || op === "eq" ? undefined : constant + +(op === "le");
    if (bound === 0) return found("isNegative");
    if (op === "eq" ? constant === 0 : bound === 1 && isNatural(left)) return found("isZero");
    const b = side(right, left);
    if (this.scope.unit.strategy.subtracts) {
      // a ≤ b is the opposite of b - a < 0.
      const difference = op === "le" ? this.scope.call("subtract", a, b) : this.scope.call("subtract", b, a);
      return {
        term: this.scope.call(op === "eq" ? "isZero" : "isNegative", difference),
        negated: op === "le",
      };
    }
    return op === "eq" ? found("equal", b) : found("order", b, op === "le" ? TRUE : FALSE);
  }

  /** Whether `x % 2` or `x & 1` is other than 0. */
  private lowestBit(expr: Expr): Test | undefined {
    if (expr.kind !== "binary") return undefined;
    const constant = constantOf(expr.right);
    const matches = (expr.op === "rem" && constant === 2) || (expr.op === "bit_and" && constant === 1);
    return matches ? { term: this.scope.call("isOdd", this.number(expr.left)), negated: false } : undefined;
  }

  private arithmetic(expr: ExprOf<"binary">): Term {
    const { op, left, right } = expr;
    const constant = constantOf(right);
    const commuted = (name: RoutineName): Term =>
      this.scope.call(name, ...shorterFirst(left, right).map((operand) => this.number(operand)));
    const onLeft = (name: RoutineName): Term => this.scope.call(name, this.number(left));
    const bit = isNatural(expr) ? this.lowestBit(expr) : undefined;
    if (bit) return this.converted(bit.term, true, false);
    switch (op) {
      case "add":
      case "sub":
        if (constant === 1 || constant === -1) {
          return onLeft((op === "add") === (constant === 1) ? "increment" : "decrement");
        }
        if (op === "add") return commuted("add");
        if (constant !== undefined)
          return this.scope.call("add", this.scope.constant(0 - constant), this.number(left));
        return this.scope.call("subtract", this.number(right), this.number(left));
      case "mul":
        if (constant === 2 || constant === 10) return onLeft(constant === 2 ? "double" : "timesTen");
        return commuted("multiply");
      case "div":
        return constant === 2 && isNatural(left) ? onLeft("half") : apply(this.division(left, right), FIRST);
      case "rem":
        return apply(this.division(left, right), SECOND);
      case "bit_and":
        return commuted("and");
      case "bit_or":
        return commuted("or");
      case "bit_xor":
        return commuted("xor");
      case "shr":
        return constant === 1 ? onLeft("half") : this.shifted("half", left, right);
      case "shl": {
        const { min, max } = rangeOf(left);
        const scale = 2 ** Math.min(31, rangeOf(right).max);
        const exact = constant === 1 ? onLeft("double") : this.shifted("double", left, right);
        return min * scale >= INT_MIN && max * scale <= INT_MAX ? exact : this.scope.call("wrap", exact);
      }
      default:
        return this.testAsNumber(expr);
    }
  }

  private shifted(step: RoutineName, value: Expr, count: Expr): Term {
    return this.scope.call("repeat", this.number(count), this.scope.call(step), this.number(value));
  }
}
