// Runs the standard dialect on words in WebAssembly memory (see words.ts). turns.ts takes the common turns, some of
// which count several applications. So the count can run a little past a limit, and is checked before anything that
// could be seen.

import type { Session } from "../session.ts";
import { instantiate, newMemory } from "../wasm-encoder.ts";
import { Heap, type Image } from "./heap.ts";
import { turnsFunction, WORDS_PER_TURN } from "./turns.ts";
import { EMPTY_STACK, HEAP_START, Register, Tag, Word } from "./words.ts";

const FEWEST_TURNS = 64;
/** Memory cannot shrink, so an engine that has grown past this is not kept. */
const MOST_IDLE_BYTES = 1 << 22;

interface Engine {
  readonly memory: WebAssembly.Memory;
  readonly runTurns: CallableFunction;
}

/** The last run's, since most runs take less time than making one. */
let idle: Engine | undefined;

/** Says whether it could, which it cannot on a host with no WebAssembly. */
export function runFast(program: Image, session: Session): boolean {
  const engine = idle ?? newEngine();
  if (!engine) return false;
  idle = undefined;
  try {
    new FastMachine(engine, program, session).run();
  } finally {
    if (engine.memory.buffer.byteLength <= MOST_IDLE_BYTES) idle = engine;
  }
  return true;
}

function newEngine(): Engine | undefined {
  const memory = newMemory(0);
  return memory && { memory, runTurns: instantiate(memory, [], [turnsFunction()])[0] };
}

class FastMachine {
  private readonly heap: Heap;
  private height = EMPTY_STACK;
  private steps = 0;
  private character = -1;

  constructor(
    private readonly engine: Engine,
    program: Image,
    private readonly session: Session,
  ) {
    this.heap = new Heap(engine.memory, session);
    const root = this.heap.load(program);
    this.heap.stack.set([Tag.Evaluate, root, Tag.V, Tag.Bottom], Register.Operator);
  }

  run(): void {
    const { session } = this;
    try {
      let nextCheckpoint = 0;
      do {
        if (this.steps > nextCheckpoint) nextCheckpoint = session.checkpoint(this.steps - 1);
        this.runTurns(this.makeRoom());
      } while (this.takeRareTurn());
      this.reach(this.steps);
    } finally {
      session.steps = Math.min(this.steps, session.maxSteps);
    }
  }

  private runTurns(turns: number): void {
    const { heap } = this;
    const { stack } = heap;
    stack[Register.Top] = heap.top;
    stack[Register.Height] = this.height;
    this.engine.runTurns(turns);
    heap.top = stack[Register.Top];
    this.height = stack[Register.Height];
    this.steps += stack[Register.Steps];
  }

  /** Takes the next turn if it is one that `runTurns` leaves, and says whether the program goes on. */
  private takeRareTurn(): boolean {
    const { session, heap } = this;
    const { stack } = heap;
    const [f, x] = [stack[Register.Operator], stack[Register.Operand]];
    const tag = f & Word.TagMask;
    const datum = f >>> Word.TagBits;
    // Evaluating a value gives it back, and is no step.
    let next: number = Tag.Evaluate;
    if (tag === Tag.Bottom) {
      if (stack[Register.SavedFrames] === Tag.V) return false;
      this.height = restoreFrame(stack, heap.words);
      stack[Register.Operator] = next;
      return true;
    }
    if (tag < Tag.C || tag > Tag.Compare) return true;
    this.reach(this.steps + 1);
    if (tag === Tag.Print) session.writeByte(datum);
    else if (tag === Tag.E) {
      stack[Register.SavedFrames] = Tag.V;
      this.height = EMPTY_STACK;
    } else {
      next = x;
      stack[Register.Operand] = tag === Tag.C ? this.capture() : this.answer(tag, datum);
    }
    stack[Register.Operator] = next;
    return true;
  }

  private capture(): number {
    const { heap } = this;
    const { stack } = heap;
    heap.top = saveFrames(stack, this.height, heap.words, heap.top);
    this.height = EMPTY_STACK;
    heap.words[heap.top] = stack[Register.SavedFrames];
    return (heap.top++ << Word.TagBits) | Tag.Continuation;
  }

  /** What `@`, `|` or `?` applies its argument to. */
  private answer(tag: Tag, datum: number): number {
    if (tag === Tag.Read) this.character = this.session.readByte();
    if (tag === Tag.Compare ? this.character !== datum : this.character < 0) return Tag.V;
    return tag === Tag.Reprint ? (this.character << Word.TagBits) | Tag.Print : Tag.I;
  }

  /** Gives a number of turns that can run with no check on the heap or the stack, and leave room for a rare one. */
  private makeRoom(): number {
    const { heap } = this;
    // Capturing a continuation moves the whole stack to the heap, two words for one.
    const needed = 2 * this.height + 3 * FEWEST_TURNS * WORDS_PER_TURN;
    if (heap.free < needed) heap.collect(heap.stack.subarray(Register.Operator, this.height), needed);
    if (this.height > HEAP_START / 2) {
      heap.top = saveFrames(heap.stack, this.height, heap.words, heap.top);
      this.height = EMPTY_STACK;
    }
    const room = Math.min((heap.free - 2 * this.height) / 3, HEAP_START - this.height);
    return Math.floor(room / WORDS_PER_TURN);
  }

  /** Stops the run if step number `step` is past the limit. */
  private reach(step: number): void {
    this.steps = step;
    if (step > this.session.maxSteps) this.session.checkpoint(step - 1);
  }
}

/** Moves every frame of the stack onto the list of saved frames, and gives the heap's new top. */
function saveFrames(stack: Int32Array, height: number, words: Int32Array, start: number): number {
  let top = start;
  for (let at = EMPTY_STACK; at < height; at++, top += 2) {
    words[top] = stack[at];
    words[top + 1] = stack[Register.SavedFrames];
    stack[Register.SavedFrames] = (top << Word.TagBits) | Tag.Link;
  }
  return top;
}

/** Moves the latest saved frame to the empty stack, and gives the stack's height. */
function restoreFrame(stack: Int32Array, words: Int32Array): number {
  const head = words[stack[Register.SavedFrames] >>> Word.TagBits];
  const height = EMPTY_STACK + (head === Tag.Fork ? 3 : head >= Tag.Pass && head <= Tag.ForkConstant ? 2 : 1);
  for (let at = height - 1; at >= EMPTY_STACK; at--) {
    const link = stack[Register.SavedFrames] >>> Word.TagBits;
    stack[at] = words[link];
    stack[Register.SavedFrames] = words[link + 1];
  }
  return height;
}
