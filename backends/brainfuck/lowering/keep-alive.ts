import type { Builder } from "../../../ir/builder.ts";
import { ne } from "../../../ir/primitives/definitions.ts";
import type { Cell } from "../../../ir/program.ts";

/** Writes a read of the cell that makes no code, for a value that matters in a way that liveness cannot see. */
export function keepAlive(b: Builder, cell: Cell): void {
  b.if(ne(cell, 0), () => {});
}
