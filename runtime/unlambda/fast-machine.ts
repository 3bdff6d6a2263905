// Runs the standard dialect on words in typed arrays (see heap.ts). The shapes that bracket abstraction
// leaves, such as ``s`kfg, are recognised as they are built, and applied in one go while all of their
// applications are counted. So the count can run a little past a limit, and is checked before anything
// that could be seen.

import type { Session } from "../session.ts";
import { Heap, type Image, Tag, Word } from "./heap.ts";

/** The top word of a frame says what to do with a value. The collector takes it for a cell-less value. */
enum Frame {
  /** Apply the word below to the value. */
  Call,
  /** Apply the value to the word below. */
  Pass,
  /** Evaluate the expression below, and apply the value to it. */
  Operand,
  /** The second half of ``sfg applied to x: `g` and `x` are below. */
  Fork,
  /** The second half of ``sf`ka: `a` is below. */
  ForkConstant,
  /** The bottom of the stack: further frames are in the heap, in a list below. */
  Bottom,
}

/** The stack starts with the two registers, so that it is the whole of the collector's roots. */
const OPERATOR = 0;
const OPERAND = 1;
const SAVED_FRAMES = 2;
const EMPTY_STACK = 4;
const FIRST_STACK_WORDS = 1 << 9;
const MOST_STACK_WORDS = 1 << 15;
/** No turn of the loop takes more words than this from the heap, or from the stack. */
const WORDS_PER_TURN = 4;
const FEWEST_TURNS = 64;

export class FastMachine {
  private readonly heap: Heap;
  private stack = new Int32Array(FIRST_STACK_WORDS);
  private height = EMPTY_STACK;
  private steps = 0;
  private character = -1;

  constructor(
    program: Image,
    private readonly session: Session,
  ) {
    this.heap = new Heap(session);
    this.stack.set([Tag.Evaluate, this.heap.load(program), Tag.V, Frame.Bottom]);
  }

  run(): void {
    const { session } = this;
    try {
      let nextCheckpoint = 0;
      do {
        if (this.steps > nextCheckpoint) nextCheckpoint = session.checkpoint(this.steps - 1);
        this.exchange();
      } while (!this.runTurns(this.makeRoom()));
      this.reach(this.steps);
    } finally {
      session.steps = Math.min(this.steps, session.maxSteps);
    }
  }

  /** Makes the next application, if it prints or reads. */
  private exchange(): void {
    const { stack, session } = this;
    const tag = stack[OPERATOR] & Word.TagMask;
    if (tag !== Tag.Print && tag !== Tag.Read) return;
    this.reach(this.steps + 1);
    if (tag === Tag.Print) {
      session.writeByte(stack[OPERATOR] >>> Word.TagBits);
      stack[OPERATOR] = Tag.Evaluate;
    } else {
      this.character = session.readByte();
      stack[OPERATOR] = stack[OPERAND];
      stack[OPERAND] = this.character < 0 ? Tag.V : Tag.I;
    }
  }

  /** Gives a number of turns that can run with no check on the heap or the stack. */
  private makeRoom(): number {
    const { heap } = this;
    // Capturing a continuation moves the whole stack to the heap, two words for one.
    const needed = 2 * this.height + 3 * FEWEST_TURNS * WORDS_PER_TURN;
    if (heap.free < needed) heap.collect(this.stack.subarray(0, this.height), needed);
    if (this.height > this.stack.length / 2) {
      if (this.stack.length < MOST_STACK_WORDS) {
        const larger = new Int32Array(2 * this.stack.length);
        larger.set(this.stack);
        this.stack = larger;
      } else {
        heap.top = saveFrames(this.stack, this.height, heap.words, heap.top);
        this.height = EMPTY_STACK;
      }
    }
    const room = Math.min((heap.free - 2 * this.height) / 3, this.stack.length - this.height);
    return Math.max(1, Math.floor(room / WORDS_PER_TURN));
  }

  /** Stops the run if step number `step` is past the limit. */
  private reach(step: number): void {
    this.steps = step;
    if (step > this.session.maxSteps) this.session.checkpoint(step - 1);
  }

