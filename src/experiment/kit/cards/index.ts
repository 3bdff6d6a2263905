/** What a programmer needs to know of each language, as each dialect's interpreter runs it. */
import { type Dialect, LANGUAGES, type Language } from "../../../../runtime/types.ts";
import { chooseFamily, chooseName } from "../../../api/names.ts";
import { UsageError } from "../../../support/errors.ts";
import { befunge98 } from "./befunge98.ts";
import { brainfuck } from "./brainfuck.ts";
import type { Cards } from "./card.ts";
import { shakespeare } from "./shakespeare.ts";
import { unlambda } from "./unlambda.ts";
import { whitespace } from "./whitespace.ts";

const CARDS: Readonly<Record<Language, Cards>> = { brainfuck, befunge98, whitespace, shakespeare, unlambda };

export const LANGUAGE_NAMES: Readonly<Record<Language, string>> = {
  brainfuck: "Brainfuck",
  befunge98: "Befunge-98",
  whitespace: "Whitespace",
  shakespeare: "Shakespeare",
  unlambda: "Unlambda",
};

/** A page of Markdown. Throws `UsageError` if the dialect lacks the language. */
export function languageCard(language: Language, dialect: Dialect = "standard"): string {
  const card = CARDS[chooseName("language", LANGUAGES, language)](chooseFamily(dialect));
  if (!card) throw new UsageError(`the ${dialect} dialect has no ${language}`);
  const notation = language === "whitespace" ? ", shown with a gap after each instruction," : "";
  return `# ${LANGUAGE_NAMES[language]}

${card.text}

This program${notation} prints \`bb\` for the input \`a\`:

~~~text
${card.sample}
~~~
`;
}
