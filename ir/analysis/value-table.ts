/** Numbers for values: two that are one object are equal at run time. */
import { obtain } from "../obtain.ts";
import type { Cell } from "../program.ts";

/** Every value is some base plus a constant. Constants have the base 0. */
export interface Value {
  readonly base: number;
  readonly offset: number;
  /** Cells that have held it. They may since have changed. */
  readonly holders: Cell[];
}

export class ValueTable {
  private bases = 0;
  private readonly sums = new Map<string, Value>();
  private readonly results = new Map<string, Value>();
  private readonly roots: Value[] = [{ base: 0, offset: 0, holders: [] }];

  fresh(): Value {
    const value = { base: ++this.bases, offset: 0, holders: [] };
    this.roots.push(value);
    return value;
  }

  constant(value: number): Value {
    return this.plus(this.roots[0], value);
  }

  plus({ base, offset }: Value, constant: number): Value {
    const total = offset + constant;
    if (total === 0) return this.roots[base];
    return obtain(this.sums, `${base} ${total}`, () => ({ base, offset: total, holders: [] }));
  }

  of(op: string, a: Value, b: Value): Value {
    if (b.base === 0 && (op === "add" || op === "sub"))
      return this.plus(a, op === "add" ? b.offset : -b.offset);
    const swapped = (op === "add" || op === "mul") && a.base < b.base;
    return swapped ? this.of(op, b, a) : obtain(this.results, keyOf(op, a, b), () => this.fresh());
  }

  define(op: string, a: Value, b: Value, result: Value): void {
    this.results.set(keyOf(op, a, b), result);
  }
}

function keyOf(op: string, a: Value, b: Value): string {
  return `${op} ${a.base} ${a.offset} ${b.base} ${b.offset}`;
}
