/** Multiplying, dividing, and operations on bits. */
import { binary } from "../../../ir/expr.ts";
import { BINARY, type BinaryOp } from "../../../ir/ops.ts";
import type { Expr } from "../../../ir/program.ts";
import type { Engine, Operation, Part } from "../engine.ts";
import { traceLetters } from "../letters.ts";

function operands(engine: Engine, op: BinaryOp, left: unknown, right: unknown): [Expr, Expr] {
  const [a, b] = [left, right].map((operand) => engine.convert(operand, "int"));
  const outcome = b.kind === "const" && BINARY[op].apply(0, b.value);
  if (outcome === "division by zero") engine.fail("this divides by zero");
  if (outcome === "shift") engine.fail(`${right} is out of range: a shift is by 0 to 31 places`);
  return [a, b];
}

function plain(op: BinaryOp): Operation {
  return (engine, left, right) =>
    traceLetters(
      engine,
      engine.result("int", binary(op, ...operands(engine, op, left, right))),
      op,
      left,
      right,
    );
}

/** Division that rounds down, as Python's does, and its remainder. */
function floored(op: "div" | "rem"): Operation {
  return (engine, left, right) => {
    const [dividend, divisor] = operands(engine, op, left, right);
    const result = engine.cell("int", "result", (b, cell) => {
      const rest = b.let("rest", binary("rem", dividend, divisor));
      b.set(cell, op === "div" ? binary("div", dividend, divisor) : rest);
      const against = (sign: "lt" | "gt", other: "lt" | "gt"): Expr =>
        binary("and", binary(sign, divisor, 0), binary(other, rest, 0));
      b.if(binary("or", against("gt", "lt"), against("lt", "gt")), () =>
        b.set(cell, binary("add", cell, op === "div" ? -1 : divisor)),
      );
    });
    return traceLetters(engine, result, op, left, right);
  };
}

export const arithmetic: Part = {
  mul: plain("mul"),
  product: plain("mul"),
  div: plain("div"),
  rem: plain("rem"),
  floorDiv: floored("div"),
  mod: floored("rem"),
  bitAnd: plain("bit_and"),
  bitOr: plain("bit_or"),
  bitXor: plain("bit_xor"),
  shl: plain("shl"),
  shr: plain("shr"),
};
