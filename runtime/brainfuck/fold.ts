/**
 * Folds commands into operations. The program becomes a list of segments, each of which runs straight
 * through with the pointer held still: an `Enter`, work at fixed offsets, then one operation that moves the
 * pointer and may jump. A loop that only adds multiples of a counter is work inside a segment.
 */

import { Kind, type Op } from "./op.ts";
import { CLOSE, type Commands, LEFT, MINUS, OPEN, PLUS, RIGHT } from "./parse.ts";
import { steadyTurn } from "./steady-turn.ts";
import { MARGIN } from "./tape.ts";
import { MOST_TURNS } from "./width.ts";

export interface Folded {
  readonly ops: readonly Op[];
  /** By the number of a command: the index of the `Enter` that starts there, or -1. */
  readonly entries: Int32Array;
  /** No segment takes more steps than this, apart from its long loops. */
  readonly longestSegment: number;
}

/** No loop is folded past this many commands of a segment, so that its steps fit in a small integer. */
const SEGMENT_COMMANDS = 1 << 14;
const LONGEST_STEADY_LOOP = 1 << 24;

/** The plain machine runs the last `longestSegment` steps before the limit, so that must stay a small part. */
export function longestSteadyLoop(maxSteps: number): number {
  return Math.min(LONGEST_STEADY_LOOP, maxSteps / 8);
}

export interface FoldRules {
  readonly repeatCost: number;
  readonly longestSteadyLoop: number;
  /** That of the cells' width. */
  readonly mask: number;
}

export function fold(commands: Commands, rules: FoldRules): Folded {
  return new Folder(commands, rules.repeatCost, rules.longestSteadyLoop, rules.mask).fold();
}

/** The most steps that an operation accounts for, unless it is a scan or a long loop. */
export function mostSteps(op: Op): number {
  if (op.kind === Kind.Count) return MOST_TURNS * op.cost;
  return op.kind === Kind.Enter ? op.cost : 0;
}

class Folder {
  private readonly ops: Op[] = [];
  private readonly entries: Int32Array;
  private readonly unclosed: number[] = [];
  private longestSegment = 0;
  private enterIndex = 0;
  private offset = 0;

  constructor(
    private readonly commands: Commands,
    private readonly repeatCost: number,
    private readonly longestSteadyLoop: number,
    private readonly mask: number,
  ) {
    this.entries = new Int32Array(commands.codes.length + 1).fill(-1);
  }

  fold(): Folded {
    const { codes } = this.commands;
    this.startSegment(0);
    for (let command = 0; command < codes.length; ) command = this.take(command);
    this.endSegment(Kind.End, 0, 0, codes.length);
    return { ops: this.ops, entries: this.entries, longestSegment: this.longestSegment };
  }

  /** Folds what starts at this command, and gives the number of the command after it. */
  private take(command: number): number {
    const code = this.commands.codes[command];
    const enter = this.ops[this.enterIndex];
    enter.cost++;
    if (code === OPEN) return this.takeLoop(command);
    if (code === CLOSE) {
      const open = this.unclosed.pop() as number;
      if (open === this.enterIndex - 1 && this.offset === 0) this.finishSteadyLoop(command);
      this.ops[open].value = this.ops.length;
      this.endSegment(Kind.Close, open, 0, command);
      return this.startSegment(command + 1);
    }
    if (code === PLUS || code === MINUS) {
      this.add(code === PLUS ? 1 : -1, command);
    } else if (code === LEFT || code === RIGHT) {
      this.offset += code === RIGHT ? 1 : -1;
      this.touch(this.offset);
      enter.least = Math.min(enter.least, this.offset);
    } else {
      this.push(Kind.Transfer, this.offset, 0, 0, command);
    }
    return command + 1;
  }

