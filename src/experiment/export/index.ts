/** Writes an ablation for other runners. It loads on first use, since its validator is slow to import. */
import type { HarborOptions } from "./harbor.ts";
import type { ExportOptions } from "./sessions.ts";

export type { ExportOptions, HarborOptions };

/** Writes tasks in Harbor's format, and gives their folders. */
export async function exportHarbor(options: HarborOptions): Promise<string[]> {
  return (await import("./harbor.ts")).exportHarbor(options);
}

/** Writes a task for Inspect, and gives the path of its file. */
export async function exportInspect(options: ExportOptions): Promise<string> {
  return (await import("./inspect.ts")).exportInspect(options);
}
