// The fast machine's store. Cells never change. A copying collector moves the live ones to a spare array, and then
// back to the start of the heap.

import type { Session } from "../session.ts";
import { PAGE_BYTES } from "../wasm-encoder.ts";
import type { Builtin, Term } from "./term.ts";
import { HEAP_START, Tag, Word } from "./words.ts";

const TAG_OF_BUILTIN: Record<Builtin, Tag> = {
  i: Tag.I,
  v: Tag.V,
  k: Tag.K,
  s: Tag.S,
  d: Tag.D,
  c: Tag.C,
  e: Tag.E,
  "@": Tag.Read,
  "|": Tag.Reprint,
  ".": Tag.Print,
  "?": Tag.Compare,
};

const MOST_WORDS = 2 ** (32 - Word.TagBits);
const FIRST_WORDS = 1 << 12;
/** Up to this size, which a processor's cache holds, the heap doubles at every collection. */
const CACHED_WORDS = 1 << 18;
const WORDS_PER_LIVE_WORD = 8;
/** Two arrays of four-byte words. */
const BYTES_PER_WORD = 8;

/** A program as the first words of a heap. */
export interface Image {
  readonly cells: Int32Array;
  readonly root: number;
}

export function imageOf(program: Term): Image {
  const applications: Term[] = [];
  const wordOf = (term: Term): number => {
    if (term.kind !== "`") return (term.datum << Word.TagBits) | TAG_OF_BUILTIN[term.kind as Builtin];
    return ((2 * applications.push(term) - 2) << Word.TagBits) | Tag.Application;
  };
  const root = wordOf(program);
  const cells: number[] = [];
  for (const { left, right } of applications) cells.push(wordOf(left as Term), wordOf(right as Term));
  return { cells: Int32Array.from(cells), root };
}

export class Heap {
  words!: Int32Array;
  /** The registers and the stack, which lie before it in memory. */
  stack!: Int32Array;
  /** The index of the first free word. */
  top = 0;
  private spare = new Int32Array(0);

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly session: Session,
  ) {}

  get free(): number {
    return this.words.length - this.top;
  }

  /** Stores a program in an empty heap, and gives its word. */
  load({ cells, root }: Image): number {
    let length = FIRST_WORDS;
    while (length < cells.length) length *= 2;
    this.resize(length);
    this.words.set(cells);
    this.top = cells.length;
    return root;
  }

  /** Keeps what `roots` reach, updating them, and leaves at least `needed` words free. */
  collect(roots: Int32Array, needed: number): void {
    const { words } = this;
    if (this.spare.length < words.length) this.spare = new Int32Array(words.length);
    const { spare } = this;
    this.top = moveCells(roots, roots.length, words, spare, 0);
    this.top = moveCells(spare, undefined, words, spare, this.top);
    words.set(spare.subarray(0, this.top));

    // With less slack than this, the program would do little but collect.
    const least = this.top + (this.top >> 3) + needed;
    this.session.checkMemory(least > MOST_WORDS ? Number.POSITIVE_INFINITY : least * BYTES_PER_WORD);
    const most = Math.min(MOST_WORDS, Math.floor(this.session.maxMemoryBytes / BYTES_PER_WORD));
    const wanted = Math.max(least, this.top * WORDS_PER_LIVE_WORD);
    if (words.length < most && words.length < Math.max(wanted, CACHED_WORDS)) {
      this.resize(Math.min(most, Math.max(wanted, 2 * words.length)));
    }
  }

  private resize(length: number): void {
    const { memory } = this;
    const missing = (HEAP_START + length) * Int32Array.BYTES_PER_ELEMENT - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    this.stack = new Int32Array(memory.buffer, 0, HEAP_START);
    this.words = new Int32Array(memory.buffer, this.stack.byteLength, length);
  }
}

/**
 * Moves the cells that the first `count` of `words` point to, and gives the new top of `to`. With no
 * count, `words` is `to` itself, and the scan goes on until it catches up with the top.
 */
function moveCells(
  words: Int32Array,
  count: number | undefined,
  from: Int32Array,
  to: Int32Array,
  start: number,
): number {
  let top = start;
  for (let at = 0; at < (count ?? top); at++) {
    const tag = words[at] & Word.TagMask;
    if (tag < Tag.K1) continue;
    const cell = words[at] >>> Word.TagBits;
    const first = from[cell];
    if ((first & Word.TagMask) === Tag.Moved) {
      words[at] = (first & ~Word.TagMask) | tag;
      continue;
    }
    from[cell] = (top << Word.TagBits) | Tag.Moved;
    words[at] = (top << Word.TagBits) | tag;
    to[top++] = first;
    if (tag >= Tag.S2) to[top++] = from[cell + 1];
  }
  return top;
}
