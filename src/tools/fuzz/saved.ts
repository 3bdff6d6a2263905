/** Reads back what `store.ts` writes. */

import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { TARGETS } from "../../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../../ir/target-traits.ts";
import { CELL_BITS, EOF_RULES, OPEN_TAPES } from "../../../runtime/brainfuck-machine.ts";
import { programBytes } from "../../../runtime/program-text.ts";
import { ALL_DIALECTS } from "../../../runtime/types.ts";
import { extensionOf } from "../../api/names.ts";
import { bytesOf } from "../../support/compare.ts";
import { UsageError } from "../../support/errors.ts";
import { findFiles } from "../../support/files/find.ts";
import { readBytes, readText } from "../../support/files/read.ts";
import { parseJsonValues } from "../../support/json.ts";
import { inputBeside } from "../testing/beside.ts";
import { extensionFor, FORMAT } from "./store.ts";
import { type Difference, SUBJECTS, type Trial } from "./trial.ts";

export interface Saved {
  /** The path of its program. */
  readonly file: string;
  readonly subject: Difference["subject"];
  readonly trial: Trial;
}

const MOST_RECORD_BYTES = 1 << 20;

const RECORD = z.object({
  subject: z.enum(SUBJECTS),
  target: z.enum(TARGETS),
  dialect: z.enum(ALL_DIALECTS),
  machine: z
    .object({
      cellBits: z.literal(CELL_BITS),
      eof: z.literal(EOF_RULES),
      tape: z.enum(OPEN_TAPES).or(z.number().int().positive()),
    })
    .partial()
    .optional(),
  mostSteps: z.number().int().positive().optional(),
  build: z
    .object({
      optimize: z.enum(OPTIMIZATION_LEVELS),
      checked: z.boolean(),
      unchecked: z.boolean().optional(),
      effort: z.number().min(0).max(1).optional(),
    })
    // A record that does not say was made when every build was either checked or unchecked.
    .transform((build) => ({ ...build, unchecked: build.unchecked ?? !build.checked }))
    .optional(),
});

/** A path is any of a finding's files, or a folder of findings. Throws `UsageError`. */
export function findSaved(paths: readonly string[]): Saved[] {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const isRecord = (path: string): boolean => extensionOf(path) === ".json";
  const named = paths.map((path) =>
    isFolder(path) || isRecord(path) || !existsSync(path) ? path : `${withoutExtension(path)}.json`,
  );
  const records = findFiles(named, isRecord);
  if (records.length === 0) throw new UsageError(`there are no findings in ${paths.join(", ")}`);
  return records.map(readSaved);
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length);
}

function readSaved(path: string): Saved {
  const { subject, ...setup } = readRecord(path);
  const file = withoutExtension(path) + extensionFor(setup);
  const program = setup.build ? bytesOf(readText(file)) : programBytes(readBytes(file));
  return { file, subject, trial: { ...setup, program, input: inputBeside(file) } };
}

function readRecord(path: string): z.infer<typeof RECORD> {
  const refuse = (reason: string): never => {
    throw new UsageError(`cannot read ${path}: ${reason}`);
  };
  const [first] = parseJsonValues(readText(path, MOST_RECORD_BYTES), path);
  const json = first?.value as { format?: unknown; version?: unknown } | null | undefined;
  if (json?.format !== FORMAT.format) refuse("it is not a finding of esoc fuzz");
  if (json?.version !== FORMAT.version) {
    refuse(`its version is ${JSON.stringify(json?.version)}, and this esoc reads version ${FORMAT.version}`);
  }
  const { data, error } = RECORD.safeParse(json);
  return data ?? refuse(`\`${error?.issues[0].path.join(".")}\`: ${error?.issues[0].message}`);
}
