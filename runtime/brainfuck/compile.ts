/**
 * Compiles a loop to WebAssembly. A function runs one loop from the start of its body: it takes the pointer,
 * the fuel (steps that it may still take) and a bound on the pointer, and gives back the first two. Where the
 * fuel is spent or an end of the tape is near, it writes its state to memory and gives a pointer of -1, and
 * the interpreter goes on from there. The pointer and its bound count bytes, and all else here counts cells.
 */
import { Code, Opcode, type WasmFunction } from "../wasm-encoder.ts";
import { CACHE_LOCALS, CellCache } from "./cell-cache.ts";
import { inverse, mostSteps } from "./fold.ts";
import { type LoopShape, type Reach, reachFrom } from "./loop-shapes.ts";
import { Kind, type Op } from "./op.ts";
import { writeScan } from "./scan.ts";
import { MOST_TURNS, turnsOf, type Width } from "./width.ts";

/** While the pointer is below its bound, this many cells to its right are on the tape. */
export const AHEAD = 256;
/** The host's one function takes a `Transfer`'s command, pointer and fuel. */
const TRANSFER = 0;
/** A loop with more operations gets a function of its own, since only a call enters optimised code. */
const INLINE_OPS = 600;

const POINTER = 0;
const FUEL = 1;
const BOUND = 2;
const NEXT = 3;
const TURNS = 4;
const FIRST_CACHED = 5;
/** What a function that gives up writes to memory, as 32-bit words from address 0. */
export const SAVED = { pointer: POINTER, fuel: FUEL, next: NEXT } as const;
/** The steps of long loops are no part of the fuel. These are the addresses of two doubles that count them. */
export const LONG_STEPS = { taken: 16, allowed: 24 } as const;

export interface CompileRules {
  readonly repeatCost: number;
  readonly width: Width;
  /** The code is run only while the tape has no more cells than this. */
  readonly mostCells: number;
  /** Walks along the tape may take about this many steps between two tests of the fuel. */
  readonly mostUntested: number;
}

export class LoopCompiler {
  readonly functions: WasmFunction[] = [];
  /** For each function, the index of its loop's `Open`. */
  readonly opens: number[] = [];
  /** The farthest right of the pointer that a test of the bound asks for. */
  farthest = AHEAD;
  /** The most steps that can pass between two tests of the fuel, apart from one scan. */
  overrun: number;

  constructor(
    readonly ops: readonly Op[],
    readonly shapes: ReadonlyMap<number, LoopShape>,
    readonly rules: CompileRules,
  ) {
    this.overrun = 2 * rules.mostUntested;
  }

  /** Compiles a loop, and gives the number by which to call it. */
  compile(open: number): number {
    const code = new FunctionWriter(this).write(open);
    this.opens.push(open);
    return TRANSFER + this.functions.push({ params: 3, results: 2, locals: 2 + CACHE_LOCALS, code });
  }

  /** The most steps of all the turns of a loop that walks along the tape, if they are few enough to go untested. */
  stepsOfWalk(open: number): number | undefined {
    const { ops, rules } = this;
    const { moved, holdsLoops } = this.shapes.get(open) as LoopShape;
    if (!moved || holdsLoops) return undefined;
    let turn = rules.repeatCost;
    for (let index = open + 1; index < ops[open].value; index++) turn += mostSteps(ops[index]);
    const steps = turn * Math.ceil(rules.mostCells / Math.abs(moved));
    return steps <= rules.mostUntested ? steps : undefined;
  }
}

class FunctionWriter {
  private readonly code = new Code();
  private readonly cells: CellCache;
  private readonly bytes: number;
  private readonly giveUp = this.code.open(Opcode.block);
  /** The true pointer is this far from the local, which moves only in loops that do not end where they began. */
  private shift = 0;
  /** The cells that are known to be on the tape, from the local. */
  private safe: Reach = { least: 0, greatest: 0 };
  /** Steps that are not yet taken from the fuel. Each loop takes those of its own turns, and leaves the rest. */
  private owed = 0;
  /** The most steps that walks and scans can have taken since the fuel was tested. */
  private untested = Number.POSITIVE_INFINITY;
  private knownTurns: number | undefined;

