/**
 * What the units hold on one path through the program. Adding a constant to a header cell only changes its
 * offset here, and a unit whose value is no longer wanted stays as it is until it is needed at 0.
 */
import { clamp, type Range } from "../../../ir/range.ts";
import { clearLane } from "../numbers/digits.ts";
import { helper, isElement, spot, type Unit, type Writer } from "../tape/code.ts";
import { wrapped } from "../tape/render.ts";

/** The cell holds a value in the range, less `offset`, modulo 256. For a lane it says only that it is in use. */
export interface Content extends Range {
  readonly offset: number;
}

export const EMPTY: Content = { min: 0, max: 0, offset: 0 };
export const FILLED: Content = { min: 0, max: 1, offset: 0 };

/** The widest range whose values are cheap to count out one by one. A wider one is taken to hold text. */
export const SMALL_SPAN = 31;

/** A typical letter. It is a guess, on which only the number of steps depends. */
export const TYPICAL_TEXT = 108;

export function isKnown({ min, max }: Range): boolean {
  return min === max;
}

export function isSmall({ min, max }: Range): boolean {
  return max - min <= SMALL_SPAN;
}

/** Whether the unit is at 0 on the tape. */
export function isClean(content: Content): boolean {
  return isKnown(content) && wrapped(content.min - content.offset) === 0;
}

export class Contents {
  constructor(
    /** Add large constants with a loop, which takes fewer bytes and more steps. */
    private readonly compact: boolean,
    private readonly held = new Map<Unit, Content>(),
  ) {}

  copy(): Contents {
    return new Contents(this.compact, new Map(this.held));
  }

  units(): Unit[] {
    return [...this.held.keys()];
  }

  get(unit: Unit): Content {
    return this.held.get(unit) ?? EMPTY;
  }

  set(unit: Unit, content: Content): void {
    if (content.min === 0 && content.max === 0 && content.offset === 0) this.held.delete(unit);
    else this.held.set(unit, content);
  }

  /** Notes that the value is also within `range`. */
  refine(unit: Unit, range: Range): void {
    const content = this.get(unit);
    if (range.min <= content.max && content.min <= range.max)
      this.set(unit, { ...content, ...clamp(content, range) });
  }

  /** Makes the cell hold its value less `offset`. */
  settle(w: Writer, unit: Unit, offset: number): void {
    const content = this.get(unit);
    addConstant(w, unit, wrapped(content.offset - offset), this.compact);
    this.set(unit, { ...content, offset });
  }

  wipe(w: Writer, unit: Unit): void {
    const content = this.get(unit);
    this.held.delete(unit);
    if (isClean(content) || isElement(unit)) return;
    if (unit.kind === "lane") return clearLane(w, unit);
    const cell = spot(unit);
    const countOut = (by: number): void => w.loop(cell, () => w.add(cell, by), 1);
    if (!isSmall(content)) return countOut(content.offset > TYPICAL_TEXT && content.offset < 200 ? 1 : -1);
    const least = wrapped(content.min - content.offset);
    const most = least + content.max - content.min;
    if (least === most && Math.abs(least) <= 4) return w.add(cell, -least);
    if (most <= 0) return countOut(1);
    w.add(cell, Math.max(0, -least));
    countOut(-1);
  }
}

function addConstant(w: Writer, unit: Unit, amount: number, compact: boolean): void {
  let best = { turns: 0, each: 0, bytes: Math.abs(amount) };
  for (let turns = 2; compact && turns <= 12; turns++) {
    const each = Math.round(amount / turns);
    const bytes = turns + Math.abs(each) + Math.abs(amount - turns * each) + 7;
    if (bytes < best.bytes) best = { turns, each, bytes };
  }
  if (best.turns > 0) {
    w.add(helper(unit), best.turns);
    w.times(helper(unit), () => w.add(spot(unit), best.each), best.turns);
  }
  w.add(spot(unit), amount - best.turns * best.each);
}
