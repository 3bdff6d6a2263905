/** Operators on what is no scalar: big integers, strings, arrays and tuples. */
import { negation } from "../../ir/expr.ts";
import type { Engine } from "./engine.ts";
import type { Item } from "./item.ts";
import { allocate, assign } from "./places.ts";
import { equal, less } from "./sequences.ts";
import { areComparable, isScalar, isSequence, kindOf, present, STRING, type Type } from "./types.ts";

const COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"];
const OPERATORS = [...COMPARISONS, "add", "sub", "mul", "div", "rem", "neg", "set"];

/** The result, or nothing if the plain operation applies. */
export function overloaded(engine: Engine, name: string, given: readonly unknown[]): unknown {
  if (
    !OPERATORS.includes(name) ||
    !given.some((value) => engine.isItem(value) || typeof value === "object")
  ) {
    return undefined;
  }
  const isNumeric = name !== "mul" && given.some((value) => engine.typeOf(value) === "int");
  const args = given.map((value) => (isNumeric && engine.isItem(value) && value.number) || value);
  const types = args.map((value) => engine.typeOf(value));
  const known = types.map(present);
  if (known.some((type) => kindOf(type) === "BigInt") && !types.includes("none"))
    return onBig(engine, name, args, known);
  if (COMPARISONS.includes(name)) {
    const isMissing = args[1] === undefined && engine.host !== "python";
    return types.every(isScalar) || isMissing ? undefined : compare(engine, name, args, types);
  }
  if (name === "set" && isSequence(known[0])) return engine.call("copyFrom", args) ?? args[0];
  if (name !== "add" && name !== "mul") return undefined;
  const onText = name === "add" ? "concat" : "repeat";
  const isTextFirst = known[0] === "char" || isSequence(known[0]);
  const ordered = name === "mul" && !isTextFirst ? args.toReversed() : args;
  const characters = known.filter((type) => type === "char").length;
  if (args.some((value) => engine.isItem(value) && value.number) && name === "mul") {
    return both(engine, onText, ordered, () => engine.call("product", args));
  }
  if (known.some(isSequence)) return engine.call(onText, ordered);
  if (engine.host !== "python" || !engine.has(onText) || characters !== (name === "add" ? 2 : 1))
    return undefined;
  return both(engine, onText, ordered, () => engine.call(name === "add" ? "sum" : "product", args));
}

/** Python's `c + d` and `c * n` are text, unless they are then used as numbers. */
function both(engine: Engine, onText: string, args: readonly unknown[], asNumber: () => unknown): Item {
  const number = asNumber() as Item;
  const gap = engine.gap();
  const text = engine.declare(allocate(STRING), "result");
  engine.open({ finish: (body) => engine.whenUsed(text, gap, (b) => b.append(body)) });
  Object.assign(text, { number, pending: [] });
  const made = engine.place(engine.call(onText, args));
  engine.write((b) => assign(b, text.place, made));
  engine.close();
  return text;
}

function compare(engine: Engine, op: string, args: readonly unknown[], [a, b]: readonly Type[]): Item {
  const isEquality = op === "eq" || op === "ne";
  if (!areComparable(a, b, !isEquality) || (!isEquality && (a === "none" || b === "none"))) {
    const [left, right] = args.map((value) => engine.describe(value));
    const [toNumber, toText] = engine.spell("text.toInt() p.str(n)", "int(text) str(n)").split(" ");
    engine.fail(`cannot compare ${left} with ${right}. \`${toNumber}\` and \`${toText}\` convert`);
  }
  const [x, y] = args.map((value) => engine.place(value));
  return engine.cell("bool", "result", (builder, cell) => {
    const test = isEquality
      ? equal(builder, x, y)
      : op === "lt" || op === "ge"
        ? less(builder, x, y)
        : less(builder, y, x);
    builder.set(cell, ["eq", "lt", "gt"].includes(op) ? test : negation(test));
  });
}

function onBig(engine: Engine, op: string, args: readonly unknown[], types: readonly Type[]): unknown {
  const widen = (value: unknown, index: number): unknown =>
    types[index] === "int" ? engine.call("std", ["big", value]) : value;
  if (op === "set" && kindOf(types[0]) !== "BigInt") return undefined;
  const bigs = args.map(widen);
  if (COMPARISONS.includes(op)) return engine.call(op, [engine.call("std", ["compare", ...bigs]), 0]);
  if (op !== "set") return engine.call("std", [op, ...bigs]);
  const [target, source] = bigs.map((value) => engine.definite(value));
  if (kindOf(source.type) !== "BigInt") engine.fail(`expected a number, but got ${engine.describe(args[1])}`);
  engine.write((b) => assign(b, target, source));
  return args[0];
}
