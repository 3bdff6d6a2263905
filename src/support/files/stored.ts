/** Small JSON files that esoc keeps for itself. Each says which version of its format it has. */
import type { ZodType } from "zod";
import { UsageError } from "../errors.ts";
import { parseJsonValues } from "../json.ts";
import { readText } from "./read.ts";

const VERSION = 1;

export function storedText(fields: object): string {
  return `${JSON.stringify({ version: VERSION, ...fields }, null, 2)}\n`;
}

/** Throws `UsageError`. */
export function readStored<Fields = unknown>(path: string, schema?: ZodType<Fields>): Fields {
  const [{ value }] = parseJsonValues(readText(path), path);
  if (versionOf(value, path, VERSION) !== VERSION)
    throw new UsageError(`${path} is not a file of esoc's: it has no "version": 1`);
  return schema ? conform(value, schema, path) : (value as Fields);
}

/** Throws `UsageError` if it is newer than `latest`. */
export function versionOf(value: unknown, place: string, latest: number): unknown {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version !== "number" || version <= latest) return version;
  throw new UsageError(`${place}: this is of version ${version}; a newer esoc is needed`);
}

/** Throws `UsageError`, which names the place and the first wrong field. */
export function conform<Fields>(value: unknown, schema: ZodType<Fields>, place: string): Fields {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new UsageError(`${place}: ${path.length > 0 ? `"${path.join(".")}"` : "this"} is wrong (${message})`);
}
