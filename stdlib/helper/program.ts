/** The JavaScript face of a program that is being built. */
import type { EmitOptions, Target } from "../../backends/backend.ts";
import type { FaultOptions } from "../../ir/passes/options.ts";
import type { Position } from "../../ir/program.ts";
import { caller } from "./caller.ts";
import { Engine, type Setup } from "./engine.ts";
import { Misuse } from "./errors.ts";
import { callBlock, fill, makeHandlesWith, perform } from "./handles.ts";
import { engines, refuseUnknownNames } from "./names.ts";
import { Recursion } from "./recursion.ts";
import {
  type AnyArray,
  type ArrayValue,
  type Elements,
  each,
  handleFor,
  type KeyedValue,
  type Operand,
  requireFunction,
  type Value,
} from "./values.ts";
import { watchJump } from "./watch.ts";

export type BuildOptions = FaultOptions &
  Partial<Pick<EmitOptions, "dialect" | "optimize" | "highBytes" | "memory" | "cellBits" | "eof" | "tape">>;

export interface Branches {
  elseIf(condition: Value, body: () => void): Branches;
  else(body: () => void): void;
}

/** Each function of the standard library. What it gives depends on its arguments, as in Eso. */
export type StandardLibrary = Readonly<
  Record<string, <Result = Value>(...args: (Operand | Elements)[]) => Result>
>;

export class ProgramBuilder {
  readonly #engine: Engine;
  /** The `p.function`s that are being traced, the innermost last. */
  readonly #running: Recursion[] = [];

  constructor(setup: Setup) {
    const engine = new Engine(setup, "javascript");
    this.#engine = engine;
    engines.set(this, engine);
    makeHandlesWith(engine, (item) => handleFor(engine, item));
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

  /** A new array that holds copies of the elements. The first use of an empty one gives its type. */
  array<Element = Value>(elements?: Exclude<Elements, string>, name?: string): ArrayValue<Element> {
    return perform(this.#engine, caller(), "array", elements, name);
  }

  string(text?: Elements, name?: string): ArrayValue {
    return perform(this.#engine, caller(), "string", text, name);
  }

  /** A new array of `length` copies of an element. */
  filled<Element = Value>(length: Operand, element: Operand | Elements, name?: string): ArrayValue<Element> {
    return perform(this.#engine, caller(), "filled", length, element, name);
  }

  /** An empty map. A sample key and value give its type, or else its first use does. */
  map<Entry = Value>(...samples: (Operand | Elements)[]): KeyedValue<Entry> {
    return perform(this.#engine, caller(), "collection", "map", ...samples);
  }

  set(...sample: (Operand | Elements)[]): KeyedValue {
    return perform(this.#engine, caller(), "collection", "set", ...sample);
  }

  /** Its `pop` gives the least item. */
  heap<Element = Value>(...sample: (Operand | Elements)[]): ArrayValue<Element> {
    return perform(this.#engine, caller(), "collection", "heap", ...sample);
  }

  /** An array, for `push`, `pop`, `shift` and `unshift`. */
  deque<Element = Value>(...sample: (Operand | Elements)[]): ArrayValue<Element> {
    return perform(this.#engine, caller(), "collection", "list", ...sample);
  }

  /** A new string of the values, as `print` would write them. */
  str(...values: (Operand | AnyArray)[]): ArrayValue {
    return perform(this.#engine, caller(), "text", ...values);
  }

  ord(character: Operand): Value {
    return perform(this.#engine, caller(), "asInt", character);
  }

  chr(code: Operand): Value {
    return perform(this.#engine, caller(), "asChar", code);
  }

  /** Whether the input has ended. */
  eof(): Value {
    const at = caller();
    return perform(this.#engine, at, "eq", perform(this.#engine, at, "peekChar"), 0);
  }

  /** A function of the built program, which may call itself. It gets copies of numbers and characters. */
  function<Args extends unknown[], Result = Value>(
    body: (...args: never[]) => unknown,
  ): (...args: Args) => Result {
    requireFunction(body, caller());
    let running: Recursion | undefined;
    return (...args) => {
      const at = caller();
      if (running) return running.call(args, at) as Result;
      running = new Recursion(this.#engine, at, args);
      this.#running.push(running);
      try {
        return running.build(body) as Result;
      } finally {
        running = undefined;
        this.#running.pop();
      }
    };
  }

  /** Leaves the innermost `p.function`. */
  return(value?: Operand | Elements): void {
    const at = caller();
    const running = this.#running.at(-1);
    if (!running)
      throw new Misuse("there is no `p.function` to return from. `p.halt()` ends the program", at);
    running.return(value, at);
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
      return callBlock(this.#engine, at, body, [], this.#giveBack(at));
    };
    perform(this.#engine, at, "loop");
    fill(this.#engine, at, testedBody);
  }

  /** Repeats until `break`. */
  loop(body: () => void): void {
    this.#block(caller(), body, "loop");
  }

  /** Counts from `from` up to, but not including, `to`. The bounds are worked out once. */
  range(to: Operand, body: (counter: Value) => void): void;
  range(from: Operand, to: Operand, body: (counter: Value) => void): void;
  range(from: Operand, to: Operand, step: Operand, body: (counter: Value) => void): void;
  range(...args: unknown[]): void {
    const bounds = args.slice(0, -1);
    this.#block(caller(), args.at(-1), "range", ...(bounds.length === 1 ? [0, ...bounds] : bounds));
  }

  each<Element = Value>(
    items: ArrayValue<Element> | Elements | KeyedValue,
    body: (element: Element, index: Value) => void,
  ): void {
    const at = caller();
    each(this.#engine, at, items, body, this.#giveBack(at));
  }

  break(): void {
    perform(this.#engine, caller(), "break");
    watchJump();
  }

  continue(): void {
    perform(this.#engine, caller(), "continue");
    watchJump();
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

  /** Writes the program to a file, in the language of its extension. It needs Node. */
  save(path?: string, options?: BuildOptions): void {
    perform(this.#engine, caller(), "save", path, options);
  }

  /** Inside a `p.function`, what a block returns is the function's result. */
  #giveBack(at: Position): ((value: unknown) => void) | undefined {
    const running = this.#running.at(-1);
    return running && ((value) => running.return(value, at));
  }

  #block(at: Position, body: unknown, opening: string, ...args: unknown[]): void {
    requireFunction(body, at);
    const given = perform(this.#engine, at, opening, ...args);
    fill(this.#engine, at, () => callBlock(this.#engine, at, body, [given], this.#giveBack(at)));
  }
}

refuseUnknownNames(ProgramBuilder);
