import type { Family } from "../../../../runtime/types.ts";

export interface Card {
  /** Markdown, without a title. */
  readonly text: string;
  /** A whole program that prints `bb` for the input `a`. It solves no benchmark problem. */
  readonly sample: string;
}

/** `undefined` for a dialect that lacks the language. */
export type Cards = (dialect: Family) => Card | undefined;

export function bullets(...facts: readonly (string | false)[]): string {
  return facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join("\n");
}

/** A Markdown table whose first column is code. */
export function table(
  heading: readonly [string, string],
  rows: readonly (readonly [string, string] | false)[],
): string {
  const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
  const body = rows.flatMap((row) => (row ? `| ${code(row[0]).replaceAll("|", "\\|")} | ${row[1]} |` : []));
  return [`| ${heading.join(" | ")} |`, "|---|---|", ...body].join("\n");
}
