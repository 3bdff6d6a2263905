import { floatDivide, floorDivide, floorModulo, integerOf } from "../../../../runtime/integer.ts";
import type { Dialect } from "../../../../runtime/types.ts";
import {
  encode,
  type Instruction,
  MNEMONICS,
  type Mnemonic,
} from "../../../../runtime/whitespace/instructions.ts";
import type { NativeCase } from "./generator.ts";

export interface Wish {
  readonly kind: string;
  /** Operands and counts, for the wish to use as it needs. */
  readonly values: readonly [bigint, bigint];
  readonly label: string;
  /** Chooses an unusual way to write the wish, for a few of its values. */
  readonly spelling: number;
  readonly body?: readonly Wish[];
}

const EVERYWHERE = [
  ...["comment", "number with leading zeros", "negative zero", "empty label", "label with leading zeros"],
  ...["long label", "slide 0", "negative operand of div or mod", "end of input", "loop", "recursion"],
  ...["number beyond 32 bits", "rounded negative division"],
];
const IN_HARNESSES = [
  ...EVERYWHERE,
  ...["negative address", "far address"],
  ...["printc beyond a byte", "readc after readi", "no end"],
];

/** The corners of the language that each dialect defines. */
export const CORNERS: Readonly<Record<string, readonly string[]>> = {
  standard: [...EVERYWHERE, "unset cell", "negative address"],
  "esolang-bench": [...IN_HARNESSES, "repeated label"],
  "esolang-agentic": [...IN_HARNESSES, "unset cell"],
};

const SPELLINGS = { comment: 12, leadingZeros: 13, negativeZero: 14, longLabel: 15 };
const MOST_REPEATS = 400;
const LARGEST = 2n ** 200n;

/** What the machine holds after the lines so far. */
interface Model {
  stack: bigint[];
  heap: Map<bigint, bigint>;
  input: string;
  lastRead?: "readc" | "readi";
  inputEnded: boolean;
}

interface Draft {
  lines: string[];
  subroutines: string[];
  labels: Set<string>;
  features: Set<string>;
  model: Model;
}

/** Thrown to drop the wish in hand. */
const REFUSED = Symbol("refused");

export function writeCase(
  wishes: readonly Wish[],
  omitEnd: boolean,
  dialect: Dialect,
  without: ReadonlySet<string>,
): NativeCase {
  const writer = new Writer(dialect, without);
  writer.grantAll(wishes);
  writer.drain();
  return writer.finish(omitEnd);
}

class Writer {
  private readonly allowed: ReadonlySet<string>;
  private draft: Draft = {
    lines: [],
    subroutines: [],
    labels: new Set(),
    features: new Set(),
    model: { stack: [], heap: new Map(), input: "", inputEnded: false },
  };
  /** How many times the lines being written will run. */
  private repeats = 1;
  private spelling = 0;

  constructor(
    private readonly dialect: Dialect,
    without: ReadonlySet<string>,
  ) {
    this.allowed = new Set([...MNEMONICS, ...CORNERS[dialect]].filter((name) => !without.has(name)));
  }

  private get stack(): bigint[] {
    return this.draft.model.stack;
  }

  grantAll(wishes: readonly Wish[] = []): void {
    for (const wish of wishes) this.attempt(() => this.grant(wish));
  }

  /** Prints what is left on the stack, so that a wrong value shows. */
  drain(): void {
    for (let left = this.stack.length; left > 0; left--) {
      [() => this.emit("printi"), () => this.printCharacter(), () => this.emit("discard")].some((print) =>
        this.attempt(() => {
          print();
          this.stack.pop();
        }),
      );
    }
  }

  finish(omitEnd: boolean): NativeCase {
    const mayOmit = omitEnd && this.draft.subroutines.length === 0;
    if (!(mayOmit && this.attempt(() => this.use("no end")))) {
      // No program can do without it, so it is there even when it is not wanted.
      this.draft.lines.push(this.line({ op: "end" }));
      if (this.allowed.has("end")) this.use("end");
    }
    const lines = [...this.draft.lines, ...this.draft.subroutines];
    const encoder = new TextEncoder();
    return {
      program: encoder.encode(lines.join("")),
      input: encoder.encode(this.draft.model.input),
      features: [...this.draft.features],
    };
  }

  private attempt(write: () => void): boolean {
    const { draft, repeats } = this;
    this.draft = {
      lines: [...draft.lines],
      subroutines: [...draft.subroutines],
      labels: new Set(draft.labels),
      features: new Set(draft.features),
      model: copyOf(draft.model),
    };
    try {
      write();
      return true;
    } catch (thrown) {
      if (thrown !== REFUSED) throw thrown;
      this.draft = draft;
      return false;
    } finally {
      this.repeats = repeats;
      this.spelling = 0;
    }
  }

