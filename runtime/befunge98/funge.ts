import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { runFast } from "./fast-path.ts";
import { Machine } from "./machine.ts";
import { SourceGrid, SPACE } from "./source-grid.ts";
import { Space } from "./space.ts";
import { MemoryBudget, Stack } from "./stack.ts";
import { systemInfo } from "./system-info.ts";
import { Thread } from "./thread.ts";

const QUOTE = 34;
const LARGEST_CELL = 2n ** 63n - 1n;
const TOO_WIDE = "a value beyond 32 bits";
const DEEPEST_ITERATION = 1000;
/** `k` is one step, but its repeats are held to the step limit too, once they are this many. */
const FREE_REPEATS = 1 << 24;

/** The `standard` dialect: concurrent Befunge-98 with 64-bit cells, one instruction at a time. */
export class FungeMachine extends Machine {
  protected ip: Thread;
  private readonly budget: MemoryBudget;
  private readonly space: Space;
  private threads = 1;
  private lastId = 0;
  private repeats = 0;
  /** In strict mode: the last difference passed 32 bits. Whether it is 0 is the same at any width. */
  private wideOnTop = false;

  constructor(program: Uint8Array, session: Session) {
    super(SourceGrid.ofBytes(program), session);
    this.budget = new MemoryBudget(session);
    this.space = new Space(this.source, this.budget);
    this.ip = new Thread(0, new Stack(this.budget), this.space, session);
    this.ip.settle();
  }

  protected runUntil(limit: number): void {
    const { plain, strict, profile } = this.session;
    const mayHurry = !plain && !strict && !profile;
    while (!this.ended && this.steps < limit) {
      // The last step is always the plain one's, so that the pointer rests on an instruction.
      if (mayHurry && this.threads === 1) {
        this.steps += runFast(this.ip, this.space, this.session, limit - this.steps - 1);
      }
      this.step();
    }
    if (!this.ended) this.ip.settle();
  }

  /** For a debugger. */
  valueAt(x: number, y: number): bigint {
    return this.space.get(x, y);
  }

  protected codeAt(x: number, y: number): number {
    return this.space.codeAt(x, y);
  }

  protected stackValues(): BigInt64Array {
    return this.ip.stack.cells.subarray(0, this.ip.stack.size);
  }

  protected override pointerCount(): number {
    return this.threads;
  }

  private step(): void {
    const { ip } = this;
    const code = ip.settle();
    this.countStep();
    if (ip.stringMode && code !== QUOTE) {
      ip.stack.push(this.space.get(ip.x, ip.y));
      ip.afterSpace = code === SPACE;
    } else {
      this.perform(code, 0);
    }
    if (this.ended) return;
    if (ip.move() && ip.stringMode) this.unportable("a string that crosses the edge");
    this.ip = ip.next;
  }

  private perform(code: number, depth: number): void {
    const { ip } = this;
    const { stack } = ip;
    if (this.wideOnTop) this.checkUseOfWide(String.fromCharCode(code));
    if (code >= 48 && code <= 57) stack.push(BigInt(code - 48));
    else if (code >= 97 && code <= 102) stack.push(BigInt(code - 87));
    else {
      const instruction = String.fromCharCode(code);
      if (instruction === "k") this.iterate(depth);
      else if (!this.compute(instruction) && !this.steer(instruction) && !this.act(instruction)) {
        if (/[A-Z=hilmo]/.test(instruction)) this.unportable(`\`${instruction}\` is optional`);
        this.reflect();
      }
    }
  }

  /** Performs an instruction that works on the top stack alone, or says that it is not one. */
  private compute(instruction: string): boolean {
    const { stack } = this.ip;
    switch (instruction) {
      case "+":
        return this.pushResult(stack.pop() + stack.pop());
      case "-": {
        const difference = -stack.pop() + stack.pop();
        this.wideOnTop = this.session.strict && !isWord(difference);
        stack.push(difference);
        return true;
      }
      case "*":
        return this.pushResult(stack.pop() * stack.pop());
      case "/":
      case "%": {
        const divisor = stack.pop();
        const dividend = stack.pop();
        if (divisor === 0n) return this.pushResult(0n);
        if (instruction === "/") return this.pushResult(dividend / divisor);
        if (dividend < 0n || divisor < 0n) this.unportable("a negative operand of `%`");
        return this.pushResult(dividend % divisor);
      }
      case "!":
        return this.pushResult(stack.pop() === 0n ? 1n : 0n);
      case "`":
        return this.pushResult(-stack.pop() + stack.pop() > 0n ? 1n : 0n);
      case ":": {
        const top = stack.pop();
        stack.push(top);
        return this.pushResult(top);
      }
      case "\\": {
        const top = stack.pop();
        const second = stack.pop();
        stack.push(top);
        return this.pushResult(second);
      }
      case "$":
      case "n":
        stack.drop(instruction === "n" ? stack.size : 1);
        return true;
      default:
        return instruction === "z";
    }
  }

