/**
 * Constant text. A letter takes two sentences, one to say its number and one to speak it. Where a loop pays, a
 * letter is only remembered, as its distance from an offset, which is short to say. One routine speaks them all.
 */
import { FAULT_PREFIX, type FaultKind, faultMessage } from "../../ir/ops.ts";
import type { Position, StatementOf } from "../../ir/program.ts";
import type { FunctionGraph } from "../graph/from-ir.ts";
import { bytesToSay } from "./constants.ts";
import { type Block, newRole, plus, test } from "./script.ts";
import type { Condition, Writer } from "./writer.ts";

/** About what the loop saves on each letter, and what it takes for each text and for itself. */
const BYTES = { savedByLetter: 19, call: 150, loop: 60 };
const MORE_STEPS_BY_LETTER = 6;
/** A remembered number below this is a distance. Any other is the code point itself. */
const LEAST_LITERAL = 10;
const OFFSETS = [..."efghijklmnopqrstu"].map((letter) => letter.charCodeAt(0));

export class Texts {
  private readonly looped = new Set<StatementOf<"write_text">>();
  private readonly loopsFaults: boolean;
  private readonly offset: number;
  /** The letters are remembered before the call that speaks them, so its number may not lie on their stack. */
  private readonly letter = newRole(undefined, "own");
  private readonly speakRemembered: () => void;

  constructor(
    private readonly w: Writer,
    graphs: readonly FunctionGraph[],
    price: number,
    private readonly speaksBytes: boolean,
  ) {
    const blocks = graphs.flatMap((graph) => graph.blocks);
    const kinds = new Set(blocks.flatMap(({ end }) => (end.kind === "halt" && end.fault) || []));
    const texts = kinds.size > 0 ? [FAULT_PREFIX + [...kinds].map(ownWords).join("")] : [];
    let gain = texts.length > 0 ? texts[0].length * BYTES.savedByLetter - BYTES.call : 0;
    for (const { items, frequency } of blocks) {
      for (const item of items) {
        if (item.kind !== "write_text") continue;
        const byLetter = BYTES.savedByLetter - MORE_STEPS_BY_LETTER * frequency * price;
        if (item.bytes.length * byLetter <= BYTES.call) continue;
        gain += item.bytes.length * byLetter - BYTES.call;
        this.looped.add(item);
        texts.push(this.decoded(item));
      }
    }
    this.loopsFaults = gain > BYTES.loop;
    if (!this.loopsFaults) this.looped.clear();
    this.offset = this.loopsFaults ? bestOffset(texts) : 0;
    this.speakRemembered = w.routine("speech", () => this.writeLoop());
  }

  write(statement: StatementOf<"write_text">): void {
    if (!this.looped.has(statement)) return this.speak(this.decoded(statement));
    this.w.remember(this.letter, 0);
    this.remember(this.decoded(statement));
    this.speakRemembered();
  }

  /** A block for each kind of fault. With the loop, each remembers its own words, and all share the rest. */
  reports(kinds: ReadonlyMap<FaultKind, Position>): Block[] {
    const { w } = this;
    const shared = w.fresh();
    const own = [...kinds].map(([kind, at]) => {
      const start = w.fresh();
      [w.block, w.at] = [start, at];
      if (this.loopsFaults) {
        w.remember(this.letter, 0);
        this.remember(ownWords(kind));
      } else this.speak(faultMessage(kind));
      w.jump(shared, shared);
      return start;
    });
    if (this.loopsFaults) {
      this.remember(FAULT_PREFIX);
      this.speakRemembered();
    }
    w.finish({ kind: "halt", at: w.at });
    return own;
  }

  private decoded({ bytes }: StatementOf<"write_text">): string {
    if (this.speaksBytes) return bytes.map((byte) => String.fromCharCode(byte)).join("");
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes));
  }

  private speak(text: string): void {
    const role = newRole();
    for (const code of codesOf(text)) {
      this.w.assign(role, code);
      this.w.say({ kind: "speak", role });
    }
  }

  private remember(text: string): void {
    for (const code of codesOf(text).reverse()) this.w.remember(this.letter, numberFor(code, this.offset));
  }

  /** A 0 lies under the text, so the offset's own letter is remembered as itself. */
  private writeLoop(): void {
    const { w, letter, offset } = this;
    const recalled: Condition = (yes, no, chance) => {
      w.recall(letter);
      w.branch(test(letter, "eq", 0), no, yes, 1 - chance);
    };
    w.while(recalled, () => {
      w.if(test(letter, "lt", LEAST_LITERAL), () => w.assign(letter, plus(letter, offset)));
      w.say({ kind: "speak", role: letter });
    });
  }
}

function ownWords(kind: FaultKind): string {
  return faultMessage(kind).slice(FAULT_PREFIX.length);
}

function codesOf(text: string): number[] {
  return [...text].map((character) => character.codePointAt(0) as number);
}

function numberFor(code: number, offset: number): number {
  const distance = code - offset;
  if (distance === 0 || distance >= LEAST_LITERAL) return code;
  return code >= LEAST_LITERAL && bytesToSay(code) <= bytesToSay(distance) ? code : distance;
}

/** The offset that makes the texts shortest. */
function bestOffset(texts: readonly string[]): number {
  const counts = new Map<number, number>();
  for (const code of texts.flatMap(codesOf)) counts.set(code, (counts.get(code) ?? 0) + 1);
  const costOf = (offset: number): number =>
    [...counts].reduce(
      (sum, [code, count]) => sum + count * bytesToSay(numberFor(code, offset)),
      bytesToSay(offset),
    );
  return OFFSETS.reduce((best, offset) => (costOf(offset) < costOf(best) ? offset : best));
}
