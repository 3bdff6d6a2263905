/** The application that comes next, and those that wait for its value. */
import type { UnlambdaView } from "../../../../../runtime/unlambda/index.ts";
import { box } from "../dom.ts";
import { Column, characterFor, type Picture, type Row } from "./parts.ts";

export function unlambda(): Picture {
  const next = new Column("Next");
  const waiting = new Column("Waiting for its value");
  return {
    element: box("terms", next.element, waiting.element),
    draw({ view }) {
      const { operator, operand, frames, moreFrames, character } = view as UnlambdaView;
      const rows: Row[] =
        operator === undefined
          ? [["result", operand]]
          : [
              ["apply", operator],
              ["to", operand],
            ];
      if (character !== undefined) rows.push(["last read", `${character} ${characterFor(character)}`]);
      next.draw(rows, 1);
      waiting.draw(
        frames.map((frame, depth) => [String(depth + 1), frame]),
        moreFrames ? Number.POSITIVE_INFINITY : frames.length,
      );
    },
  };
}
