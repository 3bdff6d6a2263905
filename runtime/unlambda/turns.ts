// The fast machine's inner loop, written as WebAssembly, since JavaScript would check its arrays at every access.
// Each turn applies `f` to `x`, and hands the result to the word on top of the stack. That is either a value to
// apply to it, or the head of a frame with more words below, so one switch serves for both.
//
// The shapes that bracket abstraction leaves, such as ``s`kfg, are recognised as they are built, and applied in one
// go while all of their applications are counted.

import { Code, Opcode, type WasmFunction } from "../wasm-encoder.ts";
import { EMPTY_STACK, HEAP_START, Register, Tag, Word } from "./words.ts";

/** No turn takes more words than this from the heap, or from the stack. */
export const WORDS_PER_TURN = 4;

/** A constant, or what writes the code for a value. */
type Value = number | ((code: Code) => void);

interface Local {
  (code: Code): void;
  readonly index: number;
}

function local(index: number): Local {
  return Object.assign((code: Code) => void code.get(index), { index });
}

function emit(code: Code, ...values: Value[]): Code {
  for (const value of values) typeof value === "number" ? code.constant(value) : value(code);
  return code;
}

const [add, sub, and, or, equal, unequal, shiftLeft, shiftRight] = (
  ["add", "sub", "and", "or", "eq", "ne", "shiftLeft", "shiftRightUnsigned"] as const
).map(
  (name) =>
    (a: Value, b: Value): Value =>
    (code) =>
      emit(code, a, b).op(Opcode[name]),
);

/** `top` and `height` count bytes here. `left` is the function's one parameter. */
const [left, f, x, top, height, steps, first, second] = Array.from({ length: 8 }, (_, index) => local(index));
const LOCALS = 7;
const BYTES = 4;
const BYTE_BITS = 2;

/** The word that lies `words` past a byte address. */
function load(address: Value, words: number): Value {
  return (code) => emit(code, address).access(Opcode.load, words * BYTES);
}

/** A word of the value's cell. */
function field(value: Value, index = 0): Value {
  return load(shiftLeft(shiftRight(value, Word.TagBits), BYTE_BITS), HEAP_START + index);
}

function has(value: Value, tag: Tag): Value {
  return equal(and(value, Word.TagMask), tag);
}

/** Takes the number of turns to run, and stops early at one that is not in `TURNS`. Its state is in the registers. */
export function turnsFunction(): WasmFunction {
  return { params: 1, results: 0, locals: LOCALS, code: new TurnWriter().write() };
}

/** Each ends with `give` or `apply`, which take the number of applications that the turn stands for. */
const TURNS: Partial<Record<Tag, (w: TurnWriter) => void>> = {
  [Tag.I]: (w) => w.give(1, x),
  [Tag.V]: (w) => w.give(1, Tag.V),
  [Tag.K]: (w) => w.give(1, w.make(Tag.K1, x)),
  [Tag.K1]: (w) => w.give(1, field(f)),
  [Tag.S](w) {
    // The cell of `kf serves as it is.
    w.if(has(x, Tag.K1), () => w.if(unequal(field(x), Tag.D), () => w.give(1, add(x, Tag.B1 - Tag.K1))));
    w.give(1, w.make(Tag.S1, x));
  },
  [Tag.B1]: (w) => w.give(1, w.make(Tag.B2, field(f), x)),
  [Tag.S1](w) {
    w.set(first, field(f));
    w.if(has(x, Tag.K1), () => {
      w.if(equal(first, Tag.I), () => w.give(1, add(x, Tag.T1 - Tag.K1)));
      w.if(has(first, Tag.T1), () => w.give(1, w.make(Tag.V2, field(first), field(x))));
      w.give(1, w.make(Tag.C2, first, field(x)));
    });
    w.give(1, w.make(Tag.S2, first, x));
  },
  [Tag.S2](w) {
    w.push(x, field(f, 1), Tag.Fork);
    w.apply(1, field(f), x);
  },
  [Tag.B2](w) {
    w.set(second, field(f, 1));
    w.if(equal(second, Tag.K), () => w.apply(3, field(f), w.make(Tag.K1, x)));
    w.push(field(f));
    w.apply(2, second, x);
  },
  [Tag.C2](w) {
    w.push(field(f, 1), Tag.ForkConstant);
    w.apply(1, field(f), x);
  },
  [Tag.V2](w) {
    w.if(equal(x, Tag.K), () => w.give(7, field(f)));
    w.if(has(x, Tag.K1), () => w.if(equal(field(x), Tag.I), () => w.give(7, field(f, 1))));
    w.push(field(f, 1), Tag.ForkConstant);
    w.applyToConstant(3, field(f));
  },
  [Tag.T1]: (w) => w.applyToConstant(2, field(f)),
  [Tag.Evaluate](w) {
    w.if(has(x, Tag.Application), () => {
      w.push(field(x, 1), Tag.Operand);
      w.apply(0, Tag.Evaluate, field(x));
    });
    w.give(0, x);
  },
  [Tag.D]: (w) => w.give(1, w.make(Tag.Promise, x)),
  [Tag.Promise](w) {
    w.push(x, Tag.Pass);
    w.apply(1, Tag.Evaluate, field(f));
  },
  [Tag.Continuation](w) {
    w.store(0, Register.SavedFrames, field(f));
    w.set(height, EMPTY_STACK * BYTES);
    w.give(1, x);
  },
  [Tag.Pass]: (w) => w.apply(0, x, w.pop(first)),
  [Tag.Operand](w) {
    w.pop(first);
    w.if(and(unequal(x, Tag.D), has(first, Tag.Application)), () => {
      w.push(x);
      w.apply(0, Tag.Evaluate, first);
    });
    w.apply(0, x, first);
  },
  [Tag.Fork](w) {
    w.pop(first);
    w.pop(second);
    w.if(equal(x, Tag.D), () => w.apply(0, x, w.make(Tag.Application, first, second)));
    w.push(x);
    w.apply(0, first, second);
  },
  [Tag.ForkConstant]: (w) => w.applyToConstant(0, w.pop(first)),
};

