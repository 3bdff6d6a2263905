import { add, bytesOf, floatDivide, floorDivide, floorModulo, type Integer, multiply } from "../integer.ts";
import { PYTHON_DIGITS } from "../python-input.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import type { Family } from "../types.ts";
import { disagreement, Input } from "./input.ts";
import { Budget, Heap, Stack } from "./memory.ts";
import { loadProgram, type Operation, type Program } from "./program.ts";
import { RULES, type Rules } from "./rules.ts";

const MOST_JUMPS_TO_TEST = 16;
const LEAST_INT32 = -(2 ** 31);
const LAST_CODE_POINT = 0x10ffff;
/** One number may take this share of the memory limit, which keeps a single step short. */
const NUMBER_SHARE = 1 / 64;

/** The state of a run, and the plain interpreter: the definition of every instruction. */
export class Machine {
  readonly rules: Rules;
  readonly strict: boolean;
  readonly operations: Program["operations"];
  readonly stack: Stack;
  readonly heap: Heap;
  /** The operations that `return` goes back to. */
  readonly calls: Stack;
  /** The index of the next operation. */
  next = 0;
  steps = 0;
  /** The count of steps at which the session's limits are next checked. */
  checkpoint = 0;
  ended = false;

  private readonly pastTheEnd: Program["pastTheEnd"];
  private readonly input: Input;
  private lastRead: "readc" | "readi" | undefined;

  constructor(
    source: Uint8Array,
    private readonly session: Session,
  ) {
    const dialect = session.dialect as Family;
    this.rules = RULES[dialect];
    // A harness has one interpreter, so there is nothing for a strict run of its dialect to catch.
    this.strict = session.strict && session.dialect === "standard";
    const program = session.once("program", () => loadProgram(source, dialect, this.strict));
    this.operations = program.operations;
    this.pastTheEnd = program.pastTheEnd;
    const budget = new Budget(session);
    this.stack = new Stack(budget);
    this.calls = new Stack(budget);
    this.heap = new Heap(budget, this.strict || this.rules.unsetCell === "error" ? Number.NaN : 0);
    this.input = new Input(session);
  }

  /** Runs one operation, or notices that there is none left. */
  step(): void {
    if (this.next >= this.operations.length) {
      if (this.pastTheEnd) throw this.pastTheEnd;
      this.ended = true;
      return;
    }
    const operation = this.operations[this.next];
    try {
      if (this.steps >= this.checkpoint) this.checkpoint = this.session.checkpoint(this.steps);
      this.steps++;
      if (this.session.profile) this.session.profile[operation.offset]++;
      this.next = this.perform(operation);
    } catch (thrown) {
      if (thrown instanceof Stop) thrown.offset ??= operation.offset;
      throw thrown;
    }
  }

  /** Gives the index of the operation that comes after this one. */
  private perform(operation: Operation): number {
    const { stack } = this;
    const { op, operand } = operation;
    switch (op) {
      case "push":
        stack.push(this.accept(operand));
        break;
      case "dup":
        this.need(op, 1);
        stack.push(stack.peek(0));
        break;
      case "swap": {
        this.need(op, 2);
        const top = stack.pop();
        const below = stack.pop();
        stack.push(top);
        stack.push(below);
        break;
      }
      case "discard":
        this.pop(op);
        break;
      case "copy":
        if (operand < 0) throw new Stop("runtime_error", "copy has a negative distance");
        this.need(op, Number(operand) + 1);
        stack.push(stack.peek(Number(operand)));
        break;
      case "slide":
        this.slide(Number(operand));
        break;
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "mod": {
        this.need(op, 2);
        const right = stack.pop();
        const left = stack.pop();
        const result = this.calculate(op, left, right);
        stack.push(this.isOnlyTestedForZero(result) ? result : this.accept(result));
        break;
      }
      case "store": {
        this.need(op, 2);
        const value = stack.pop();
        this.heap.set(this.popAddress(op), value);
        break;
      }
      case "retrieve":
        stack.push(this.retrieve(this.popAddress(op)));
        break;
      case "label":
        break;
      case "call":
        this.calls.push(this.next + 1);
        return targetOf(operation);
      case "jump":
        return targetOf(operation);
      case "jz":
        if (this.pop(op) === 0) return targetOf(operation);
        break;
      case "jn":
        if (this.pop(op) < 0) return targetOf(operation);
        break;
      case "return":
        if (this.calls.depth === 0) throw new Stop("runtime_error", "return without a call");
        return Number(this.calls.pop());
      case "end":
        this.ended = true;
        break;
      case "printc":
        this.printCharacter(this.pop(op));
        break;
      case "printi":
        this.printNumber(this.pop(op));
        break;
      case "readc":
        this.readCharacter();
        break;
      case "readi":
        this.readNumber();
        break;
    }
    return this.next + 1;
  }

  private need(op: string, count: number): void {
    if (this.stack.depth >= count) return;
    const wanted = count === 1 ? "a value" : `${count} values`;
    throw new Stop("runtime_error", `${op} needs ${wanted}, but the stack has ${this.stack.depth}`);
  }

  private pop(op: string): Integer {
    this.need(op, 1);
    return this.stack.pop();
  }

  private popAddress(op: string): Integer {
    const address = this.pop(op);
    if (address < 0 && this.strict) throw disagreement(`${op} at the negative address ${brief(address)}`);
    return address;
  }

