/** What a build may print, by the rules for faults in docs/language.md. */
import { evaluate } from "../../ir/evaluate.ts";
import { type FaultKind, faultMessage } from "../../ir/ops.ts";
import { widenIntegers } from "../../ir/passes/integer-width.ts";
import type { FaultOptions } from "../../ir/passes/options.ts";
import type { Program } from "../../ir/program.ts";
import { cloneProgram } from "../../ir/rename.ts";
import { areSame } from "../../ir/walk.ts";
import { bytesOf } from "../support/compare.ts";
import { utf8Of } from "../support/literal.ts";
import { checkedOutput } from "./judge.ts";

export interface ContractOptions extends FaultOptions {
  readonly input: string | Uint8Array;
  readonly maxSteps?: number;
  /** The target carries only UTF-8, as Shakespeare does. */
  readonly onlyUtf8?: boolean;
}

export interface Contract {
  /** What a `--checked` build prints, with the message of its fault. */
  readonly expected: Uint8Array;
  readonly fault?: FaultKind;
  /** No allowed output is longer. */
  readonly mostBytes: number;
  allows(output: Uint8Array): boolean;
}

/** Gives nothing if any output will do: the evaluator meets a limit, or an unchecked build meets a fault. */
export function contractFor(program: Program, options: ContractOptions): Contract | undefined {
  const { input, maxSteps, checked, unchecked, onlyUtf8 } = options;
  const reference = evaluate(program, { input, maxSteps });
  const fault = reference.fault?.kind;
  if (reference.ending === "limit" || (unchecked && fault)) return undefined;
  const carriesOn = fault === "overflow" && !checked && program.exactRanges;
  const furthest = carriesOn ? evaluate(widened(program), { input, maxSteps }) : reference;
  const refusesText =
    onlyUtf8 && [bytesOf(input), furthest.output].some((text) => utf8Of(text) === undefined);
  if (furthest.ending === "limit" || (unchecked && refusesText)) return undefined;
  const [expected, longest] = [reference, furthest].map((run) => checkedOutput(run.output, run.fault?.kind));
  /** Whether it is right as far as it goes, for at least so many bytes, and then reports this fault. */
  const stopsEarly = (output: Uint8Array, kind: FaultKind, least: number): boolean => {
    const length = output.length - faultMessage(kind).length;
    return length >= least && areSame(checkedOutput(furthest.output.subarray(0, length), kind), output);
  };
  return {
    expected,
    fault,
    mostBytes: longest.length + faultMessage("overflow").length,
    allows: (output) =>
      areSame(longest, output) ||
      (fault === "overflow" && stopsEarly(output, fault, reference.output.length)) ||
      (refusesText === true && stopsEarly(output, "text", 0)),
  };
}

function widened(program: Program): Program {
  const copy = cloneProgram(program);
  widenIntegers(copy);
  return copy;
}
