/** A thread's task: a build can take seconds, and diagnostics must not wait for it. */
import { type BuildOptions, build } from "../../api/build.ts";
import { userPlaceOf } from "../../api/source.ts";
import { positionsOf } from "../../api/source-map.ts";
import type { Analysis } from "../language/analysis.ts";

export type LineBytes = Map<string, Map<number, number>>;

/** By path and line, counted as `esoc profile` counts them. */
export async function lineBytes({
  source,
  imports,
  options,
}: Pick<Analysis, "source" | "imports"> & { readonly options: BuildOptions }): Promise<LineBytes> {
  const read = (specifier: string, from: string): Analysis["source"] =>
    imports.filter((each) => each[0] === specifier && each[1] === from)[0][2];
  const { sourceMap } = await build({ ...source, imports: read }, options);
  const places = positionsOf(sourceMap).map(userPlaceOf);
  const files: LineBytes = new Map();
  for (const [start, end, place] of sourceMap.spans) {
    const { file, line } = places[place];
    const lines = files.get(file) ?? new Map();
    files.set(file, lines.set(line, (lines.get(line) ?? 0) + end - start));
  }
  return files;
}
