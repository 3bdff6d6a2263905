/** A WASI command module. Loading binaryen takes half a second, so import this file only with `import()`. */
import binaryen from "binaryen";
import type { Body, Expr, Program } from "../../ir/program.ts";
import type { OptimizationLevel, TargetTraits } from "../../ir/target-traits.ts";
import { bodiesOf, exprsOf, functionsOf, localsOf, operandsOf } from "../../ir/walk.ts";
import { type Backend, Unsupported } from "../backend.ts";
import { spansOf } from "./source-map.ts";
import { moduleText } from "./text.ts";

const TRAITS: TargetTraits = {
  native: new Set([
    "write_text",
    "extend",
    "mul",
    "div",
    "rem",
    "bit_and",
    "bit_or",
    "bit_xor",
    "shl",
    "shr",
  ]),
  callCost: 1,
};

/** binaryen recurses on nesting, and overflows its stack near 5,000. */
const MAX_DEPTH = 2000;
/** What engines accept in one function. */
const MAX_PARAMS = 1000;
const MAX_LOCALS = 49_000;
/**
 * binaryen's full optimiser takes time far beyond linear, so a larger program gets only a tidying. Less effort
 * lowers the bound in proportion.
 */
const MAX_OPTIMIZED_STATEMENTS = 2000;
const MAP_URL = "-";
/** The section that names the source map: its id and size, then two strings with their lengths. */
const MAP_SECTION_BYTES = 4 + "sourceMappingURL".length + MAP_URL.length;

export const backend: Backend = {
  target: "wasm",
  traits: () => TRAITS,

  emit(program, { optimize, effort = 1, flushesOften = false }) {
    refuseBeyondLimits(program);
    const { text, places } = moduleText(program, flushesOften);
    const module = binaryen.parseText(text);
    try {
      module.setFeatures(binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt);
      improve(module, places.length > effort * MAX_OPTIMIZED_STATEMENTS ? "none" : optimize);
      const { binary, sourceMap } = module.emitBinary(MAP_URL);
      return { code: binary.slice(0, -MAP_SECTION_BYTES), spans: spansOf(sourceMap ?? "", places) };
    } finally {
      module.dispose();
    }
  },
};

function improve(module: binaryen.Module, level: OptimizationLevel): void {
  binaryen.setOptimizeLevel(level === "none" ? 0 : 2);
  binaryen.setShrinkLevel(level === "size" ? 2 : 0);
  if (level === "none") module.runPasses(["remove-unused-module-elements"]);
  else module.optimize();
}

function refuseBeyondLimits(program: Program): void {
  for (const func of functionsOf(program)) {
    const refuse = (fault: string): never => {
      throw new Unsupported(`\`${func.name}\` is too large for WebAssembly: ${fault}`, func.body[0]?.at);
    };
    if (func.params.length > MAX_PARAMS) refuse(`it takes more than ${MAX_PARAMS} values`);
    if (localsOf(func).length > MAX_LOCALS) refuse(`it has more than ${MAX_LOCALS} variables`);
    if (depthOf(func.body) > MAX_DEPTH) refuse(`it nests more than ${MAX_DEPTH} deep`);
  }
}

function depthOf(body: Body): number {
  let deepest = 0;
  for (const statement of body) {
    deepest = Math.max(deepest, ...bodiesOf(statement).map(depthOf), ...exprsOf(statement).map(heightOf));
  }
  return deepest + 1;
}

function heightOf(expr: Expr): number {
  return 1 + Math.max(0, ...operandsOf(expr).map(heightOf));
}