  private grant(wish: Wish): void {
    const [first, second] = wish.values;
    const count = Number((second < 0n ? -second : second) % 1000n);
    const { stack } = this;
    this.spelling = wish.spelling;
    switch (wish.kind) {
      case "push":
        this.push(first);
        break;
      case "dup":
      case "copy": {
        this.supply(wish, 1);
        const distance = wish.kind === "dup" ? 0 : count % stack.length;
        this.emit(wish.kind, wish.kind === "dup" ? undefined : BigInt(distance));
        stack.push(stack[stack.length - 1 - distance]);
        break;
      }
      case "swap":
        this.supply(wish, 2);
        this.emit("swap");
        stack.push(...stack.splice(-2).reverse());
        break;
      case "discard":
      case "printi":
        this.supply(wish, 1);
        this.emit(wish.kind);
        stack.pop();
        break;
      case "slide":
        this.supply(wish, 2);
        this.slide(count % stack.length);
        break;
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "mod":
        this.supply(wish, 2);
        this.calculate(wish.kind);
        break;
      case "store":
        this.push(this.address(first));
        this.push(second);
        this.emit("store");
        this.draft.model.heap.set(stack.splice(-2)[0], second);
        break;
      case "retrieve":
        this.retrieve(first, count);
        break;
      case "printc":
        this.push(this.allowed.has("printc beyond a byte") ? first : BigInt(32 + (count % 95)));
        this.printCharacter();
        stack.pop();
        break;
      case "readc":
      case "readi":
      case "end of input":
        this.read(wish.kind, first, second);
        break;
      case "jump":
      case "jz":
      case "jn":
        this.skip(wish.kind, wish);
        break;
      case "call":
        this.call(wish, () => this.grantAll(wish.body));
        break;
      case "repeated label":
        this.repeatLabel(wish);
        break;
      default:
        this.repeat(wish, 1 + (count % Math.floor(MOST_REPEATS / this.repeats)));
    }
  }

  private supply(wish: Wish, count: number): void {
    while (this.stack.length < count) this.push(wish.values[this.stack.length]);
  }

  private push(value: bigint): void {
    this.emit("push", value);
    this.hold(value);
  }

  private hold(value: bigint): void {
    if (value > LARGEST || value < -LARGEST) throw REFUSED;
    if (BigInt.asIntN(32, value) !== value) this.use("number beyond 32 bits");
    this.stack.push(value);
  }

  private slide(count: number): void {
    if (count === 0) this.use("slide 0");
    const wipes = count === 0 && this.dialect !== "standard";
    if (wipes && this.repeats > 1) throw REFUSED;
    this.emit("slide", BigInt(count));
    const dropped = wipes ? this.stack.length - 1 : count;
    this.stack.splice(this.stack.length - 1 - dropped, dropped);
  }

  private calculate(op: "add" | "sub" | "mul" | "div" | "mod"): void {
    const [left, right] = this.stack.splice(-2);
    this.emit(op);
    if (op !== "div" && op !== "mod") {
      this.hold({ add: left + right, sub: left - right, mul: left * right }[op]);
      return;
    }
    if (right === 0n) throw REFUSED;
    if (left < 0n || right < 0n) this.use("negative operand of div or mod");
    if (left < 0n !== right < 0n && left % right !== 0n) this.use("rounded negative division");
    if (left / right === 2n ** 31n) this.use("number beyond 32 bits");
    const divide = this.dialect === "standard" ? floorDivide : floatDivide;
    this.hold(BigInt((op === "mod" ? floorModulo : divide)(integerOf(left), integerOf(right)) ?? 0));
  }

  private address(wanted: bigint): bigint {
    const corner = wanted < 0n ? "negative address" : wanted > 999n ? "far address" : undefined;
    if (corner && !this.allowed.has(corner)) return (wanted < 0n ? -wanted : wanted) % 1000n;
    if (corner) this.use(corner);
    return wanted;
  }

  private retrieve(wanted: bigint, choice: number): void {
    const { heap } = this.draft.model;
    const known = [...heap.keys()];
    const address =
      choice % 8 === 7 || known.length === 0 ? this.address(wanted) : known[choice % known.length];
    if (!heap.has(address)) {
      if (this.repeats > 1) throw REFUSED;
      this.use("unset cell");
    }
    this.emit("push", address);
    this.emit("retrieve");
    this.hold(heap.get(address) ?? 0n);
  }

  private printCharacter(): void {
    const value = this.stack[this.stack.length - 1];
    if (value < 0n || value > 255n) this.use("printc beyond a byte");
    // A harness gives text, not bytes, so its characters beyond ASCII have no one encoding.
    if (BigInt.asUintN(8, value) > 127n) throw REFUSED;
    this.emit("printc");
  }

