/** The ablation's API. It loads on first use, since its validator is slow to import. */
import type { AblateOptions, AblationReport } from "./ablate.ts";

export type { AblateOptions, AblationReport };

/** Runs agents over conditions, targets and repeats. Calling it again goes on where it stopped. */
export async function ablate(options: AblateOptions): Promise<AblationReport> {
  return (await import("./ablate.ts")).ablate(options);
}
