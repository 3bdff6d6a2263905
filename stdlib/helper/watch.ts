/**
 * Finds where a JavaScript script mixes its own state with the built program's. A block's function runs once,
 * while the script runs, so `count += 1` in it counts nothing. Under Node the script is rewritten to call `watch`
 * at each such place; see src/experiment/scripts/instrument.ts.
 */
import { obtain } from "../../ir/obtain.ts";
import type { Position } from "../../ir/program.ts";
import { caller } from "./caller.ts";
import { Misuse } from "./errors.ts";

/** The global by which the rewritten script reaches `watch`. */
export const WATCH_NAME = "$esolib";

interface Variable {
  readonly name: string;
  value?: unknown;
  changedAt?: Position;
  /** It got its value in a block that has ended. */
  isLost?: boolean;
}

interface Block {
  readonly time: number;
  readonly isLoop: boolean;
  /** The variables from outside that it has assigned, with their values before, and those that it read first. */
  readonly writes: Map<Variable, unknown>;
  readonly reads: Set<Variable>;
  readonly objects: Map<object, { readonly before: unknown[]; readonly at: Position }>;
}

/** One call of a function of the script. */
interface Frame {
  readonly depth: number;
  readonly variables: Map<string, Variable>;
}

/** What the library's own objects can do for the watch. */
export interface Handles {
  isValue(value: unknown): boolean;
  isOwn(value: unknown): boolean;
  copy(value: unknown, at: Position): unknown;
  contains(collection: unknown, value: unknown, at: Position): unknown;
}

/** Stands for a value that depends on the path taken, and so equals no other. */
const UNKNOWN = Symbol();

const blocks: Block[] = [];
const births = new WeakMap<object, number>();
let clock = 0;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function lostChange(name: string, value: unknown, at: Position): Misuse {
  const isSequence = typeof value === "string" || (isObject(value) && "copyFrom" in value);
  const [making, changing] =
    typeof value === "boolean"
      ? [`p.bool(${!value})`, `${name}.set(${value})`]
      : isSequence
        ? ['p.string("")', `${name}.push(c)\` or \`${name}.copyFrom(text)`]
        : ["p.int(0)", `${name}.set(x)\` or \`${name}.inc()`];
  return new Misuse(
    `\`${name}\` changes in this block once, in JavaScript, and not in the built program. ` +
      `Make it with \`const ${name} = ${making}\` before the block, and write \`${changing}\``,
    at,
  );
}

function contentsOf(object: object): unknown[] {
  return object instanceof Map || object instanceof Set
    ? [...object.entries()].flat()
    : Object.entries(object).flat();
}

function isUnchanged(object: object, before: readonly unknown[]): boolean {
  const after = contentsOf(object);
  return after.length === before.length && after.every((part, index) => Object.is(part, before[index]));
}

/** A jump skips the rest of its loop or function, so a change that is undone only there still counts. */
export function watchJump(leavesFunction = false): void {
  const left = leavesFunction ? 0 : blocks.findLastIndex(({ isLoop }) => isLoop);
  for (const { writes, objects } of blocks.slice(Math.max(left, 0))) {
    for (const [variable, before] of writes)
      if (variable.isLost || variable.value !== before) writes.set(variable, UNKNOWN);
    for (const [object, { before }] of objects) if (!isUnchanged(object, before)) before.push(UNKNOWN);
  }
}

/** Runs a block's function, and refuses what it has done to the script's own state. */
export function watchBlock<Result>(isLoop: boolean, body: () => Result): Result {
  const block: Block = { time: clock++, isLoop, writes: new Map(), reads: new Set(), objects: new Map() };
  blocks.push(block);
  let result: Result;
  try {
    result = body();
  } finally {
    blocks.pop();
  }
  for (const [variable, before] of block.writes) {
    variable.isLost ||= variable.value !== before;
    if (variable.isLost && isLoop && block.reads.has(variable)) {
      throw lostChange(variable.name, variable.value, variable.changedAt as Position);
    }
  }
  for (const [object, { before, at }] of block.objects) {
    if (isUnchanged(object, before)) continue;
    const [what, making] = Array.isArray(object)
      ? ["array", "p.array([])"]
      : object instanceof Map || object instanceof Set
        ? [object.constructor.name, `p.${object.constructor.name.toLowerCase()}()`]
        : ["object", "p.int(0)` for a field, or `p.map()"];
    throw new Misuse(
      `this ${what} changes in a block once, in JavaScript, and not in the built program. ` +
        `Make it with \`${making}\` before the block, and change it with its methods, such as \`set\``,
      at,
    );
  }
  return result;
}

