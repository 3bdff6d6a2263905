/** The stack and the heap. */
import type { WhitespaceView } from "../../../../../runtime/whitespace/index.ts";
import type { Product } from "../../protocol.ts";
import { box } from "../dom.ts";
import { Column, type Picture, type Row, stackRows } from "./parts.ts";

export function whitespace(names: Product["names"]): Picture {
  const columns = { stack: new Column("Stack"), heap: new Column("Heap"), calls: new Column("Calls") };
  return {
    element: box("columns", ...Object.values(columns).map(({ element }) => element)),
    draw({ view }) {
      const { stack, stackDepth, heap, moreHeap, calls, callDepth } = view as WhitespaceView;
      const cells = heap.map(({ address, value }): Row => [`${address} ${names[address] ?? ""}`, value]);
      columns.stack.draw(stackRows(stack), stackDepth);
      columns.heap.draw(cells, moreHeap ? Number.POSITIVE_INFINITY : cells.length);
      columns.calls.draw(
        calls.toReversed().map((offset) => ["from byte", String(offset)]),
        callDepth,
      );
    },
  };
}
