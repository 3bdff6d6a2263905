/** Values that are counts in header cells. A sum may wrap on its way, and constants cost nothing. */
import { isWithin, type Range } from "../../../ir/range.ts";
import { split } from "../digits/products.ts";
import { compareCells } from "../digits/sums.ts";
import { EMPTY, isKnown, isSmall } from "../flow/contents.ts";
import { type Counting, countingFor, countingOf, likelyPart, upFrom } from "../flow/counting.ts";
import { inverse, type Path, type Split } from "../flow/flow.ts";
import type { Machine, Stored } from "../flow/machine.ts";
import { helper, keepApart, type Slot, type Spot, spot } from "../tape/code.ts";

/** The bytes that each value in a window adds to its test. */
const RUNG = 8;

/** A wider window is tested by a loop, which always runs through all of it. */
const LONGEST_LADDER = 26;

export interface Orders {
  readonly less: Path[];
  readonly equal: Path[];
  readonly greater: Path[];
}

export function setNarrow(m: Machine, slot: Slot, value: number): void {
  m.flow.everywhere((w, contents) => {
    contents.clear(w, slot);
    contents.set(slot, { min: value, max: value, offset: value });
  });
}

/** Adds a constant by changing the cell's offset, which emits nothing. The result is known to be in `range`. */
export function shiftNarrow(m: Machine, slot: Slot, amount: number, range?: Range): void {
  for (const { contents } of m.flow.paths) {
    const { min, max, offset } = contents.get(slot);
    contents.set(slot, { min: min + amount, max: max + amount, offset: offset + amount });
    if (range) contents.refine(slot, range);
  }
}

/** Runs `each` as many times as the value is from its origin, and ends this use of the value. */
export function drain(m: Machine, value: Stored, from: Counting | number, each: () => void): void {
  const { slot } = value;
  const { origin, direction } = typeof from === "number" ? upFrom(from) : from;
  const { code: w, contents } = m.flow;
  const keep = !m.owns(value);
  const iterations = isSmall(value.range) ? (value.range.max - value.range.min + 1) / 2 : 25;
  contents.setOffset(w, slot, origin);
  const iteration = (): void => {
    w.add(spot(slot), -direction);
    if (keep) w.add(helper(slot), 1);
    each();
  };
  w.loop(spot(slot), iteration, iterations);
  if (keep) w.times(helper(slot), () => w.add(spot(slot), direction), iterations);
  else contents.set(slot, EMPTY);
  m.drop(value);
}

/** Adds `factor` times the value to a cell, and ends this use of it. */
export function addInto(m: Machine, value: Stored, to: Slot, factor = 1, how?: Counting): void {
  const { code: w, contents } = m.flow;
  const added = contents.get(value.slot);
  const before = contents.get(to);
  const counting = (!isSmall(added) && how) || countingOf(value.slot, added);
  if (isKnown(added)) m.drop(value);
  else drain(m, value, counting, () => w.add(spot(to), factor * counting.direction));
  const ends = [added.min * factor, added.max * factor];
  const offset = before.offset + counting.origin * factor;
  contents.set(to, { min: before.min + Math.min(...ends), max: before.max + Math.max(...ends), offset });
}

/** The value as a temporary that may be changed. */
export function ownNarrow(m: Machine, value: Stored | number, hint?: Slot): Stored {
  if (typeof value !== "number" && m.owns(value)) return { slot: value.slot, range: value.range };
  const slot = m.temporary("cell", hint);
  if (typeof value === "number") setNarrow(m, slot, value);
  else addInto(m, value, slot);
  return { slot, range: m.flow.contents.get(slot) };
}

/** Divides a value that is not below zero. The quotient and the remainder are temporaries. */
export function divideNarrow(
  m: Machine,
  value: Stored,
  divisor: number,
): { quotient: Stored; remainder: Stored } {
  const { slot } = ownNarrow(m, value);
  const { code: w, contents } = m.flow;
  const { min, max } = contents.get(slot);
  const skipped = Math.floor(min / divisor);
  const [quotient, remainder] = [m.temporary("cell"), m.temporary("cell")];
  contents.setOffset(w, slot, skipped * divisor);
  split(w, spot(slot), divisor, () => w.add(spot(quotient), 1), spot(remainder));
  contents.set(slot, EMPTY);
  m.storage.release(slot);
  contents.set(quotient, { min: skipped, max: Math.floor(max / divisor), offset: skipped });
  contents.set(remainder, { min: 0, max: divisor - 1, offset: 0 });
  return {
    quotient: { slot: quotient, range: contents.get(quotient) },
    remainder: { slot: remainder, range: contents.get(remainder) },
  };
}

/** Splits the paths by whether the cell's value is in `window`. A path that already knows needs no test. */
export function within(m: Machine, slot: Slot, window: Range): Split {
  const { flow } = m;
  const known: Split = { yes: [], no: [] };
  const unknown: Path[] = [];
  for (const path of flow.leave()) {
    const { min, max } = path.contents.get(slot);
    if (max < window.min || min > window.max) known.no.push(path);
    else (min >= window.min && max <= window.max ? known.yes : unknown).push(path);
  }
  const tested = flow.splitFrom(unknown, () => testWindow(m, slot, window));
  return { yes: [...tested.yes, ...known.yes], no: [...tested.no, ...known.no] };
}