  constructor(private readonly unit: LoopCompiler) {
    this.cells = new CellCache(this.code, unit.rules.width, POINTER, FIRST_CACHED);
    this.bytes = unit.rules.width.bytes;
  }

  write(open: number): Code {
    const { code } = this;
    this.turns(open);
    code.get(POINTER).get(FUEL).op(Opcode.return).close();
    for (const local of Object.values(SAVED))
      code
        .constant(0)
        .get(local)
        .access(Opcode.store, local * 4);
    return code.constant(-1).constant(0);
  }

  /** The turns of a loop whose cell is not 0. */
  private turns(open: number): void {
    const { code, cells, owed } = this;
    const { ops, shapes, rules } = this.unit;
    const { moved, reach, once } = shapes.get(open) as LoopShape;
    const { command } = ops[open + 1];
    // A loop that always moves one way need test only that end of the tape as it goes.
    const keepsLeft = moved !== undefined && moved >= 0;
    const keepsRight = moved !== undefined && moved <= 0;
    this.guard({ least: keepsLeft ? reach.least : 0, greatest: keepsRight ? reach.greatest : 0 }, command);
    const walk = once ? 0 : this.unit.stepsOfWalk(open);
    if (walk === undefined) this.untested = Number.POSITIVE_INFINITY;
    if (!once) {
      if (!keepsLeft) this.safe.least = 0;
      if (!keepsRight) this.safe.greatest = 0;
      cells.push(this.shift);
      code.set(TURNS);
      cells.forget();
    }
    const again = once ? undefined : code.open(Opcode.loop);
    // Both ways in have just tested the loop's cell, and a register is quicker than the tape.
    if (again) {
      code.get(TURNS);
      cells.take(this.shift);
    }
    this.body(open + 1, moved !== 0);
    this.shift += ops[ops[open].value].offset;
    cells.flush();
    if (again) cells.push(this.shift);
    this.spend(this.owed - owed + (again ? rules.repeatCost : 0));
    this.owed = owed;
    this.untested += walk ?? 0;
    if (moved !== 0) this.movePointer();
    if (!again) return;
    code.tee(TURNS).branch(Opcode.brIf, again).close();
    this.spend(-rules.repeatCost);
  }

  /** Writes segments up to the `Close` of the loop that they are in. */
  private body(start: number, moves: boolean): void {
    const { ops, shapes, rules } = this.unit;
    let guarded = !moves;
    for (let index = start; ops[index].kind !== Kind.Close; index++) {
      const op = ops[index];
      if (op.kind === Kind.Enter) {
        if (!guarded) this.guard(reachFrom(ops, shapes, index), op.command);
        if (this.untested > rules.mostUntested) this.testFuel(op.command);
        guarded = true;
        this.owed += op.cost;
      } else if (op.kind === Kind.Open || op.kind === Kind.Scan) {
        guarded = shapes.get(index)?.moved === 0;
        this.enclosed(index, !guarded);
        if (op.kind === Kind.Open) index = op.value;
      } else {
        this.work(op);
      }
      this.unit.overrun += mostSteps(op) + rules.repeatCost;
    }
  }

  private work(op: Op): void {
    const { code, cells } = this;
    const offset = this.shift + op.offset;
    if (op.kind === Kind.Add) {
      cells.add(offset, op.value);
    } else if (op.kind === Kind.Count) {
      this.count(op, offset);
    } else if (op.kind === Kind.AddTurns) {
      if (this.knownTurns === undefined) cells.addMultiple(offset, TURNS, op.value);
      else cells.add(offset, Math.imul(this.knownTurns, op.value));
    } else {
      cells.flush();
      cells.forget();
      code
        .constant(op.command)
        .get(POINTER)
        .plus(offset * this.bytes);
      code.get(FUEL).plus(op.rest - this.owed);
      code.op(Opcode.call).unsigned(TRANSFER);
    }
  }

