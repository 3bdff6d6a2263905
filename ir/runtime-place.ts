/** The places of code that the compiler supplies, such as a routine that reads a number. */
import type { Position } from "./program.ts";

export const RUNTIME_FILE = "<runtime>";

/** It has a caller only if all its uses come from one line. */
export class RoutinePlace implements Position {
  readonly file = RUNTIME_FILE;
  readonly line = 1;
  readonly column = 1;
  readonly sites = new Set<Position>();

  constructor(readonly within: string) {}

  usedAt(site: Position): this {
    this.sites.add(site);
    return this;
  }

  get caller(): Position | undefined {
    let first: { site: Position; lines: string } | undefined;
    for (const site of this.sites) {
      const lines = linesBehind(site);
      first ??= { site, lines };
      if (lines !== first.lines) return undefined;
    }
    return first?.site;
  }
}

function linesBehind(site: Position): string {
  let lines = "";
  for (let place: Position | undefined = site; place; place = place.caller) {
    if (place.file !== RUNTIME_FILE) lines += `${place.file}:${place.line} `;
  }
  return lines;
}
