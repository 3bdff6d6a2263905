/** Integers in and out. */
import { binary, negation, toExpr, unary } from "../../../ir/expr.ts";
import { BOOL, BYTE } from "../../../ir/range.ts";
import type { Part } from "../engine.ts";

export const decimal: Part = {
  readInt: (engine, name) =>
    engine.cell("int", "variable", (b, cell) => b.read("int", cell), engine.name(name)),
  /** Python's `int(input())`: a line that holds one number, with any blanks round it. */
  readIntLine: (engine) =>
    engine.cell("int", "variable", (b, number) => {
      const [c, isNegative] = [b.cell("character", BYTE), b.cell("negative", BOOL)];
      const next = (): void => b.read("line_char", c);
      const skipBlanks = (): void => b.while(binary("or", binary("eq", c, 32), binary("eq", c, 9)), next);
      const isDigit = binary("and", binary("ge", c, 48), binary("le", c, 57));
      next();
      skipBlanks();
      b.set(isNegative, binary("eq", c, 45));
      b.if(binary("or", isNegative, binary("eq", c, 43)), next);
      b.faultIf(negation(isDigit), "no number");
      b.set(number, 0);
      // It counts downwards, to reach the least int.
      b.while(isDigit, () => {
        b.set(number, binary("sub", binary("mul", number, 10), binary("sub", c, 48)));
        next();
      });
      b.if(negation(toExpr(isNegative)), () => b.set(number, unary("neg", number)));
      skipBlanks();
      b.faultIf(binary("ne", c, 0), "no number");
    }),
  printInt: (engine, value) => engine.write((b) => b.writeInt(engine.convert(value, "int"))),
};
