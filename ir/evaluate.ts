/**
 * The reference evaluator: what a program means. It stops at a fault, and throws `BrokenInvariant` when the
 * IR itself is wrong, by a value outside its range or a local that is read before it is set.
 *
 * Each function becomes a list of closures with jumps, so deep recursion takes none of the host's stack.
 */
import type { CallContext, CallContexts } from "./call-contexts.ts";
import { EvaluatorInput } from "./evaluator-input.ts";
import { applyBinary, applyUnary, type Integer } from "./integers.ts";
import { obtain } from "./obtain.ts";
import { type FaultKind, READ_RANGES } from "./ops.ts";
import type {
  Access,
  ArrayVar,
  Body,
  Cell,
  Expr,
  Func,
  Label,
  Position,
  Program,
  Statement,
} from "./program.ts";
import { BOOL, BYTE, contains, fitsInt, type Range } from "./range.ts";

/** The world outside a program. Any call may throw, to end the run at a limit. */
export interface Host {
  /** The next byte, or -1 at the end of input. */
  peekByte(): number;
  readByte(): number;
  writeByte(byte: number): void;
  /** Called at the start, and again when the steps reach the count that it returned. */
  checkpoint(steps: number): number;
  checkMemory(bytes: number): void;
  /** Set to the statements run, however the run ends. */
  steps: number;
  /** Told where the program was, when a call of the host has thrown. */
  interruptedAt?(at: Position): void;
  /** Is given a count of each statement, if it is present. */
  readonly contexts?: CallContexts;
  /** By name, functions whose calls the host answers itself. */
  readonly functions?: ReadonlyMap<string, (args: Integer[]) => Integer>;
}

export interface Fault {
  readonly kind: FaultKind;
  readonly at: Position;
}

export interface Evaluation {
  /** `limit` is too many steps, or too much memory. */
  readonly ending: "ok" | "fault" | "limit";
  readonly fault?: Fault;
  readonly output: Uint8Array;
  readonly steps: number;
}

export class BrokenInvariant extends Error {
  at?: Position;
}

/** Runs a program on input that is all known. */
export function evaluate(
  program: Program,
  options: { input?: string | Uint8Array; maxSteps?: number } = {},
): Evaluation {
  const { input = "", maxSteps = Number.POSITIVE_INFINITY } = options;
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  const output: number[] = [];
  const limit = new Error("limit");
  let taken = 0;
  const host: Host = {
    steps: 0,
    peekByte: () => bytes[taken] ?? -1,
    readByte: () => bytes[taken++] ?? -1,
    writeByte: (byte) => host.checkMemory(output.push(byte) * BYTES_PER_VALUE),
    checkpoint(steps) {
      if (steps >= maxSteps) throw limit;
      return maxSteps;
    },
    checkMemory(size) {
      if (size > 2 ** 28) throw limit;
    },
  };
  try {
    const fault = evaluateOn(program, host);
    const ending = fault ? ({ ending: "fault", fault } as const) : ({ ending: "ok" } as const);
    return { ...ending, output: Uint8Array.from(output), steps: host.steps };
  } catch (thrown) {
    if (thrown !== limit) throw thrown;
    return { ending: "limit", output: Uint8Array.from(output), steps: host.steps };
  }
}

/** Runs a program to its end, or to the fault that it returns. */
export function evaluateOn(program: Program, host: Host): Fault | undefined {
  try {
    new Machine(host).run(program.main);
    return undefined;
  } catch (thrown) {
    if (thrown instanceof Faulted) return thrown.fault;
    throw thrown;
  }
}

/** A run that a debugger moves a statement at a time. The host's steps are left alone. */
export interface Stepping {
  /** Runs one statement, and says how the program ended if it did. */
  step(): Fault | "ok" | undefined;
  /** The calls that are waiting, innermost first. */
  sites(): Position[];
}

export function startOn(program: Program, host: Host): Stepping {
  const machine = new Machine(host);
  machine.enter(program.main, []);
  return machine;
}

const BYTES_PER_VALUE = 8;
const BYTES_PER_FRAME = 128;
const TRACED_CALLS = 20;
/** A longer number counts as too much memory, since a few squarings would make one step take minutes. */
const GREATEST_EXACT = 2n ** 16384n;

class Faulted {
  constructor(readonly fault: Fault) {}
}

type Value = () => Integer;
type Setter = (value: Integer) => void;

interface Routine {
  readonly code: (() => void)[];
  /** The place of each piece of code. */
  readonly places: Position[];
  readonly slots: Map<Cell, number>;
  readonly params: Setter[];
}

