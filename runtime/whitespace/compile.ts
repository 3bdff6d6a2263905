// Hot code becomes JavaScript, a region at a time. A region is a set of segments, and a segment is a
// run of operations with one effect, at its end. It keeps its values in local variables and makes
// every check before it changes anything. So when a check fails (a large number, a short stack, a
// limit) it hands the whole segment to the plain interpreter, which alone knows the rare cases.
// Only numbers that the loader parsed, never a program's text, go into the source.
import type { Machine } from "./machine.ts";
import type { Operation } from "./program.ts";

/** Runs from `machine.next` for as long as it can, which may be not at all. */
export type Region = (machine: Machine) => void;

/** Small enough that the engine still optimises the function. */
const REGION_OPERATIONS = 700;
const SEGMENT_OPERATIONS = 64;
const FARTHEST_REACH = 2 ** 20;

const ENDS_SEGMENT = new Set(["store", "call", "jump", "jz", "jn", "return"]);
const INTERPRETED = new Set(["printc", "printi", "readc", "readi", "end"]);

export class Compiler {
  /** 1 for each operation that starts a segment, and for the place after the last. */
  readonly starts: Uint8Array;

  constructor(private readonly machine: Machine) {
    const { operations } = machine;
    this.starts = new Uint8Array(operations.length + 1);
    this.starts[operations.length] = 1;
    operations.forEach((operation, index) => {
      if (index % SEGMENT_OPERATIONS === 0) this.starts[index] = 1;
      if (!this.canCompile(operation)) this.starts.fill(1, index, index + 2);
      else if (ENDS_SEGMENT.has(operation.op)) this.starts[index + 1] = 1;
      for (const target of jumpsOf(operation)) this.starts[target] = 1;
    });
  }

  /** Compiles the segments round `entry`, the most visited first. Gives their starts, too. */
  region(entry: number, visits: Uint32Array): { run: Region; entries: number[] } {
    const entries = this.gather(entry, visits).sort((a, b) => a - b);
    const cases = entries.map((start, index) => {
      const end = this.endOf(start);
      const onward = entries[index + 1] === end ? "" : `next = ${end}; continue;`;
      return `case ${start}: { ${new Segment(this.machine, start, end).source()} ${onward} }`;
    });
    const source = `
      const stack = machine.stack.slots, heap = machine.heap.slots, calls = machine.calls.slots;
      let next = machine.next | 0, depth = machine.stack.depth | 0, nesting = machine.calls.depth | 0;
      let used = machine.heap.used | 0;
      const allowance = Math.max(0, machine.checkpoint - machine.steps) | 0;
      let fuel = allowance;
      run: for (;;) switch (next) { ${cases.join("\n")} default: break run; }
      machine.next = next; machine.stack.depth = depth; machine.calls.depth = nesting;
      machine.heap.used = used; machine.steps += allowance - fuel;`;
    return { run: new Function("machine", source) as Region, entries };
  }

  canCompile({ op, operand, failure }: Operation): boolean {
    if (INTERPRETED.has(op) || failure || typeof operand === "bigint") return false;
    if (op === "push") return !this.machine.strict || operand === (operand | 0);
    if (op === "copy") return operand >= 0 && operand < FARTHEST_REACH;
    return op !== "slide" || (operand > 0 && operand <= SEGMENT_OPERATIONS);
  }

  private endOf(start: number): number {
    return this.starts.indexOf(1, start + 1);
  }

  private gather(entry: number, visits: Uint32Array): number[] {
    const { operations } = this.machine;
    const chosen: number[] = [];
    const seen = new Set([entry]);
    const frontier = [entry];
    for (let size = 0; size < REGION_OPERATIONS && frontier.length > 0; ) {
      const start = frontier.sort((a, b) => visits[a] - visits[b]).pop() as number;
      const end = this.endOf(start);
      const last = operations[end - 1];
      if (this.canCompile(last)) chosen.push(start);
      size += end - start;
      const fallsThrough = last.op !== "jump" && last.op !== "return" && last.op !== "end";
      for (const successor of [...jumpsOf(last), ...(fallsThrough ? [end] : [])]) {
        if (successor < operations.length && !seen.has(successor)) frontier.push(successor);
        seen.add(successor);
      }
    }
    return chosen;
  }
}

function jumpsOf({ op, operand, failure }: Operation): number[] {
  const jumps = op === "call" || op === "jump" || op === "jz" || op === "jn";
  return jumps && !failure ? [operand as number] : [];
}

/** Translates one segment. A value is the name of a constant in the source, or a number in brackets. */
class Segment {
  private readonly lines: string[] = [];
  private readonly giveUp: string;
  /** The values above the part of the stack that is still untouched. */
  private readonly values: string[] = [];
  /** The names of values that were read from the stack, by their distance below its first top. */
  private readonly loaded = new Map<number, string>();
  private consumed = 0;
  private reach = 0;
  private effect = "";

