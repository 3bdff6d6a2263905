import { bytesOf, floatDivide, floorModulo, integerOf } from "../integer.ts";
import { PYTHON_DIGITS, PythonInput } from "../python-input.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { Machine, type Pointer } from "./machine.ts";
import { BEFUNGE_93 } from "./playfield.ts";
import { SourceGrid, SPACE } from "./source-grid.ts";
import type { TorusRules } from "./torus-rules.ts";

const QUOTE = 34;
const SEMICOLON = 59;
/** `esolang-agentic`'s `k` counts a step for any other instruction, and does nothing. */
const REPEATABLE = '0123456789abcdefABCDEF+-*/%!`:\\$n.,&~"><^v#r[]@q';
const BYTES_PER_VALUE = 64;
const LARGE = 1n << 256n;
const MINUS_LARGE = -LARGE;

/** The two harness dialects: unbounded integers on the stack, and bytes on a torus. */
export class TorusMachine extends Machine {
  protected ip: Pointer = { x: 0, y: 0, dx: 1, dy: 0, stringMode: false };
  private readonly cells: Int32Array;
  private readonly known = new Uint8Array(128);
  private readonly stack: bigint[] = [];
  /** At least the bytes of the large values on the stack. */
  private largeBytes = 0;
  private readonly capsItself: boolean;
  private readonly input: PythonInput;

  constructor(
    program: Uint8Array,
    session: Session,
    private readonly rules: TorusRules,
  ) {
    super(SourceGrid.ofCharacters(program), session);
    if (rules.refusesControlCharacters) refuseControlCharacters(program);
    const { width, height } = this.source;
    session.checkMemory(width * height * Int32Array.BYTES_PER_ELEMENT);
    this.cells = new Int32Array(width * height).fill(SPACE);
    for (let y = 0; y < height; y++) this.cells.set(this.source.row(y), y * width);
    for (const instruction of BEFUNGE_93 + rules.extras) this.known[instruction.charCodeAt(0)] = 1;
    this.input = new PythonInput(session);
    this.capsItself = rules.capIsAfterStep && session.maxSteps === rules.stepCap;
  }

  protected runUntil(limit: number): void {
    while (!this.ended && this.steps < limit) this.step();
  }

  protected codeAt(x: number, y: number): number {
    return this.cells[y * this.source.width + x];
  }

  protected stackValues(): bigint[] {
    return this.stack;
  }

  protected override checkpoint(): number {
    return this.capsItself && this.steps >= this.rules.stepCap ? this.steps + 1 : super.checkpoint();
  }

  private step(): void {
    const { ip, rules } = this;
    const code = this.codeAt(ip.x, ip.y);
    const instruction = String.fromCodePoint(code);
    this.countStep();
    if (ip.stringMode && code !== QUOTE) this.push(BigInt(code));
    else if (!this.known[code]) throw failure(`unknown instruction ${JSON.stringify(instruction)}`);
    else if (instruction === "k" && rules.kJumps) {
      const count = this.pop();
      if (count > 0n) this.moveFar(count);
      return;
    } else this.perform(instruction);
    if (this.ended) return;
    if (this.capsItself && this.steps > rules.stepCap) {
      throw new Stop("runtime_error", `passed the limit of ${rules.stepCap} steps`, undefined, "steps");
    }
    this.move();
  }

  private perform(instruction: string): void {
    const { ip, stack, session, rules } = this;
    if (this.turn(instruction)) return;
    switch (instruction) {
      case " ":
        break;
      case "+":
      case "-":
      case "*":
      case "/":
      case "%":
      case "`": {
        const right = this.pop();
        this.push(this.calculate(this.pop(), instruction, right));
        break;
      }
      case "!":
        this.push(this.pop() === 0n ? 1n : 0n);
        break;
      case ":":
        this.push(stack.at(-1) ?? 0n);
        break;
      case "\\":
        if (stack.length < 2 && rules.shortSwapPushesZero) this.push(0n);
        else stack.push(this.pop(), this.pop());
        break;
      case "$":
        this.pop();
        break;
      case "n":
        stack.length = 0;
        break;
      case "_":
        this.head(this.pop() === 0n ? 1 : -1, 0);
        break;
      case "|":
        this.head(0, this.pop() === 0n ? 1 : -1);
        break;
      case "r":
        this.head(-ip.dx, -ip.dy);
        break;
      case "x":
        this.setDelta();
        break;
      case "#":
        this.move();
        break;
      case "j":
        this.moveFar(this.pop());
        break;
      case ";":
        do this.move();
        while (this.codeAt(ip.x, ip.y) !== SEMICOLON);
        break;
      case "k":
        this.iterate();
        break;
      case '"':
        ip.stringMode = !ip.stringMode;
        break;
      case "'":
        this.move();
        this.push(BigInt(this.codeAt(ip.x, ip.y)));
        break;
      case "s": {
        const byte = this.popByte();
        this.move();
        this.cells[ip.y * this.source.width + ip.x] = byte;
        break;
      }
      case "g":
        this.push(BigInt(this.cells[this.popAddress()]));
        break;
      case "p":
        this.cells[this.popAddress()] = this.popByte();
        break;
      case ".":
        this.printNumber(this.pop());
        break;
      case ",":
        session.writeByte(this.popByte());
        break;
      case "~":
        this.push(this.input.peek() < 0 ? rules.endOfInput : BigInt(this.input.byte()));
        break;
      case "&": {
        const number = this.input.integer(false) ?? rules.noNumber;
        if (number === undefined) throw failure("`&` found no number in the input");
        this.push(number);
        break;
      }
      case "q":
        session.exitCode = Number(BigInt.asIntN(32, stack.at(-1) ?? 0n));
        this.ended = true;
        break;
      case "@":
        this.ended = true;
        break;
      default:
        this.push(BigInt(Number.parseInt(instruction, 16)));
    }
  }

