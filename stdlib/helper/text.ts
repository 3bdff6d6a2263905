/** Values as text, printed or added to a string. */
import type { Builder } from "../../ir/builder.ts";
import { binary, unary } from "../../ir/expr.ts";
import type { ArrayVar, Expr } from "../../ir/program.ts";
import { BOOL } from "../../ir/range.ts";
import {
  append,
  type Compound,
  elementAt,
  exprOf,
  forEach,
  minus,
  type Place,
  plus,
  type Sequence,
  type Stored,
  sizeOf,
  textLiteral,
} from "./places.ts";
import { isText } from "./types.ts";

export interface Sink {
  text(text: string): void;
  byte(value: Expr): void;
  int(value: Expr): void;
}

export function output(b: Builder): Sink {
  return {
    text: (text) => b.writeText(text),
    byte: (value) => b.writeByte(value),
    int: (value) => b.writeInt(value),
  };
}

export function endOf(b: Builder, string: Stored): Sink {
  const array = string.column.array as ArrayVar;
  return {
    text: (text) => append(b, string, textLiteral(text)),
    byte: (value) => b.push(array, value),
    int: (value) => b.add({ kind: "push_int", array, value }),
  };
}

/** Writes the value as Python's `str` would, apart from escapes and the spelling of `truths`. */
export function writeValue(b: Builder, sink: Sink, value: Place, truths: readonly string[]): void {
  const say = (text: string) => () => sink.text(text);
  const write = (place: Place, isQuoted = true): void => {
    if (isQuoted && isText(place.type)) {
      sink.text("'");
      write(place, false);
      sink.text("'");
    } else if ("expr" in place) {
      if (place.type === "char") sink.byte(place.expr);
      else if (place.type === "int") sink.int(place.expr);
      else if (place.type === "none") sink.text("None");
      else b.if(place.expr, say(truths[1]), say(truths[0]));
    } else if ("parts" in place) {
      const { type, parts } = place;
      if (type.kind === "optional")
        return b.if(exprOf(parts[0]), () => write(parts[1], isQuoted), say("None"));
      if (type.kind === "BigInt") return writeBig(b, sink, place);
      for (const [index, part] of parts.entries()) {
        sink.text(index ? ", " : "(");
        write(part);
      }
      sink.text(parts.length === 1 ? ",)" : ")");
    } else if (isText(place.type)) {
      forEach(b, place, (element) => sink.byte(exprOf(element)));
    } else {
      const { kind } = place.type;
      const [opening, closing] = kind === "set" || kind === "map" ? "{}" : "[]";
      sink.text(opening);
      writeJoined(b, place, say(", "), (element) => {
        if (kind !== "map") return write(element);
        write((element as Compound).parts[0]);
        sink.text(": ");
        write((element as Compound).parts[1]);
      });
      sink.text(closing);
    }
  };
  write(value, false);
}

export function writeJoined(
  b: Builder,
  sequence: Sequence,
  separate: () => void,
  write: (element: Place) => void,
): void {
  const hasBegun = b.let("begun", 0, BOOL);
  forEach(b, sequence, (element) => {
    b.if(hasBegun, separate);
    b.set(hasBegun, 1);
    write(element);
  });
}

function writeBig(b: Builder, sink: Sink, { parts }: Compound): void {
  const digits = parts[1] as Stored;
  b.if(exprOf(parts[0]), () => sink.text("-"));
  const index = b.let("index", sizeOf(digits));
  b.if(binary("eq", index, 0), () => sink.text("0"));
  b.while(binary("gt", index, 0), () => {
    b.set(index, minus(index, 1));
    sink.byte(unary("to_char", plus(exprOf(elementAt(b, digits, index)), 48)));
  });
}
