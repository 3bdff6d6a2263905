import type { Report } from "./index.ts";
import { everyProblem, hasChanged } from "./layout.ts";

export function renderJson(report: Report, listProblems: boolean): string {
  const groups = report.groups.map(({ problems, ...group }) =>
    listProblems ? { ...group, problems } : group,
  );
  const changes = everyProblem(report)
    .filter(({ problem }) => hasChanged(problem))
    .map(({ group: { model, method, language }, problem: { id, place, before, outcome, failed } }) => {
      return { model, method, language, id, place, before, outcome, failed };
    });
  const regraded = report.regraded && { ...report.regraded, changes };
  return `${JSON.stringify({ version: 1, groups, differences: report.differences, regraded, warnings: report.warnings }, null, 2)}\n`;
}
