/** The programs in bench/programs, written with no thought for the compiler, and their committed figures. */
import type { Target } from "../../backends/backend.ts";
import { LANGUAGES } from "../../runtime/types.ts";
import type { BuildOptions } from "../../src/api/build.ts";
import type { Problem } from "../../src/api/dataset.ts";
import { LANGUAGE_NAMES } from "../../src/experiment/kit/cards/index.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { readText } from "../../src/support/files/read.ts";
import { grouped } from "../../src/support/format.ts";
import type { Size } from "../figures.ts";
import { type Example, loadExamples } from "../measure.ts";
import { markdownTable } from "../page.ts";

export const SETS = ["plain", "real"] as const;
export type ProgramSet = (typeof SETS)[number];

export const BUILDS = {
  speed: { optimize: "speed" },
  size: { optimize: "size" },
  unchecked: { optimize: "speed", unchecked: true },
} as const satisfies Record<string, Partial<BuildOptions>>;

/** Geometric means, by set and build. */
export type TargetFigures = Record<ProgramSet, Record<keyof typeof BUILDS, Size>>;
export type UntunedFigures = Partial<Record<Target, TargetFigures>>;

export const FIGURES_FILE = packagePath("bench/untuned/figures.json");

export function readUntunedFigures(): UntunedFigures {
  return JSON.parse(readText(FIGURES_FILE)).targets;
}

/** A plain program's cases are the dataset's, and a longer one's lies beside it. */
export function loadSet(set: ProgramSet, problems: readonly Problem[]): Promise<Example[]> {
  return loadExamples(problems, packagePath(`bench/programs/${set}`));
}

export function setTable(figures: UntunedFigures, set: ProgramSet): string {
  const heading = ["Target", "Bytes", "Steps", "`-O size`: bytes", "Steps", "Cost of checks: bytes", "Steps"];
  return tableOf(figures, heading, (sets) => {
    const { speed, size, unchecked } = sets[set];
    const checks = (["bytes", "steps"] as const).map((field) => (speed[field] / unchecked[field]).toFixed(2));
    return [...cellsOf(speed), ...cellsOf(size), ...checks];
  });
}

export function untunedHeadline(figures: UntunedFigures): string {
  const heading = ["Target", "40 short: bytes", "Steps", "8 longer: bytes", "Steps"];
  return tableOf(figures, heading, (sets) => SETS.flatMap((set) => cellsOf(sets[set].speed)));
}

function tableOf(
  figures: UntunedFigures,
  heading: string[],
  cells: (sets: TargetFigures) => string[],
): string {
  const rows = LANGUAGES.flatMap((target) =>
    figures[target] ? [[LANGUAGE_NAMES[target], ...cells(figures[target])]] : [],
  );
  return markdownTable([heading, ...rows], "lr");
}

function cellsOf({ bytes, steps }: Size): string[] {
  return [bytes, steps].map(grouped);
}
