import type { Target } from "../../backends/backend.ts";
import type { Diagnostic } from "../../frontend/diagnostic.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Dialect } from "../../runtime/types.ts";
import { type BuildOptions, buildLowered } from "./build.ts";
import type { IoOptions, Outcome } from "./interpret.ts";
import { runBuilt } from "./run.ts";
import { linesOf, lower, type SourceInput, userPlaceOf } from "./source.ts";
import { positionsOf } from "./source-map.ts";

export interface Cost {
  steps: number;
  bytes: number;
}

export interface LineCost extends Cost {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

export interface FunctionCost extends Cost {
  readonly file: string;
  readonly name: string;
}

/** `lines` and `other` add up to the totals, and so do `functions` and `other`. */
export interface Profile extends Readonly<Cost> {
  readonly target: Target;
  readonly dialect: Dialect;
  /** In source order. Library code counts at the line that called for it, unless several share it. */
  readonly lines: readonly LineCost[];
  /** The costliest first. Each counts its own code, inlined or not, and not that of its callees. */
  readonly functions: readonly FunctionCost[];
  /** What belongs to no statement, such as setting up memory. */
  readonly other: Readonly<Cost>;
  readonly outcome: Outcome;
  readonly warnings: readonly Diagnostic[];
}

/** Builds a program, runs it once, and counts its steps and bytes by source line and by function. */
export async function profile(source: SourceInput, options: BuildOptions & IoOptions): Promise<Profile> {
  const lowered = await lower(source);
  const built = await buildLowered(lowered, options);
  const outcome = await runBuilt(lowered, built, { ...options, profile: true });
  const positions = positionsOf(built.sourceMap);
  const texts = new Map<string, string[]>();
  const lines = new Map<string, LineCost>();
  const functions = new Map<string, FunctionCost>();
  const total = { steps: outcome.steps, bytes: built.code.length };
  const other = { ...total };
  for (const [start, end, place] of built.sourceMap.spans) {
    const at = positions[place];
    const { file, line } = userPlaceOf(at);
    const text = obtain(texts, file, () => linesOf(lowered.texts, file))[line - 1] ?? "";
    const name = at.within ?? "(top level)";
    const steps = outcome.profile?.subarray(start, end).reduce((sum, count) => sum + count, 0) ?? 0;
    for (const cost of [
      obtain(lines, `${line}:${file}`, () => ({ file, line, text, steps: 0, bytes: 0 })),
      obtain(functions, `${name}:${at.file}`, () => ({ file: at.file, name, steps: 0, bytes: 0 })),
    ]) {
      cost.steps += steps;
      cost.bytes += end - start;
    }
    other.steps -= steps;
    other.bytes -= end - start;
  }
  const files = [...new Set([...lowered.texts.keys(), ...[...texts.keys()].sort()])];
  return {
    target: built.target,
    dialect: built.dialect,
    ...total,
    lines: [...lines.values()].sort(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line,
    ),
    functions: [...functions.values()].sort((a, b) => b.steps - a.steps || b.bytes - a.bytes),
    other,
    outcome,
    warnings: lowered.warnings,
  };
}
