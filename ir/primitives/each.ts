import type { Builder } from "../builder.ts";
import { lengthOf, load } from "../expr.ts";
import type { StatementOf } from "../program.ts";
import { NATURAL } from "../range.ts";
import { add, ge } from "./definitions.ts";

/** `resized` says that the body may change the array's length. */
export function indexLoop(b: Builder, each: StatementOf<"each">, resized: boolean): void {
  const { array, label, cell } = each;
  const end = resized ? b.let("end", lengthOf(array), NATURAL) : lengthOf(array);
  const index = b.let("index", 0, NATURAL);
  const body = b.capture(() => {
    b.exitIf(ge(index, end), label);
    b.set(cell, load(array, index));
    b.append(each.body);
    b.set(index, add(index, 1));
  });
  b.add({ kind: "loop", label, body });
}