interface Frame {
  readonly code: Routine["code"];
  readonly locals: (Integer | undefined)[];
  next: number;
  readonly caller?: Frame;
  /** The call that made it. */
  readonly site?: Position;
  readonly takeResult?: Setter;
  readonly bytes: number;
  readonly context?: CallContext;
}

class Machine implements Stepping {
  private frame: Frame | undefined;
  private bytes = 0;
  private readonly input: EvaluatorInput;
  private readonly globals = new Map<Cell, { value: Integer }>();
  private readonly arrays = new Map<ArrayVar, Integer[]>();
  private readonly routines = new Map<Func, Routine>();
  /** The routine being translated, and where each of its labels ends. */
  private routine: Routine = { code: [], places: [], slots: new Map(), params: [] };
  private readonly ends = new Map<Label, { address: number }>();

  constructor(private readonly host: Host) {
    this.input = new EvaluatorInput(host);
  }

  run(main: Func): void {
    let steps = 0;
    try {
      let checkpoint = this.host.checkpoint(0);
      this.enter(main, []);
      for (let frame = this.frame; frame; frame = this.frame) {
        if (steps >= checkpoint) checkpoint = this.host.checkpoint(steps);
        steps++;
        if (frame.context) frame.context.counts[frame.next]++;
        frame.code[frame.next++]();
      }
    } catch (thrown) {
      if (thrown instanceof Faulted) throw new Faulted({ ...thrown.fault, at: this.traced(thrown.fault.at) });
      const routine = [...this.routines.values()].find(({ code }) => code === this.frame?.code);
      const at = routine?.places[Math.max(0, this.current.next - 1)];
      if (thrown instanceof BrokenInvariant) thrown.at = at;
      else if (at) this.host.interruptedAt?.(this.traced(at));
      throw thrown;
    } finally {
      this.host.steps = steps;
    }
  }

  step(): Fault | "ok" | undefined {
    try {
      this.current.code[this.current.next++]();
      return this.frame ? undefined : "ok";
    } catch (thrown) {
      if (thrown instanceof Faulted) return { ...thrown.fault, at: this.traced(thrown.fault.at) };
      throw thrown;
    }
  }

  sites(): Position[] {
    const sites: Position[] = [];
    for (let frame = this.frame; frame?.site && sites.length < TRACED_CALLS; frame = frame.caller)
      sites.push(frame.site);
    return sites;
  }

  /** The place, with the calls that led there as its callers. */
  private traced(at: Position): Position {
    const calledFrom = (place: Position, caller: Position): Position => ({
      ...place,
      caller: place.caller ? calledFrom(place.caller, caller) : caller,
    });
    return [at, ...this.sites()].reduceRight((caller, place) => calledFrom(place, caller));
  }

  private get current(): Frame {
    return this.frame as Frame;
  }

  enter(func: Func, args: Integer[], site?: Position, takeResult?: Setter): void {
    const { code, places, slots, params } = this.routines.get(func) ?? this.translate(func);
    const bytes = BYTES_PER_FRAME + slots.size * BYTES_PER_VALUE;
    this.use(bytes);
    this.frame = {
      code,
      locals: new Array(slots.size),
      next: 0,
      caller: this.frame,
      site,
      takeResult,
      bytes,
      context: this.host.contexts?.enter(this.frame?.context, func, places),
    };
    for (let i = 0; i < params.length; i++) params[i](args[i]);
  }

  private leave(result?: Integer): void {
    const { caller, takeResult, bytes } = this.current;
    this.bytes -= bytes;
    this.frame = caller;
    if (!takeResult) return;
    if (result === undefined) throw new BrokenInvariant("a function ended without its result");
    takeResult(result);
  }

  private use(bytes: number): void {
    this.bytes += bytes;
    this.host.checkMemory(this.bytes);
  }

  private translate(func: Func): Routine {
    this.routine = { code: [], places: [], slots: new Map(), params: [] };
    this.routines.set(func, this.routine);
    this.routine.params.push(...func.params.map((cell) => this.setter(cell)));
    this.body(func.body, func);
    this.routine.code.push(() => this.leave());
    this.routine.places.push(...func.body.slice(-1).map(({ at }) => at));
    return this.routine;
  }

  private body(body: Body, func: Func): void {
    const { code, places } = this.routine;
    for (const statement of body) {
      const start = code.length;
      this.control(statement, func);
      for (let index = start; index < code.length; index++) places[index] ??= statement.at;
    }
  }

