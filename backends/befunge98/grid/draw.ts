/**
 * Lays the program out in two dimensions, for a dialect with no `j`. Code runs east or west along rows, and a jump
 * is an arrow into a column. parts.ts names the pieces, and search.ts chooses among layouts.
 */
import type { Position } from "../../../ir/program.ts";
import { COLUMNS, ROWS } from "../../../runtime/befunge98/playfield.ts";
import type { Emitted } from "../../backend.ts";
import { splitAt } from "../../graph/block.ts";
import { SpanWriter } from "../../graph/spans.ts";
import { type CodeBlock, textOf as textOfOps } from "../code.ts";
import type { Frame } from "../memory.ts";
import type { Goal } from "../schedule.ts";
import { nodesOf } from "./nodes.ts";
import { pack } from "./pack.ts";
import { type Sketch, Stop, type Wire } from "./parts.ts";
import { findPlan } from "./search.ts";
import { sketch as sketchOf } from "./sketch.ts";

const LONGEST_BLOCK = 120;
/** About what a block's arrows and gate take. */
const CELLS_FOR_JUMPS = 6;
/** The search is not tried on code that would fill more than this share of its rows. */
const MOST_FILLED = 0.55;

interface Mark {
  readonly x: number;
  readonly text: string;
  readonly at: Position;
}

export function layOutInGrid(blocks: readonly CodeBlock[], goal: Goal, frame: Frame): Emitted {
  const nodes = nodesOf(blocks);
  return draw(sketchOf(nodes, findPlan(nodes, goal)), frame);
}

/** Gives nothing if it finds no layout within Befunge-93's bounds. It may split the blocks. */
export function layOutInPlayfield(
  blocks: readonly CodeBlock[],
  goal: Goal,
  frame: Frame,
): Emitted | undefined {
  const rows = ROWS - frame.above.length;
  const cells = blocks.reduce((sum, { items }) => sum + textOfOps(items).length + CELLS_FOR_JUMPS, 0);
  if (cells > MOST_FILLED * rows * COLUMNS) return undefined;
  // The first row starts one cell further in than the search reckons.
  const excessOf = (widths: readonly number[]): number =>
    widths.reduce((sum, width, y) => sum + (y < rows ? Math.max(0, width + 1 - COLUMNS) : COLUMNS / 4), 0);
  const nodes = nodesOf(blocks.flatMap(shortened));
  const emitted = draw(sketchOf(nodes, findPlan(nodes, goal, excessOf)), frame);
  const lines = new TextDecoder().decode(emitted.code).trimEnd().split("\n");
  return lines.length <= ROWS && lines.every(({ length }) => length <= COLUMNS) ? emitted : undefined;
}

/** The block in parts that each fit two rows, since a block turns only once. */
function shortened(block: CodeBlock): CodeBlock[] {
  let width = 0;
  const cut = block.items.findIndex(({ text }) => {
    width += text.length;
    return width > LONGEST_BLOCK;
  });
  return cut < 0 ? [block] : [block, ...shortened(splitAt(block, cut))];
}

function draw(sketch: Sketch, frame: Frame): Emitted {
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
