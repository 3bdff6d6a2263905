/** Works out the value of a `const`. */
import { BINARY, type FaultKind, UNARY } from "../../ir/ops.ts";
import { LIMITS } from "../limits.ts";
import { type Problem, Refusal, type Report, type Span } from "../source.ts";
import { recordOf } from "./build.ts";
import type { Expr, Value, Variable } from "./tree.ts";

class NotConstant {
  /** No problem is given if it has been reported already. */
  constructor(readonly problem?: Problem) {}
}

/** One for a program, since the limit is on all its constants together. */
export class ConstantEvaluator {
  private room: number = LIMITS.constantSize;
  /** Of the blocks and patterns inside constants. */
  private readonly locals = new Map<Variable, Value>();

  value(expr: Expr, report: Report): Value | undefined {
    try {
      return this.evaluate(expr);
    } catch (thrown) {
      if (!(thrown instanceof NotConstant)) throw thrown;
      if (thrown.problem) report(thrown.problem.span, thrown.problem.message, thrown.problem.hint);
      return undefined;
    }
  }

  private evaluate(expr: Expr): Value {
    const { span } = expr;
    switch (expr.kind) {
      case "constant":
        return expr.value;
      case "unary":
        return outcome(UNARY[expr.op].apply(this.evaluate(expr.operand) as number), span);
      case "binary": {
        const left = this.evaluate(expr.left) as number;
        if (expr.op === (left ? "or" : "and")) return left;
        return outcome(BINARY[expr.op].apply(left, this.evaluate(expr.right) as number), expr.mark);
      }
      case "compare":
        return outcome(
          BINARY[expr.op].apply(order(this.evaluate(expr.left), this.evaluate(expr.right)), 0),
          span,
        );
      case "index":
        return this.items(expr.array)[this.evaluate(expr.index) as number] ?? outcome("index", span);
      case "field":
        return this.items(expr.record)[expr.field];
      case "len":
        return this.items(expr.array).length;
      case "join":
        return this.limited(
          expr.items.map((item) => this.evaluate(item)),
          span,
        ).flat();
      case "list":
        return this.limited(
          expr.items.map((item) => this.evaluate(item)),
          span,
        );
      case "record":
        return this.limited(
          expr.fields.map((_, field) => this.evaluate(expr.items[expr.fields.indexOf(field)])),
          span,
        );
      case "repeat": {
        const [item, count] = [this.evaluate(expr.item), this.evaluate(expr.count) as number];
        if (count < 0) outcome("index", span);
        return this.limited(new Array(Math.min(count, LIMITS.constantSize + 1)).fill(item), span);
      }
      case "variant":
        return this.evaluate(recordOf(expr));
      case "range": {
        const [start, end] = [this.evaluate(expr.start) as number, this.evaluate(expr.end) as number];
        const length = Math.min(end - start + Number(expr.inclusive), LIMITS.constantSize + 1);
        return this.limited(
          Array.from({ length }, (_, i) => start + i),
          span,
        );
      }
      case "slice": {
        const items = this.items(expr.array);
        const [start, end] = [expr.start, expr.end].map(
          (bound) => (bound ? this.evaluate(bound) : items.length) as number,
        );
        if (start < 0 || start > end || end > items.length) outcome("index", span);
        return this.limited(items.slice(start, end), span);
      }
      case "choice":
        return this.evaluate(
          expr.branches.find(({ condition }) => this.evaluate(condition))?.value ?? (expr.otherwise as Expr),
        );
      case "block":
        for (const statement of expr.statements) {
          if (statement.kind !== "let") refuse("run a statement", statement.span);
          this.locals.set(statement.variable, this.evaluate(statement.value));
        }
        return expr.value ? this.evaluate(expr.value) : refuse("run a statement", span);
      case "variable":
        return this.locals.get(expr.variable) ?? refuse("use a variable", span);
      case "error":
        throw new NotConstant();
      default:
        return refuse("call a function", span);
    }
  }

  private items(expr: Expr): readonly Value[] {
    return this.evaluate(expr) as readonly Value[];
  }

  private limited(values: Value[], span: Span): Value[] {
    const count = (value: Value): void => {
      if (typeof value !== "number" && value.length > 0) value.forEach(count);
      else if (--this.room < 0) {
        const message = `the constants hold more than ${LIMITS.constantSize} numbers`;
        throw new Refusal({ span, message, hint: "declare a large one with `let`" });
      }
    };
    count(values);
    return values;
  }
}

/** The value of a literal that holds nothing but constants. */
export function literalValue(expr: Expr): Value | undefined {
  if (expr.kind === "constant") return expr.value;
  if (expr.kind !== "list" && expr.kind !== "record") return undefined;
  const values: Value[] = new Array(expr.items.length);
  for (const [i, item] of expr.items.entries()) {
    const value = literalValue(item);
    if (value === undefined) return undefined;
    values[expr.kind === "record" ? expr.fields[i] : i] = value;
  }
  return values;
}

function refuse(what: string, span: Span): never {
  const hint = "declare it with `let`, and it is worked out when the program runs";
  throw new NotConstant({ span, message: `a constant cannot ${what}`, hint });
}

function outcome(result: number | FaultKind, span: Span): number {
  if (typeof result === "number") return result;
  throw new NotConstant({ span, message: `this constant has a fault: ${result}` });
}

function order(a: Value, b: Value): number {
  if (typeof a === "number" || typeof b === "number") return Math.sign((a as number) - (b as number));
  for (let i = 0; i < a.length && i < b.length; i++) {
    const found = order(a[i], b[i]);
    if (found !== 0) return found;
  }
  return Math.sign(a.length - b.length);
}
