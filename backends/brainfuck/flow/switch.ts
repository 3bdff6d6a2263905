/**
 * A jump table. To select a case adds its number to a few header cells, one for each digit, and the switch is
 * nested tests that count those cells down:
 *
 *     >+<[-[>-< CASE 2 >]>[-< CASE 1 >>]<]>[-< CASE 0 >>]
 *
 * A case costs steps in proportion to its digits, so the numbers are given out last, by how often each is selected.
 */
import {
  type Addition,
  newSlot,
  type Op,
  type Slot,
  type Space,
  type Spot,
  spot,
  type Writer,
} from "../tape/code.ts";

/** A switch gets one more digit where it would need a greater radix than this. */
export const SWITCH_RADIX = 16;

export class Case {
  readonly ops: Op[] = [];
  readonly number: Addition[] = [];
  weight = 0;

  select(w: Writer): void {
    this.weight += w.weight;
    w.addAll(this.number);
  }
}

export class Switch {
  private readonly cases: Case[] = [];
  /** The highest digit, plus 1, so that it is 0 just when no case is selected. */
  readonly selector: Slot;

  constructor(private readonly space: Space) {
    this.selector = newSlot("cell", space);
  }

  get isEmpty(): boolean {
    return this.cases.length === 0;
  }

  add(): Case {
    this.cases.push(new Case());
    return this.cases[this.cases.length - 1];
  }

  /** Runs `before`, the selected case and `after`, again and again until no case is selected. */
  write(w: Writer, after?: () => void, before?: () => void): void {
    if (this.isEmpty) return;
    const cases = this.cases.toSorted((a, b) => b.weight - a.weight);
    const digits = [spot(this.selector)];
    while (SWITCH_RADIX ** digits.length < cases.length) digits.push(spot(newSlot("cell", this.space)));
    const radix = Math.ceil(cases.length ** (1 / digits.length));
    for (const [number, each] of cases.entries()) {
      const amounts = caseDigits(number, digits.length, radix);
      each.number.push(
        ...digits.map((digit, index) => ({ spot: digit, amount: amounts[index] + +(index === 0) })),
      );
    }
    const body = (): void => {
      before?.();
      writeSwitch(
        w,
        digits,
        radix,
        cases.map(({ ops }) => ops),
      );
      after?.();
    };
    w.times(digits[0], body, cases.reduce((sum, { weight }) => sum + weight, 0) / w.weight);
  }
}

/** The highest digit first. */
export function caseDigits(number: number, count: number, radix: number): number[] {
  return Array.from(
    { length: count },
    (_, index) => Math.floor(number / radix ** (count - 1 - index)) % radix,
  );
}

/** Runs the case whose number the cells hold, the highest digit first. They are at 0 when it begins. */
export function writeSwitch(w: Writer, digits: readonly Spot[], radix: number, cases: readonly Op[][]): void {
  const [digit, ...lower] = digits;
  if (cases.length === 1) return w.include(cases[0]);
  const group = radix ** lower.length;
  if (cases.length <= group) return writeSwitch(w, lower, radix, cases);
  const later = (): void => {
    w.add(digit, -1);
    writeSwitch(w, digits, radix, cases.slice(group));
  };
  w.test(digit, later, () => writeSwitch(w, lower, radix, cases.slice(0, group)));
}