  private takeLoop(open: number): number {
    const close = this.commands.partners[open];
    const turnCost = close - open + this.repeatCost;
    const body = straightBody(this.commands.codes, open + 1, close);
    const stride = body?.adds.size === 0 && Math.abs(body.moved) === close - open - 1 ? body.moved : 0;
    if (stride !== 0 && Math.abs(stride) < MARGIN) {
      this.endSegment(Kind.Scan, stride, turnCost, open);
      return this.startSegment(close + 1);
    }
    const counterStep = body?.moved === 0 ? (body.adds.get(0) ?? 0) : 0;
    const fits = close - this.ops[this.enterIndex].command < SEGMENT_COMMANDS;
    if (body && counterStep % 2 !== 0 && fits) {
      this.touch(this.offset + body.least);
      this.touch(this.offset + body.greatest);
      const count = this.push(Kind.Count, this.offset, inverse(-counterStep) & this.mask, turnCost, open);
      count.least = this.offset + body.least;
      count.saving = this.repeatCost;
      for (const [offset, amount] of body.adds) {
        if (offset !== 0) this.push(Kind.AddTurns, this.offset + offset, amount & this.mask, 0, open);
      }
      return close + 1;
    }
    this.unclosed.push(this.ops.length);
    this.endSegment(Kind.Open, 0, 0, open);
    return this.startSegment(open + 1);
  }

  /** Where all later turns of the loop are alike, takes them at the end of the first. */
  private finishSteadyLoop(close: number): void {
    const enter = this.ops[this.enterIndex];
    const turn = steadyTurn(this.ops.slice(this.enterIndex + 1), this.mask);
    const counterStep = turn?.adds.get(0) ?? 0;
    if (!turn || counterStep % 2 === 0) return;
    const cost = enter.cost + turn.innerCost + this.repeatCost;
    if (cost * MOST_TURNS > this.longestSteadyLoop) return;
    this.push(Kind.Count, 0, inverse(-counterStep) & this.mask, cost, close).least = enter.offset;
    for (const [offset, amount] of turn.adds) {
      if (offset !== 0) this.push(Kind.AddTurns, offset, amount, 0, close);
    }
  }

  private add(amount: number, command: number): void {
    const last = this.ops[this.ops.length - 1];
    if (last.kind === Kind.Add && last.offset === this.offset) last.value = (last.value + amount) & this.mask;
    else this.push(Kind.Add, this.offset, amount & this.mask, 0, command);
  }

  private touch(offset: number): void {
    const enter = this.ops[this.enterIndex];
    enter.offset = Math.min(enter.offset, offset);
    enter.value = Math.max(enter.value, offset);
  }

  private startSegment(command: number): number {
    this.enterIndex = this.entries[command] = this.ops.length;
    this.offset = 0;
    this.push(Kind.Enter, 0, 0, 0, command);
    return command;
  }

  private endSegment(kind: Op["kind"], value: number, cost: number, command: number): void {
    const fixed = this.ops[this.enterIndex].cost;
    let longest = this.repeatCost;
    for (let index = this.enterIndex; index < this.ops.length; index++) {
      const op = this.ops[index];
      op.rest += fixed;
      longest += mostSteps(op);
    }
    this.longestSegment = Math.max(this.longestSegment, longest);
    this.push(kind, this.offset, value, cost, command);
  }

  private push(kind: Op["kind"], offset: number, value: number, cost: number, command: number): Op {
    const rest = 0 - (this.ops[this.enterIndex]?.cost ?? 0);
    const op = { kind, offset, value, cost, saving: 0, least: 0, rest, command };
    this.ops.push(op);
    return op;
  }
}

interface StraightBody {
  adds: Map<number, number>;
  moved: number;
  least: number;
  greatest: number;
}

/** What a loop's body does, if it has only `+ - < >`. */
function straightBody(codes: Uint8Array, start: number, end: number): StraightBody | undefined {
  const body: StraightBody = { adds: new Map(), moved: 0, least: 0, greatest: 0 };
  for (let command = start; command < end; command++) {
    const code = codes[command];
    if (code === RIGHT) body.greatest = Math.max(body.greatest, ++body.moved);
    else if (code === LEFT) body.least = Math.min(body.least, --body.moved);
    else if (code !== PLUS && code !== MINUS) return undefined;
    else body.adds.set(body.moved, (body.adds.get(body.moved) ?? 0) + (code === PLUS ? 1 : -1));
  }
  return body;
}

/** The inverse of an odd number, mod 2^32, by Newton's method. Each round doubles the bits that are right. */
export function inverse(odd: number): number {
  let found = odd;
  for (let bits = 3; bits < 32; bits *= 2) found = Math.imul(found, 2 - Math.imul(odd, found));
  return found;
}
