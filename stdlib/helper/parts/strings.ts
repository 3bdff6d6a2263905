/** Between strings and other values. */
import { binary, negation, toExpr, unary } from "../../../ir/expr.ts";
import { BOOL, BYTE } from "../../../ir/range.ts";
import type { Part } from "../engine.ts";
import { shown } from "../letters.ts";
import {
  append,
  BLANK,
  copy,
  exprOf,
  forEach,
  type Literal,
  minus,
  type Place,
  type Stored,
  textLiteral,
} from "../places.ts";
import { contains } from "../sequences.ts";
import { endOf, writeJoined, writeValue } from "../text.ts";
import { isText, STRING } from "../types.ts";
import { readable } from "./elements.ts";

export const strings: Part = {
  /** A new string of all the values, as they would be printed. */
  text(engine, ...values) {
    const places = values.map((value) => engine.place(shown(engine, value)));
    const truths = engine.spell("false true", "False True").split(" ");
    return engine.compute("result", (b) => {
      const made = copy<Stored>(b, BLANK, STRING);
      for (const place of places) {
        if ("elements" in place && isText(place.type)) append(b, made, place as Literal);
        else writeValue(b, endOf(b, made), place, truths);
      }
      return made;
    });
  },

  /** As Python's `int` reads it. Unlike the standard library's, it stays exact on a target whose numbers are. */
  parseInt(engine, target) {
    const text = readable(engine, target);
    if (!isText(text.type)) engine.fail(`expected a string, but got ${engine.describe(target)}`);
    return engine.cell("int", "result", (b, number) => {
      const [BEFORE, SIGN, DIGITS, AFTER] = [0, 1, 2, 3];
      const [state, isNegative] = [b.let("state", BEFORE, BYTE), b.let("negative", 0, BOOL)];
      b.set(number, 0);
      forEach(b, text, (element) => {
        const c = exprOf(element);
        const digit = (): void => {
          b.faultIf(binary("eq", state, AFTER), "no number");
          b.set(state, DIGITS);
          // It counts downwards, to reach the least int.
          b.set(number, minus(binary("mul", number, 10), minus(c, 48)));
        };
        const blank = (): void => {
          b.faultIf(binary("eq", state, SIGN), "no number");
          b.if(binary("eq", state, DIGITS), () => b.set(state, AFTER));
        };
        const sign = (): void => {
          b.set(isNegative, binary("eq", c, 45));
          const isSign = binary("or", isNegative, binary("eq", c, 43));
          b.faultIf(negation(binary("and", binary("eq", state, BEFORE), isSign)), "no number");
          b.set(state, SIGN);
        };
        b.if(binary("and", binary("ge", c, 48), binary("le", c, 57)), digit, () =>
          b.if(contains(b, textLiteral(" \t\r\n"), element), blank, sign),
        );
      });
      b.faultIf(binary("lt", state, DIGITS), "no number");
      b.if(negation(toExpr(isNegative)), () => b.set(number, unary("neg", number)));
    });
  },

  joined(engine, target, between) {
    const [sequence, separator] = [readable(engine, target), engine.place(between)];
    const truths = engine.spell("false true", "False True").split(" ");
    return engine.compute("result", (b) => {
      const made = copy<Stored>(b, BLANK, STRING);
      const write = (place: Place): void => writeValue(b, endOf(b, made), place, truths);
      writeJoined(b, sequence, () => write(separator), write);
      return made;
    });
  },
};
