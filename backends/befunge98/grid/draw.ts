/**
 * Lays the program out in two dimensions, for a dialect with no `j`. Code runs east or west along rows, and a jump
 * is an arrow into a column. parts.ts names the pieces, and search.ts chooses among layouts.
 */
import type { Position } from "../../../ir/program.ts";
import type { Emitted } from "../../backend.ts";
import { SpanWriter } from "../../graph/spans.ts";
import type { CodeBlock } from "../code.ts";
import type { Frame } from "../memory.ts";
import type { Goal } from "../schedule.ts";
import { nodesOf } from "./nodes.ts";
import { pack } from "./pack.ts";
import { type Sketch, Stop, type Wire } from "./parts.ts";
import { findPlan } from "./search.ts";
import { sketch as sketchOf } from "./sketch.ts";

interface Mark {
  readonly x: number;
  readonly text: string;
  readonly at: Position;
}

export function layOutInGrid(blocks: readonly CodeBlock[], goal: Goal, frame: Frame): Emitted {
  const nodes = nodesOf(blocks);
  const sketch = sketchOf(nodes, findPlan(nodes, goal));
  const marks = sketch.rows.map((): Mark[] => []);
  const put = (text: string, at: Position, x: number, y: number, westward: boolean): void => {
    marks[y].push({ x, text: westward ? [...text].reverse().join("") : text, at });
  };
  pack(sketch, frame.opening.length, { op: ({ text, at }, x, y, westward) => put(text, at, x, y, westward) });
  for (const stop of sketch.rows.flat()) {
    if (!(stop instanceof Stop)) continue;
    const { wire, node, row, westward } = stop;
    const at = stop.kind === "head" ? (node.ops[0]?.at ?? node.at) : node.at;
    put(textOf(stop, sketch), at, wire.column.x + wire.offset - stop.left, row, westward);
  }

  const writer = new SpanWriter();
  for (const row of frame.above) writer.write(`${row}\n`);
  for (const [y, row] of marks.entries()) {
    row.sort((a, b) => a.x - b.x);
    // A harness strips white space from the start of a program.
    const opening = y > 0 ? "" : frame.opening || (row[0].x > 0 ? ">" : "");
    let width = opening.length;
    writer.write(opening);
    for (const { x, text, at } of row) {
      if (x < width) throw new Error("two instructions were laid out in one cell");
      writer.write(" ".repeat(x - width));
      writer.write(text, at);
      width = x + text.length;
    }
    writer.write("\n");
  }
  return writer.finish();
}

/** In the order in which the pointer meets its cells. */
function textOf({ kind, gate, wire, row, node, westward }: Stop, sketch: Sketch): string {
  const arrow = ({ head }: Wire): string => ((head as Stop).row < row ? "^" : "v");
  if (kind === "head") return westward ? "<" : ">";
  if (kind === "table")
    return gate.before + node.exits.map(({ to }) => arrow(sketch.wires[to] as Wire)).join("");
  return gate.before + (kind === "fork" ? "|" : arrow(wire)) + gate.after;
}
