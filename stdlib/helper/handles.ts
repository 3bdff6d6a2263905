/** Trades the objects that a JavaScript script holds for the engine's items, and runs its blocks. */
import type { Position } from "../../ir/program.ts";
import type { Engine } from "./engine.ts";
import type { Item } from "./item.ts";
import { isScalar, kindOf } from "./types.ts";
import { checkSource, type Handles, watchBlock } from "./watch.ts";

const held = new WeakMap<object, { readonly engine: Engine; readonly item: Item }>();
const makers = new WeakMap<Engine, (item: Item) => object>();

export function makeHandlesWith(engine: Engine, make: (item: Item) => object): void {
  makers.set(engine, make);
}

export function engineOf(handle: unknown): Engine | undefined {
  return held.get(handle as object)?.engine;
}

export function unwrap(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrap);
  if (value instanceof Map) return { map: Array.from(value, (pair) => ({ tuple: pair.map(unwrap) })) };
  return value instanceof Set
    ? { set: Array.from(value, unwrap) }
    : (held.get(value as object)?.item ?? value);
}

export function wrap(engine: Engine, result: unknown): unknown {
  if (typeof result === "object" && result !== null && "tuple" in result) {
    return (result.tuple as unknown[]).map((part) => wrap(engine, part));
  }
  if (!engine.isItem(result)) return result;
  const handle = (makers.get(engine) as (item: Item) => object)(result);
  held.set(handle, { engine, item: result });
  return handle;
}

export function perform<Result>(engine: Engine, at: Position, name: string, ...args: unknown[]): Result {
  return wrap(engine, engine.call(name, args.map(unwrap), at)) as Result;
}

/** Ends a path that a recursive function cannot follow yet, since it does not know its own result. */
export class Unreachable {}

/** Runs the script's function for the block that has just been opened, and closes the block. */
export function fill(engine: Engine, at: Position, body: () => unknown): void {
  const { scope } = engine;
  try {
    if (watchBlock(Boolean(scope.loop), body) instanceof Promise)
      engine.fail("a block's function cannot be async", at);
  } catch (thrown) {
    if (!(thrown instanceof Unreachable)) {
      engine.abandon();
      throw thrown;
    }
    for (const item of scope.items) item.used = true;
  }
  engine.close();
}

/** Calls a block's function. A `return` in it leaves only that, which `giveBack` may mend. */
export function callBlock(
  engine: Engine,
  at: Position,
  body: (given?: unknown, index?: unknown) => unknown,
  args: readonly unknown[],
  giveBack?: (value: unknown) => void,
): unknown {
  const source = String(body);
  checkSource(source, at);
  const result = body(...args);
  const isData = held.has(result as object) || ["number", "string", "boolean"].includes(typeof result);
  const givesData = isData && /\breturn\b.*\}$/s.test(source);
  if (givesData && giveBack) return giveBack(result);
  if (!givesData && !/[;{}\n]\s*return\s*;?\s*\}$/.test(source)) return result;
  return engine.fail(
    "`return` leaves only this block's own function. Write `p.break()`, `p.continue()` or `p.halt()`; " +
      "or make the function round it with `p.function((n) => {...})`, and write `p.return(x)`",
    at,
  );
}

export function handlesFor(isProgram: (value: unknown) => boolean): Handles {
  return {
    isValue: (value) => held.has(value as object),
    isOwn: (value) => held.has(value as object) || isProgram(value),
    contains: (collection, value, at) =>
      perform(engineOf(value) as Engine, at, "contains", collection, value),
    copy(value, at) {
      const { engine, item } = held.get(value as object) as { engine: Engine; item: Item };
      const isCopied = isScalar(item.place.type) || kindOf(item.place.type) === "BigInt";
      return isCopied && !item.scope.closed ? perform(engine, at, "copy", value) : value;
    },
  };
}
