/**
 * Bundles the fuzzer once with all the mutants in it, each behind a switch, and with a flag for each mutant,
 * line and branch that is set when it is reached. The sources are not touched.
 */
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build, type Plugin } from "esbuild";
import { REQUIRE } from "../../scripts/bundle.ts";
import { packagePath } from "../../src/support/files/package.ts";
import type { Mutant, Probe, Site } from "./sites.ts";

interface Wrap extends Site {
  readonly before: string;
  readonly after: string;
}

const SWITCHES =
  'import { workerData as $data } from "node:worker_threads"; const { flags: $flags, mutant: $mutant } = $data;';

/** The mutants' flags come first, and then the probes'. */
export function wrapsOf(mutants: readonly Mutant[], probes: readonly Probe[]): Wrap[] {
  const ofProbes = probes.map((probe, index): Wrap => {
    const flag = `$flags[${mutants.length + index}] = 1`;
    const [before, after] = {
      listed: [`${flag}; `, ""],
      alone: [`{ ${flag}; `, " }"],
      expression: [`(${flag}, `, ")"],
    }[probe.form];
    return { ...probe, before, after };
  });
  const ofMutants = mutants.map((mutant, index): Wrap => {
    return {
      ...mutant,
      before: `($flags[${index}] = 1, $mutant === ${index} ? (${mutant.faulty}) : (`,
      after: "))",
    };
  });
  return [...ofProbes, ...ofMutants];
}

/** Wraps nest. Of two with the same extent, the earlier is the outer. */
export function wrapped(text: string, wraps: readonly Wrap[]): string {
  const [opening, closing] = [new Map<number, string>(), new Map<number, string>()];
  for (const { start, end, before, after } of wraps.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    opening.set(start, (opening.get(start) ?? "") + before);
    closing.set(end, after + (closing.get(end) ?? ""));
  }
  return text.replace(/.|$/gs, (next, at) => (closing.get(at) ?? "") + (opening.get(at) ?? "") + next);
}

/** Gives the path of the script that `subject.ts` becomes. */
export async function bundleSubject(folder: string, wraps: readonly Wrap[]): Promise<string> {
  const setup: Plugin["setup"] = ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = relative(packagePath("."), path);
      const own = wraps.filter((wrap) => wrap.file === file);
      return own.length > 0
        ? { contents: wrapped(readFileSync(path, "utf8"), own), loader: "ts" }
        : undefined;
    });
  await build({
    entryPoints: [packagePath("bench/fuzz/subject.ts")],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: ["binaryen"],
    banner: { js: REQUIRE + SWITCHES },
    plugins: [{ name: "instrument", setup }],
    logLevel: "error",
  });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }\n');
  for (const name of ["node_modules", "examples"]) {
    rmSync(join(folder, name), { force: true });
    symlinkSync(packagePath(name), join(folder, name));
  }
  return join(folder, "subject.js");
}
