/** From paths to results, with one result for each problem of each run. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { obtain } from "../../../ir/obtain.ts";
import { extensionOf } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { findFiles } from "../../support/files/find.ts";
import { readSettings, SETTINGS_FILE } from "../ablate/folder.ts";
import { readLog } from "../eval/log.ts";
import { groups } from "../groups.ts";
import type { RowRules } from "../harness/results.ts";
import { DEFAULT_SUBMISSIONS } from "../harness/study.ts";
import { type Cell, isGraded, type Result, UNRECORDED } from "./result.ts";
import { isResult, resultOf } from "./rows.ts";

/** Results that belong together get the very same `cell`. Throws `UsageError`. */
export function readAllResults(paths: readonly string[], warn: (message: string) => void): Result[] {
  const cells = new Map<string, Cell>();
  const shared = (cell: Cell): Cell =>
    obtain(cells, JSON.stringify({ ...cell, dataset: cell.dataset.sha256 }), () => cell);
  const files = findFiles(
    paths.filter((path) => path !== "-"),
    (path) => extensionOf(path) === ".jsonl",
    isOurs,
  );
  const results = [...files, ...(paths.includes("-") ? ["-"] : [])].flatMap((file) => {
    const found = readFile(file, paths.includes(file), warn);
    return latest(
      found.map((result) => ({ ...result, cell: shared(result.cell) })),
      file,
      warn,
    );
  });
  if (results.length === 0) throw new UsageError(`there are no results in ${paths.join(", ")}`);
  const emptied = results.filter(
    ({ cell, outcome }) =>
      cell.runner === "esolang-run" && cell.language === "whitespace" && outcome === "empty_reply",
  );
  if (emptied.length > 0) {
    warn(
      `esolang-run strips Whitespace programs to nothing, so its empty replies there (${emptied.length}) may have been programs`,
    );
  }
  const capless = results.filter(({ cell }) => cell.settings.max_runs === UNRECORDED);
  for (const pooled of groups(capless, ({ cell }) => JSON.stringify(cell))) {
    const other = pooled.find(({ run }) => run !== pooled[0].run);
    if (other)
      warn(
        `the runs at ${pooled[0].place} and ${other.place} do not record their caps, and are pooled as if those were the same`,
      );
  }
  return results;
}

/** Rows of esoc 0.1.0 hold no rules, but their ablation's folder does. */
function rulesBeside(file: string): RowRules | undefined {
  try {
    const settings = readSettings(resolve(file, "../.."));
    if (!settings || settings.sweep) return undefined;
    const { protocol, submissions = DEFAULT_SUBMISSIONS, maxRuns, testTimeout, timeout } = settings;
    return { protocol, submissions, max_runs: maxRuns, test_timeout: testTimeout, timeout };
  } catch {
    return undefined;
  }
}

/** An agent can write anything in an ablation's other folders, rows of results too. */
function isOurs(folder: string): boolean {
  return basename(folder) === "results" || !existsSync(join(dirname(folder), SETTINGS_FILE));
}

/** Whether a file starts with a row of results. */
export function holdsResults(file: string): boolean {
  try {
    const [first] = readLog(file);
    return isResult(first?.value);
  } catch {
    return false;
  }
}

function readFile(file: string, named: boolean, warn: (message: string) => void): Result[] {
  const results: Result[] = [];
  const rules = rulesBeside(file);
  for (const { value, place } of readLog(file)) {
    if (value === undefined) {
      warn(`${place}: the last line is torn, and is left out`);
    } else if (isResult(value)) {
      results.push(resultOf(value, file, place, rules));
    } else {
      const message = `${place}: this is not a result of esoc eval, esoc ablate or esolang-run`;
      if (named || results.length > 0) throw new UsageError(message);
      warn(`${message}, so the file is left out`);
      break;
    }
  }
  return results;
}

/** `esolang-run` appends to what is there, so a file may hold a problem many times. */
function latest(results: readonly Result[], file: string, warn: (message: string) => void): Result[] {
  const byCell = new Map<Cell, Map<string, Result>>();
  let replaced = 0;
  for (const result of results) {
    const kept = obtain(byCell, result.cell, () => new Map());
    const key = JSON.stringify([result.run, result.problem]);
    const earlier = kept.get(key);
    if (earlier && isGraded(earlier.outcome)) {
      if (!isGraded(result.outcome)) continue;
      replaced++;
    }
    kept.set(key, result);
  }
  if (replaced > 0)
    warn(`${file} grades some problems more than once; only the last grade counts (${replaced} left out)`);
  return [...byCell.values()].flatMap((kept) => [...kept.values()]);
}
