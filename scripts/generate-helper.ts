/** Writes the standard library as IR, for the helper library's `std`. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { packagePath } from "../src/support/files/package.ts";
import { writeAtomically } from "../src/support/files/write.ts";
import type { CompiledFunction } from "../stdlib/helper/compiled.ts";
import { isScalar } from "../stdlib/helper/types.ts";

const MAKERS = [
  "scripts/generate-helper.ts",
  "scripts/compile-stdlib.ts",
  "stdlib/declarations.ts",
  "ir/print.ts",
];
const pathOf = (kind: string): string => packagePath(`stdlib/helper/${kind}-functions.generated.ts`);

/** It takes seconds, and IR from an older front end still means the same, so only a build always does it. */
export async function generateHelper(
  library: readonly { path: string; text: string }[],
  always = false,
): Promise<void> {
  const makers = MAKERS.map((path) => readFileSync(packagePath(path), "utf8"));
  const hash = createHash("sha256")
    .update(JSON.stringify([library, makers]))
    .digest("hex");
  const header = `// Written by \`npm run generate\`, from sources that hash to ${hash}.\n`;
  const isCurrent = (path: string): boolean =>
    existsSync(path) && readFileSync(path, "utf8").startsWith(header);
  if (!always && ["scalar", "aggregate"].map(pathOf).every(isCurrent)) return;
  const { compileLibrary } = await import("./compile-stdlib.ts");
  const functions = compileLibrary(library);
  const onScalars = ({ params, result = "int" }: CompiledFunction): boolean =>
    [...params, result].every(isScalar);
  for (const kind of ["scalar", "aggregate"]) {
    const chosen = functions.filter((compiled) => onScalars(compiled) === (kind === "scalar"));
    writeAtomically(
      pathOf(kind),
      `${header}import type { CompiledFunction } from "./compiled.ts";
export const ${kind.toUpperCase()}_FUNCTIONS: readonly CompiledFunction[] = ${JSON.stringify(chosen)};\n`,
    );
  }
}
