/** The brackets that have been written so far, as a tree, with the paths that have yet to leave each. */
import type { Op, Slot } from "../tape/code.ts";

export class Region {
  readonly ops: Op[];
  readonly depth: number;
  /** The program's start, or the case of the dispatcher that it lies in. */
  readonly root: Region;
  /** How many paths reach its end, or have ended within it. */
  open = 1;
  /** It is the body of a loop that is still being written, so no code may go after it yet. */
  unfinished = false;
  /** The flags that may be set when its end is reached. No guard here may use one. */
  readonly passing = new Set<Slot>();

  constructor(
    readonly parent: Region | undefined,
    /** The time at which it was made, by the clock of its flow. */
    readonly time: number,
    ops: Op[] = [],
  ) {
    this.ops = ops;
    this.root = parent?.root ?? this;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Counts more or fewer paths here and in all that enclose it. */
  count(change: number): void {
    for (let region: Region | undefined = this; region && change !== 0; region = region.parent)
      region.open += change;
  }

  /** Notes that a flag is set here, for brackets in `target`. */
  pass(flag: Slot, target: Region): void {
    for (let region: Region = this; region !== target; region = region.parent as Region)
      region.passing.add(flag);
  }

  /** The outermost region from here up whose end no path reaches but these `paths`. */
  outermostFor(paths: number): Region | undefined {
    let found: Region | undefined;
    for (let region: Region | undefined = this; region; region = region.parent) {
      if (region.open === paths) found = region;
      if (region.unfinished) break;
    }
    return found;
  }
}

/** The innermost region that holds them all, and the time of the oldest region between it and them. */
export function enclosing(regions: readonly Region[]): { region: Region; since: number } {
  let common = regions[0];
  let since = Number.POSITIVE_INFINITY;
  for (let other of regions) {
    while (other !== common) {
      const deeper = other.depth > common.depth ? other : common;
      since = Math.min(since, deeper.time);
      if (deeper === common) common = common.parent as Region;
      else other = other.parent as Region;
    }
  }
  return { region: common, since };
}