  private calculate(left: bigint, operator: string, right: bigint): bigint {
    if (operator === "`") return left > right ? 1n : 0n;
    if (operator === "+") return left + right;
    if (operator === "-") return left - right;
    if (operator === "*") {
      // A product needs room for its operands, itself and the multiplication's own scratch.
      if (isLarge(left) || isLarge(right)) this.session.checkMemory(16 * (bytesOf(left) + bytesOf(right)));
      return left * right;
    }
    if (right === 0n) throw failure("division by zero");
    if (operator === "%") return BigInt(floorModulo(left, right));
    const quotient = floatDivide(integerOf(left), integerOf(right));
    if (quotient === undefined)
      throw new Stop(this.rules.hostFailure, "the quotient is too large for a float");
    return BigInt(quotient);
  }

  private printNumber(value: bigint): void {
    if (isLarge(value) && (value < 0n ? -value : value) >= 10n ** BigInt(PYTHON_DIGITS)) {
      throw new Stop(this.rules.hostFailure, `cannot print a number of more than ${PYTHON_DIGITS} digits`);
    }
    this.session.writeText(value + this.rules.afterNumber);
  }

  /** Repeats the next instruction, a step each time, and then passes over one cell. */
  private iterate(): void {
    const count = this.pop();
    const { ip } = this;
    const { x, y } = ip;
    do this.move();
    while (this.codeAt(ip.x, ip.y) === SPACE);
    const instruction = String.fromCodePoint(this.codeAt(ip.x, ip.y));
    Object.assign(ip, { x, y });
    for (let left = Number(count); left > 0 && !this.ended; left--) {
      if (this.steps >= this.session.maxSteps || left % 0x10000 === 0) this.session.checkpoint(this.steps);
      this.countStep();
      if (REPEATABLE.includes(instruction)) this.perform(instruction);
    }
    this.move();
  }

  private setDelta(): void {
    const dy = this.pop();
    const dx = this.pop();
    if (dx === 0n && dy === 0n) throw failure("`x` cannot set the direction (0, 0)");
    // Turns swap the two, so each is kept modulo both sides.
    const area = BigInt(this.cells.length);
    this.head(Number(dx % area), Number(dy % area));
  }

  private move(times = 1): void {
    const { ip } = this;
    ip.x = wrap(ip.x + (ip.dx % this.source.width) * times, this.source.width);
    ip.y = wrap(ip.y + (ip.dy % this.source.height) * times, this.source.height);
  }

  private moveFar(times: bigint): void {
    this.move(Number(times % BigInt(this.cells.length)));
  }

  private pop(): bigint {
    const value = this.stack.pop();
    if (value === undefined) throw failure("the stack is empty");
    return value;
  }

  private popByte(): number {
    return Number(this.pop() & 255n);
  }

  private popAddress(): number {
    const { width, height } = this.source;
    const y = wrap(Number(this.pop() % BigInt(height)), height);
    return y * width + wrap(Number(this.pop() % BigInt(width)), width);
  }

  private push(value: bigint): void {
    const { stack, session } = this;
    stack.push(value);
    const valueBytes = stack.length * BYTES_PER_VALUE;
    if (isLarge(value)) {
      session.checkTime();
      this.largeBytes += bytesOf(value);
      if (valueBytes + this.largeBytes > session.maxMemoryBytes) {
        this.largeBytes = stack.reduce((sum, held) => sum + (isLarge(held) ? bytesOf(held) : 0), 0);
      }
    }
    session.checkMemory(valueBytes + this.largeBytes);
  }
}

function wrap(coordinate: number, size: number): number {
  return coordinate >= 0 && coordinate < size ? coordinate : ((coordinate % size) + size) % size;
}

function isLarge(value: bigint): boolean {
  return value > LARGE || value < MINUS_LARGE;
}

function failure(message: string): Stop {
  return new Stop("runtime_error", message);
}

function refuseControlCharacters(program: Uint8Array): void {
  const offset = program.findIndex((byte) => byte < SPACE && byte !== 9 && byte !== 10 && byte !== 13);
  if (offset >= 0) throw new Stop("compile_error", `control character ${program[offset]}`, offset);
}
