/** What the stack holds between statements. Equal stacks are one object, so they can be keys. */
import { obtain } from "../../ir/obtain.ts";
import type { Cell } from "../../ir/program.ts";
import type { Memory } from "./memory.ts";

export class Stack {
  readonly depth: number;
  private readonly cleanAbove = new Map<Cell | undefined, Stack>();
  private readonly dirtyAbove = new Map<Cell | undefined, Stack>();

  /** With no arguments, the empty stack. A top with no cell is a dead value. */
  constructor(
    readonly below?: Stack,
    readonly cell?: Cell,
    /** Memory holds the value too. */
    readonly clean = false,
  ) {
    this.depth = below ? below.depth + 1 : 0;
  }

  push(cell: Cell | undefined, clean = false): Stack {
    const isClean = clean && cell !== undefined;
    return obtain(isClean ? this.cleanAbove : this.dirtyAbove, cell, () => new Stack(this, cell, isClean));
  }

  pop(): Stack {
    return this.below ?? this;
  }

  swap(): Stack {
    const second = this.pop();
    return second.pop().push(this.cell, this.clean).push(second.cell, second.clean);
  }

  /** The stacks that end in each value, deepest first. */
  levels(): Stack[] {
    const levels: Stack[] = [];
    for (let level: Stack = this; level.below; level = level.below) levels.push(level);
    return levels.reverse();
  }

  find(cell: Cell): Stack | undefined {
    for (let level: Stack = this; level.below; level = level.below) if (level.cell === cell) return level;
    return undefined;
  }

  /** The same values, of which only some are still wanted. */
  keeping(isLive: (cell: Cell) => boolean): Stack {
    if (!this.below) return this;
    const below = this.below.keeping(isLive);
    const cell = this.cell && isLive(this.cell) ? this.cell : undefined;
    return below === this.below && cell === this.cell ? this : below.push(cell, this.clean);
  }
}

/** Takes the top value off, to memory if it is still wanted. */
export function spill(stack: Stack, memory: Memory): string {
  return stack.cell && !stack.clean ? memory.store(stack.cell) : "$";
}

/** The same stack without the values at its bottom that are dead, and then also without those that memory holds. */
export function withoutBase(stack: Stack): Stack[] {
  const levels = stack.levels();
  const empty = levels[0]?.below ?? stack;
  const firsts = [
    levels.findIndex(({ cell }) => cell),
    levels.findIndex(({ cell, clean }) => cell && !clean),
  ];
  return firsts.map((first) => stackOf(empty, first < 0 ? [] : levels.slice(first)));
}

export function stackOf(base: Stack, levels: readonly Stack[]): Stack {
  return levels.reduce((stack, level) => stack.push(level.cell, level.clean), base);
}

/** Code that makes one stack from another. */
export function waysBetween(from: Stack, to: Stack, memory: Memory): string[] {
  const ways = [rebuild(from, to, memory)];
  if (from === to) return ways;
  if (from.depth > 1) ways.push(`\\${rebuild(from.swap(), to, memory)}`);
  if (to.depth > 1) ways.push(`${rebuild(from, to.swap(), memory)}\\`);
  if (from.depth > 2) {
    // Takes values out from under the top one.
    let code = "";
    let stack = from;
    for (; stack.depth > Math.max(to.depth, 1); stack = stack.swap().pop())
      code += `\\${spill(stack.swap(), memory)}`;
    ways.push(code + rebuild(stack, to, memory));
  }
  return ways;
}

function rebuild(from: Stack, to: Stack, memory: Memory): string {
  const [have, want] = [from.levels(), to.levels()];
  let shared = 0;
  let cleaning = "";
  while (shared < want.length && have[shared]?.cell === want[shared].cell && cleaning === "") {
    if (want[shared].clean && !have[shared].clean) cleaning = `:${spill(have[shared], memory)}`;
    shared++;
  }
  const spills = have.slice(shared).map((level) => spill(level, memory));
  const loads = want.slice(shared).map((level) => memory.load(level.cell as Cell));
  return spills.reverse().join("") + cleaning + loads.join("");
}
