import { chmodSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../support/errors.ts";
import { attempt } from "../../support/files/system-error.ts";
import { writeAtomically } from "../../support/files/write.ts";

/** Texts by path. One that starts with `#!` is made executable. */
export type Files = Record<string, string>;

/**
 * A file that is already right is left alone, so an interrupted call can be repeated. If any other is in the
 * way, and is not `replaceable`, throws `UsageError` and writes nothing.
 */
export function writeNew(folder: string, files: Files, replaceable: readonly string[] = []): void {
  const states = Object.keys(files).map((name) => ({
    name,
    state: stateOf(join(folder, name), files[name]),
  }));
  const named = (wanted: State): string[] =>
    states.flatMap(({ name, state }) => (state === wanted ? name : []));
  const inTheWay = named("other").filter((name) => !replaceable.includes(name));
  if (inTheWay.length > 0) {
    throw new UsageError(`${folder} already has a different ${inTheWay.join(", ")}; nothing was written`);
  }
  const written: string[] = [];
  try {
    for (const name of named("missing")) {
      writeAtomically(join(folder, name), files[name]);
      written.push(name);
    }
  } catch (thrown) {
    for (const name of written) rmSync(join(folder, name));
    throw thrown;
  }
  for (const name of named("other")) writeAtomically(join(folder, name), files[name]);
  for (const name of Object.keys(files).filter((script) => files[script].startsWith("#!"))) {
    attempt("write", join(folder, name), () => chmodSync(join(folder, name), 0o755));
  }
}

type State = "missing" | "same" | "other";

function stateOf(path: string, text: string): State {
  return attempt("write", path, () => {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found) return "missing";
    const alike = found.isFile() && found.size === Buffer.byteLength(text);
    return alike && readFileSync(path, "utf8") === text ? "same" : "other";
  });
}
