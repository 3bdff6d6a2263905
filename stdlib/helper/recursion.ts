/** `p.function`: a function of the built program, which may call itself. */
import type { Position } from "../../ir/program.ts";
import type { Engine } from "./engine.ts";
import { Unreachable, unwrap, wrap } from "./handles.ts";
import { bookmark } from "./parts/flow.ts";
import { isScalar, isText } from "./types.ts";
import { watchBlock, watchJump } from "./watch.ts";

const MOST_PASSES = 20;

/** A parameter or the result. It needs a variable once it has been seen to take these values. */
interface Slot {
  readonly samples: unknown[];
  variable?: unknown;
}

/** One call from outside. The body is traced again until the types of its parameters and result are settled. */
export class Recursion {
  private readonly first: readonly unknown[];
  private readonly params: readonly Slot[];
  private readonly result: Slot = { samples: [] };
  private isStale = false;
  private isFirstPass = true;
  private routine: unknown;
  private end: unknown;

  constructor(
    private readonly engine: Engine,
    private readonly at: Position,
    private readonly args: readonly unknown[],
  ) {
    this.first = args.map(unwrap);
    // An array is the caller's own, for as long as every call passes the same one.
    const isCopied = (arg: unknown): boolean =>
      typeof arg === "string" || (typeof arg !== "function" && isScalar(engine.typeOf(arg)));
    this.params = this.first.map((arg) => ({ samples: isCopied(arg) ? [arg] : [] }));
  }

  build(body: (...args: unknown[]) => unknown): unknown {
    const { engine, at } = this;
    const start = bookmark(engine);
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      try {
        this.trace(body);
      } catch (thrown) {
        engine.call("rollback", [start], at);
        if (!this.isStale) throw thrown;
      }
      if (!this.isStale) return this.outcome();
      engine.call("rollback", [start], at);
      [this.isStale, this.isFirstPass] = [false, false];
    }
    return engine.fail("this function's values take a new type in every call", at);
  }

  call(args: readonly unknown[], at: Position): unknown {
    const { engine } = this;
    if (args.length !== this.params.length)
      engine.fail(`this function takes ${this.params.length} arguments`, at);
    const edge = engine.call("edge", [], at);
    for (const [index, arg] of args.map(unwrap).entries()) {
      const slot = this.params[index];
      if (!slot.variable && arg === this.first[index]) continue;
      if (slot.samples.length === 0) slot.samples.push(this.first[index]);
      this.feed(slot, edge, arg);
    }
    if (this.isFirstPass) {
      this.isStale = true;
      throw new Unreachable();
    }
    engine.call("recur", [this.routine]);
    return this.outcome();
  }

  return(value: unknown, at: Position): void {
    const edge = this.engine.call("edge", [], at);
    if (value !== undefined) this.feed(this.result, edge, unwrap(value));
    else if (this.result.variable) this.engine.call("fault", ["empty"]);
    this.engine.call("jump", [this.end]);
    watchJump(true);
  }

  private trace(body: (...args: unknown[]) => unknown): void {
    const { engine, at } = this;
    const entry = engine.call("edge", [], at);
    for (const [index, slot] of [...this.params, this.result].entries()) {
      if (slot.samples.length === 0) continue;
      slot.variable = engine.call("variable", [slot.samples, true]);
      if (slot === this.result) engine.call("feed", [slot.variable, entry]);
      else this.feed(slot, entry, this.first[index]);
    }
    this.routine = engine.call("routine", ["function"]);
    const { scope } = engine;
    this.end = engine.call("target", [bookmark(engine)]);
    const copies = this.params.map(({ variable }) => variable && engine.call("copy", [variable]));
    for (const copy of copies)
      if (engine.isItem(copy) && "column" in copy.place && !isText(copy.place.type)) copy.isArgument = true;
    const given = copies.map((copy, index) => (copy ? wrap(engine, copy) : this.args[index]));
    this.return(
      watchBlock(true, () => body(...given)),
      at,
    );
    engine.call("land", [this.end]);
    if (this.isStale) for (const item of scope.items) item.used = true;
    engine.close();
  }

  private feed(slot: Slot, edge: unknown, value: unknown): void {
    // It counts as a use, and is refused if the value's block has ended.
    this.engine.place(value);
    if (slot.variable && this.engine.call("feed", [slot.variable, edge, value])) return;
    slot.samples.push(value);
    this.isStale = true;
  }

  private outcome(): unknown {
    const { engine, result } = this;
    return result.variable ? wrap(engine, engine.call("copy", [result.variable])) : undefined;
  }
}
