/** Calls of the library that give way to a twin with the same meaning, which suits their arguments better. */
import type { Span } from "../source.ts";
import { constant } from "./build.ts";
import { callLibrary } from "./calls.ts";
import { literalValue } from "./constants.ts";
import type { Scope } from "./scope.ts";
import { type Expr, isChain } from "./tree.ts";
import { CHAR, INT, STRING } from "./types.ts";

/** These look at their array twice. Their twins make one pass, so the array need never be built. */
const ONE_PASS = new Map(Object.entries({ len: "count", min: "_least", max: "_greatest" }));

/** For each search, its twin that takes a `char`, and how many arguments they have. */
const BY_CHAR = new Map<string, [twin: string, arity: number]>([
  ["contains", ["contains", 2]],
  ["count", ["count", 2]],
  ["index_of", ["index_of", 2]],
  ["replace", ["_replace_char", 3]],
  ["split", ["split", 2]],
]);

/** The longest list whose least or greatest item is found with no array. */
const SHORT_LIST = 8;

export function cheaperCall(scope: Scope, name: string, args: readonly Expr[], span: Span): Expr | undefined {
  return args.length === 1 ? inOnePass(scope, name, args[0], span) : byChar(scope, name, args, span);
}

function inOnePass(scope: Scope, name: string, array: Expr, span: Span): Expr | undefined {
  const twin = ONE_PASS.get(name);
  if (twin && isChain(array)) return callLibrary(scope, twin, [array], span);
  // Of any other array whose items are never read, the IR keeps only the length.
  if (!twin || name === "len" || array.type.kind !== "array") return undefined;
  if (array.kind === "call") return callLibrary(scope, twin, [array], span);
  const items = array.kind === "list" && array.type.element === INT ? array.items : [];
  if (items.length < 2 || items.length > SHORT_LIST) return undefined;
  return items.reduce((best, item) => callLibrary(scope, name, [best, item], span));
}

/** A search of a string for a literal of one byte is a search for that `char`, which takes one scan. */
function byChar(scope: Scope, name: string, args: readonly Expr[], span: Span): Expr | undefined {
  const [text, pattern, ...rest] = args;
  const [twin, arity] = BY_CHAR.get(name) ?? [];
  if (!twin || args.length !== arity || args.some(({ type }) => type !== STRING)) return undefined;
  const bytes = literalValue(pattern);
  if (!Array.isArray(bytes) || bytes.length !== 1) return undefined;
  return callLibrary(scope, twin, [text, constant(bytes[0], CHAR, pattern.span), ...rest], span);
}