  /** For a strict run: whether the difference of two words is 0 is the same at any width. */
  private isOnlyTestedForZero(value: Integer): boolean {
    if (!this.strict || value <= 2 * LEAST_INT32 || value >= -2 * LEAST_INT32) return false;
    for (let next = this.next + 1, returns = 0, left = MOST_JUMPS_TO_TEST; left > 0; left--) {
      const operation = this.operations[next];
      if (operation?.op === "jump" || operation?.op === "call") next = targetOf(operation);
      else if (operation?.op === "return" && returns < this.calls.depth)
        next = Number(this.calls.peek(returns++));
      else if (operation?.op === "label") next++;
      else return operation?.op === "jz";
    }
    return false;
  }

  /** Lets a new value into the machine. */
  private accept(value: Integer): Integer {
    if (this.strict && (value < LEAST_INT32 || value >= -LEAST_INT32)) {
      throw disagreement(`${brief(value)}, which is beyond 32 bits`);
    }
    if (typeof value === "bigint") {
      const most = Math.min(2 ** 25, Math.max(1024, this.session.maxMemoryBytes * NUMBER_SHARE));
      if (bytesOf(value) > most) {
        const message = `out of memory: the limit for one number is ${Math.floor(most)} bytes`;
        throw new Stop("runtime_error", message, undefined, "memoryBytes");
      }
    }
    return value;
  }

  private slide(count: number): void {
    const { stack } = this;
    const wiping = this.rules.slide === "wiping";
    if (wiping && count < 0) throw new Stop("runtime_error", "slide has a negative count");
    this.need("slide", wiping ? count + 1 : 1);
    if (this.strict && (count < 0 || count >= stack.depth)) {
      throw disagreement(`slide ${count} on a stack of ${stack.depth}`);
    }
    const top = stack.pop();
    const kept = wiping && count === 0 ? 0 : Math.max(0, stack.depth - count);
    while (stack.depth > kept) stack.pop();
    stack.push(top);
  }

  private calculate(op: "add" | "sub" | "mul" | "div" | "mod", left: Integer, right: Integer): Integer {
    if (op === "add") return add(left, right);
    if (op === "sub") return add(left, -right);
    if (op === "mul") return multiply(left, right);
    if (right === 0) throw new Stop("runtime_error", "division by zero");
    if (this.strict && (left < 0 || right < 0)) {
      const rounds = left < 0 !== right < 0 && floorModulo(left, right) !== 0;
      if (rounds || (left === LEAST_INT32 && right === -1)) throw disagreement(`${left} ${op} ${right}`);
    }
    if (op === "mod") return floorModulo(left, right);
    const quotient = this.rules.numbers === "python" ? floatDivide(left, right) : floorDivide(left, right);
    if (quotient === undefined) throw new Stop("internal_error", "the quotient is too large for a float");
    return quotient;
  }

  private retrieve(address: Integer): Integer {
    const value = this.heap.get(address);
    if (value !== undefined) return value;
    const message = `retrieve from the unset address ${brief(address)}`;
    if (this.strict) throw disagreement(message);
    if (this.rules.unsetCell === "zero") return 0;
    throw new Stop("runtime_error", message);
  }

  private printCharacter(value: Integer): void {
    if (this.rules.printCharacter === "low byte" || (value >= 0 && value <= 255)) {
      this.session.writeByte(Number(floorModulo(value, 256)));
      return;
    }
    if (this.strict) throw disagreement(`printc of ${value}`);
    if (value < 0 || value > LAST_CODE_POINT || (value >= 0xd800 && value <= 0xdfff)) {
      throw new Stop("runtime_error", `printc of ${brief(value)}, which is not a character`);
    }
    this.session.writeText(String.fromCodePoint(Number(value)));
  }

  private printNumber(value: Integer): void {
    const text = String(value);
    if (this.rules.numbers === "python" && text.length - (value < 0 ? 1 : 0) > PYTHON_DIGITS) {
      throw new Stop("internal_error", `printi of a number with more than ${PYTHON_DIGITS} digits`);
    }
    for (let at = 0; at < text.length; at++) this.session.writeByte(text.charCodeAt(at));
  }

  private readCharacter(): void {
    // Some interpreters take the line feed after a number, and some leave it.
    if (this.strict && this.lastRead === "readi") throw disagreement("readc straight after readi");
    this.lastRead = "readc";
    const byte = this.input.byte();
    if (byte < 0 && this.rules.characterAtEnd === "push") this.stack.push(-1);
    else this.heap.set(this.popAddress("readc"), byte);
  }

  private readNumber(): void {
    this.lastRead = "readi";
    const address = this.popAddress("readi");
    const { readNumber } = this.rules;
    const value =
      readNumber === "line"
        ? this.input.numberLine(this.strict)
        : this.input.numberToken(readNumber === "token, keeping a failure");
    this.heap.set(address, this.accept(value));
  }
}

function targetOf({ operand, failure }: Operation): number {
  if (failure) throw new Stop(failure.verdict, failure.message);
  return operand as number;
}

/** A value as text, unless it is too long to read. */
export function brief(value: Integer): string {
  if (typeof value === "number" || Math.abs(Number(value)) < 1e60) return String(value);
  return `${value < 0 ? "-" : ""}(over 60 digits)`;
}
