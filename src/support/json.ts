import { messageOf, UsageError } from "./errors.ts";

export interface JsonValue {
  readonly value: unknown;
  /** Where it is, for messages: the file, with the line for JSON Lines. */
  readonly place: string;
}

/** The one value of a JSON text, or each value of JSON Lines. Throws `UsageError` with the line. */
export function parseJsonValues(text: string, path: string): JsonValue[] {
  const body = text.replace(/^\ufeff/, "");
  if (body.trim() === "") throw new UsageError(`${path} is empty`);
  const whole = tryParse(body);
  if ("value" in whole) return [{ value: whole.value, place: path }];
  const rows = body
    .split(/\r\n?|\n/)
    .map((row, index) => ({ row, line: index + 1 }))
    .filter(({ row }) => row.trim() !== "");
  // JSON Lines shows itself by whole objects at the left margin, even if its first row is broken.
  if (!rows.slice(0, 2).some(({ row }) => /^\{.*\}\s*$/s.test(row)) || rows[0].row.trim() === "[") {
    throw notJson(path, lineOfError(body), whole.problem);
  }
  return rows.map(({ row, line }) => {
    const parsed = tryParse(row);
    if ("problem" in parsed) throw notJson(path, line, parsed.problem);
    return { value: parsed.value, place: `${path}:${line}` };
  });
}

function tryParse(text: string): { value: unknown } | { problem: string } {
  try {
    return { value: JSON.parse(text) };
  } catch (thrown) {
    return { problem: messageOf(thrown) };
  }
}

/** `JSON.parse` gives a place for only some errors, so this looks for the longest start that could go on. */
function lineOfError(text: string): number {
  const couldGoOn = (length: number): boolean => {
    const parsed = tryParse(text.slice(0, length));
    if ("value" in parsed || /end of/i.test(parsed.problem)) return true;
    return Number(/at position (\d+)/.exec(parsed.problem)?.[1]) >= length;
  };
  let [low, high] = [0, text.trimEnd().length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (couldGoOn(middle)) low = middle;
    else high = middle - 1;
  }
  return text.slice(0, low).split(/\r\n?|\n/).length;
}

function notJson(path: string, line: number, problem: string): UsageError {
  const cause = problem.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*/s, "");
  return new UsageError(`${path}:${line}: this is not valid JSON or JSON Lines (${cause})`);
}