  /** Performs an instruction that moves or turns the pointer, or says that it is not one. */
  private steer(instruction: string): boolean {
    const { stack } = this.ip;
    switch (instruction) {
      case "_":
        this.head(stack.pop() === 0n ? 1 : -1, 0);
        break;
      case "|":
        this.head(0, stack.pop() === 0n ? 1 : -1);
        break;
      case "w": {
        const difference = stack.pop() - stack.pop();
        if (difference !== 0n) this.steer(difference > 0n ? "[" : "]");
        break;
      }
      case "x": {
        const dy = Number(stack.pop());
        this.head(Number(stack.pop()), dy);
        break;
      }
      case "#":
        this.hop(1);
        break;
      case "j":
        this.jump(Number(stack.pop()));
        break;
      default:
        return this.turn(instruction);
    }
    return true;
  }

  /** Performs any other instruction, or says that there is none of that name. */
  private act(instruction: string): boolean {
    const { ip, space, session } = this;
    const { stack } = ip;
    switch (instruction) {
      case '"':
        ip.stringMode = !ip.stringMode;
        ip.afterSpace = false;
        break;
      case "'":
        this.hop(1);
        stack.push(space.get(ip.x, ip.y));
        break;
      case "s":
        if (!space.contains(ip.x + ip.dx, ip.y + ip.dy)) this.unportable("`s` at the edge");
        ip.x += ip.dx;
        ip.y += ip.dy;
        space.set(ip.x, ip.y, stack.pop());
        break;
      case "g":
      case "p": {
        const y = BigInt.asIntN(64, stack.pop() + ip.offsetY);
        const x = BigInt.asIntN(64, stack.pop() + ip.offsetX);
        if (instruction === "g") stack.push(space.get(x, y));
        else space.set(x, y, stack.pop());
        break;
      }
      case ",": {
        const value = stack.pop();
        if (value < 0n || value > 255n) this.unportable("`,` of a value that is no byte");
        session.writeByte(Number(value & 255n));
        break;
      }
      case ".":
        session.writeText(`${stack.pop()} `);
        break;
      case "~":
        if (session.peekByte() < 0) this.reflect();
        else stack.push(BigInt(session.readByte()));
        break;
      case "&":
        this.readNumber();
        break;
      case "{":
        this.beginBlock();
        break;
      case "}":
      case "u":
        if (ip.beneath.length === 0) return false;
        if (instruction === "}") this.endBlock();
        else this.transfer();
        break;
      case "y":
        this.pushSystemInfo();
        break;
      case "(":
      case ")":
        this.unportable("fingerprints are optional");
        stack.drop(Math.max(0, Number(stack.pop())));
        return false;
      case "t":
        this.unportable("`t` is optional");
        ip.split(++this.lastId);
        this.threads++;
        break;
      case "@":
        if (--this.threads === 0) this.ended = true;
        else ip.leaveRing();
        break;
      case "q":
        session.exitCode = Number(stack.pop() & 255n);
        this.ended = true;
        break;
      default:
        return false;
    }
    return true;
  }

  private checkUseOfWide(instruction: string): void {
    if ("!_|$".includes(instruction)) this.wideOnTop = false;
    else if (!"#<>^v".includes(instruction)) this.unportable(TOO_WIDE);
  }

  private pushResult(value: bigint): true {
    if (this.session.strict && !isWord(value)) this.unportable(TOO_WIDE);
    this.ip.stack.push(value);
    return true;
  }

  private reflect(): void {
    this.head(-this.ip.dx, -this.ip.dy);
  }

  private hop(times: number): void {
    if (this.ip.move(times)) this.unportable("a jump across the edge");
  }

  /** Like cfunge, goes one cell on before it jumps. The move that ends every step is taken back. */
  private jump(distance: number): void {
    const { ip } = this;
    this.hop(1);
    if (distance === 1) ip.move();
    else if (distance !== 0) this.hop(distance);
    ip.x -= ip.dx;
    ip.y -= ip.dy;
  }

