/**
 * For a target with a fixed room for each array: whatever would lengthen one past it prints an error and stops.
 * Only then is the room a promise. Before this pass it would be a false one, since an array that another pass
 * does away with has no limit.
 */

import type { Builder } from "../builder.ts";
import { lengthOf, lengthRange } from "../expr.ts";
import { Definitions, gt } from "../primitives/definitions.ts";
import type { Program } from "../program.ts";
import { arraysOf } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, rewriteProgram } from "./rewrite.ts";

export const OUT_OF_ROOM = "\nerror: out of memory\n";

const REPORT = {
  name: "out_of_memory",
  build(b: Builder): void {
    b.writeText(OUT_OF_ROOM);
    b.add({ kind: "halt" });
  },
};

export function limitArrays(program: Program, { target: { capacity } }: PassOptions): void {
  if (capacity === undefined) return;
  const limited = new Set(arraysOf(program).filter((array) => lengthRange(array).max > capacity));
  const definitions = new Definitions();
  rewriteProgram(program, (statement) => {
    if ((statement.kind !== "push" && statement.kind !== "extend") || !limited.has(statement.array))
      return statement;
    const count = statement.kind === "push" ? 1 : statement.values.length;
    return inPlaceOf(statement, (b) => {
      b.if(gt(lengthOf(statement.array), capacity - count), () => {
        definitions.call(b, REPORT);
        b.add({ kind: "halt" });
      });
      b.append([statement]);
    });
  });
  for (const array of limited) array.maxLength = capacity;
}
