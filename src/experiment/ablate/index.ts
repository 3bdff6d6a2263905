/** The ablation's API. It loads on first use, since its validator is slow to import. */
import type { AblateOptions, AblationReport } from "./ablate.ts";
import type { HarborOptions } from "./harbor.ts";

export type { AblateOptions, AblationReport, HarborOptions };

/** Runs agents over conditions, targets and repeats. Calling it again goes on where it stopped. */
export async function ablate(options: AblateOptions): Promise<AblationReport> {
  return (await import("./ablate.ts")).ablate(options);
}

/** Writes the same tasks in Harbor's format, and gives their folders. */
export async function exportHarbor(options: HarborOptions): Promise<string[]> {
  return (await import("./harbor.ts")).exportHarbor(options);
}