class TurnWriter {
  private readonly code = new Code();
  /** The labels of the end of a turn that gives a result or goes on to an application. */
  private labels = { given: 0, applied: 0 };

  write(): Code {
    const { code } = this;
    const kept = [
      [f, Register.Operator, 0],
      [x, Register.Operand, 0],
      [top, Register.Top, BYTE_BITS],
      [height, Register.Height, BYTE_BITS],
    ] as const;
    for (const [each, register, shift] of kept) this.set(each, shiftLeft(load(0, register), shift));
    const stop = code.open(Opcode.block);
    const again = code.open(Opcode.loop);
    this.labels = { applied: code.open(Opcode.block), given: code.open(Opcode.block) };
    const cases = Object.entries(TURNS).map(([tag, turn]) => ({ tag, turn, label: code.open(Opcode.block) }));
    const labelOf = (tag: number): number => cases.find((each) => each.tag === `${tag}`)?.label ?? stop;
    emit(code, and(f, Word.TagMask)).branchTable(
      Array.from({ length: Word.TagMask + 1 }, (_, tag) => labelOf(tag)),
    );
    for (const { turn } of cases.reverse()) {
      code.close();
      turn(this);
    }
    code.close();
    this.pop(f);
    code.close();
    emit(code, sub(left, 1)).tee(left.index).branch(Opcode.brIf, again).close().close();
    for (const [each, register, shift] of kept) this.store(0, register, shiftRight(each, shift));
    this.store(0, Register.Steps, steps);
    return code;
  }

  give(applications: number, result: Value): void {
    this.set(x, result);
    this.end(applications, this.labels.given);
  }

  apply(applications: number, operator: Value, operand: Value): void {
    emit(this.code, operator, operand).set(x.index).set(f.index);
    this.end(applications, this.labels.applied);
  }

  /** The second half of ``sf`ka, where `x` is what the first half gave. */
  applyToConstant(applications: number, constant: Value): void {
    this.set(second, constant);
    this.if(has(x, Tag.K1), () => this.give(applications + 2, field(x)));
    this.if(equal(x, Tag.D), () => {
      this.set(first, this.make(Tag.K1, second));
      this.apply(applications, x, this.make(Tag.Application, first, Tag.I));
    });
    this.apply(applications + 1, x, second);
  }

  /** A new cell, which is made where the value is used. */
  make(tag: Tag, ...words: Value[]): Value {
    return (code) => {
      for (const [index, word] of words.entries()) this.store(top, HEAP_START + index, word);
      emit(code, or(shiftLeft(top, Word.TagBits - BYTE_BITS), tag));
      this.set(top, add(top, words.length * BYTES));
    };
  }

  push(...words: Value[]): void {
    for (const [index, word] of words.entries()) this.store(height, index, word);
    this.set(height, add(height, words.length * BYTES));
  }

  pop(into: Local): Local {
    this.set(height, sub(height, BYTES));
    this.set(into, load(height, 0));
    return into;
  }

  set(target: Local, value: Value): void {
    emit(this.code, value).set(target.index);
  }

  store(address: Value, words: number, value: Value): void {
    emit(this.code, address, value).access(Opcode.store, words * BYTES);
  }

  if(condition: Value, body: () => void): void {
    emit(this.code, condition).open(Opcode.if);
    body();
    this.code.close();
  }

  private end(applications: number, label: number): void {
    if (applications > 0) this.set(steps, add(steps, applications));
    this.code.branch(Opcode.br, label);
  }
}
