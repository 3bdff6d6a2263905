import { type Problem, parseDataset } from "../../api/dataset.ts";
import { extensionOf } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { readText } from "../../support/files/read.ts";

const OTHER_FORMATS = [".parquet", ".arrow", ".csv", ".tsv", ".xlsx", ".yaml", ".yml", ".gz", ".zip"];

/** Reads a dataset file in JSON or JSON Lines. Throws `UsageError`. */
export function readDataset(path: string): Problem[] {
  if (OTHER_FORMATS.includes(extensionOf(path))) {
    throw new UsageError(
      `cannot read ${path}: a dataset must be JSON or JSON Lines, not ${extensionOf(path)}`,
    );
  }
  return parseDataset(readText(path), path);
}
