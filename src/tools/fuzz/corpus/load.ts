/** Reads a corpus: Eso programs, each as one file, with inputs that it runs on. */
import { basename } from "node:path";
import { loadItems } from "../../../../frontend/imports.ts";
import { SourceFile, textOf } from "../../../../frontend/source.ts";
import type { Item } from "../../../../frontend/syntax/ast.ts";
import { casesIn } from "../../../api/cases.ts";
import { lower } from "../../../api/source.ts";
import { bytesOf } from "../../../support/compare.ts";
import { CompileError, UsageError } from "../../../support/errors.ts";
import { packagePath } from "../../../support/files/package.ts";
import { findSources, readSource } from "../../files/source.ts";
import { inputBeside } from "../../testing/beside.ts";
import { Specimen } from "./specimen.ts";
import { Syntax } from "./syntax.ts";

export interface Skipped {
  readonly file: string;
  readonly reason: string;
}

export interface Corpus {
  readonly specimens: readonly Specimen[];
  readonly skipped: readonly Skipped[];
}

/** Each variation is parsed whole, several times, and built for every target. */
const MOST_CHARACTERS = 200_000;

/** The package's own examples are known to be sound, so each is looked into only when it is drawn. */
export function exampleCorpus(): Corpus {
  const specimens = findSources([packagePath("examples")]).map((file) =>
    specimenOf(file, readSource(file).text),
  );
  return { specimens, skipped: [] };
}

/** Throws `UsageError` if a path cannot be read, or if no program is of use. */
export async function readCorpus(paths: readonly string[]): Promise<Corpus> {
  const specimens: Specimen[] = [];
  const skipped: Skipped[] = [];
  for (const file of findSources(paths)) {
    const read = await readSpecimen(file).catch((thrown) => {
      if (!(thrown instanceof CompileError)) throw thrown;
      const [{ line, message }] = thrown.diagnostics.filter(({ severity }) => severity === "error");
      return `line ${line}: ${message}`;
    });
    if (typeof read === "string") skipped.push({ file, reason: read });
    else specimens.push(read);
  }
  if (specimens.length > 0) return { specimens, skipped };
  const reasons = skipped.slice(0, 5).map(({ file, reason }) => `\n  ${file}: ${reason}`);
  throw new UsageError(`no program of the corpus can be used:${reasons.join("")}`);
}

/** Gives the reason if the program is of no use. */
async function readSpecimen(file: string): Promise<Specimen | string> {
  const source = readSource(file);
  if (source.text.length > MOST_CHARACTERS) return `it is longer than ${MOST_CHARACTERS} characters`;
  const { texts } = await lower(source);
  const specimen = specimenOf(file, source.text, texts.size > 1 ? inOneFile(source) : undefined);
  if (!Syntax.of(specimen.text)) return "it is not Eso source";
  return specimen.runs.length > 0 ? specimen : "it runs too long on every input";
}

function specimenOf(file: string, text: string, whole = text): Specimen {
  const inputs = casesIn({ path: file, text }).map(({ input }) => bytesOf(input));
  const beside = file === "-" ? [] : [inputBeside(file)].filter(({ length }) => length > 0);
  // A variation has other cases.
  const bare = new SourceFile({ path: file, text: whole }).text.replace(
    /^(?:#!\/|\s*\/\/+\s*test\s*:).*\n?/gim,
    "",
  );
  return new Specimen(basename(file), `${bare.trim()}\n`, [...inputs, ...beside]);
}

/** Files share one set of names, so they can be joined, less their imports and their own `main`s. */
function inOneFile(source: ReturnType<typeof readSource>): string {
  const entry = new SourceFile({ path: source.path as string, text: source.text });
  const readImport = source.imports as Parameters<typeof loadItems>[1];
  const items = loadItems(entry, readImport, () => {});
  const isOthersMain = (item: Item): boolean =>
    item.kind === "fn" && item.name.text === "main" && item.span.file !== entry;
  return items
    .filter((item) => !isOthersMain(item))
    .map(({ span }) => textOf(span))
    .join("\n");
}
