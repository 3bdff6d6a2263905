/**
 * The jumps of code that stands in one line, and the cheapest form for each. With 0 or 1 on the stack:
 *
 *     counted   N*j     jumps N cells on 1, in three steps either way
 *     guarded   j;Nj;   the same, but takes one step on 0
 *     skip      j;      on 0, skips to the next `;`, which takes no step
 *               j;;     the same on 1
 *     join      j;;     lies inside a skip to the same target; a pointer that is skipping passes through it
 *     stop      j@      ends the program on 0
 *
 * Skips cannot nest, and nothing with a single `;` may lie inside one. So the forms are chosen together, by
 * dynamic programming over the jumps from right to left.
 */
import { obtain } from "../../../ir/obtain.ts";
import { type CodeBlock, costOf, testFor, textOf } from "../code.ts";

export type Form = "counted" | "guarded" | "skip" | "join" | "stop";

/** Code that leaves 1 if a branch goes its way, and code that leaves 0 then. */
export interface Condition {
  readonly onOne: string;
  readonly onZero: string;
}

export interface Jump {
  readonly from: CodeBlock;
  readonly to: CodeBlock;
  readonly condition: Condition | undefined;
  /** How often it is reached, and how often taken. */
  readonly reached: number;
  readonly taken: number;
  /** Its block's place in the order, and about where in the line it stands. */
  readonly place: number;
  readonly x: number;
  form: Form;
  /** It begins a skip that ends at its target, which so needs a `;`. */
  lands: boolean;
}

export interface Plan {
  readonly jumps: readonly Jump[];
  /** In bytes, with steps at their price. */
  readonly cost: number;
}

/**
 * To cross a cell takes no step, but does take an interpreter's time. This share of a step keeps a hot skip to a
 * few dozen cells.
 */
export const STEPS_PER_CELL_CROSSED = 1 / 24;
const USUAL_JUMP_WIDTH = 5;
/** The distance to a target that is not among the blocks being planned. */
const FAR = 500;
const MOST_JUMPS_SKIPPED = 20;

interface Measures {
  readonly width: number;
  readonly hasSemicolon: boolean;
  /** For a branch: how to go to `yes`, and how to `no`. */
  readonly conditions: readonly Condition[];
}

export class JumpPlanner {
  private readonly measures = new Map<CodeBlock, Measures>();

  constructor(private readonly stepPrice: number) {}

  /** `after` is the block that follows the last. */
  plan(order: readonly CodeBlock[], after?: CodeBlock): Plan {
    const jumps: Jump[] = [];
    const starts = new Map<CodeBlock, { place: number; x: number; jump: number; isEntered: boolean }>();
    /** By place: how many blocks up to that one hold a `;`. */
    const semicolons: number[] = [];
    let [x, isEntered] = [0, true];
    for (const [place, block] of order.entries()) {
      const { width, hasSemicolon } = this.measure(block);
      starts.set(block, { place, x, jump: jumps.length, isEntered });
      semicolons.push((semicolons.at(-1) ?? 0) + Number(hasSemicolon));
      const count = jumps.length;
      isEntered = this.addJumps(jumps, block, order[place + 1] ?? after, place, x + width);
      x += width + USUAL_JUMP_WIDTH * (jumps.length - count);
    }

    /** By jump: the least cost from there on, and the first jump after the skip that it then begins. */
    const least = new Float64Array(jumps.length + 1);
    const ends = new Int32Array(jumps.length);
    const [counted, guarded] = [new Float64Array(jumps.length), new Float64Array(jumps.length)];
    const hops = new Float64Array(jumps.length);
    const nextTo = new Map<CodeBlock, number>();
    for (let index = jumps.length - 1; index >= 0; index--) {
      const jump = jumps[index];
      const { to, condition, taken } = jump;
      const target = starts.get(to);
      const distance = target ? target.x - jump.x - USUAL_JUMP_WIDTH : FAR;
      // A jump that is seldom taken can aim at the next one to the same target.
      const relay =
        distance > 0 && taken * this.stepPrice < 0.5 ? (nextTo.get(to) ?? Infinity) - jump.x : Infinity;
      nextTo.set(to, jump.x);
      const { bytes, steps } = numberEstimate(Math.min(distance, relay));
      hops[index] = steps + 1;
      counted[index] = this.countedCost(jump, distance < 0, bytes, steps);
      guarded[index] = condition
        ? this.cost(jump, `${condition.onOne}j`) + bytes + 3 + this.price(hops[index], taken)
        : Infinity;
      const offer = (form: Form, cost: number, end: number, lands = false): void => {
        if (cost + least[end] >= least[index]) return;
        least[index] = cost + least[end];
        [ends[index], jump.form, jump.lands] = [end, form, lands];
      };
      least[index] = Infinity;
      offer("counted", counted[index], index + 1);
      offer("guarded", guarded[index], index + 1);
      if (condition && to.end.kind === "halt" && this.measure(to).width === 1)
        offer("stop", this.cost(jump, `${condition.onZero}j`) + 1, index + 1);

      let cost = condition ? this.skipCost(jump, condition) : 1;
      let [flying, at] = [taken, jump.x];
      const isClear = (place: number): boolean => semicolons[place] === semicolons[jump.place];
      for (let end = index + 1; end <= index + MOST_JUMPS_SKIPPED; end++) {
        if (target && target.place > jump.place && target.jump === end) {
          const landing = target.isEntered ? 2 + this.price(1, Math.max(0, to.frequency - flying)) : 1;
          if (isClear(target.place - 1))
            offer("skip", cost + landing + this.crossing(target.x - at, flying), end, true);
          break;
        }
        const other = jumps[end];
        if (!other || !isClear(other.place)) break;
        cost += this.crossing(other.x - at, flying);
        at = other.x;
        if (other.to !== to) {
          cost += counted[end];
          continue;
        }
        offer("skip", cost + guarded[end] + this.price(hops[end], flying), end + 1);
        cost += this.cost(other, other.condition ? `${other.condition.onOne}j` : "#") + 2;
        flying += other.taken;
      }
    }

    for (let index = 0; index < jumps.length; index = ends[index]) {
      const { to, lands } = jumps[index];
      for (let inner = index + 1; inner < ends[index]; inner++) {
        const closes = !lands && inner === ends[index] - 1;
        jumps[inner].form = closes ? "guarded" : jumps[inner].to === to ? "join" : "counted";
        jumps[inner].lands = false;
      }
    }
    return { jumps, cost: least[0] };
  }

