// The fast machine's memory. A value is one 32-bit word: a tag in the low five bits, and above it a character or
// the index in the heap of a cell of one or two words.
//
//     registers | stack | heap

/** An enum, because a bundler inlines its members, and would leave a constant as a variable. */
export enum Word {
  TagBits = 5,
  TagMask = 31,
}

/** Values with no cell come first, then those with a cell of one word, then of two. */
export enum Tag {
  I,
  V,
  K,
  S,
  D,
  C,
  E,
  Read,
  Reprint,
  Print,
  Compare,
  /** Not a value: "applying" it evaluates an expression. */
  Evaluate,
  /** Nor are these, which head frames of the stack. This one applies the result to the word below it. */
  Pass,
  /** Evaluates the expression below, and applies the result to it. */
  Operand,
  /** The second half of ``` ``sfg ``` applied to x: `g` and `x` are below. */
  Fork,
  /** The second half of ``` ``sf`ka ```: `a` is below. */
  ForkConstant,
  /** The bottom of the stack: further frames are in the heap, in a list below. */
  Bottom,
  K1,
  S1,
  /** `` `s`kf ``, holding `f`. */
  B1,
  /** ``` ``si`ka ```, holding `a`. */
  T1,
  Promise,
  Continuation,
  S2,
  /** ``` ``s`kfg ```. */
  B2,
  /** ``` ``sf`ka ```. */
  C2,
  /** ``` ``s``si`ka`kb ```: a pair. */
  V2,
  Application,
  /** One word of a stack that was moved to the heap, and the rest of that stack. */
  Link,
  /** What the collector leaves in the first word of a cell that it has moved. */
  Moved,
}

/** The first words. Those from `Operator` up, with the stack, are the whole of the collector's roots. */
export enum Register {
  /** The applications that the last run of turns made. */
  Steps,
  Top,
  Height,
  Operator,
  Operand,
  /** With `Tag.Bottom` above it, the lowest frame of the stack. */
  SavedFrames,
}

export const EMPTY_STACK = Register.SavedFrames + 2;
export const HEAP_START = 1 << 15;
