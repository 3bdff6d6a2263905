/** Which of esoc's own lines and branches the recorded runs reached. */
import { obtain } from "../../ir/obtain.ts";
import type { Probe } from "./sites.ts";

export interface Covered extends Probe {
  readonly reached: boolean;
}

/** A line is a statement, or the body of an arrow function. */
export function shareReached(probes: readonly Covered[], kind: Probe["kind"]): string {
  const all = probes.filter((probe) => probe.kind === kind);
  return `${((100 * all.filter(({ reached }) => reached).length) / all.length).toFixed(1)}%`;
}

/** A line of text for each file. What lies inside something that was never reached is not named again. */
export function neverReached(probes: readonly Covered[]): string {
  const byFile = new Map<string, Covered[]>();
  for (const probe of probes.filter(({ reached }) => !reached)) {
    const earlier = obtain(byFile, probe.file, () => []);
    if (probe.start >= (earlier.at(-1)?.end ?? 0)) earlier.push(probe);
  }
  return [...byFile]
    .map(([file, missed]) => `${file}: ${[...new Set(missed.map(({ line }) => line))].join(" ")}\n`)
    .join("");
}