  /** Says whether the program has ended. Each turn applies `f` to `x`, then hands the result to a frame. */
  private runTurns(turns: number): boolean {
    const { stack, steps } = this;
    const words = this.heap.words;
    let top = this.heap.top | 0;
    let height = this.height | 0;
    let f = stack[OPERATOR];
    let x = stack[OPERAND];
    let done = 0;

    // The loop calls nothing outside this file, so the host can keep the arrays' bounds in registers.
    turning: for (let left = turns | 0; left > 0; left = (left - 1) | 0) {
      const cell = f >>> Word.TagBits;
      done = (done + 1) | 0;
      switch (f & Word.TagMask) {
        case Tag.I:
          break;
        case Tag.V:
          x = Tag.V;
          break;
        case Tag.K:
          words[top] = x;
          x = (top++ << Word.TagBits) | Tag.K1;
          break;
        case Tag.K1:
          x = words[cell];
          break;
        case Tag.S:
          if ((x & Word.TagMask) === Tag.K1 && words[x >>> Word.TagBits] !== Tag.D) {
            // The cell of `kf serves as it is.
            x += Tag.B1 - Tag.K1;
          } else {
            words[top] = x;
            x = (top++ << Word.TagBits) | Tag.S1;
          }
          break;
        case Tag.B1:
          words[top] = words[cell];
          words[top + 1] = x;
          x = (top << Word.TagBits) | Tag.B2;
          top += 2;
          break;
        case Tag.S1: {
          const first = words[cell];
          if ((x & Word.TagMask) !== Tag.K1) {
            words[top] = first;
            words[top + 1] = x;
            x = (top << Word.TagBits) | Tag.S2;
            top += 2;
          } else if (first === Tag.I) {
            x += Tag.T1 - Tag.K1;
          } else {
            const isPair = (first & Word.TagMask) === Tag.T1;
            words[top] = isPair ? words[first >>> Word.TagBits] : first;
            words[top + 1] = words[x >>> Word.TagBits];
            x = (top << Word.TagBits) | (isPair ? Tag.V2 : Tag.C2);
            top += 2;
          }
          break;
        }
        case Tag.S2:
          stack[height] = x;
          stack[height + 1] = words[cell + 1];
          stack[height + 2] = Frame.Fork;
          height += 3;
          f = words[cell];
          continue;
        case Tag.B2:
          f = words[cell + 1];
          if (f === Tag.K) {
            words[top] = x;
            x = (top++ << Word.TagBits) | Tag.K1;
            f = words[cell];
            done = (done + 2) | 0;
          } else {
            stack[height] = words[cell];
            stack[height + 1] = Frame.Call;
            height += 2;
            done = (done + 1) | 0;
          }
          continue;
        case Tag.C2:
          stack[height] = words[cell + 1];
          stack[height + 1] = Frame.ForkConstant;
          height += 2;
          f = words[cell];
          continue;
        case Tag.V2:
          if (x === Tag.K || ((x & Word.TagMask) === Tag.K1 && words[x >>> Word.TagBits] === Tag.I)) {
            x = words[x === Tag.K ? cell : cell + 1];
            done = (done + 6) | 0;
            break;
          }
          stack[height] = words[cell + 1];
          stack[height + 1] = Frame.ForkConstant;
          stack[height + 2] = words[cell];
          stack[height + 3] = Frame.ForkConstant;
          height += 4;
          done = (done + 2) | 0;
          break;
        case Tag.T1:
          stack[height] = words[cell];
          stack[height + 1] = Frame.ForkConstant;
          height += 2;
          done = (done + 1) | 0;
          break;
        case Tag.Evaluate:
          done = (done - 1) | 0;
          if ((x & Word.TagMask) !== Tag.Application) break;
          stack[height] = words[(x >>> Word.TagBits) + 1];
          stack[height + 1] = Frame.Operand;
          height += 2;
          x = words[x >>> Word.TagBits];
          continue;
        case Tag.D:
          words[top] = x;
          x = (top++ << Word.TagBits) | Tag.Promise;
          break;
        case Tag.Promise:
          stack[height] = x;
          stack[height + 1] = Frame.Pass;
          height += 2;
          f = Tag.Evaluate;
          x = words[cell];
          continue;
        case Tag.C:
          top = saveFrames(stack, height, words, top) | 0;
          height = EMPTY_STACK;
          f = x;
          words[top] = stack[SAVED_FRAMES];
          x = (top++ << Word.TagBits) | Tag.Continuation;
          continue;
        case Tag.Continuation:
          stack[SAVED_FRAMES] = words[cell];
          height = EMPTY_STACK;
          break;
        case Tag.E:
          stack[SAVED_FRAMES] = Tag.V;
          height = EMPTY_STACK;
          break;
        case Tag.Print:
        case Tag.Read:
          done = (done - 1) | 0;
          break turning;
        case Tag.Reprint:
          f = x;
          x = this.character < 0 ? Tag.V : (this.character << Word.TagBits) | Tag.Print;
          continue;
        case Tag.Compare:
          f = x;
          x = this.character === cell ? Tag.I : Tag.V;
          continue;
      }

      // A value that ignores its argument needs no turn of its own.
      while ((x & Word.TagMask) === Tag.K1 && stack[height - 1] === Frame.ForkConstant) {
        x = words[x >>> Word.TagBits];
        height -= 2;
        done = (done + 2) | 0;
      }
      height -= 2;
      const held = stack[height];
      switch (stack[height + 1]) {
        case Frame.Call:
          f = held;
          break;
        case Frame.Pass:
          f = x;
          x = held;
          break;
        case Frame.Operand:
          if (x === Tag.D) {
            f = x;
          } else {
            stack[height] = x;
            stack[height + 1] = Frame.Call;
            height += 2;
            f = Tag.Evaluate;
          }
          x = held;
          break;
        case Frame.Fork: {
          const argument = stack[--height];
          if (x === Tag.D) {
            f = x;
            words[top] = held;
            words[top + 1] = argument;
            x = (top << Word.TagBits) | Tag.Application;
            top += 2;
          } else {
            stack[height] = x;
            stack[height + 1] = Frame.Call;
            height += 2;
            f = held;
            x = argument;
          }
          break;
        }
        case Frame.ForkConstant:
          f = x;
          if (x === Tag.D) {
            words[top] = held;
            words[top + 1] = (top << Word.TagBits) | Tag.K1;
            words[top + 2] = Tag.I;
            x = ((top + 1) << Word.TagBits) | Tag.Application;
            top += 3;
          } else {
            x = held;
            done = (done + 1) | 0;
          }
          break;
        default:
          if (held === Tag.V) {
            this.steps = steps + done;
            return true;
          }
          height = restoreFrame(stack, words) | 0;
          // Evaluating a value gives it back, and is no step.
          f = Tag.Evaluate;
      }
    }

    stack[OPERATOR] = f;
    stack[OPERAND] = x;
    this.heap.top = top;
    this.height = height;
    this.steps = steps + done;
    return false;
  }
}

/** Moves every frame of the stack onto the list of saved frames, and gives the heap's new top. */
function saveFrames(stack: Int32Array, height: number, words: Int32Array, start: number): number {
  let top = start;
  for (let at = EMPTY_STACK; at < height; at++, top += 2) {
    words[top] = stack[at];
    words[top + 1] = stack[SAVED_FRAMES];
    stack[SAVED_FRAMES] = (top << Word.TagBits) | Tag.Link;
  }
  return top;
}

/** Moves the latest saved frame to the empty stack, and gives the stack's height. */
function restoreFrame(stack: Int32Array, words: Int32Array): number {
  const height = EMPTY_STACK + (words[stack[SAVED_FRAMES] >>> Word.TagBits] === Frame.Fork ? 3 : 2);
  for (let at = height - 1; at >= EMPTY_STACK; at--) {
    const link = stack[SAVED_FRAMES] >>> Word.TagBits;
    stack[at] = words[link];
    stack[SAVED_FRAMES] = words[link + 1];
  }
  return height;
}
