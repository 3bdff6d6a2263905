/** Embeds the standard library's sources, so that the compiler needs no file at run time. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeAtomically } from "../src/support/files/write.ts";
import { generateHelper } from "./generate-helper.ts";

const folder = new URL("../stdlib/", import.meta.url);
const sources = readdirSync(folder)
  .filter((name) => name.endsWith(".eso"))
  .sort()
  .map((name) => ({ path: `stdlib/${name}`, text: readFileSync(new URL(name, folder), "utf8") }));
const module = `// Written by \`npm run generate\`.
export const STANDARD_LIBRARY: readonly { path: string; text: string }[] = ${JSON.stringify(sources, null, 2)};
`;
const path = fileURLToPath(new URL("sources.generated.ts", folder));
if (!existsSync(path) || readFileSync(path, "utf8") !== module) writeAtomically(path, module);
await generateHelper(sources, process.argv.includes("--fresh"));
