/**
 * Decides how a program deals with bytes above 127. To learn such a byte's value, or to print one from its
 * value, the program's text must hold that byte. It is then not UTF-8, which Debian's interpreter refuses.
 * So the text stays ASCII unless the program shows that it works with such values.
 *
 * In an ASCII text a high byte of input is opaque: it can be stored, printed, and compared with ASCII. Any
 * other use of one stops the program with an error, so the choice here never makes a result wrong.
 */
import type { Variable } from "../../ir/analysis/variables.ts";
import { rangeOf } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import { isComparison, readsNumber } from "../../ir/ops.ts";
import type { Expr, Func, Program, Statement } from "../../ir/program.ts";
import { exprsOf, functionsOf, operandsOf, walkBody, walkExpr } from "../../ir/walk.ts";

export interface ByteHandling {
  /** A high byte of input is read as its value, as an opaque byte, or as 128 where nothing can tell. */
  readonly input: "exact" | "opaque" | "blurred";
  /** Whether the table of printers has every byte. */
  readonly output: "full" | "ascii";
  /** Whether the value may be an opaque byte. */
  isOpaque(expr: Expr): boolean;
  /** Whether the value may be a number above 127. */
  isHigh(expr: Expr): boolean;
}

export const ASCII_MAX = 127;

/** To add or subtract one of these makes, or takes apart, a digit or a letter. */
const ASCII_OFFSETS = new Set([32, 48, 55, 64, 65, 87, 96, 97]);

/** Where a value above 127 can come from: a byte of input, a sum that is likely ASCII, or any other number. */
type Origin = "input" | "offset" | "number";
type Holder = Variable | Func;

export function isAscii(expr: Expr): boolean {
  return rangeOf(expr).max <= ASCII_MAX;
}

/** `always` makes every use of a high byte work, whatever the text then holds. */
export function byteHandling(program: Program, always: boolean): ByteHandling {
  const statements = functionsOf(program).flatMap((func) => {
    const found: [Func, Statement][] = [];
    walkBody(func.body, (statement) => found.push([func, statement]));
    return found;
  });
  const origins = new Origins(statements);
  const isInput = (expr: Expr): boolean => origins.has(expr, "input");
  const isHigh = (expr: Expr): boolean => origins.has(expr, "offset") || origins.has(expr, "number");

  let wide = always;
  let inspects = false;
  let echoes = false;
  let writesHigh = false;
  for (const [, statement] of statements) {
    const exprs = exprsOf(statement);
    if (statement.kind === "write_text") wide ||= statement.bytes.some((byte) => byte > ASCII_MAX);
    if (statement.kind === "store") inspects ||= isInput(statement.index);
    if ((statement.kind === "write_int" || statement.kind === "divmod") && exprs.some(isInput)) {
      [wide, inspects] = [true, true];
    }
    if (statement.kind === "write_byte") {
      wide ||= origins.has(statement.value, "number");
      echoes ||= isInput(statement.value);
      writesHigh ||= statement.value.kind !== "const" && isHigh(statement.value);
    }
    for (const root of exprs) {
      walkExpr(root, (expr) => {
        const operands = operandsOf(expr);
        if (!operands.some(isInput)) return;
        const compares = expr.kind === "binary" && isComparison(expr.op);
        if (compares && operands.some(isAscii)) return;
        inspects = true;
        if (compares) wide ||= operands.some((operand) => operand.kind === "const");
        else wide ||= expr.kind !== "load" && !origins.isOffset(expr);
      });
    }
  }

  const exact = wide && (inspects || (echoes && writesHigh));
  const input = exact ? "exact" : inspects || echoes ? "opaque" : "blurred";
  return {
    input,
    output: wide && (writesHigh || (exact && echoes)) ? "full" : "ascii",
    isOpaque: (expr) => input === "opaque" && isInput(expr),
    isHigh,
  };
}

/** Follows values through copies, with no regard to the order of statements. */
class Origins {
  private readonly holders = {
    input: new Set<Holder>(),
    offset: new Set<Holder>(),
    number: new Set<Holder>(),
  };
  private readonly copies = new Map<Holder, Holder[]>();

  constructor(statements: readonly [Func, Statement][]) {
    // What counts as an offset depends on what is input, which is known after the first round.
    for (const origins of [["input"], ["offset", "number"]] as const) {
      for (const origin of origins) this.holders[origin].clear();
      for (const [func, statement] of statements) this.note(func, statement);
      for (const reached of origins.map((origin) => this.holders[origin])) {
        for (const holder of reached) for (const next of this.copies.get(holder) ?? []) reached.add(next);
      }
    }
  }

  has(expr: Expr, origin: Origin): boolean {
    const source = this.sourceOf(expr);
    return typeof source === "object" ? this.holders[origin].has(source) : source === origin;
  }

  /** Whether it is a sum that moves a byte of input, or that makes a digit or a letter. */
  isOffset(expr: Expr): boolean {
    if (expr.kind !== "binary" || (expr.op !== "add" && expr.op !== "sub")) return false;
    return operandsOf(expr).some((operand) => {
      if (operand.kind === "const") return ASCII_OFFSETS.has(Math.abs(operand.value));
      return operand.kind === "binary" ? this.isOffset(operand) : this.has(operand, "input");
    });
  }

  private sourceOf(expr: Expr): Holder | Origin | undefined {
    if (isAscii(expr)) return undefined;
    if (expr.kind === "cell") return expr.cell;
    if (expr.kind === "load") return expr.array;
    return this.isOffset(expr) ? "offset" : "number";
  }

  private note(func: Func, statement: Statement): void {
    switch (statement.kind) {
      case "set":
        this.flow(this.sourceOf(statement.value), statement.cell);
        break;
      case "store":
      case "push":
        this.flow(this.sourceOf(statement.value), statement.array);
        break;
      case "pop":
        this.flow(statement.array, statement.cell);
        break;
      case "divmod":
        for (const cell of [statement.quotient, statement.remainder]) this.flow("number", cell);
        break;
      case "read":
        this.flow(readsNumber(statement.what) ? "number" : "input", statement.cell);
        break;
      case "read_line":
        this.flow("input", statement.array);
        break;
      case "call":
        for (const [index, arg] of statement.args.entries()) {
          this.flow(this.sourceOf(arg), statement.callee.params[index]);
        }
        this.flow(statement.callee, statement.cell);
        break;
      case "return":
        this.flow(statement.value && this.sourceOf(statement.value), func);
        break;
    }
  }

  private flow(source: Holder | Origin | undefined, target: Holder | undefined): void {
    if (!source || !target || ("range" in target && target.range.max <= ASCII_MAX)) return;
    if (typeof source === "string") this.holders[source].add(target);
    else obtain(this.copies, source, () => []).push(target);
  }
}
