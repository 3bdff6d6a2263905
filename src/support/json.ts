/** JSON and JSON Lines, with errors that name their line and column. */
// The package's main file is UMD, which a bundler cannot follow.
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser/lib/esm/main.js";
import { bytesOf } from "./compare.ts";
import { UsageError } from "./errors.ts";
import { quote, utf8Of } from "./literal.ts";

export interface JsonValue {
  /** Absent from a torn line. */
  readonly value?: unknown;
  /** Where it is, for messages: the file, with the line for JSON Lines. */
  readonly place: string;
  readonly text: string;
}

export interface LinesOptions {
  readonly firstLine?: number;
  /** Whether a line that is not JSON was cut short by a kill, and so is no error. `rest` follows it. */
  readonly isTorn?: (text: string, rest: Uint8Array) => boolean;
}

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** The one value of a JSON text, or each value of JSON Lines. Throws `UsageError`. */
export function parseJsonValues(saved: string, path: string): JsonValue[] {
  const text = saved.replace(/^\ufeff/, "");
  if (text.trim() === "") throw new UsageError(`${path} is empty`);
  const value = tryParse(text);
  if (value !== undefined) return [{ value, place: path, text }];
  // JSON Lines shows itself by whole objects at the left margin, even if its first row is broken.
  const rows = text.trim().split(/\s*[\r\n]/, 2);
  if (rows[0] === "[" || !rows.some((row) => /^\{.*\}$/s.test(row))) throw notJson(text, path, 1);
  return [...jsonLines(bytesOf(text), path)];
}

/** Each line that is not blank. It takes bytes, so that a cut inside a character spoils only its own line. */
export function* jsonLines(
  bytes: Uint8Array,
  path: string,
  { firstLine = 1, isTorn }: LinesOptions = {},
): Generator<JsonValue> {
  for (let [start, line] = [0, firstLine]; start < bytes.length; line++) {
    let end = start;
    while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== CARRIAGE_RETURN) end++;
    const row = bytes.subarray(start, end);
    start = end + (bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1);
    if (isBlank(row)) continue;
    const [place, exact] = [`${path}:${line}`, utf8Of(row)];
    const whole = exact ?? new TextDecoder().decode(row);
    const text = whole.trim();
    const value = tryParse(text);
    if (value === undefined) {
      if (!isTorn?.(text, bytes.subarray(end)))
        throw notJson(whole, path, line, "JSON Lines, which has a whole value on each line");
    } else if (exact === undefined) {
      throw new UsageError(`${place}: this line is not valid UTF-8; save the file as UTF-8 text`);
    }
    yield { value, place, text };
  }
}

/** A crash of the machine can leave zeros, and DOS tools an end mark. */
export function isBlank(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte <= 32);
}

/** `undefined` if it is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `JSON.parse` gives a place for only some errors, so a second parser finds it. */
function notJson(text: string, path: string, firstLine: number, format = "JSON or JSON Lines"): UsageError {
  const error = (line: number, cause: string): UsageError =>
    new UsageError(`${path}:${firstLine + line}: this is not valid ${format} (${cause})`);
  const onError: JSONVisitor["onError"] = (code, offset, _length, line, column) => {
    const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    const found = text.slice(offset, offset + 12).trim();
    const isTrailing = /^[\]}]/.test(found) && text.slice(0, offset).trimEnd().endsWith(",");
    const cause = isTrailing ? "a comma too many" : words.toLowerCase();
    throw error(line, `${cause} at column ${column + 1}${found && `, before ${quote(found)}`}`);
  };
  try {
    visit(text.trimEnd(), { onError }, { disallowComments: true });
  } catch (thrown) {
    return thrown instanceof UsageError ? thrown : error(0, "it nests too deeply");
  }
  return error(0, "it holds an invisible character");
}