  /** Gives whether the block runs on into `next`. */
  private addJumps(
    jumps: Jump[],
    from: CodeBlock,
    next: CodeBlock | undefined,
    place: number,
    x: number,
  ): boolean {
    const { end, frequency } = from;
    const add = (to: CodeBlock, condition: Condition | undefined, reached: number, taken: number): void => {
      jumps.push({ from, to, condition, reached, taken, place, x, form: "counted", lands: false });
    };
    if (end.kind !== "branch" && end.kind !== "jump") return false;
    let [to, rest] = [end.kind === "jump" ? end.to : end.no, frequency];
    if (end.kind === "branch") {
      const leavesOnYes = end.no === next || (end.yes !== next && end.chance < 0.5);
      const taken = frequency * (leavesOnYes ? end.chance : 1 - end.chance);
      add(
        leavesOnYes ? end.yes : end.no,
        this.measure(from).conditions[leavesOnYes ? 0 : 1],
        frequency,
        taken,
      );
      [to, rest] = [leavesOnYes ? end.no : end.yes, frequency - taken];
    }
    if (to !== next) add(to, undefined, rest, rest);
    return to === next;
  }

  private countedCost(jump: Jump, isBackward: boolean, bytes: number, steps: number): number {
    const { condition, reached } = jump;
    const number = bytes + this.price(steps, reached);
    if (!condition) return number + this.cost(jump, "j");
    const test = isBackward && countsFromZero(condition) ? condition.onZero : condition.onOne;
    return number + this.cost(jump, `${test}*j`);
  }

  private skipCost(jump: Jump, { onOne, onZero }: Condition): number {
    return Math.min(this.cost(jump, `${onZero}j`) + 1, this.cost(jump, `${onOne}j`) + 2);
  }

  private cost({ reached }: Jump, code: string): number {
    return costOf(code, reached * this.stepPrice);
  }

  private price(steps: number, frequency: number): number {
    return steps * frequency * this.stepPrice;
  }

  private crossing(cells: number, frequency: number): number {
    return this.price(cells * STEPS_PER_CELL_CROSSED, frequency);
  }

  private measure(block: CodeBlock): Measures {
    return obtain(this.measures, block, () => {
      const { items, end } = block;
      const tests = end.kind === "branch" ? [true, false].map((sense) => testFor(end.test, sense, true)) : [];
      const [onYes, onNo] = tests;
      const text = textOf(items);
      const conditions = [
        { onOne: onYes, onZero: onNo },
        { onOne: onNo, onZero: onYes },
      ];
      return {
        width: text.length,
        hasSemicolon: [text, ...tests].some((code) => code.includes(";")),
        conditions,
      };
    });
  }
}

/** Backwards, `1-N*j` jumps on 0 and costs the same as `0N-*j`, which jumps on 1. */
export function countsFromZero({ onOne, onZero }: Condition): boolean {
  return costOf(onZero) < costOf(onOne);
}

function numberEstimate(number: number): { bytes: number; steps: number } {
  const size = Math.abs(number);
  const sign = number < 0 ? 2 : 0;
  if (size <= 126)
    return {
      bytes: (size < 16 ? 1 : size < 32 ? 3 : 2) + sign,
      steps: (size < 16 || size >= 32 ? 1 : 3) + sign,
    };
  return { bytes: (size < 1500 ? 5 : 7) + sign, steps: 3 + sign };
}
