/** JSON Lines files that grow a row at a time, and so may end in a row that a kill cut short. */
import { programBytes } from "../../../runtime/program-text.ts";
import { refuseUnmarkedUtf16 } from "../../support/files/decode.ts";
import { readBytes } from "../../support/files/read.ts";
import { isBlank, type JsonValue, jsonLines } from "../../support/json.ts";

/** Throws `UsageError` at a line that is not JSON, unless it is a torn last line. */
export function readLog(path: string): Generator<JsonValue> {
  const bytes = programBytes(readBytes(path));
  refuseUnmarkedUtf16(bytes, path);
  return jsonLines(bytes, path, {
    // A line that has both its last brace and its line feed was written whole, and spoilt later.
    isTorn: (text, rest) => isBlank(rest) && text.startsWith("{") && !(text.endsWith("}") && rest.length > 0),
  });
}
