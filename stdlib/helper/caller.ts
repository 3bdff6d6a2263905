import { NOWHERE } from "../../ir/builder.ts";
import type { Position } from "../../ir/program.ts";

/** The script's place. Call it directly from the public method that the script called. */
export function caller(): Position {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 4;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = limit;
  const frames = stack.split("\n").filter((line) => !line.startsWith("Error"));
  // V8 writes `at NAME (PLACE)` or `at PLACE`, and other engines `NAME@PLACE`.
  const placeIn = (frame = "") => /^(?:\s*at (?:async )?(?:.*? \()?|.*?@)(.*):(\d+):(\d+)\)?$/.exec(frame);
  // A built-in function, such as `Math.max`, has no place.
  const place = placeIn(frames[2]) ?? placeIn(frames[3]);
  if (!place) return { ...NOWHERE };
  const file = place[1].startsWith("file://")
    ? decodeURIComponent(place[1].slice("file://".length).replace(/\?.*/, ""))
    : place[1];
  return { file, line: Number(place[2]), column: Number(place[3]) };
}
