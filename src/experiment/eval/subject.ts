/** What a model is asked to write, and what it is told about that. */
import type { Dialect, Language } from "../../../runtime/types.ts";
import { LANGUAGE_NAMES, languageCard } from "../kit/cards/index.ts";
import { ESO_GUIDE } from "../kit/compiler-guide.ts";
import { libraryReference } from "../kit/reference.ts";
import { type Example, examplesFor } from "./examples.ts";
import type { Written } from "./extract.ts";
import { SHORT_ESO_EXAMPLES, SHORT_ESO_GUIDE } from "./short-eso.ts";

export interface Subject {
  readonly name: string;
  /** What follows the fence that opens a program. */
  readonly label: string;
  readonly reference: string;
  readonly examples: readonly Example[];
}

/** Throws `UsageError` if the dialect lacks the language. */
export function subjectOf(written: Written, language: Language, dialect: Dialect, short = false): Subject {
  const examples = examplesFor(written, dialect);
  if (written !== "eso") {
    return {
      name: LANGUAGE_NAMES[language],
      label: written,
      reference: languageCard(language, dialect),
      examples,
    };
  }
  if (short) return { name: "Eso", label: written, reference: SHORT_ESO_GUIDE, examples: SHORT_ESO_EXAMPLES };
  const reference = [
    "# Eso",
    `Eso is a small typed language. Your program is compiled to ${LANGUAGE_NAMES[language]} and run there, under a limit of time. Arrays cost more than plain variables. At a fault, such as a bad index, it prints an error and stops.`,
    ESO_GUIDE,
    "# The standard library, which needs no import",
    libraryReference(),
  ].join("\n\n");
  return { name: "Eso", label: written, reference, examples };
}
