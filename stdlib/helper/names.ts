/** What happens when a JavaScript script asks one of the library's objects for a name that it lacks. */
import { caller } from "./caller.ts";
import type { Engine } from "./engine.ts";
import { Misuse } from "./errors.ts";
import { engineOf, perform } from "./handles.ts";
import { unknownName } from "./spelling.ts";

/** JavaScript's names for functions of the standard library. */
const STANDARD_NAMES: Readonly<Record<string, string>> = {
  toUpperCase: "to_upper",
  toLowerCase: "to_lower",
  replaceAll: "replace",
  toSorted: "sorted",
  toReversed: "reversed",
};

/** A function of the standard library is also a method of its first argument, and of the program. */
function standardMethod(receiver: unknown, key: string): unknown {
  const engine = engineOf(receiver) ?? engines.get(receiver as object);
  const name = Object.hasOwn(STANDARD_NAMES, key)
    ? STANDARD_NAMES[key]
    : key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  if (!engine?.has("std") || !(engine.call("stdNames", []) as string[]).includes(name)) return undefined;
  const first = engineOf(receiver) ? [receiver] : [];
  return (...args: unknown[]) => perform(engine, caller(), "std", name, ...first, ...args);
}

/** The engine of each program. */
export const engines = new WeakMap<object, Engine>();

/** Names that `await`, `JSON.stringify` and test runners look for on any object. */
const PROBES = /^(then|toJSON|asymmetricMatch|nodeType|tagName|hasAttribute|href|inspect|[$@_].*)$/;

/** Makes a property that the class lacks a misuse, where JavaScript would give `undefined`. */
export function refuseUnknownNames({ prototype }: { prototype: object }): void {
  const names = Object.getOwnPropertyNames(prototype).filter((name) => name !== "constructor");
  const problem = (key: string): string =>
    /^-?\d+$/.test(key)
      ? `brackets do not work here. Write \`a.get(${key})\` or \`a.set(${key}, x)\``
      : unknownName(key, names);
  const guard = new Proxy(
    {},
    {
      get(target, key, receiver) {
        if (typeof key === "symbol" || key in target || PROBES.test(key))
          return Reflect.get(target, key, receiver);
        const method = standardMethod(receiver, key);
        if (method) return method;
        throw new Misuse(problem(key), caller());
      },
      set(_, key) {
        throw new Misuse(problem(String(key)), caller());
      },
    },
  );
  Object.setPrototypeOf(prototype, guard);
}
