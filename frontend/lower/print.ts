/** `print` evaluates all its arguments, as any call does, and then writes them. */
import type { Expr as IrExpr } from "../../ir/program.ts";
import { literalValue } from "../check/constants.ts";
import type { Expr, ExprOf } from "../check/tree.ts";
import { BOOL, CHAR, INT, STRING } from "../check/types.ts";
import type { Frame } from "./frame.ts";
import { valueUntil } from "./places.ts";
import { scalar } from "./scalars.ts";
import { type ArrayPart, arrayIn } from "./storage.ts";
import { writeBytes } from "./tables.ts";

export function print(frame: Frame, expr: ExprOf<"print">): void {
  const { w } = frame;
  const items = expr.items.flatMap((item) => (item.kind === "join" ? item.items : [item]));
  const texts = items.map(constantText);
  const strings: ArrayPart[] = [];
  const evaluate = (item: Expr, i: number): IrExpr | undefined => {
    if (texts[i]) return undefined;
    if (item.type !== STRING) return i === 0 ? scalar(frame, item) : w.pin(scalar(frame, item));
    strings[i] = arrayIn(valueUntil(frame, item, frame.during(expr).end));
    return undefined;
  };
  const scalars = w.inOrder(items.map((item, i) => () => evaluate(item, i))).values();

  let pending: (readonly number[])[] = [];
  const flush = (): void => {
    const bytes = pending.flat();
    if (bytes.length > 0) w.add({ kind: "write_text", bytes });
    pending = [];
  };
  for (const [i, { type }] of items.entries()) {
    const text = texts[i];
    if (text) {
      pending.push(text);
      continue;
    }
    flush();
    if (type === STRING) {
      writeBytes(w, strings[i]);
      continue;
    }
    const value = scalars.next().value as IrExpr;
    if (type === CHAR) w.writeByte(value);
    else if (type === INT) w.writeInt(value);
    else
      w.if(
        value,
        () => w.writeText("true"),
        () => w.writeText("false"),
      );
  }
  flush();
}

function constantText(expr: Expr): readonly number[] | undefined {
  const value = literalValue(expr);
  if (typeof value !== "number") return value as readonly number[] | undefined;
  if (expr.type === CHAR) return [value];
  return [...new TextEncoder().encode(String(expr.type === BOOL ? value === 1 : value))];
}
