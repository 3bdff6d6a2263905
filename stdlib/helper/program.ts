/** The JavaScript face of a program that is being built. */
import type { EmitOptions, Target } from "../../backends/backend.ts";
import type { FaultOptions } from "../../ir/passes/options.ts";
import type { Position } from "../../ir/program.ts";
import { caller } from "./caller.ts";
import { Engine, type Setup } from "./engine.ts";
import { Misuse } from "./errors.ts";
import {
  type ArrayValue,
  type Elements,
  fill,
  type Operand,
  perform,
  refuseUnknownNames,
  type Value,
} from "./values.ts";

export type BuildOptions = FaultOptions &
  Partial<Pick<EmitOptions, "dialect" | "optimize" | "highBytes" | "memory">>;

export interface Branches {
  elseIf(condition: Value, body: () => void): Branches;
  else(body: () => void): void;
}

/** Each function of the standard library. What it gives depends on its arguments, as in Eso. */
export type StandardLibrary = Readonly<
  Record<string, <Result = Value>(...args: (Operand | Elements | ArrayValue<ArrayValue>)[]) => Result>
>;

export class ProgramBuilder {
  readonly #engine: Engine;

  constructor(setup: Setup) {
    this.#engine = new Engine(setup, "javascript");
  }

  /** A new variable. The name shows in messages. */
  int(first?: Operand, name?: string): Value {
    return perform(this.#engine, caller(), "int", first, name);
  }

  char(first?: Operand, name?: string): Value {
    return perform(this.#engine, caller(), "char", first, name);
  }

  bool(first?: Operand, name?: string): Value {
    return perform(this.#engine, caller(), "bool", first, name);
  }

  /** A new array that holds copies of the elements. An empty one holds integers. */
  array(elements?: Exclude<Elements, string>, name?: string): ArrayValue {
    return perform(this.#engine, caller(), "array", elements, name);
  }

  string(text?: Elements, name?: string): ArrayValue {
    return perform(this.#engine, caller(), "string", text, name);
  }

  /** A new array of `length` copies of an element. */
  filled(length: Operand, element: Operand, name?: string): ArrayValue {
    return perform(this.#engine, caller(), "filled", length, element, name);
  }

  readInt(name?: string): Value {
    return perform(this.#engine, caller(), "readInt", name);
  }

  /** The next byte, or 0 at the end of input. */
  readChar(): Value {
    return perform(this.#engine, caller(), "readChar");
  }

  /** The same, but the byte is left to be read. */
  peekChar(): Value {
    return perform(this.#engine, caller(), "peekChar");
  }

  /** The next byte of the line, or 0 at its end, where it takes the LF or CRLF. */
  readLineChar(): Value {
    return perform(this.#engine, caller(), "readLineChar");
  }

  readLine(name?: string): ArrayValue {
    return perform(this.#engine, caller(), "readLine", name);
  }

  /** An `int` in decimal, a `char` as itself, a `bool` as a word, and text, with nothing between them. */
  print(...values: (Operand | ArrayValue)[]): void {
    perform(this.#engine, caller(), "print", ...values);
  }

  println(...values: (Operand | ArrayValue)[]): void {
    perform(this.#engine, caller(), "print", ...values, "\n");
  }

  printInt(value: Operand): void {
    perform(this.#engine, caller(), "printInt", value);
  }

  printChar(code: Operand): void {
    perform(this.#engine, caller(), "printChar", code);
  }

  if(condition: Value, body: () => void, otherwise?: () => void): Branches {
    const at = caller();
    this.#block(at, body, "if", condition);
    if (otherwise !== undefined) this.#block(at, otherwise, "else");
    const branches: Branches = {
      elseIf: (next, nextBody) => {
        this.#block(caller(), nextBody, "elseIf", next);
        return branches;
      },
      else: (lastBody) => this.#block(caller(), lastBody, "else"),
    };
    return branches;
  }

  /** The condition is a function, so that it is worked out before every round. */
  while(condition: () => Value, body: () => void): void {
    const at = caller();
    if (typeof condition !== "function") {
      throw new Misuse(
        "this condition would be worked out only once. Make it a function: `p.while(() => i.lt(n), () => {...})`",
        at,
      );
    }
    requireFunction(body, at);
    const testedBody = (): unknown => {
      perform(this.#engine, at, "while", condition());
      return body();
    };
    this.#block(at, testedBody, "loop");
  }

  /** Repeats until `break`. */
  loop(body: () => void): void {
    this.#block(caller(), body, "loop");
  }

  /** Counts from `from` up to, but not including, `to`. The bounds are worked out once. */
  range(to: Operand, body: (counter: Value) => void): void;
  range(from: Operand, to: Operand, body: (counter: Value) => void): void;
  range(from: Operand, to: Operand, step: number, body: (counter: Value) => void): void;
  range(...args: unknown[]): void {
    const bounds = args.slice(0, -1);
    this.#block(caller(), args.at(-1), "range", ...(bounds.length === 1 ? [0, ...bounds] : bounds));
  }

  each<Element extends Value | ArrayValue>(
    array: ArrayValue<Element>,
    body: (element: Element) => void,
  ): void {
    this.#block(caller(), body, "each", array);
  }

  break(): void {
    perform(this.#engine, caller(), "break");
  }

  continue(): void {
    perform(this.#engine, caller(), "continue");
  }

  /** Ends the built program. */
  halt(): void {
    perform(this.#engine, caller(), "halt");
  }

  get std(): StandardLibrary {
    const get =
      (_: object, name: string | symbol) =>
      (...args: unknown[]) =>
        perform(this.#engine, caller(), "std", String(name), ...args);
    return new Proxy({}, { get });
  }

  /** What the program prints for this input. Throws `RunFailure` at a fault, or after too many steps. */
  run(input?: string, options?: { readonly maxSteps?: number }): string {
    return perform(this.#engine, caller(), "run", input, options);
  }

  /** The program in a target language. Only in a kit may the target be left out. */
  emit(target?: Exclude<Target, "wasm">, options?: BuildOptions): string {
    return perform(this.#engine, caller(), "emit", target, options);
  }

  emitBytes(target?: Exclude<Target, "wasm">, options?: BuildOptions): Uint8Array {
    return perform(this.#engine, caller(), "emitBytes", target, options);
  }

  #block(at: Position, body: unknown, opening: string, ...args: unknown[]): void {
    requireFunction(body, at);
    const given = perform(this.#engine, at, opening, ...args);
    fill(this.#engine, at, () => body(given));
  }
}

refuseUnknownNames(ProgramBuilder);

function requireFunction(body: unknown, at: Position): asserts body is (given?: unknown) => unknown {
  if (typeof body !== "function")
    throw new Misuse("a block is a function: write `() => {...}` as the last argument", at);
}
