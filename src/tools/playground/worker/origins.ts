/** Which line of the source each byte of a program came from. */
import { userPlaceOf } from "../../../api/source.ts";
import { positionsOf, type SourceMap } from "../../../api/source-map.ts";
import type { Origins } from "../protocol.ts";

const LINE_FEED = 10;

/** As `esoc profile` counts: library code belongs to the line that called for it, unless several share it. */
export function originsInMap(map: SourceMap, bytes: number, path: string): Origins {
  const shared: string[] = [];
  const owners = positionsOf(map)
    .map(userPlaceOf)
    .map(({ file, line, within = file }) => (file === path ? line : line && sharedAs(within, shared)));
  const lines = new Int32Array(bytes);
  for (const [start, end, place] of map.spans) lines.fill(owners[place], start, end);
  return { lines, shared };
}

/** IR text says where it came from, in `source` lines and a `@line:column` after each statement. */
export function originsInIr(code: Uint8Array, path: string): Origins {
  const shared: string[] = [];
  const lines = new Int32Array(code.length);
  const decoder = new TextDecoder();
  let library = 0;
  for (const [start, end] of linesIn(code)) {
    const text = decoder.decode(code.subarray(start, end));
    const [, file, within = file] = /^ *source "(.*?)"(?: "(.*)")?\n$/.exec(text) ?? [];
    if (file !== undefined) library = file === path ? 0 : sharedAs(within, shared);
    const line = / @(\d+):\d+(?: \{)?\n$/.exec(text)?.[1];
    if (line) lines.fill(library || Number(line), start, end);
  }
  return { lines, shared };
}

/** For an esolang program that is its own source. */
export function ownOrigins(code: Uint8Array): Origins {
  const lines = new Int32Array(code.length);
  let line = 0;
  for (const [start, end] of linesIn(code)) lines.fill(++line, start, end);
  return { lines, shared: [] };
}

function sharedAs(name: string, shared: string[]): number {
  if (!shared.includes(name)) shared.push(name);
  return ~shared.indexOf(name);
}

function* linesIn(code: Uint8Array): Generator<[start: number, end: number]> {
  for (let start = 0; start < code.length; ) {
    const end = code.indexOf(LINE_FEED, start) + 1 || code.length;
    yield [start, end];
    start = end;
  }
}
