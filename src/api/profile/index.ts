import type { Target } from "../../../backends/backend.ts";
import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { CallContexts } from "../../../ir/call-contexts.ts";
import { obtain } from "../../../ir/obtain.ts";
import type { Position } from "../../../ir/program.ts";
import type { Dialect } from "../../../runtime/types.ts";
import { type BuildOptions, emitLowered } from "../build.ts";
import { Recording } from "../faults.ts";
import type { IoOptions, Outcome } from "../interpret.ts";
import { evaluateLowered, runBuilt } from "../run.ts";
import { type Lowered, linesOf, lower, type SourceInput, userPlaceOf } from "../source.ts";
import { Callers, chainOf, functionKey } from "./callers.ts";
import { operationsIn } from "./operations.ts";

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
  /** With the steps of all that it calls, and the bytes of what is inlined in it. */
  readonly total: Cost;
}

export interface OperationCost extends Cost {
  readonly name: string;
}

/** `lines` and `other` add up to the totals, and so do `functions` or `operations` and `other`. */
export interface Profile extends Readonly<Cost> {
  /** On the reference evaluator a step is a statement of the IR, and there are no bytes. */
  readonly target: Target | "evaluator";
  readonly dialect: Dialect;
  /** In source order. Library code counts at the line that called for it, unless several share it. */
  readonly lines: readonly LineCost[];
  /** The costliest first. Each counts its own code, inlined or not, and not that of its callees. */
  readonly functions: readonly FunctionCost[];
  /** The costliest first. */
  readonly operations: readonly OperationCost[];
  /** What belongs to no statement, such as setting up memory. */
  readonly other: Readonly<Cost>;
  readonly outcome: Outcome;
  readonly warnings: readonly Diagnostic[];
}

type ProfileOptions = Partial<BuildOptions> & IoOptions;

interface Charge extends Cost {
  readonly at: Position;
  readonly operation?: string;
}

interface Measured extends Pick<Profile, "target" | "dialect" | "bytes" | "outcome"> {
  readonly charges: readonly Charge[];
}

/** Runs a program once, on a target or on the evaluator, and counts its costs by line, function and operation. */
export async function profile(source: SourceInput, options: ProfileOptions = {}): Promise<Profile> {
  const lowered = await lower(source);
  const { target } = options;
  const contexts = new CallContexts();
  const { charges, ...measured } = target
    ? await measureBuilt(lowered, { ...options, target }, contexts)
    : measureEvaluated(lowered, options, contexts);
  const { steps } = measured.outcome;
  const other = { steps, bytes: measured.bytes };
  for (const charge of charges) add(other, charge, -1);
  return {
    ...measured,
    steps,
    lines: byLine(charges, lowered),
    functions: byFunction(charges, new Callers(contexts)),
    operations: byOperation(charges, lowered),
    other,
    warnings: lowered.warnings,
  };
}

function measureEvaluated(lowered: Lowered, options: IoOptions, contexts: CallContexts): Measured {
  const outcome = evaluateLowered(lowered, options, contexts);
  const charges = contexts.all.flatMap(({ places, counts }) =>
    places.map((at, index) => ({ at, steps: counts[index], bytes: 0 })),
  );
  return {
    target: "evaluator",
    dialect: "standard",
    bytes: 0,
    outcome,
    charges: charges.filter(({ steps }) => steps > 0),
  };
}

async function measureBuilt(
  lowered: Lowered,
  options: BuildOptions & IoOptions,
  contexts: CallContexts,
): Promise<Measured> {
  const { built, spans } = await emitLowered(lowered, options);
  const recording = new Recording(options);
  const outcome = await runBuilt(lowered, built, { ...options, ...recording.io, profile: true });
  const replay = outcome.profile && recording.replay();
  // A run that was cut off may have no end on the evaluator either.
  const limits = {
    ...options.limits,
    steps: outcome.verdict === "timeout_error" ? outcome.steps : undefined,
  };
  if (replay) evaluateLowered(lowered, { ...replay, limits, onOutput() {} }, contexts);
  const charges = spans.map(({ start, end, at, operation }) => {
    const steps = outcome.profile?.subarray(start, end).reduce((sum, count) => sum + count, 0) ?? 0;
    return { at, operation, steps, bytes: end - start };
  });
  return { target: built.target, dialect: built.dialect, bytes: built.code.length, outcome, charges };
}

function byLine(charges: readonly Charge[], lowered: Lowered): LineCost[] {
  const texts = new Map<string, string[]>();
  const lines = new Map<string, LineCost>();
  for (const charge of charges) {
    const { file, line } = userPlaceOf(charge.at);
    const text = obtain(texts, file, () => linesOf(lowered.texts, file))[line - 1] ?? "";
    add(
      obtain(lines, `${line}:${file}`, () => ({ file, line, text, steps: 0, bytes: 0 })),
      charge,
    );
  }
  const files = [...new Set([...lowered.texts.keys(), ...[...texts.keys()].sort()])];
  return [...lines.values()].sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line);
}

function byFunction(charges: readonly Charge[], callers: Callers): FunctionCost[] {
  const functions = new Map<string, FunctionCost>();
  for (const charge of charges) {
    const costs = chainOf(charge.at).map((at) =>
      obtain(functions, functionKey(at), () => ({
        file: at.file,
        name: at.within ?? "(top level)",
        steps: 0,
        bytes: 0,
        total: { steps: 0, bytes: 0 },
      })),
    );
    add(costs[0], charge);
    for (const { total } of new Set(costs)) total.bytes += charge.bytes;
  }
  for (const { at, steps } of charges) {
    for (const [key, share] of steps > 0 ? callers.sharesOf(at) : []) {
      const cost = functions.get(key);
      if (cost) cost.total.steps += steps * share;
    }
  }
  for (const { total } of functions.values()) total.steps = Math.round(total.steps);
  return costliestFirst(functions);
}

function byOperation(charges: readonly Charge[], { program }: Lowered): OperationCost[] {
  const operationAt = operationsIn(program);
  const operations = new Map<string, OperationCost>();
  for (const charge of charges) {
    const name = charge.operation ?? operationAt(charge.at);
    add(
      obtain(operations, name, () => ({ name, steps: 0, bytes: 0 })),
      charge,
    );
  }
  return costliestFirst(operations);
}

function add(sum: Cost, { steps, bytes }: Cost, times = 1): void {
  sum.steps += times * steps;
  sum.bytes += times * bytes;
}

function costliestFirst<Row extends Cost>(rows: ReadonlyMap<string, Row>): Row[] {
  return [...rows.values()].sort((a, b) => b.steps - a.steps || b.bytes - a.bytes);
}
