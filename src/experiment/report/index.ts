/** The public face of `esoc report`. The readers load on first use. */
import type { Dialect } from "../../../runtime/types.ts";
import { chooseDialect, chooseName } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import type { RegradeOptions } from "./regrade.ts";
import type { Comparison, Group } from "./summary.ts";

export interface ReportOptions {
  /** Run the stored programs again, and count the new verdicts. */
  readonly regrade?: RegradeOptions;
}

export interface Report {
  readonly groups: readonly Group[];
  /** Between each two regimes or conditions that are alike in all else. */
  readonly differences: readonly Comparison[];
  /** What was left out and why, and what should be checked. */
  readonly warnings: readonly string[];
  /** A group's own `dataset` and `dialect` stay those that it was stored with. */
  readonly regraded?: { readonly dataset?: string; readonly dialect?: Dialect };
}

export const REPORT_FORMATS = ["text", "html", "csv", "json"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** Reads files and folders of results. Throws `UsageError`. */
export async function report(
  paths: string | readonly string[],
  options: ReportOptions = {},
): Promise<Report> {
  const list = [paths].flat();
  if (list.length === 0 || list.some((path) => typeof path !== "string")) {
    throw new UsageError("name the files or folders that hold the results");
  }
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const { summarize } = await import("./summary.ts");
  const stored = (await import("./read.ts")).readAllResults(list, warn);
  const figuresOf = (results: typeof stored): Pick<Report, "groups" | "differences"> => {
    const figures = summarize(results);
    for (const { place, signs } of figures.groups.flatMap((group) =>
      group.language === "all" ? [] : group.flagged,
    )) {
      warn(`the run at ${place} shows signs of a generator: ${signs.slice(0, 3).join("; ")}`);
    }
    return figures;
  };
  if (!options.regrade) return { ...figuresOf(stored), warnings };
  const { dataset, dialect } = options.regrade;
  const results = await (await import("./regrade.ts")).regrade(stored, options.regrade, warn);
  return {
    ...figuresOf(results),
    warnings,
    regraded: { dataset, dialect: dialect && chooseDialect(dialect) },
  };
}

/** With `problems`, it lists each problem. The page always does. */
export async function renderReport(
  report: Report,
  format: ReportFormat = "text",
  { problems = false }: { readonly problems?: boolean } = {},
): Promise<string> {
  switch (chooseName("format", REPORT_FORMATS, format)) {
    case "text":
      return (await import("./text.ts")).renderText(report, problems);
    case "html":
      return (await import("./page/page.ts")).renderPage(report);
    case "csv":
      return (await import("./csv.ts")).renderCsv(report, problems);
    case "json":
      return (await import("./json.ts")).renderJson(report, problems);
  }
}
