/** Programs in and out of the page: files and the clipboard. */

import { programBytes } from "../../../../runtime/program-text.ts";
import { programExtension, targetOfFile } from "../../../api/names.ts";
import { kindOfFile } from "../../../api/program-file.ts";
import { UsageError } from "../../../support/errors.ts";
import { decodeText, refuseUnmarkedUtf16 } from "../../../support/files/decode.ts";
import { utf8Of } from "../../../support/literal.ts";
import type { Product, Recipe } from "../protocol.ts";
import { sourceOf } from "../source-bytes.ts";
import { element } from "./dom.ts";
import { guessKind, type Kind } from "./guess-language.ts";
import { notify } from "./notice.ts";
import { MAX_SOURCE_BYTES } from "./settings.ts";

/** Throws an error that says why the file cannot be opened. */
export async function openFile(file: File): Promise<Kind & Pick<Recipe, "source">> {
  if (targetOfFile(file.name) === "wasm")
    throw new UsageError(`cannot open ${file.name}: \`esoc run\` runs WebAssembly files`);
  if (file.size > MAX_SOURCE_BYTES) {
    throw new UsageError(
      `cannot open ${file.name}: it is larger than the limit of ${MAX_SOURCE_BYTES} bytes`,
    );
  }
  const saved = new Uint8Array(await file.arrayBuffer());
  const bytes = programBytes(saved);
  refuseUnmarkedUtf16(bytes, file.name);
  const text = sourceOf(bytes);
  const named = kindOfFile(file.name, () => saved) as Kind | undefined;
  const guessed = named || /\.eso$/i.test(file.name) ? undefined : guessKind(text);
  const { language, dialect }: Kind = named ?? guessed ?? { language: "eso" };
  return {
    source: withLineFeeds(language === "eso" ? decodeText(saved, file.name) : text, language),
    language,
    dialect: dialect ?? (named?.language === "befunge98" ? "standard" : undefined),
  };
}

/** The editor's only line break is LF. To Whitespace a CR is a comment, and to Unlambda a character like any other. */
export function withLineFeeds(text: string, language: Recipe["language"]): string {
  if (language === "unlambda") return text;
  return language === "whitespace" ? text.replaceAll("\r", "") : text.replace(/\r\n?/g, "\n");
}

export function download({ tab, dialect, code }: Product, stem: string): void {
  const href = URL.createObjectURL(new Blob([code as BlobPart], { type: "application/octet-stream" }));
  element("a", { href, download: stem + (tab === "ir" ? ".ir" : programExtension(tab, dialect)) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The program itself, not its listing; but WebAssembly's only text is its listing. */
export function copyProgram({ tab, code, text }: Product): void {
  const program = tab === "wasm" ? text : utf8Of(code);
  if (program === undefined)
    notify("This program has bytes that are not text. Download it instead.", "error");
  else void copy(program, "Copied the program.", "The browser did not allow copying. Download it instead.");
}

export async function copy(text: string, done: string, refused: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(done);
  } catch {
    notify(refused, "error");
  }
}
