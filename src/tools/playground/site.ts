/** The playground's files: a static site, which works from a folder as well as from a server. */
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { UsageError } from "../../support/errors.ts";
import { packagePath } from "../../support/files/package.ts";
import { readBytes } from "../../support/files/read.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { carrierName, carrierOf } from "./carrier.ts";

/** By file name. A file is made when it is asked for. */
export type Site = ReadonlyMap<string, () => string | Uint8Array>;

export const INDEX = "index.html";
const OUR_MARK = '<meta name="generator" content="esoc"';

export async function loadSite(): Promise<Site> {
  const site = new Map(await builtFiles());
  // The package depends on binaryen, so it does not ship a second copy.
  site.set(carrierName("binaryen"), () =>
    carrierOf(textOf(createRequire(import.meta.url).resolve("binaryen"))),
  );
  return site;
}

/** Writes the playground into a folder. It replaces an earlier playground, and no other page. */
export async function writePlayground(folder: string): Promise<void> {
  const index = join(folder, INDEX);
  if (existsSync(index) && !textOf(index).includes(OUR_MARK)) {
    throw new UsageError(`${index} is another page; choose a folder without one`);
  }
  for (const [name, content] of await loadSite()) writeAtomically(join(folder, name), content());
}

async function builtFiles(): Promise<Site> {
  if (import.meta.url.endsWith(".ts")) {
    // Run from the sources, dist/ may be missing or stale.
    const script = pathToFileURL(packagePath("scripts/playground.ts")).href;
    const files: Map<string, string> = await (await import(/* @vite-ignore */ script)).makePlayground();
    return new Map([...files].map(([name, text]) => [name, () => text]));
  }
  const folder = packagePath("dist/playground");
  return new Map(readdirSync(folder).map((name) => [name, () => readBytes(join(folder, name))]));
}

function textOf(path: string): string {
  return new TextDecoder().decode(readBytes(path));
}