  private count(op: Op, offset: number): void {
    const { code, cells } = this;
    const known = cells.constantAt(offset);
    const turns = known === undefined ? undefined : turnsOf(known, op.value, this.unit.rules.width.mask);
    this.knownTurns = turns !== undefined && turns <= MOST_TURNS ? turns : undefined;
    if (this.knownTurns === 0) return;
    if (this.shift + op.least < this.safe.least) this.guardCount(op, offset);
    if (this.knownTurns === undefined) {
      cells.push(offset, op.value);
      code.set(TURNS);
      if (this.bytes > 1) this.openUnlessLong(op, offset);
      code.get(FUEL).get(TURNS).constant(op.cost).op(Opcode.mul).op(Opcode.sub);
      if (op.saving !== 0) code.get(TURNS).constant(0).op(Opcode.ne).op(Opcode.add);
      code.set(FUEL);
      if (this.bytes > 1) code.close();
    } else {
      this.owed += this.knownTurns * op.cost - op.saving;
    }
    cells.setZero(offset, true);
  }

  /** Counts the steps of a long loop, and opens a branch for any other. */
  private openUnlessLong(op: Op, offset: number): void {
    const { code } = this;
    code.get(TURNS).constant(MOST_TURNS).op(Opcode.gtUnsigned).open(Opcode.if);
    const load = (address: number): Code => code.constant(0).access(Opcode.loadFloat, address);
    const count = (operator: number): void => {
      code.constant(0);
      load(LONG_STEPS.taken);
      code.get(TURNS).op(Opcode.toFloat).constant(op.cost).op(Opcode.toFloat).op(Opcode.mulFloat);
      if (op.saving !== 0) code.constant(op.saving).op(Opcode.toFloat).op(Opcode.subFloat);
      code.op(operator).access(Opcode.storeFloat, LONG_STEPS.taken);
    };
    count(Opcode.addFloat);
    load(LONG_STEPS.taken);
    load(LONG_STEPS.allowed).op(Opcode.gtFloat).open(Opcode.if);
    count(Opcode.subFloat);
    this.leaveBefore(op, offset);
    code.close();
    code.op(Opcode.else);
  }

  /** A counter of 0 may lie near cell 0: its loop then adds nothing to the margin there. */
  private guardCount(op: Op, offset: number): void {
    const { code, cells } = this;
    cells.load(offset);
    code
      .get(POINTER)
      .constant((-this.shift - op.least) * this.bytes)
      .op(Opcode.lt)
      .open(Opcode.if);
    cells.push(offset);
    code.open(Opcode.if);
    this.leaveBefore(op, offset);
    code.close().close();
  }

  /** Leaves a `Count` to the plain machine. */
  private leaveBefore(op: Op, offset: number): void {
    this.cells.flushAside();
    this.leave(op.command, offset, this.owed - op.rest - 1);
  }

  /** A scan or an inner loop. */
  private enclosed(index: number, moves: boolean): void {
    const { code, cells, untested } = this;
    const op = this.unit.ops[index];
    this.shift += op.offset;
    cells.flush();
    cells.push(this.shift);
    if (moves) this.movePointer();
    const before = { ...this.safe };
    code.open(Opcode.if);
    if (op.kind === Kind.Scan) this.scan(op);
    else if (op.value - index > INLINE_OPS) this.call(index, moves);
    else this.turns(index);
    code.close();
    this.safe.least = Math.max(this.safe.least, before.least);
    this.safe.greatest = Math.min(this.safe.greatest, before.greatest);
    this.untested = Math.max(this.untested, untested);
    cells.forget();
    cells.setZero(this.shift, false);
  }