export function isValue(m: Machine, slot: Slot, value: number): Split {
  return within(m, slot, { min: value, max: value });
}

function testWindow(m: Machine, slot: Slot, window: Range): Split {
  const { min, max } = m.flow.contents.get(slot);
  const inside = { min: Math.max(min, window.min), max: Math.min(max, window.max) };
  const below = { min, max: inside.min - 1 };
  const above = { min: inside.max + 1, max };
  const outside = inside.min === min ? above : inside.max === max ? below : undefined;
  const isLong = (range?: Range): boolean => !range || range.max - range.min > LONGEST_LADDER;
  const likely = outside && !m.compact && isLong(inside) && isLong(outside) && likelyPart([inside, outside]);
  if (!likely) return testRange(m, slot, inside, outside);
  const quick = count(m, slot, likely);
  for (const { contents } of quick.yes) contents.refine(slot, likely);
  const slow = m.flow.splitFrom(quick.no, () => testRange(m, slot, inside, outside));
  (isWithin(likely, inside) ? slow.yes : slow.no).unshift(...quick.yes);
  return slow;
}

/** `outside` is the rest of the cell's range, if that is all on one side. */
function testRange(m: Machine, slot: Slot, inside: Range, outside?: Range): Split {
  const { offset } = m.flow.contents.get(slot);
  const cost = (range: Range): number => (range.max - range.min) * RUNG + Math.abs(range.min - offset);
  const found =
    outside && cost(outside) < cost(inside) ? inverse(count(m, slot, outside)) : count(m, slot, inside);
  for (const { contents } of found.yes) contents.refine(slot, inside);
  if (outside) for (const { contents } of found.no) contents.refine(slot, outside);
  return found;
}

/** Counts the cell down through the window, to see whether it passes 0. */
function count(m: Machine, slot: Slot, { min, max }: Range): Split {
  const { flow, storage } = m;
  const rungs = max - min;
  const cell = spot(slot);
  const temporary = rungs > 0 ? m.temporary("cell") : undefined;
  flow.contents.setOffset(flow.code, slot, min);
  if (!temporary) return inverse(flow.fork(cell));
  if (rungs > (m.compact ? 4 : LONGEST_LADDER)) {
    const passed = m.temporary("cell");
    const { code: w, contents } = flow;
    setNarrow(m, temporary, rungs + 1);
    const iteration = (): void => {
      w.ifZero(cell, () => w.add(spot(passed), 1));
      w.add(cell, -1);
    };
    drain(m, { slot: temporary, range: { min: 0, max: rungs } }, 0, iteration);
    contents.set(slot, { ...contents.get(slot), offset: max + 1 });
    contents.set(passed, { min: 0, max: 1, offset: 0 });
    return testAndRelease(m, passed);
  }
  const beyond = flow.fork(cell, { ladder: { rungs, tally: spot(temporary) } });
  flow.everywhere((w) => w.move(spot(temporary), cell), beyond.no);
  for (const { contents } of beyond.yes) {
    contents.set(slot, { ...contents.get(slot), offset: max });
    contents.set(temporary, { min: rungs, max: rungs, offset: 0 });
  }
  storage.release(temporary);
  return inverse(beyond);
}

/** Splits the paths by a temporary that is 0 or 1. */
export function testAndRelease(m: Machine, slot: Slot): Split {
  const found = inverse(isValue(m, slot, 0));
  m.storage.release(slot);
  return found;
}

/** Splits the paths by what `write` counts into a cell, as `compare` in ../digits/sums.ts does. */
export function byOrder(m: Machine, ordered: boolean, write: (order: Spot) => void): Orders {
  const order = m.temporary("cell");
  write(spot(order));
  m.flow.contents.set(order, { min: 0, max: ordered ? 2 : 1, offset: 0 });
  const same = isValue(m, order, 0);
  const more = m.flow.splitFrom(same.no, () => isValue(m, order, 1));
  m.storage.release(order);
  return { equal: same.yes, greater: more.yes, less: more.no };
}

/** Subtracts `other` from a value at its last use, and ends the use of both. They lie within 256 of each other. */
export function areEqual(m: Machine, owned: Stored, other: Stored): Split {
  const { slot } = owned;
  addInto(m, other, slot, -1);
  const found = isValue(m, slot, 0);
  m.drop(owned);
  return found;
}

/** Both values lie within 256 of each other. Unless `ordered`, unequal values count as greater. */
export function compareNarrow(m: Machine, a: Stored, b: Stored, ordered: boolean): Orders {
  const { code: w, contents } = m.flow;
  const least = Math.min(contents.get(a.slot).min, contents.get(b.slot).min);
  const { origin, direction } = ordered
    ? upFrom(least)
    : countingFor(contents.get(b.slot), b.slot.space.wraps);
  keepApart(a.slot, b.slot);
  contents.setOffset(w, a.slot, origin);
  contents.setOffset(w, b.slot, origin);
  return byOrder(m, ordered, (order) =>
    compareCells(w, spot(a.slot), spot(b.slot), order, ordered, direction),
  );
}
