/** From the editor's text to all that a tab shows. */
import { compileIr } from "../../../../backends/compile.ts";
import type { Diagnostic } from "../../../../frontend/diagnostic.ts";
import { endingOf, openSession } from "../../../../runtime/run.ts";
import type { Language } from "../../../../runtime/types.ts";
import { type BuildOptions, buildIr, buildLowered, chooseBackend } from "../../../api/build.ts";
import { loadInterpreter } from "../../../api/registry.ts";
import { diagnosticAt, type Lowered, lower } from "../../../api/source.ts";
import { CompileError, UsageError } from "../../../support/errors.ts";
import { optionsOf } from "../flags.ts";
import type { Product, Recipe, Tasks, Translation } from "../protocol.ts";
import { bytesOf } from "../source-bytes.ts";
import { loadBinaryen } from "./binaryen.ts";
import { listingOf } from "./listing.ts";
import { originsInIr, originsInMap, ownOrigins } from "./origins.ts";

export const translate: Tasks["translate"] = async ({ binaryen, ...recipe }) => {
  let diagnostics: readonly Diagnostic[] = [];
  try {
    if (recipe.language !== "eso") return await takeAsItIs(recipe, recipe.language);
    const lowered = await lower(recipe.source);
    diagnostics = lowered.warnings;
    if (binaryen) await loadBinaryen(binaryen);
    return { diagnostics, product: { ...(await compile(lowered, recipe)), isDebuggable: !lowered.isIr } };
  } catch (thrown) {
    if (thrown instanceof CompileError) return { diagnostics: thrown.diagnostics };
    if (thrown instanceof UsageError) return { diagnostics, refusal: thrown.message };
    throw thrown;
  }
};

export async function compile(lowered: Lowered, recipe: Recipe): Promise<Product> {
  const { source, tab, passes, dialect } = recipe;
  const options = optionsOf(recipe);
  if (tab === "ir") {
    const text = await buildIr(source, { ...options, target: passes === "none" ? undefined : passes });
    const code = new TextEncoder().encode(text);
    const origins = originsInIr(code, lowered.path);
    return { tab, dialect, code, names: {}, ...listingOf(code, tab, dialect), ...origins };
  }
  const built = await buildLowered(lowered, { ...options, target: tab });
  const { code, sourceMap } = built;
  const origins = originsInMap(sourceMap, code.length, lowered.path);
  const listing = listingOf(code, tab, built.dialect);
  const runnable = tab === "wasm" ? await flushingBuild(lowered, { ...options, target: tab }) : undefined;
  return {
    tab,
    dialect: built.dialect,
    room: built.memory,
    code,
    runnable,
    names: sourceMap.names,
    ...listing,
    ...origins,
  };
}

/** A module that runs on can only be ended with its worker, and what is in its buffer would go with it. */
async function flushingBuild({ program }: Lowered, options: BuildOptions): Promise<Uint8Array> {
  const { backend, settings } = await chooseBackend(options);
  return compileIr(program, backend, { ...settings, flushesOften: true }).code;
}

async function takeAsItIs(recipe: Recipe, language: Language): Promise<Translation> {
  const { source, dialect } = recipe;
  const options = optionsOf(recipe);
  const interpreter = await loadInterpreter(language);
  if (!interpreter.dialects[dialect]) throw new UsageError(`the ${dialect} dialect has no ${language}`);
  const code = bytesOf(source);
  try {
    interpreter.load(code, openSession(interpreter, code, options));
  } catch (thrown) {
    const { message, line = 1, column = 1 } = endingOf(thrown, code).error ?? { message: "" };
    const file = { path: "main", texts: new Map([["main", source]]) };
    return { diagnostics: [diagnosticAt(file, { file: file.path, line, column }, message)] };
  }
  const listing = listingOf(code, language, dialect);
  return {
    diagnostics: [],
    product: { tab: language, dialect, code, names: {}, ...listing, ...ownOrigins(code) },
  };
}