/** For a function that was not rewritten, as in a browser: its text shows the commonest slips. */
export function checkSource(source: string, at: Position): void {
  if (source.includes(WATCH_NAME)) return;
  const code = source.replace(/\/\/.*|\/\*.*?\*\/|(["'`])(?:\\.|(?!\1).)*\1/g, '""');
  for (const [, name, value] of code.matchAll(
    /(?<![.\w$])([A-Za-z_$][\w$]*)\s*(?:\+\+|--|[-+*/%]=|=\s*(true|false)\b)/g,
  )) {
    const word = name.replaceAll("$", "\\$");
    const declaration = new RegExp(
      `\\b(?:let|var)\\b[^;]*?\\b${word}\\b|\\b${word}\\b[\\w$, ]*\\)?\\s*(?:=>|\\{)`,
    );
    if (!declaration.test(code)) throw lostChange(name, value ? value === "true" : 0, at);
  }
}

const CHANGING = "push pop shift unshift splice sort reverse fill copyWithin add set delete clear".split(" ");
const SEARCHING = "includes has indexOf lastIndexOf get startsWith endsWith".split(" ");
/** The methods that the rewritten script calls through `on`. */
export const WATCHED_METHODS = [...CHANGING, ...SEARCHING, "next"];

/** Whether the object is older than the block that is being written. */
function isOutside(object: object): boolean {
  return blocks.length > 0 && (births.get(object) ?? -1) < blocks[blocks.length - 1].time;
}

export function createWatch(handles: Handles): object {
  const variableIn = (frame: Frame, key: string): Variable =>
    obtain(frame.variables, key, () => ({ name: key.split(" ")[0] }));
  const refuse = (problem: string, at: Position): never => {
    throw new Misuse(problem, at);
  };
  const change = (object: unknown, at: Position | false): unknown => {
    if (at && isObject(object) && !handles.isOwn(object) && isOutside(object)) {
      obtain(blocks[blocks.length - 1].objects, object, () => ({ before: contentsOf(object), at }));
    }
    return object;
  };

  return {
    enter: (): Frame => ({ depth: blocks.length, variables: new Map() }),

    read(frame: Frame, key: string, value: unknown) {
      const variable = variableIn(frame, key);
      if (variable.isLost && value === variable.value)
        throw lostChange(variable.name, value, variable.changedAt as Position);
      for (const block of blocks.slice(frame.depth))
        if (!block.writes.has(variable)) block.reads.add(variable);
      return value;
    },

    wrote(frame: Frame, key: string, before: unknown, result: unknown, after: unknown) {
      const variable = variableIn(frame, key);
      const old = variable.isLost && before === variable.value ? UNKNOWN : before;
      for (const block of blocks.slice(frame.depth)) obtain(block.writes, variable, () => old);
      Object.assign(variable, { value: after, isLost: false });
      if (blocks.length > frame.depth) variable.changedAt = caller();
      return result;
    },

    made(value: unknown) {
      if (isObject(value) && !births.has(value)) births.set(value, clock++);
      return value;
    },

    changing: (object: unknown) => change(object, blocks.length > 0 && caller()),

    /** What to call the method on. */
    on(object: unknown, name: string) {
      if (name === "next" && isObject(object) && Symbol.iterator in object && isOutside(object)) {
        refuse(
          "an iterator moves once in a block, in JavaScript. Make a `p.array([1, 2])`, and `shift` it",
          caller(),
        );
      }
      const isKeyed = object instanceof Map || object instanceof Set;
      if (!(isKeyed || Array.isArray(object) || ArrayBuffer.isView(object) || typeof object === "string"))
        return object;
      if (CHANGING.includes(name)) return change(object, blocks.length > 0 && caller());
      const search = (...args: unknown[]): unknown => {
        const plain = (): unknown => Reflect.get(Object(object), name).apply(object, args);
        if (!handles.isValue(args[0]) || (isKeyed && object.has(args[0]))) return plain();
        if (name === "includes" || name === "has") return handles.contains(object, args[0], caller());
        const making =
          object instanceof Map
            ? "p.map()"
            : typeof object === "string"
              ? 'p.string("ab")'
              : "p.array([1, 2])";
        return refuse(
          `JavaScript's own \`${name}\` cannot see a run-time value. Make the table with \`${making}\``,
          caller(),
        );
      };
      return { [name]: search };
    },

    test(value: unknown) {
      if (!handles.isValue(value)) return value;
      return refuse(
        "JavaScript's own `if`, `while`, `? :`, `switch`, `!`, `&&` and `||` cannot see run-time values. Write " +
          "`p.if(c, () => {...})`, `p.while(() => c, () => {...})`, `x.ne(0)`, `c.not()`, `c.and(d)` or `c.or(d)`",
        caller(),
      );
    },

    /** The operands of `===` or one of its kin. */
    compared(left: unknown, right: unknown) {
      const isMissing = [left, right].some((side) => side === undefined || side === null);
      if (isMissing || !(handles.isValue(left) || handles.isValue(right))) return [left, right];
      return refuse(
        "JavaScript's `===` and `!==` cannot see run-time values. Write `a.eq(b)` or `a.ne(b)`, in `p.if`",
        caller(),
      );
    },

    length(value: unknown) {
      if (!handles.isValue(value)) return value;
      return refuse("a JavaScript array cannot have a run-time length. Write `p.filled(n, 0)`", caller());
    },

    logged(...values: unknown[]) {
      if (blocks.length === 0 && !values.some(handles.isValue)) return values;
      return refuse(
        "`console.log` prints once, while the script runs. For the built program, write `p.println(...)`",
        caller(),
      );
    },

    /** For `const old = n`: a later `n.set(…)` must not change `old`. */
    copied: (value: unknown) => (handles.isValue(value) ? handles.copy(value, caller()) : value),
  };
}