  private control(statement: Statement, func: Func): void {
    const { code } = this.routine;
    const { at } = statement;
    const jump = (target: { address: number }, when: () => boolean = () => true): void => {
      code.push(() => {
        if (when()) this.current.next = target.address;
      });
    };
    const end = { address: 0 };
    if ("body" in statement) this.ends.set(statement.label, end);
    switch (statement.kind) {
      case "if": {
        const condition = this.value(statement.condition, at, BOOL);
        const otherwise = { address: 0 };
        jump(otherwise, () => condition() === 0);
        this.body(statement.yes, func);
        if (statement.no.length > 0) jump(end);
        otherwise.address = code.length;
        this.body(statement.no, func);
        break;
      }
      case "block":
        this.body(statement.body, func);
        break;
      case "loop": {
        const start = { address: code.length };
        this.body(statement.body, func);
        jump(start);
        break;
      }
      case "each": {
        const items = this.items(statement.array);
        const set = this.setter(statement.cell);
        const [index, length] = [0, 1].map(() => this.slot({ ...statement.cell }));
        code.push(() => {
          this.current.locals[index] = 0;
          this.current.locals[length] = items.length;
        });
        const start = { address: code.length };
        jump(end, () => {
          const locals = this.current.locals as number[];
          if (locals[index] === locals[length]) return true;
          set(items[locals[index]++] ?? fail("index", at));
          return false;
        });
        this.body(statement.body, func);
        jump(start);
        break;
      }
      case "exit":
        jump(this.ends.get(statement.label) as { address: number });
        break;
      case "return": {
        const result = statement.value && this.value(statement.value, at, func.result);
        code.push(() => this.leave(result?.()));
        break;
      }
      default:
        code.push(this.action(statement));
    }
    end.address = code.length;
  }

  private action(
    statement: Exclude<Statement, { kind: "if" | "block" | "loop" | "each" | "exit" | "return" }>,
  ): () => void {
    const { at } = statement;
    const { host } = this;
    switch (statement.kind) {
      case "set": {
        const [set, value] = [this.setter(statement.cell), this.value(statement.value, at)];
        return () => set(value());
      }
      case "divmod": {
        const [left, right] = [this.value(statement.left, at), this.value(statement.right, at)];
        const [quotient, remainder] = [this.setter(statement.quotient), this.setter(statement.remainder)];
        const exact = !fitsInt(statement.quotient.range);
        return () => {
          const [a, b] = [left(), right()];
          quotient(this.outcome(applyBinary("div", a, b, exact), at));
          remainder(this.outcome(applyBinary("rem", a, b, exact), at));
        };
      }
      case "store": {
        const { array } = statement;
        const items = this.items(array);
        const [index, value] = [this.value(statement.index, at), this.value(statement.value, at)];
        return () => {
          const [i, item] = [index(), value()];
          if (i < 0 || (i >= items.length && !array.sparse)) missed(statement, "index", at);
          items[i as number] = kept(item, array.range, array.name);
        };
      }
      case "push": {
        const [push, value] = [this.pusher(statement.array), this.value(statement.value, at)];
        return () => push(value());
      }
      case "push_int": {
        const [push, value] = [this.pusher(statement.array), this.value(statement.value, at)];
        return () => {
          for (const digit of String(value())) push(digit.charCodeAt(0));
        };
      }
      case "extend": {
        const push = this.pusher(statement.array);
        return () => statement.values.forEach(push);
      }
      case "pop": {
        const items = this.items(statement.array);
        const set = statement.cell && this.setter(statement.cell);
        return () => {
          const item = items.pop() ?? missed(statement, "empty", at);
          this.bytes -= BYTES_PER_VALUE;
          set?.(item);
        };
      }
      case "clear":
        return this.clearer(statement.array);
      case "read": {
        const set = this.setter(statement.cell);
        return () => set(this.outcome(this.input.read(statement.what), at));
      }
      case "read_line": {
        const [clear, push] = [this.clearer(statement.array), this.pusher(statement.array)];
        return () => {
          clear();
          for (let byte = this.input.lineChar(); byte !== 0; byte = this.input.lineChar()) push(byte);
        };
      }
      case "write_byte": {
        const value = this.value(statement.value, at, BYTE);
        return () => host.writeByte(value() as number);
      }
      case "write_code_point": {
        const value = this.value(statement.value, at, READ_RANGES.code_point);
        return () => {
          for (const byte of new TextEncoder().encode(String.fromCodePoint(value() as number)))
            host.writeByte(byte);
        };
      }
      case "write_int": {
        const value = this.value(statement.value, at);
        return () => {
          for (const digit of String(value())) host.writeByte(digit.charCodeAt(0));
        };
      }
      case "write_text":
        return () => {
          for (const byte of statement.bytes) host.writeByte(byte);
        };
      case "call": {
        const args = statement.args.map((arg) => this.value(arg, at));
        const set = statement.cell && this.setter(statement.cell);
        const answer = host.functions?.get(statement.callee.name);
        if (answer) {
          return () => {
            const result = answer(args.map((arg) => arg()));
            set?.(result);
          };
        }
        return () =>
          this.enter(
            statement.callee,
            args.map((arg) => arg()),
            at,
            set,
          );
      }
      case "fault":
        return () => fail(statement.fault, at);
      case "halt":
        return () => {
          this.frame = undefined;
        };
    }
  }

