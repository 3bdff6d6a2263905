/** The committed figures, bench/figures.json. */
import type { Target } from "../backends/backend.ts";
import type { OptimizationLevel } from "../ir/target-traits.ts";
import { packagePath } from "../src/support/files/package.ts";
import { readText } from "../src/support/files/read.ts";
import { writeAtomically } from "../src/support/files/write.ts";
import { geometricMean, type Measured } from "./measure.ts";

export interface Size {
  readonly bytes: number;
  readonly steps: number;
}

/** Geometric means over the 80, unless the name says otherwise. */
export interface Figures extends Size {
  readonly ownSteps: number;
  readonly passed: number;
  readonly six: Size;
  readonly costliest: { readonly id: string; readonly steps: number };
  readonly largest: { readonly id: string; readonly bytes: number };
}

export type AllFigures = Partial<Record<Target, Partial<Record<OptimizationLevel, Figures>>>>;

/** The problems on which other compilers were measured. */
export const THE_SIX = ["E01", "E04", "H01", "H03", "M13", "X20"];
const FILE = packagePath("bench/figures.json");

function mean(rows: readonly Measured[], field: "bytes" | "steps" | "ownSteps"): number {
  return Math.round(geometricMean(rows.map((row) => row[field])) * 10) / 10;
}

export function meanSize(rows: readonly Measured[]): Size {
  return { bytes: mean(rows, "bytes"), steps: mean(rows, "steps") };
}

export function figuresOf(measured: readonly Measured[]): Figures {
  const greatest = (field: "bytes" | "steps"): Measured =>
    measured.reduce((best, row) => (row[field] > best[field] ? row : best));
  const six = measured.filter(({ id }) => THE_SIX.includes(id));
  return {
    ...meanSize(measured),
    ownSteps: mean(measured, "ownSteps"),
    passed: measured.filter(({ failures }) => failures.length === 0).length,
    six: meanSize(six),
    costliest: { id: greatest("steps").id, steps: greatest("steps").steps },
    largest: { id: greatest("bytes").id, bytes: greatest("bytes").bytes },
  };
}

export function readFigures(): AllFigures {
  return JSON.parse(readText(FILE)).targets;
}

export function writeFigures(targets: AllFigures): void {
  writeAtomically(FILE, `${JSON.stringify({ version: 1, targets }, null, 2)}\n`);
}

const ALLOWED_GROWTH = 1.02;

/** A line for each mean that has grown by more than 2%. */
export function regressions<Means extends Size & { ownSteps?: number }>(
  committed: Means,
  now: Means,
): string[] {
  return (["bytes", "steps", "ownSteps"] as const)
    .filter((field) => (now[field] ?? 0) > (committed[field] ?? 0) * ALLOWED_GROWTH)
    .map((field) => `mean ${field} grew from ${committed[field]} to ${now[field]}`);
}