  constructor(
    private readonly machine: Machine,
    private readonly start: number,
    private readonly end: number,
  ) {
    this.giveUp = `{ next = ${start}; break run; }`;
  }

  source(): string {
    for (let index = this.start; index < this.end; index++) this.translate(this.machine.operations[index]);
    const steps = this.end - this.start;
    const growth = this.values.length - this.consumed;
    const checks = [`fuel < ${steps}`];
    if (this.reach > 0) checks.push(`depth < ${this.reach}`);
    if (growth > 0) checks.push(`depth + ${growth} > stack.length`);
    const writes = this.values.map((value, index) =>
      this.loaded.get(this.consumed - 1 - index) === value
        ? ""
        : `stack[depth + ${index - this.consumed}] = ${value};`,
    );
    return `if (${checks.join(" || ")}) ${this.giveUp} ${this.lines.join(" ")} ${writes.join("")}
      depth = (depth + ${growth}) | 0; fuel = (fuel - ${steps}) | 0; ${this.effect}`;
  }

  private translate({ op, operand }: Operation): void {
    const { values } = this;
    const jump = `{ next = ${operand}; continue; }`;
    switch (op) {
      case "push":
        values.push(`(${operand})`);
        break;
      case "dup":
      case "copy":
        values.push(this.peek(operand as number));
        break;
      case "swap":
        values.push(this.pop(), this.pop());
        break;
      case "discard":
        this.pop();
        break;
      case "slide": {
        const top = this.pop();
        for (let count = 0; count < operand; count++) this.pop();
        values.push(top);
        break;
      }
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "mod": {
        const right = this.pop();
        values.push(this.calculate(op, this.pop(), right));
        break;
      }
      case "retrieve": {
        const address = this.pop();
        this.unless(`${address} >= 0 && ${address} < used`);
        values.push(this.load(`heap[${address} | 0]`));
        break;
      }
      case "store": {
        const value = this.pop();
        const address = this.pop();
        this.unless(`${address} >= 0 && ${address} < heap.length`);
        const index = this.define(`${address} | 0`);
        this.load(`heap[${index}]`);
        this.effect = `heap[${index}] = ${value}; if (${index} >= used) used = (${index} + 1) | 0;`;
        break;
      }
      case "call":
        this.unless("nesting < calls.length");
        this.effect = `calls[nesting] = ${this.end}; nesting = (nesting + 1) | 0; ${jump}`;
        break;
      case "return":
        this.unless("nesting > 0");
        this.effect = "nesting = (nesting - 1) | 0; next = calls[nesting] | 0; continue;";
        break;
      case "jump":
        this.effect = jump;
        break;
      case "jz":
      case "jn":
        this.effect = `if (${this.pop()} ${op === "jz" ? "===" : "<"} 0) ${jump}`;
        break;
    }
  }

  private calculate(op: "add" | "sub" | "mul" | "div" | "mod", left: string, right: string): string {
    const { strict, rules } = this.machine;
    if (op === "div" || op === "mod") {
      this.unless(strict ? `${left} >= 0 && ${right} > 0` : `${right} !== 0`);
      if (op === "div") {
        return this.define(`Math.${rules.numbers === "python" ? "trunc" : "floor"}(${left} / ${right})`);
      }
      // The product is exact while it is safe, and this is far faster than `%` on doubles.
      return this.define(`${left} - ${this.bounded(`Math.floor(${left} / ${right}) * ${right}`)}`);
    }
    return this.bounded(`${left} ${{ add: "+", sub: "-", mul: "*" }[op]} ${right}`);
  }

  private bounded(expression: string): string {
    const value = this.define(expression);
    this.unless(`Math.abs(${value}) <= ${this.machine.strict ? 2 ** 31 - 1 : Number.MAX_SAFE_INTEGER}`);
    return value;
  }

  private pop(): string {
    const value = this.peek(0);
    if (this.values.pop() === undefined) this.consumed++;
    return value;
  }

  private peek(distance: number): string {
    if (distance < this.values.length) return this.values[this.values.length - 1 - distance];
    const below = this.consumed + distance - this.values.length;
    this.reach = Math.max(this.reach, below + 1);
    const value = this.loaded.get(below) ?? this.load(`stack[depth - ${below + 1}]`);
    this.loaded.set(below, value);
    return value;
  }

  private load(slot: string): string {
    const value = this.define(slot);
    this.unless(`${value} === ${value}`);
    return value;
  }

  private define(expression: string): string {
    const name = `v${this.lines.length}`;
    this.lines.push(`const ${name} = ${expression};`);
    return name;
  }

  private unless(condition: string): void {
    this.lines.push(`if (!(${condition})) ${this.giveUp}`);
  }
}