  private value(expr: Expr, statementAt: Position, needed?: Range): Value {
    let value = this.uncheckedValue(expr, expr.at ?? statementAt);
    for (const range of [expr.range, needed]) {
      const inner = value;
      if (range) value = () => kept(inner(), range, "a value");
    }
    return value;
  }

  private uncheckedValue(expr: Expr, at: Position): Value {
    switch (expr.kind) {
      case "const":
        return () => expr.value;
      case "cell":
        return this.getter(expr.cell);
      case "length": {
        const items = this.items(expr.array);
        return () => items.length;
      }
      case "load": {
        const [items, index] = [this.items(expr.array), this.value(expr.index, at)];
        return () => items[index() as number] ?? missed(expr, "index", at);
      }
      case "unary": {
        const operand = this.value(expr.operand, at, expr.op === "not" ? BOOL : undefined);
        const { op, exact } = expr;
        return () => this.outcome(applyUnary(op, operand(), exact), at);
      }
      case "binary": {
        const needed = expr.op === "and" || expr.op === "or" ? BOOL : undefined;
        const [left, right] = [this.value(expr.left, at, needed), this.value(expr.right, at, needed)];
        if (expr.op === "and") return () => left() && right();
        if (expr.op === "or") return () => left() || right();
        const { op, exact } = expr;
        return () => this.outcome(applyBinary(op, left(), right(), exact), at);
      }
    }
  }

  private outcome(result: Integer | FaultKind, at: Position): Integer {
    if (typeof result === "number") return result;
    if (typeof result === "string") return fail(result, at);
    if (result > GREATEST_EXACT || result < -GREATEST_EXACT) this.host.checkMemory(Number.POSITIVE_INFINITY);
    return result;
  }

  private getter(cell: Cell): Value {
    if (cell.global) {
      const global = this.global(cell);
      return () => kept(global.value, cell.range, cell.name);
    }
    const slot = this.slot(cell);
    return () => {
      const value = this.current.locals[slot];
      if (value === undefined) throw new BrokenInvariant(`${cell.name} is read before it is set`);
      return value;
    };
  }

  private setter(cell: Cell): Setter {
    if (cell.global) {
      const global = this.global(cell);
      return (value) => {
        global.value = kept(value, cell.range, cell.name);
      };
    }
    const slot = this.slot(cell);
    return (value) => {
      this.current.locals[slot] = kept(value, cell.range, cell.name);
    };
  }

  private pusher(array: ArrayVar): Setter {
    const items = this.items(array);
    return (value) => {
      this.use(BYTES_PER_VALUE);
      const length = items.push(kept(value, array.range, array.name));
      if (length > (array.maxLength ?? length)) throw new BrokenInvariant(`${array.name} is too long`);
    };
  }

  private clearer(array: ArrayVar): () => void {
    const items = this.items(array);
    return () => {
      this.bytes -= items.length * BYTES_PER_VALUE;
      items.length = 0;
    };
  }

  private slot(cell: Cell): number {
    return obtain(this.routine.slots, cell, () => this.routine.slots.size);
  }

  private global(cell: Cell): { value: Integer } {
    return obtain(this.globals, cell, () => ({ value: 0 }));
  }

  private items(array: ArrayVar): Integer[] {
    return obtain(this.arrays, array, () => []);
  }
}

function fail(kind: FaultKind, at: Position): never {
  throw new Faulted({ kind, at });
}

function missed({ array, inBounds }: Access, kind: FaultKind, at: Position): never {
  if (inBounds) throw new BrokenInvariant(`an access to ${array.name} is out of bounds`);
  return fail(kind, at);
}

function kept(value: Integer, range: Range, what: string): Integer {
  if (contains(range, value)) return value;
  throw new BrokenInvariant(`${what} is ${value}, outside ${range.min}..${range.max}`);
}
