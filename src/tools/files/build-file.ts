import type { Diagnostic } from "../../../frontend/diagnostic.ts";
import { type BuildOptions, buildLowered, irOf } from "../../api/build.ts";
import { lower } from "../../api/source.ts";
import { readSource } from "./source.ts";

export interface BuildRequest {
  readonly path: string;
  readonly options: Partial<BuildOptions>;
  readonly ir: boolean;
  readonly sourceMap: boolean;
}

export interface BuiltFile {
  readonly content: string | Uint8Array;
  readonly sourceMap?: string;
  readonly memory?: number;
  readonly warnings: readonly Diagnostic[];
}

/** What `esoc build` writes for one file. */
export async function buildFile({ path, options, ir, sourceMap }: BuildRequest): Promise<BuiltFile> {
  const lowered = await lower(readSource(path));
  if (ir) return { content: await irOf(lowered, options), warnings: lowered.warnings };
  const built = await buildLowered(lowered, options as BuildOptions);
  const map = sourceMap ? `${JSON.stringify(built.sourceMap)}\n` : undefined;
  return { content: built.code, sourceMap: map, memory: built.memory, warnings: built.warnings };
}
