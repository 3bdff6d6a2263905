import { evaluate } from "../../ir/evaluate.ts";
import { isRawRead } from "../../ir/ops.ts";
import { prepare } from "../../ir/passes/pipeline.ts";
import { functionsOf, walkBody, walkExprs } from "../../ir/walk.ts";
import { checkedOutput } from "../../src/api/judge.ts";

const BITS = ["bit_and", "bit_or", "bit_xor", "shl", "shr"];
const PRIMITIVES = [
  "input",
  "write_int",
  "write_text",
  "each",
  "extend",
  "divmod",
  "mul",
  "div",
  "rem",
  ...BITS,
];

const traits = (native, callCost, more) => ({ native: new Set(native), callCost, ...more });

/** The corners of what a back end can ask for. */
export const TRAITS = {
  bare: traits([], 3),
  stack: traits(["mul", "div", "rem"], 2, { wordArithmetic: true, input: { read: "signed" } }),
  tape: traits(
    PRIMITIVES.filter((name) => !BITS.includes(name)),
    1000,
    { loadCost: 40, lengthCost: 20, exactIntegers: true },
  ),
  dividing: traits(["div", "each", "write_text"], 20),
  play: traits(["mul", "div", "rem", "write_int", "write_text"], 8, {
    exactIntegers: true,
    floatDivision: true,
    wordArithmetic: true,
    input: { read: "code_point", costlyBranches: true },
  }),
  paired: traits(["divmod", "mul", "write_int", ...BITS], 5),
};

export const MODES = { default: {}, checked: { checked: true }, unchecked: { unchecked: true } };

export const textOf = (bytes) => Buffer.from(bytes).toString("latin1");

/** What `prepare` promises to remove, and has not. */
export function leftovers(program, target) {
  const names = new Set();
  for (const func of functionsOf(program)) {
    walkBody(func.body, ({ kind, what }) =>
      names.add(kind.startsWith("read") && !isRawRead(what) ? "input" : kind),
    );
    walkExprs(func.body, (expr) => names.add(expr.op));
  }
  return ["fault", "to_char", "overflows", ...PRIMITIVES].filter(
    (name) => names.has(name) && !target.native.has(name),
  );
}

/** What a run prints, with a fault as a build reports it. */
export function outputOf(program, input) {
  const { ending, output, fault } = evaluate(program, { input, maxSteps: 1e8 });
  return ending === "limit" ? Buffer.from("<limit>") : checkedOutput(output, fault?.kind);
}

/** Prepares the program, and gives a function that runs it. */
export function runner(program, options) {
  const prepared = prepare(program, { verify: true, ...options });
  const left = leftovers(prepared, options.target);
  if (left.length > 0) throw new Error(`still there: ${left}`);
  return (input) => outputOf(prepared, input);
}
