/**
 * The Unlambda back end. The program becomes lambda terms of one variable, the state (state.ts), which call
 * routines written in the lambda calculus (routines/). The linker shares what is used twice (link.ts), and
 * bracket abstraction removes the variables (combinator.ts). One variable keeps the output linear in the
 * program, but for paths that are logarithmic in the number of its variables.
 */
import { bodySize } from "../../ir/analysis/cost.ts";
import { expandConstants } from "../../ir/passes/expand-primitives.ts";
import type { Program } from "../../ir/program.ts";
import type { OptimizationLevel, Primitive, TargetTraits } from "../../ir/target-traits.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { checkSize } from "../size-limits.ts";
import { type Combinator, write } from "./combinator.ts";
import { ASCII_MAX, byteHandling } from "./high-bytes.ts";
import { link } from "./link.ts";
import { lower } from "./lower.ts";
import type { Strategy } from "./scope.ts";
import { StateLayout } from "./state.ts";
import { apply, code, STATE, type Term } from "./term.ts";

const NATIVE: readonly Primitive[] = [
  "input",
  "fault",
  "write_int",
  "write_text",
  "extend",
  "mul",
  "div",
  "rem",
  "divmod",
  "bit_and",
  "bit_or",
  "bit_xor",
  "shl",
  "shr",
];

/** The shortest result is kept. */
const STRATEGIES: Readonly<Record<OptimizationLevel, readonly Strategy[]>> = {
  none: [{ setters: true, subtracts: false }],
  speed: [true, false].map((setters) => ({ setters, subtracts: false })),
  size: [true, false].flatMap((setters) => [true, false].map((subtracts) => ({ setters, subtracts }))),
};

const MOST_TEXT_BYTES = 2_000_000;

/** In a longer program, the first strategy's fixed costs are as nothing. */
const LARGEST_TO_RETRY = 20_000;

const REFUSALS: Readonly<Record<string, string>> = {
  "esolang-bench":
    "the esolang-bench dialect of Unlambda has no `c`, so a program cannot act on a test of its input, and " +
    "no proper tail calls, so every loop overflows its stack; build for the standard dialect",
  "esolang-agentic": "the esolang-agentic harness has no Unlambda; build for the standard dialect",
};

export const backend: Backend = {
  target: "unlambda",

  traits({ dialect }: EmitOptions): TargetTraits {
    if (dialect !== "standard") throw new Unsupported(REFUSALS[dialect]);
    return {
      native: new Set(NATIVE),
      callCost: 12,
      cellCost: 1,
      exactIntegers: true,
      // Text that shared an array with numbers would seem to print them, and so need the bytes above 127.
      elementFormat: (range) => range.max <= ASCII_MAX || Symbol(),
    };
  },

  emit(program: Program, { optimize, highBytes = false, effort = 1 }: EmitOptions): Emitted {
    checkSize(program, MOST_TEXT_BYTES);
    expandConstants(program, { target: { native: new Set(["write_text"]) } });
    const layout = new StateLayout(program);
    const bytes = byteHandling(program, highBytes);
    const translate = (strategy: Strategy): Combinator => {
      const { main, stateWith } = lower(program, layout, bytes, strategy);
      const start = (table: Term): Term => apply(code(apply(main, STATE)), stateWith(table));
      return link(main, { tablePath: layout.tablePath, forSpeed: optimize !== "size", start });
    };
    const [usual, ...others] = strategiesFor(program, optimize, effort);
    const first = translate(usual);
    const rivals = first.size < LARGEST_TO_RETRY ? others.map(translate) : [];
    return write(rivals.reduce((best, rival) => (rival.size < best.size ? rival : best), first));
  },
};

/** Less effort tries just one. Which one varies with the program, so that the fuzzer meets them all. */
function strategiesFor({ main }: Program, level: OptimizationLevel, effort: number): readonly Strategy[] {
  const all = STRATEGIES[level];
  return effort < 1 ? [all[bodySize(main.body) % all.length]] : all;
}
