/** The one-file bundles that kits are put together from. scripts/kit-assets.ts makes them. */
import { pathToFileURL } from "node:url";
import { packagePath } from "../../support/files/package.ts";
import { readText } from "../../support/files/read.ts";

export async function loadAsset(name: string): Promise<string> {
  if (!import.meta.url.endsWith(".ts")) return readText(packagePath(`dist/kit/${name}.txt`));
  // Run from the sources, dist/ may be missing or stale.
  const script = pathToFileURL(packagePath("scripts/kit-assets.ts")).href;
  return (await import(/* @vite-ignore */ script)).makeAsset(name);
}
