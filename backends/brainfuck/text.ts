/** Spells constant text with a few cells, called pens, each of which keeps to bytes that are near each other. */
import { FAULT_PREFIX } from "../../ir/ops.ts";
import { isKnown } from "./flow/contents.ts";
import type { Machine } from "./flow/machine.ts";
import { newSlot, type Slot, type Spot, spot, type Writer } from "./tape/code.ts";

/** One for small letters, one for spaces and signs, and one to spare. */
const PENS = 3;

/** The bytes that it costs to go to another pen, and to clear it afterwards. */
const CHANGE_OF_PEN = 6;

/** About the bytes of a pen that a loop sets. */
const COMPACT_PEN = 32;

/** Such loops add little to the steps of a text this long. */
const LONG_TEXT = 8;

export function writeText(m: Machine, bytes: readonly number[]): void {
  const { code: w, contents } = m.flow;
  const compact = m.hasCompactConstants || bytes.length >= LONG_TEXT;
  const held = (slot: Slot): number => contents.get(slot).min - contents.get(slot).offset;
  const distance = (slot: Slot, byte: number): number =>
    isKnown(contents.get(slot)) ? Math.abs(byte - held(slot)) : 300;
  const pens: Slot[] = [];
  let pen: Slot | undefined;
  for (const byte of bytes) {
    const cost = (slot: Slot): number => distance(slot, byte) + (slot === pen ? 0 : CHANGE_OF_PEN);
    const nearest = pens.reduce((best, each) => (cost(each) < cost(best) ? each : best), pens[0]);
    const newPen = byte + CHANGE_OF_PEN;
    const isFar =
      !nearest || (pens.length < PENS && cost(nearest) > (compact ? Math.min(newPen, COMPACT_PEN) : newPen));
    pen = isFar ? m.storage.take("cell", cost) : nearest;
    if (isFar) pens.push(pen);
    if (!isKnown(contents.get(pen))) contents.clear(w, pen);
    contents.set(pen, { min: byte, max: byte, offset: byte - held(pen) });
    contents.setOffset(w, pen, 0, compact);
    w.write(spot(pen));
  }
  for (const each of pens) m.storage.release(each);
}

/**
 * Prints the message of the fault that stopped the program, if one did. It must be the last code, since it takes
 * the cells after the selector as pens, whatever they hold:
 *
 *     selector  0  0  110  30  10  60
 *
 * One of those may be below 0, so where counts must not wrap, the pens have cells of their own.
 */
export function writeFaultReport({ writer: w, flow }: Machine): void {
  if (flow.faults.size === 0) return;
  const { selector } = flow.faultSwitch;
  const { space } = selector;
  const cell = (index: number): Spot => (space.wraps ? spot(selector, index) : spot(newSlot("cell", space)));
  const counter = cell(2);
  const pens = [110, 30, 10, 60].map((value, index) => ({ spot: cell(index + 3), value }));
  const before = (): void => {
    for (let index = 1; space.wraps && index < 3 + pens.length; index++) w.clear(cell(index));
    w.add(counter, 10);
    w.times(counter, () => {
      for (const pen of pens) w.add(pen.spot, pen.value / 10);
    });
    spell(w, pens, FAULT_PREFIX);
    for (const [kind, { ops }] of flow.faults) {
      const own = pens.map((pen) => ({ ...pen }));
      ops.push(...w.capture(() => spell(w, own, kind), 1));
    }
  };
  w.doing("check", () => flow.faultSwitch.write(w, () => spell(w, pens, "\n"), before));
}

function spell(w: Writer, pens: readonly { spot: Spot; value: number }[], text: string): void {
  for (const byte of new TextEncoder().encode(text)) {
    const pen = pens.reduce((a, b) => (Math.abs(b.value - byte) < Math.abs(a.value - byte) ? b : a));
    w.add(pen.spot, byte - pen.value);
    w.write(pen.spot);
    pen.value = byte;
  }
}