  /** Reads into the heap and fetches the value from there. */
  private read(kind: "readc" | "readi" | "end of input", wanted: bigint, value: bigint): void {
    const { model } = this.draft;
    const op = kind === "readi" ? "readi" : "readc";
    if (this.repeats > 1 || (model.inputEnded && kind !== "end of input")) throw REFUSED;
    if (op === "readc" && model.lastRead === "readi") this.use("readc after readi");
    const address = this.address(wanted);
    this.push(address);
    this.emit(op);
    let result = value;
    if (kind === "readi") {
      model.input += `${value}\n`;
    } else if (model.lastRead === "readi") {
      result = 10n;
    } else if (kind === "readc") {
      result = 1n + (BigInt.asUintN(7, value + 96n) % 127n);
      model.input += String.fromCharCode(Number(result));
    } else {
      this.use("end of input");
      model.inputEnded = true;
      result = -1n;
    }
    model.lastRead = op;
    if (!(model.inputEnded && this.dialect === "esolang-bench")) {
      this.stack.pop();
      model.heap.set(address, result);
      this.emit("push", address);
      this.emit("retrieve");
    }
    this.hold(result);
  }

  /** Jumps over the body, if the condition holds. */
  private skip(op: "jump" | "jz" | "jn", wish: Wish): void {
    if (op !== "jump") this.supply(wish, 1);
    const value = op === "jump" ? 0n : (this.stack.pop() as bigint);
    const label = this.newLabel(wish);
    this.emit(op, label);
    const before = copyOf(this.draft.model);
    this.grantAll(wish.body);
    if (op === "jn" ? value < 0n : value === 0n) this.draft.model = before;
    this.emit("label", label);
  }

  private repeatLabel(wish: Wish): void {
    this.use("repeated label");
    const label = this.newLabel(wish);
    this.emit("jump", label);
    this.emit("label", label);
    this.emit("push", wish.values[0]);
    this.emit("printi");
    this.emit("label", label);
  }

  private call(wish: Wish, writeBody: (label: string) => void): void {
    const label = this.newLabel(wish);
    this.emit("call", label);
    const start = this.draft.lines.length;
    this.emit("label", label);
    writeBody(label);
    this.emit("return");
    this.draft.subroutines.push(...this.draft.lines.splice(start));
  }

  /** Runs the body `times` times above a counter. It sees nothing that an earlier round could change. */
  private repeat(wish: Wish, times: number): void {
    this.use(wish.kind);
    this.emit("push", BigInt(times));
    const writeRound = (again: "jump" | "call", start: string): void => {
      const outer = this.draft.model;
      this.draft.model = { ...outer, stack: [], heap: new Map() };
      this.repeats *= Math.max(2, times);
      if (this.repeats > MOST_REPEATS) throw REFUSED;
      this.grantAll(wish.body);
      this.drain();
      if (this.stack.length > 0) throw REFUSED;
      this.draft.model = { ...outer, heap: new Map([...outer.heap, ...this.draft.model.heap]) };
      const done = this.newLabel(wish);
      this.emit("push", 1n);
      this.emit("sub");
      this.emit("dup");
      this.emit("jz", done);
      this.emit(again, start);
      this.emit("label", done);
    };
    if (wish.kind === "recursion") {
      this.call(wish, (start) => writeRound("call", start));
    } else {
      const start = this.newLabel(wish);
      this.emit("label", start);
      writeRound("jump", start);
    }
    this.hold(0n);
  }

  private newLabel(wish: Wish): string {
    const { labels } = this.draft;
    let label = wish.label;
    if (wish.spelling === SPELLINGS.longLabel) {
      this.use("long label");
      label = `1${label}${"0".repeat(70)}`;
    }
    const zerosAllowed = this.allowed.has("label with leading zeros");
    if (label === "" && !this.allowed.has("empty label")) label = "1";
    if (label.startsWith("0") && !zerosAllowed) label = `1${label}`;
    while (labels.has(label)) label = `${zerosAllowed ? "0" : "1"}${label}`;
    if (label === "") this.use("empty label");
    if (label.startsWith("0")) this.use("label with leading zeros");
    labels.add(label);
    return label;
  }

  private emit(op: Mnemonic, argument?: bigint | string): void {
    this.use(op);
    this.draft.lines.push(this.line({ op, argument }));
  }

  private line(instruction: Instruction): string {
    const text = encode(instruction, this.dialect);
    const respelled = (feature: string, spelled: string): string => {
      this.use(feature);
      return spelled;
    };
    if (this.spelling === SPELLINGS.comment) return respelled("comment", `${text[0]}x${text.slice(1)}`);
    if (this.spelling === SPELLINGS.leadingZeros && instruction.op === "push") {
      return respelled("number with leading zeros", `${text.slice(0, 3)}  ${text.slice(3)}`);
    }
    if (
      this.spelling === SPELLINGS.negativeZero &&
      instruction.op === "push" &&
      instruction.argument === 0n
    ) {
      return respelled("negative zero", "  \t\n");
    }
    return text;
  }

  private use(feature: string): void {
    if (!this.allowed.has(feature)) throw REFUSED;
    this.draft.features.add(feature);
  }
}

function copyOf(model: Model): Model {
  return { ...model, stack: [...model.stack], heap: new Map(model.heap) };
}
