import type { Recipe } from "../protocol.ts";

const SAMPLE_CHARACTERS = 20_000;

/** The language of a whole program, if its look leaves little doubt. */
export function guessLanguage(program: string): Recipe["language"] | undefined {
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