  private call(open: number, moves: boolean): void {
    const { code } = this;
    const shift = this.shift * this.bytes;
    code.get(POINTER).plus(shift).get(FUEL).plus(-this.owed).get(BOUND);
    code.op(Opcode.call).unsigned(this.unit.compile(open));
    code.plus(this.owed).set(FUEL).tee(POINTER).constant(0).op(Opcode.lt).open(Opcode.if);
    code.constant(-1).constant(0).op(Opcode.return).close();
    code.get(POINTER).plus(-shift).set(POINTER);
    if (moves) this.safe = { least: 0, greatest: 0 };
    this.untested = Number.POSITIVE_INFINITY;
  }

  /** It may stop in the margin beside the tape. The next segment's guard then gives up with the pointer there. */
  private scan({ value: stride, cost }: Op): void {
    const { code } = this;
    const { width, repeatCost, mostCells } = this.unit.rules;
    code.get(POINTER).set(TURNS);
    writeScan(code, width, stride, POINTER, NEXT);
    // The distance is a multiple of the stride, so a shift and a product divide it.
    const bytes = stride * this.bytes;
    const twos = 31 - Math.clz32(bytes & -bytes);
    code.get(FUEL).get(POINTER).get(TURNS).op(Opcode.sub);
    if (twos > 0) code.constant(twos).op(Opcode.shiftRight);
    code.constant(Math.imul(inverse(bytes >> twos), cost)).op(Opcode.mul);
    code.op(Opcode.sub).plus(repeatCost).set(FUEL);
    if (stride > 0) this.safe.greatest = Number.NEGATIVE_INFINITY;
    else this.safe.least = Number.POSITIVE_INFINITY;
    this.untested += cost * Math.ceil(mostCells / Math.abs(stride));
  }

  /** Brings the local up to date, where paths with different shifts will join. */
  private movePointer(): void {
    if (this.shift === 0) return;
    this.cells.move(this.shift);
    this.code
      .get(POINTER)
      .plus(this.shift * this.bytes)
      .set(POINTER);
    this.safe = { least: this.safe.least - this.shift, greatest: this.safe.greatest - this.shift };
    this.shift = 0;
  }

  private spend(steps: number): void {
    if (steps !== 0) this.code.get(FUEL).plus(-steps).set(FUEL);
  }

  private guard(reach: Reach, command: number): void {
    if (this.shift + reach.least < this.safe.least) this.testLeft(this.shift + reach.least, command);
    if (this.shift + reach.greatest > this.safe.greatest)
      this.testRight(this.shift + reach.greatest, command);
  }

  private testLeft(offset: number, command: number): void {
    this.code
      .get(POINTER)
      .constant(-offset * this.bytes)
      .op(Opcode.lt);
    this.giveUpIf(command);
    this.safe.least = offset;
  }

  private testRight(offset: number, command: number): void {
    this.safe.greatest = Math.max(offset, AHEAD);
    this.unit.farthest = Math.max(this.unit.farthest, offset);
    this.code
      .get(POINTER)
      .plus((this.safe.greatest - AHEAD) * this.bytes)
      .get(BOUND)
      .op(Opcode.ge);
    this.giveUpIf(command);
  }

  private testFuel(command: number): void {
    this.code.get(FUEL).constant(0).op(Opcode.lt);
    this.giveUpIf(command);
    this.untested = 0;
  }

  /** Call only where the tape is up to date. */
  private giveUpIf(command: number): void {
    this.code.open(Opcode.if);
    this.leave(command, this.shift, this.owed);
    this.code.close();
  }

  private leave(command: number, offset: number, owed: number): void {
    this.spend(owed);
    if (offset !== 0)
      this.code
        .get(POINTER)
        .plus(offset * this.bytes)
        .set(POINTER);
    this.code.constant(command).set(NEXT).branch(Opcode.br, this.giveUp);
  }
}
