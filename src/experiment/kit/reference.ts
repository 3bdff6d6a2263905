/** The standard library's reference page, from its doc comments. */
import { type Declaration, declarationsIn } from "../../../stdlib/declarations.ts";
import { STANDARD_LIBRARY } from "../../../stdlib/sources.generated.ts";

/** Sections of Markdown, one for each file of the library. */
export function libraryReference(wanted: (declaration: Declaration) => boolean = () => true): string {
  const sections = STANDARD_LIBRARY.flatMap(({ text }) => {
    const { title, introduction, declarations } = declarationsIn(text);
    const rows = declarations.filter(wanted).map(({ signature, doc }) => `| \`${signature}\` | ${doc} |`);
    if (rows.length === 0) return [];
    const table = ["| Declaration | Meaning |", "|---|---|", ...rows].join("\n");
    return [`## ${title}`, introduction, table].filter(Boolean).join("\n\n");
  });
  return `${sections.join("\n\n")}\n`;
}
