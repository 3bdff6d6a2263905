/** What a program must remember between its reads. */
import type { CallGraph } from "../../ir/analysis/call-graph.ts";
import { isInput } from "../../ir/analysis/effects.ts";
import { type ReadKind, readsNumber } from "../../ir/ops.ts";
import type { Program, Statement } from "../../ir/program.ts";
import { walkBody } from "../../ir/walk.ts";

export type Reading =
  /** Nothing: each read takes all that it looks at. */
  | { readonly kind: "bytes" }
  /** Nothing: from the `first` read on, the current character is always the one after the last number. */
  | { readonly kind: "numbers"; readonly first: Statement }
  /** The reader (see routines/text.ts). If only numbers are read, the next may skip the space after one. */
  | { readonly kind: "reader"; readonly onlyNumbers: boolean };

export function readingOf({ main }: Program, calls: CallGraph): Reading {
  const kinds = new Set<ReadKind | "line">();
  for (const func of calls.functions) {
    walkBody(func.body, (statement) => {
      if (statement.kind === "read") kinds.add(readsNumber(statement.what) ? "int" : statement.what);
      if (statement.kind === "read_line") kinds.add("line");
    });
  }
  if (!kinds.has("int") && !kinds.has("peek") && !kinds.has("line_char")) return { kind: "bytes" };
  const onlyNumbers = kinds.size === 1 && kinds.has("int");
  const first = main.body.find((statement) => calls.effectsOfBody([statement]).input);
  return onlyNumbers && first && isInput(first)
    ? { kind: "numbers", first }
    : { kind: "reader", onlyNumbers };
}
