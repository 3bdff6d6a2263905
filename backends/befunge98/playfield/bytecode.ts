/** Lays blocks out as bytecode, row after row. A row that runs on ends in a jump to the next. */
import type { Position } from "../../../ir/program.ts";
import { COLUMNS, ROWS } from "../../../runtime/befunge98/playfield.ts";
import type { Emitted } from "../../backend.ts";
import { edgesOf } from "../../graph/block.ts";
import { chainBlocks } from "../../graph/chains.ts";
import { SpanWriter } from "../../graph/spans.ts";
import { type CodeBlock, opsOf, testFor } from "../code.ts";
import type { Goal } from "../schedule.ts";
import { encode, encodeBranch, INTERPRETER } from "./interpreter.ts";

/** Bytes that must stand in one row. With `to`, a branch there follows them. */
interface Piece {
  readonly bytes: string;
  readonly to?: CodeBlock | Piece;
  /** Control does not run on from it. */
  readonly leaves?: boolean;
  readonly at?: Position;
}

const BRANCH_BYTES = encodeBranch(0, 0).length;
const JUMP_BYTES = 1 + BRANCH_BYTES;
const JUMP_STEPS = 3;

/** Gives the program, or else the number of cells that it has too many. The data takes the first `dataBytes`. */
export function layOutBytecode(
  blocks: readonly CodeBlock[],
  dataBytes: number,
  goal: Goal,
): Emitted | number {
  const links = blocks.flatMap((from) =>
    edgesOf(from).map(([to, chance]) => {
      return { from, to, gain: JUMP_BYTES + JUMP_STEPS * from.frequency * chance * goal.stepPrice };
    }),
  );
  const order = chainBlocks(blocks, links);
  const codes = order.map((block, index) => piecesOf(block, order[index + 1]));
  const start = INTERPRETER.length * COLUMNS;
  const places = new Map<CodeBlock | Piece, number>();
  const placed: [place: number, piece: Piece][] = [[start, jumpTo(order[0])]];
  let place = start + dataBytes;
  let waiting: CodeBlock[] = [];
  for (const [index, block] of order.entries()) {
    waiting.push(block);
    for (const piece of codes[index]) {
      const left = COLUMNS - (place % COLUMNS);
      if (sizeOf(piece) + (piece.leaves ? 0 : JUMP_BYTES) > left) {
        if (!placed[placed.length - 1][1].leaves) placed.push([place, jumpTo(piece)]);
        place += left;
      }
      for (const target of [piece, ...waiting]) places.set(target, place);
      waiting = [];
      placed.push([place, piece]);
      place += sizeOf(piece);
    }
  }
  return place > COLUMNS * ROWS ? place - COLUMNS * ROWS : write(placed, places);
}

function piecesOf({ items, end }: CodeBlock, next: CodeBlock | undefined): Piece[] {
  const { at } = end;
  const pieces = (ops: typeof items): Piece[] => ops.map((op) => ({ bytes: encode(op.text), at: op.at }));
  const goTo = (to: CodeBlock): Piece[] => (to === next ? [] : [jumpTo(to, at)]);
  if (end.kind === "jump") return [...pieces(items), ...goTo(end.to)];
  if (end.kind !== "branch") return pieces(items).map((piece) => ({ ...piece, leaves: piece.bytes === "@" }));
  const sense = end.no === next || (end.yes !== next && end.chance >= 0.5);
  const [taken, other] = sense ? [end.yes, end.no] : [end.no, end.yes];
  return [
    ...pieces([...items, ...opsOf(testFor(end.test, sense), at)]),
    { bytes: "", to: taken, at },
    ...goTo(other),
  ];
}

function jumpTo(to: CodeBlock | Piece, at?: Position): Piece {
  return { bytes: "1", to, leaves: true, at };
}

function sizeOf({ bytes, to }: Piece): number {
  return bytes.length + (to ? BRANCH_BYTES : 0);
}

function write(placed: readonly [number, Piece][], places: ReadonlyMap<CodeBlock | Piece, number>): Emitted {
  const writer = new SpanWriter();
  const coordinates = (place: number): [number, number] => [place % COLUMNS, Math.floor(place / COLUMNS)];
  writer.write(INTERPRETER.join("\n"));
  let [column, row] = [0, INTERPRETER.length - 1];
  for (const [place, piece] of placed) {
    const [x, y] = coordinates(place);
    writer.write("\n".repeat(y - row) + " ".repeat(y > row ? x : x - column));
    const branch = piece.to ? encodeBranch(...coordinates(places.get(piece.to) as number)) : "";
    writer.write(piece.bytes + branch, piece.at);
    [column, row] = [x + sizeOf(piece), y];
  }
  writer.write("\n");
  return writer.finish();
}
