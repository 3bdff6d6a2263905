/** From the program to routines of operations, each planned for scheduling. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import type { Program } from "../../ir/program.ts";
import type { EmitOptions } from "../backend.ts";
import { graphsOf } from "../graph/from-ir.ts";
import { stepPrice } from "../graph/price.ts";
import { initializeGlobals } from "../graph/storage.ts";
import type { Arrays } from "./arrays.ts";
import { Helpers } from "./helpers.ts";
import { Plan } from "./plan.ts";
import type { Linkage } from "./routine.ts";
import { select } from "./select.ts";
import { simplify } from "./simplify.ts";

/** In bytes, for a program whose blocks each run once. */
const STEP_PRICE = 15;

/** Changes the program. The plan of `main` comes first, and `price` is the bytes that a step is worth. */
export function lower(
  program: Program,
  arrays: Arrays,
  options: EmitOptions,
): { plans: Plan[]; price: number } {
  arrays.lower(program);
  options.afterRewrite?.("lowerArrays", program);
  // The ends of arrays are new globals, so this comes second.
  initializeGlobals(program);
  options.afterRewrite?.("initializeGlobals", program);

  const calls = new CallGraph(program);
  const graphs = graphsOf(program, calls);
  const price = stepPrice(graphs, options.optimize, STEP_PRICE);
  const selection = { wide: options.dialect !== "standard", price, helpers: new Helpers() };
  const routines = graphs.map((graph) => select(graph, selection));
  routines.push(...selection.helpers.finish().map((graph) => select(graph, selection)));

  const known = new Set(calls.functions);
  const linkage: Linkage = {
    main: program.main,
    reads: (callee, cell) => known.has(callee) && calls.effectsOf(callee).reads.has(cell),
    writes: (callee, cell) => known.has(callee) && calls.effectsOf(callee).writes.has(cell),
    reenters: (caller, callee) => known.has(callee) && calls.isRecursiveCall(caller, callee),
  };
  const plans = routines.map((routine) => {
    simplify(routine, linkage);
    return new Plan(routine, linkage);
  });
  return { plans, price };
}
