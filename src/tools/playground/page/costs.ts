/** Bytes and steps by line of the source. */
import { counted } from "../../../support/format.ts";
import type { Origins } from "../protocol.ts";

/** By entry of `Origins.lines`. */
export interface Costs {
  bytes?: ReadonlyMap<number, number>;
  steps?: ReadonlyMap<number, number>;
}

/** Adds up a count for each byte, or the bytes themselves, by entry of `Origins.lines`. */
export function totalsByLine({ lines }: Origins, counts?: Float64Array): Map<number, number> {
  const totals = new Map<number, number>();
  for (let offset = 0; offset < lines.length; ) {
    const line = lines[offset];
    let total = totals.get(line) ?? 0;
    for (; lines[offset] === line; offset++) total += counts ? (counts[offset] ?? 0) : 1;
    totals.set(line, total);
  }
  return totals;
}

/** Such as "line 9" or "the library's split", or "" for code that no statement owns. */
export function nameOfLine({ shared }: Origins, line: number): string {
  if (line < 0) return `the library’s ${shared[~line]}`;
  return line > 0 ? `line ${line}` : "";
}

/** What a line costs; or, for line 0, the steps that no line is shaded for. */
export function captionOf(origins: Origins, { bytes, steps }: Costs, line: number): string {
  if (line === 0) {
    const unowned = [...(steps ?? [])].reduce((sum, [owner, count]) => sum + (owner > 0 ? 0 : count), 0);
    return unowned > 0 ? `${counted(unowned, "step")} in shared code` : "";
  }
  const size = `${nameOfLine(origins, line)}: ${counted(bytes?.get(line) ?? 0, "byte")}`;
  return steps ? `${size}, ${counted(steps.get(line) ?? 0, "step")}` : size;
}
