import { instantiate } from "../wasm-encoder.ts";
import { AHEAD, LONG_STEPS, LoopCompiler, SAVED } from "./compile.ts";
import type { Folded } from "./fold.ts";
import { type LoopShape, loopShapes } from "./loop-shapes.ts";
import type { Machine } from "./machine.ts";

interface CompiledLoop {
  readonly run: CallableFunction;
  readonly farthest: number;
  readonly overrun: number;
}

/** Larger or deeper loops stay interpreted, though those inside them need not. */
const MOST_COMMANDS = 1 << 20;
const MOST_HEIGHT = 200;
/** A loop with more operations costs too much to compile just because one inside it is hot. */
const MOST_OPS_ROUND_HOT = 3000;
/** A scan takes at most this many steps for each cell that it passes. */
const SCAN_STEPS = 3;
/** On a tape this short, a walk along it is soon over, and need not test the fuel as it goes. */
const SHORT_TAPE = 1 << 16;
const MOST_UNTESTED = 1 << 27;
/** Steps between looks at the clock. The first slices are short, since only a new call enters optimised code. */
const FIRST_SLICE = 1 << 22;
const LONGEST_SLICE = 1 << 29;
/** A `.` or `,` takes far longer than other steps. */
const TRANSFERS_BETWEEN_CHECKS = 1 << 16;

/** Compiles the loops that the interpreter finds hot, and runs them. */
export class HotLoops {
  private readonly compiled = new Map<number, CompiledLoop>();
  private readonly shapes: ReadonlyMap<number, LoopShape>;
  private readonly memory: WebAssembly.Memory | undefined;
  private slice = FIRST_SLICE;
  private mostCells = SHORT_TAPE;
  private transfers = 0;
  private stepsWhenSpent = 0;
  /** Of the memory, which does not grow while compiled code runs. */
  private view = new DataView(new ArrayBuffer(0));

  constructor(
    private readonly machine: Machine,
    private readonly folded: Folded,
    /** By the index of an `Open`: how many more turns until the interpreter hands its loop over. */
    private readonly patience: Int32Array,
  ) {
    this.shapes = loopShapes(folded.ops);
    if (machine.tape.cells.length > SHORT_TAPE) this.mostCells = Number.POSITIVE_INFINITY;
    this.memory = machine.tape.inWasmMemory();
  }

  /** Runs a loop from the start of its body for a while, and says whether it could. */
  run(open: number): boolean {
    const { machine } = this;
    const { session, tape } = machine;
    if (!this.memory) return false;
    const loop = this.compiled.get(open) ?? this.compileFor(open);
    if (!loop) return false;
    machine.reserve(0, loop.farthest);
    if (tape.cells.length > this.mostCells) {
      this.mostCells = Number.POSITIVE_INFINITY;
      this.compiled.clear();
      return this.run(open);
    }
    const spare = session.maxSteps - session.steps - loop.overrun - SCAN_STEPS * tape.cells.length;
    if (spare <= 0) return false;
    // The other half is for long loops.
    const fuel = Math.min(Math.ceil(spare / 2), this.slice);
    this.stepsWhenSpent = session.steps + fuel;
    if (this.view.buffer !== tape.cells.buffer) this.view = new DataView(this.memory.buffer);
    const { view } = this;
    view.setFloat64(LONG_STEPS.taken, 0, true);
    view.setFloat64(LONG_STEPS.allowed, spare - fuel, true);
    const { bytes } = tape.width;
    const [pointer, left] = loop.run(machine.pointer * bytes, fuel, (tape.cells.length - AHEAD) * bytes);
    if (pointer >= 0) {
      const close = this.folded.ops[open].value;
      this.restore(this.folded.ops[close + 1].command, pointer, left);
    } else {
      const word = (index: number): number => view.getInt32(index * 4, true);
      this.restore(word(SAVED.next), word(SAVED.pointer), word(SAVED.fuel));
      if (word(SAVED.fuel) < 0) this.slice = Math.min(this.slice * 2, LONGEST_SLICE);
      if (machine.pointer < 0 || machine.pointer >= tape.cells.length) this.undoScanTurn();
    }
    return true;
  }

  private restore(next: number, pointer: number, fuel: number): void {
    this.machine.next = next;
    this.machine.pointer = pointer / this.machine.tape.width.bytes;
    this.machine.session.steps = this.stepsWhenSpent - fuel + this.view.getFloat64(LONG_STEPS.taken, true);
  }

  /** Takes back the turn that left the tape, for the plain machine to run. */
  private undoScanTurn(): void {
    const { machine, folded } = this;
    const scan = folded.ops[folded.entries[machine.next] - 1];
    machine.next = scan.command + 1;
    machine.pointer -= scan.value;
    machine.session.steps -= scan.cost - machine.repeatCost;
  }

  /**
   * Code is entered only as a turn begins, which for the outermost loop may never come again. So that loop comes
   * first. One inside it that is still hot afterwards gets an entry of its own, as does the next loop in.
   */
  private compileFor(open: number): CompiledLoop | undefined {
    if (!this.fits(open)) return undefined;
    const around = [open];
    for (let loop = this.shapes.get(open)?.parent; loop !== undefined; loop = this.shapes.get(loop)?.parent) {
      if (!this.fits(loop) || this.folded.ops[loop].value - loop > MOST_OPS_ROUND_HOT) break;
      around.unshift(loop);
    }
    const outermost = around.find((loop) => !this.compiled.has(loop)) as number;
    this.compile(outermost);
    if (outermost !== around[0] && !this.compiled.has(open)) this.compile(open);
    return this.compiled.get(open);
  }

  private fits(open: number): boolean {
    const { ops } = this.folded;
    const commands = ops[ops[open].value].command - ops[open].command;
    return commands <= MOST_COMMANDS && (this.shapes.get(open) as LoopShape).height <= MOST_HEIGHT;
  }

  private compile(open: number): void {
    const { repeatCost, tape, session } = this.machine;
    const { mostCells } = this;
    const mostUntested = Math.min(MOST_UNTESTED, session.maxSteps / 64);
    const rules = { repeatCost, width: tape.width, mostCells, mostUntested };
    const unit = new LoopCompiler(this.folded.ops, this.shapes, rules);
    unit.compile(open);
    const transfer = (next: number, pointer: number, fuel: number): void => {
      this.restore(next, pointer, fuel);
      this.machine.transfer();
      if (++this.transfers % TRANSFERS_BETWEEN_CHECKS === 0) this.machine.session.checkTime();
    };
    const functions = instantiate(
      this.memory as WebAssembly.Memory,
      [{ params: 3, results: 0, call: transfer }],
      unit.functions,
    );
    for (const [index, loop] of unit.opens.entries()) {
      this.compiled.set(loop, { run: functions[index], farthest: unit.farthest, overrun: unit.overrun });
      this.patience[loop] = 0;
    }
  }
}
