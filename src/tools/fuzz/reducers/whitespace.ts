import { encode, type Instruction, takesLabel } from "../../../../runtime/whitespace/instructions.ts";
import { CORNERS } from "../native/whitespace-writer.ts";
import type { Trial } from "../trial.ts";
import { type Cut, type Reducer, withoutPairs, withoutRuns } from "./reducer.ts";
import { featuresOfProgram, type Spelled, spelledOut } from "./whitespace-features.ts";

export const whitespaceReducer: Reducer = {
  cuts(text, trial) {
    const code = spelledOut(trial);
    const texts = code.map(({ text }) => text);
    const rewritten = (change: (instruction: Instruction) => Instruction): Cut => {
      return () => code.map((instruction) => encode(change(instruction), trial.dialect)).join("");
    };
    const labels = [...new Set(code.filter(({ op }) => takesLabel(op)).map(({ argument }) => argument))];
    const plainLabel = (label: unknown): string => (labels.indexOf(label as string) + 1).toString(2);
    return [
      rewritten((instruction) => instruction),
      ...(code.some(({ op }) => op === "end") ? [] : [() => text + encode({ op: "end" }, trial.dialect)]),
      ...withoutRuns(texts),
      ...labels.map((label) => () => texts.filter((_, index) => code[index].argument !== label).join("")),
      ...code.flatMap((_, index) => inlined(code, index)),
      ...code.flatMap((_, index) => plainer(code, index, trial)),
      rewritten(({ op, argument }) => ({ op, argument: takesLabel(op) ? plainLabel(argument) : argument })),
      ...withoutPairs(texts),
    ];
  },

  /** A cut may not wander into a corner, which would then take the blame. */
  features(_text, trial, before) {
    const features = featuresOfProgram(trial);
    const isNew = (feature: string): boolean =>
      CORNERS[trial.dialect].includes(feature) && !before.includes(feature);
    return features?.some(isNew) ? undefined : features;
  },
};

/** Moves a subroutine to the place of a call. */
function inlined(code: readonly Spelled[], call: number): Cut[] {
  if (code[call].op !== "call") return [];
  const start = code.findIndex(({ op, argument }) => op === "label" && argument === code[call].argument);
  const end = code.findIndex(({ op }, index) => op === "return" && index > start);
  if (start < 0 || end < 0 || (call > start && call < end)) return [];
  const moved = code.flatMap((instruction, index) =>
    index === call ? code.slice(start, end) : index >= start && index <= end ? [] : instruction,
  );
  return [() => moved.map(({ text }) => text).join("")];
}

/** A smaller operand; or, for an instruction and the few before it, a `push`. */
function plainer(code: readonly Spelled[], index: number, { dialect }: Trial): Cut[] {
  const { op, argument } = code[index];
  const texts = code.map(({ text }) => text);
  const replacing = (count: number, by: Instruction): Cut => {
    return () => texts.toSpliced(index + 1 - count, count, encode(by, dialect)).join("");
  };
  if (typeof argument === "bigint" && op === "push") {
    const size = (value: bigint): bigint => (value < 0n ? -2n * value + 1n : 2n * value);
    const values = [0n, 1n, -1n, 2n, argument >> 16n, argument / 2n, -argument];
    return values
      .filter((value) => size(value) < size(argument))
      .map((value) => replacing(1, { op, argument: value }));
  }
  if (op === "printc") return [replacing(1, { op: "printi" })];
  if (!["dup", "copy", "retrieve", "add", "sub", "mul", "div", "mod"].includes(op)) return [];
  const count = op === "dup" || op === "copy" ? 1 : op === "retrieve" ? 2 : 3;
  return count > index + 1
    ? []
    : [0n, 1n, -1n].map((value) => replacing(count, { op: "push", argument: value }));
}
