/** From the program to routines of steps, each planned with a guess at how often it is called. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { Builder, NOWHERE } from "../../ir/builder.ts";
import { READ_RANGES } from "../../ir/ops.ts";
import { inPlaceOf, rewriteProgram } from "../../ir/passes/rewrite.ts";
import type { Cell, Func, Program } from "../../ir/program.ts";
import { cellsIn, globalsOf } from "../../ir/walk.ts";
import type { EmitOptions } from "../backend.ts";
import type { Arrays } from "./arrays.ts";
import { Helpers } from "./helpers.ts";
import { Plan } from "./plan.ts";
import type { Linkage } from "./routine.ts";
import { select } from "./select.ts";
import { simplify } from "./simplify.ts";

const CALLS_OF_RECURSION = 8;

/** `main` comes first. */
export function lower(program: Program, arrays: Arrays, { dialect, optimize }: EmitOptions): Plan[] {
  const { main } = program;
  const forSpeed = optimize !== "size";
  arrays.lower(program);
  const last = lowerReads(program);
  const b = new Builder(main.body[0]?.at ?? NOWHERE);
  const start = b.capture(() => {
    for (const cell of globalsOf(program)) if (cell !== last) b.set(cell, 0);
  });
  main.body = [...start, ...main.body];

  const graph = new CallGraph(program);
  const linkage = link(program, graph, last);
  const options = { wide: dialect !== "standard", forSpeed, helpers: new Helpers() };
  const funcs = graph.functions.toReversed();
  const routines = funcs.map((func) => select(func, func === main, options));
  routines.push(...options.helpers.finish().map((func) => select(func, false, options)));

  const calls = new Map<Func, number>([[main, 1]]);
  return routines.map((routine) => {
    const { func } = routine;
    simplify(routine, linkage);
    const count = (calls.get(func) ?? 1) * (graph.isRecursive(func) ? CALLS_OF_RECURSION : 1);
    const plan = new Plan(routine, count, linkage);
    for (const { block } of plan.blocks) {
      for (const step of block.items) {
        if (step.kind === "call") calls.set(step.callee, (calls.get(step.callee) ?? 0) + block.frequency);
      }
    }
    return plan;
  });
}

/** `readc` stores its byte in the heap, so every read goes through one global. Gives that cell. */
function lowerReads(program: Program): Cell {
  const last: Cell = { name: "last byte", global: true, range: READ_RANGES.signed };
  rewriteProgram(program, (statement) => {
    if (statement.kind !== "read") return statement;
    return inPlaceOf(statement, (b) => {
      b.read("signed", last);
      b.set(statement.cell, last);
    });
  });
  return last;
}

function link({ main }: Program, graph: CallGraph, lastByte: Cell): Linkage {
  const known = new Set(graph.functions);
  const named = new Set([lastByte]);
  for (const func of known) if (func !== main) cellsIn(func.body, named);
  return {
    main,
    shared: new Set([...named].filter((cell) => cell.global)),
    reads: (callee, cell) => known.has(callee) && graph.effectsOf(callee).reads.has(cell),
    writes: (callee, cell) => known.has(callee) && graph.effectsOf(callee).writes.has(cell),
    reenters: (caller, callee) => known.has(callee) && graph.isRecursiveCall(caller, callee),
  };
}
