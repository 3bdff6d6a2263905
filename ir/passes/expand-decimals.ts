/** Spells out each `push_int` that has not become a `write_int`. Its digits come lowest first, so they wait on a stack. */
import type { Builder } from "../builder.ts";
import { lengthOf, rangeOf, toExpr, unary } from "../expr.ts";
import { add, Definitions, div, eq, lt, ne, rem } from "../primitives/definitions.ts";
import { MINUS, NINE, ZERO } from "../primitives/input.ts";
import { faultIfOverflows } from "../primitives/overflow.ts";
import type { ArrayVar, Cell, Program } from "../program.ts";
import { GREATEST_BOUND, INT, magnitude, UNBOUNDED } from "../range.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, rewriteProgram } from "./rewrite.ts";

export function expandDecimals(program: Program, { target }: PassOptions): boolean {
  const stack: ArrayVar = { name: "digits", range: { min: MINUS, max: NINE }, maxLength: target.maxLength };
  const definitions = new Definitions();
  const build = (b: Builder, [number]: readonly Cell[]): void => {
    const negative = b.let("negative", lt(number, 0), { min: 0, max: 1 });
    b.clear(stack);
    b.loop((digits) => {
      const digit = b.let("digit", rem(number, 10), { min: -9, max: 9 });
      b.set(number, div(number, 10));
      b.if(lt(digit, 0), () => b.set(digit, unary("neg", digit)));
      b.push(stack, add(digit, ZERO));
      b.exitIf(eq(number, 0), digits);
    });
    b.if(negative, () => b.push(stack, MINUS));
  };
  const definition = { name: "to_string", params: { number: target.exactIntegers ? UNBOUNDED : INT }, build };
  return rewriteProgram(program, (statement) => {
    if (statement.kind !== "push_int") return statement;
    return inPlaceOf(statement, (b) => {
      const number = b.let("number", statement.value, rangeOf(statement.value));
      if (target.floatDivision && magnitude(number.range) > GREATEST_BOUND)
        faultIfOverflows(b, toExpr(number));
      definitions.call(b, definition, number);
      b.while(ne(lengthOf(stack), 0), () => {
        const digit = b.cell("digit", stack.range);
        b.pop(stack, digit);
        b.push(statement.array, digit);
      });
    });
  });
}
