/**
 * What the slots hold on one path through the program. Two things are done lazily: adding a constant to a header
 * cell only changes its offset here, and a dead slot keeps its contents until it is needed at 0.
 */
import { clamp, type Range } from "../../../ir/range.ts";
import { clearLane } from "../digits/sums.ts";
import { helper, type Slot, spot, type Writer } from "../tape/code.ts";

/** The cell holds a value in the range, less `offset`. For a lane it says only that it is in use. */
export interface Content extends Range {
  readonly offset: number;
}

export const EMPTY: Content = { min: 0, max: 0, offset: 0 };
export const FILLED: Content = { min: 0, max: 1, offset: 0 };

/** The widest range whose values are cheap to count out one by one. A wider one is taken to hold text. */
export const SMALL_SPAN = 31;

/** Most text is small letters, which lie just below the last printable character. */
export const LAST_PRINTABLE = 126;

export function isKnown({ min, max }: Range): boolean {
  return min === max;
}

export function isSmall({ min, max }: Range): boolean {
  return max - min <= SMALL_SPAN;
}

/** Whether the slot is at 0 on the tape. */
export function isClean(content: Content): boolean {
  return isKnown(content) && content.min === content.offset;
}

export class Contents {
  constructor(
    /** Whether to add a large constant with a loop, which takes fewer bytes and more steps. */
    private readonly isCompact: () => boolean,
    private readonly held = new Map<Slot, Content>(),
  ) {}

  copy(): Contents {
    return new Contents(this.isCompact, new Map(this.held));
  }

  slots(): Slot[] {
    return [...this.held.keys()];
  }

  get(slot: Slot): Content {
    return this.held.get(slot) ?? EMPTY;
  }

  set(slot: Slot, content: Content): void {
    if (content.min === 0 && content.max === 0 && content.offset === 0) this.held.delete(slot);
    else this.held.set(slot, content);
  }

  /** Notes that the value is also within `range`. */
  refine(slot: Slot, range: Range): void {
    const content = this.get(slot);
    if (range.min <= content.max && content.min <= range.max)
      this.set(slot, { ...content, ...clamp(content, range) });
  }

  /** Makes the cell hold its value less `offset`. */
  setOffset(w: Writer, slot: Slot, offset: number, compact = this.isCompact()): void {
    const content = this.get(slot);
    addConstant(w, slot, content.offset - offset, compact);
    this.set(slot, { ...content, offset });
  }

  clear(w: Writer, slot: Slot): void {
    const content = this.get(slot);
    this.held.delete(slot);
    if (isClean(content)) return;
    if (slot.kind === "lane") return clearLane(w, slot);
    const cell = spot(slot);
    const isText = slot.space.wraps && !isSmall(content) && content.min >= 0 && content.min <= LAST_PRINTABLE;
    const least = content.min - content.offset;
    const most = (isText ? Math.min(content.max, LAST_PRINTABLE) : content.max) - content.offset;
    if (isKnown(content) && Math.abs(least) <= 4) return w.add(cell, -least);
    // The count must be on a known side of 0, or it could go the long way round.
    const goesUp = least < 0 && most < -least;
    addConstant(w, slot, goesUp ? Math.min(0, -most) : Math.max(0, -least), true);
    w.loop(cell, () => w.add(cell, goesUp ? 1 : -1), 1);
  }
}

function addConstant(w: Writer, slot: Slot, amount: number, compact: boolean): void {
  let best = { iterations: 0, each: 0, bytes: Math.abs(amount) };
  for (let iterations = 2; compact && iterations <= 12; iterations++) {
    const each = Math.round(amount / iterations);
    const bytes = iterations + Math.abs(each) + Math.abs(amount - iterations * each) + 7;
    if (bytes < best.bytes) best = { iterations, each, bytes };
  }
  if (best.iterations > 0) {
    w.add(helper(slot), best.iterations);
    w.times(helper(slot), () => w.add(spot(slot), best.each), best.iterations);
  }
  w.add(spot(slot), amount - best.iterations * best.each);
}
