import { befungeDialectOf } from "../../../../runtime/befunge98/recognise.ts";
import type { Recipe } from "../protocol.ts";
import { bytesOf } from "../source-bytes.ts";

const SAMPLE_CHARACTERS = 20_000;

/** The dialect is there only if the program or its file says which. */
export type Kind = Pick<Recipe, "language"> & Partial<Pick<Recipe, "dialect">>;

/** What a whole program is written in, if its look leaves little doubt. */
export function guessKind(program: string): Kind | undefined {
  const language = guessLanguage(program);
  const mayBeBefunge = language === undefined || language === "befunge98" || language === "brainfuck";
  const dialect = mayBeBefunge ? befungeDialectOf(bytesOf(program)) : undefined;
  return dialect ? { language: "befunge98", dialect } : language && { language };
}

/** A harness's dialect was the user's own choice, and stays. Befunge-93 comes and goes with a program. */
export function readingAs({ language, dialect }: Kind, current: Recipe): Required<Kind> {
  if (current.dialect.startsWith("esolang")) return { language, dialect: current.dialect };
  const leaves93 =
    current.dialect === "befunge93" && current.language === "befunge98" && language !== "befunge98";
  return { language, dialect: dialect ?? (leaves93 ? "standard" : current.dialect) };
}

function guessLanguage(program: string): Recipe["language"] | undefined {
  // A Befunge program often ends far from where it starts.
  const text =
    program.length > 2 * SAMPLE_CHARACTERS
      ? program.slice(0, SAMPLE_CHARACTERS) + program.slice(-SAMPLE_CHARACTERS)
      : program;
  const count = (pattern: RegExp, within = text): number => within.match(pattern)?.length ?? 0;
  const visible = count(/\S/g);
  if (/(?:^|[;}])[ \t]*fn\s+\w+\s*[(<]|^esoc_ir\b/m.test(text)) return "eso";
  if (/\bact\s+i\s*:/i.test(text) && /\bscene\s+i\s*:/i.test(text)) return "shakespeare";
  if (text.includes("\t") && text.length >= 10 && visible <= text.length / 10) return "whitespace";
  if (/^`[`skivcder.@?|]/i.test(text.replace(/#.*|\s/g, "")) && !/^```\w*\n/.test(text)) return "unlambda";
  const commands = count(/[-+<>[\].,]/g);
  if (commands >= 4 && commands === visible && /[-+]/.test(text)) return "brainfuck";

  const code = text.replace(/".*?"/g, "");
  const isProse = /[a-z]{4}/i.test(code) && count(/[a-z]/gi, code) > count(/\S/g, code) / 2;
  const mayBeBefunge = /@|\dq/.test(code) && /[>v^_|,.]/.test(code) && !isProse;
  const mayBeBrainfuck = /[-+]{5}/.test(code) && code.includes("[");
  if (mayBeBefunge && mayBeBrainfuck) return undefined;
  if (mayBeBefunge || mayBeBrainfuck) return mayBeBefunge ? "befunge98" : "brainfuck";
  // Whitespace with comments: other text seldom mixes tabs with spaces.
  return count(/ \t|\t /g) > Math.max(10, count(/\n/g) / 2) ? "whitespace" : undefined;
}
