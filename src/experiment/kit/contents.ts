/** The files of a kit, by name. */
import { type Declaration, isInHelper } from "../../../stdlib/declarations.ts";
import { loadAsset } from "./assets.ts";
import { languageCard } from "./cards/index.ts";
import { compilerGuide } from "./compiler-guide.ts";
import { agentsPage, LEADS_TO_AGENTS_PAGE, skillFiles } from "./instructions.ts";
import { libraryGuide } from "./library-guide.ts";
import { libraryReference } from "./reference.ts";
import type { KitSettings } from "./settings.ts";
import type { Files } from "./write-new.ts";

export async function kitContents(settings: KitSettings, inSession: boolean): Promise<Files> {
  const { target, dialect, condition } = settings;
  const header = `const KIT = ${JSON.stringify({ target, dialect, inSession })};\n`;
  return {
    "AGENTS.md": agentsPage(settings),
    ...LEADS_TO_AGENTS_PAGE,
    "LANGUAGE.md": languageCard(target, dialect),
    ...(settings.interpreter && { "run.mjs": header + (await loadAsset(`run-${target}`)) }),
    ...(condition === "library" && (await libraryFiles(settings, header))),
    ...(condition === "compiler" && (await compilerFiles(settings, header))),
    ...(inSession && commandFiles("harness", await loadAsset("harness"))),
  };
}

async function libraryFiles(settings: KitSettings, header: string): Promise<Files> {
  const { parts, host } = settings;
  const hasArrays = parts.includes("arrays");
  const extras = parts
    .filter((part) => part !== "cells")
    .map((part) => (part === "std" && !hasArrays ? "scalar-std" : part));
  const code = await Promise.all(extras.map((part) => loadAsset(`part-${part}`)));
  const onScalars = ({ params, result = "int" }: Declaration): boolean =>
    [...params, result].every((type) => /^(int|char|bool)$/.test(type));
  const callable = (declaration: Declaration): boolean =>
    isInHelper(declaration) && (hasArrays || onScalars(declaration));
  return {
    "GUIDE.md": libraryGuide(settings),
    ...skillFiles(settings),
    "esolib.mjs": `${header}const KIT_PARTS = [\n${code.join(",\n")}];\n${await loadAsset("esolib")}`,
    ...(host !== "JavaScript" && { "esolib.py": await loadAsset("python") }),
    ...(parts.includes("std") && {
      "REFERENCE.md": `# The standard library\n\nCall each as \`p.std.NAME(...)\`.\n\n${libraryReference(callable)}`,
    }),
  };
}

async function compilerFiles(settings: KitSettings, header: string): Promise<Files> {
  return {
    "GUIDE.md": compilerGuide(settings.target),
    ...skillFiles(settings),
    "REFERENCE.md": `# The standard library\n\n${libraryReference()}`,
    ...commandFiles("esoc", header + (await loadAsset("esoc"))),
  };
}

/** A module, and a script that runs it as `./NAME`. */
function commandFiles(name: string, code: string): Files {
  return { [name]: `#!/bin/sh\nexec node "$(dirname "$0")/${name}.mjs" "$@"\n`, [`${name}.mjs`]: code };
}