  /** `k` runs the next instruction where the `k` stands, and then the pointer meets it once more. */
  private iterate(depth: number): void {
    const { ip } = this;
    const count = Number(ip.stack.pop());
    if (count < 0) {
      this.unportable("`k` with a negative count");
      this.reflect();
      return;
    }
    const { x, y } = ip;
    ip.move();
    const code = ip.settle();
    if (count === 0) return;
    const target = { x: ip.x, y: ip.y };
    const instruction = String.fromCharCode(code);
    if (depth === DEEPEST_ITERATION) {
      throw new Stop("runtime_error", `\`k\` is nested more than ${DEEPEST_ITERATION} deep`);
    }
    if ("k\"'sxj".includes(instruction)) this.unportable(`\`k\` on \`${instruction}\``);
    Object.assign(ip, { x, y });
    for (let left = "@qz".includes(instruction) ? 1 : count; left > 0 && !this.isGone(ip); left--) {
      this.countRepeat();
      if (instruction === "k") Object.assign(ip, target);
      if (ip.stringMode && code === QUOTE) ip.stringMode = false;
      else this.perform(code, depth + 1);
      if (instruction === "k" && ip.x === target.x && ip.y === target.y) Object.assign(ip, { x, y });
    }
  }

  private isGone(thread: Thread): boolean {
    return this.ended || thread.next.previous !== thread;
  }

  private countRepeat(): void {
    if (++this.repeats % 0x10000 !== 0) return;
    this.session.checkpoint(this.repeats > FREE_REPEATS ? this.repeats : 0);
  }

  /** As cfunge does: skips all but digits, stops before an overflow, and takes a line ending too. */
  private readNumber(): void {
    const { session } = this;
    const digit = (): number => (session.peekByte() <= 57 ? session.peekByte() - 48 : -1);
    while (digit() < 0) {
      const skipped = session.readByte();
      if (skipped === 45) this.unportable("`&` meets a minus sign");
      if (skipped < 0) {
        this.reflect();
        return;
      }
    }
    let value = 0n;
    while (digit() >= 0 && value * 10n + BigInt(digit()) <= LARGEST_CELL) {
      value = value * 10n + BigInt(session.readByte() - 48);
    }
    if (session.peekByte() === 10 || session.peekByte() === 13) {
      for (let byte = 0; byte >= 0 && byte !== 10; ) byte = session.readByte();
    }
    this.pushResult(value);
  }

  private beginBlock(): void {
    const { ip } = this;
    const outer = ip.stack;
    const count = Number(outer.pop());
    const inner = new Stack(this.budget);
    if (count < 0) outer.pushZeros(-count);
    else {
      inner.pushTopOf(outer, count);
      outer.drop(count);
    }
    outer.push(ip.offsetX);
    outer.push(ip.offsetY);
    ip.offsetX = BigInt(ip.x + ip.dx);
    ip.offsetY = BigInt(ip.y + ip.dy);
    ip.beneath.push(outer);
    ip.stack = inner;
  }

  private endBlock(): void {
    const { ip } = this;
    const inner = ip.stack;
    const outer = ip.beneath.pop() as Stack;
    const count = Number(inner.pop());
    ip.offsetY = outer.pop();
    ip.offsetX = outer.pop();
    if (count < 0) outer.drop(-count);
    else outer.pushTopOf(inner, count);
    ip.stack = outer;
    inner.release();
  }

  private transfer(): void {
    const { stack, beneath } = this.ip;
    const count = Number(stack.pop());
    const second = beneath[beneath.length - 1];
    const [from, to] = count > 0 ? [second, stack] : [stack, second];
    to.reserve(Math.abs(count));
    for (let left = Math.abs(count); left > 0; left--) {
      this.countRepeat();
      to.push(from.pop());
    }
  }

  private pushSystemInfo(): void {
    const { stack } = this.ip;
    const wanted = Number(stack.pop());
    if (wanted < 10 || wanted > 23 || (wanted > 15 && wanted < 22)) {
      if (wanted !== 7) this.unportable("`y` asks about the interpreter");
    }
    const info = systemInfo(this.ip, this.space);
    this.session.checkTime();
    if (wanted <= 0) for (const cell of info.reverse()) stack.push(cell);
    else stack.push(info[wanted - 1] ?? stack.cells[stack.size - (wanted - info.length)] ?? 0n);
  }
}

function isWord(value: bigint): boolean {
  return BigInt.asIntN(32, value) === value;
}
