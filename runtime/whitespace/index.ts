import type { Interpreter, Stepper } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { runFast } from "./fast.ts";
import { brief, Machine } from "./machine.ts";
import type { Stack } from "./memory.ts";

export { formatInstruction, type Instruction, type Mnemonic } from "./instructions.ts";
export { type Disassembly, disassemble, type PlacedInstruction } from "./parse.ts";

const VIEW_ITEMS = 256;

/** Values are text, since they are unbounded. */
export interface WhitespaceView {
  /** The top of the stack, with the topmost value last. */
  stack: string[];
  stackDepth: number;
  /** The first of the heap's cells that hold a value. */
  heap: { address: string; value: string }[];
  /** Whether the heap has more cells than are shown. */
  moreHeap: boolean;
  /** The byte offsets of the innermost calls, with the latest last. */
  calls: number[];
  callDepth: number;
}

export const whitespace: Interpreter<WhitespaceView> = {
  language: "whitespace",
  dialects: { standard: {}, "esolang-bench": {}, "esolang-agentic": { stepCap: 10_000_000 } },

  execute(program: Uint8Array, session: Session): void {
    const machine = new Machine(program, session);
    if (session.plain || session.profile) advance(machine, session, Number.POSITIVE_INFINITY);
    else counted(machine, session, () => runFast(machine));
  },

  load(program: Uint8Array, session: Session): Stepper<WhitespaceView> {
    const machine = new Machine(program, session);
    return {
      advance: (count) => advance(machine, session, count),
      offset: () => (machine.ended ? undefined : machine.operations[machine.next]?.offset),
      view: () => viewOf(machine),
    };
  },
};

function advance(machine: Machine, session: Session, count: number): boolean {
  counted(machine, session, () => {
    for (let done = 0; done < count && !machine.ended; done++) machine.step();
    // Leaving the last instruction is not a step of its own.
    if (!machine.ended && machine.next >= machine.operations.length) machine.step();
  });
  return machine.ended;
}

function counted(machine: Machine, session: Session, run: () => void): void {
  try {
    run();
  } finally {
    session.steps = machine.steps;
  }
}

function viewOf({ stack, heap, calls, operations }: Machine): WhitespaceView {
  const cells: WhitespaceView["heap"] = [];
  for (const [address, value] of heap.cells()) {
    if (cells.push({ address: brief(address), value: brief(value) }) > VIEW_ITEMS) break;
  }
  return {
    stack: topOf(stack).map(brief),
    stackDepth: stack.depth,
    heap: cells.slice(0, VIEW_ITEMS),
    moreHeap: cells.length > VIEW_ITEMS,
    calls: topOf(calls).map((next) => operations[Number(next) - 1].offset),
    callDepth: calls.depth,
  };
}

function topOf(stack: Stack): (number | bigint)[] {
  const count = Math.min(stack.depth, VIEW_ITEMS);
  return Array.from({ length: count }, (_, index) => stack.peek(count - 1 - index));
}
