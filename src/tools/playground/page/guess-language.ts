import type { Recipe } from "../protocol.ts";

const SAMPLE_CHARACTERS = 20_000;

/** The language of a whole program that was pasted, if its look leaves little doubt. */
export function guessLanguage(program: string): Recipe["language"] | undefined {
  const text = program.slice(0, SAMPLE_CHARACTERS);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const visible = count(/\S/g);
  if (/\bfn\s+\w+\s*[(<]|^esoc_ir\b/m.test(text)) return "eso";
  if (/\bact\s+i\s*:/i.test(text) && /\bscene\s+i\s*:/i.test(text)) return "shakespeare";
  if (text.includes("\t") && text.length >= 10 && visible <= text.length / 10) return "whitespace";
  if (/^`[`skivcder.@?|]/i.test(text.replace(/#.*|\s/g, "")) && !/^```\w*\n/.test(text)) return "unlambda";
  const commands = count(/[-+<>[\].,]/g);
  if (commands >= 5 && (commands === visible || (/[-+]{5}/.test(text) && text.includes("["))))
    return "brainfuck";
  const wordy = /[a-z]{4}/i.test(text.replace(/".*?"/g, "")) && count(/[a-z]/gi) > visible / 2;
  if (text.includes("@") && /[>v^_|,.]/.test(text) && !wordy) return "befunge98";
  // Whitespace with comments: other text seldom mixes tabs with spaces.
  return count(/ \t|\t /g) > Math.max(10, count(/\n/g) / 2) ? "whitespace" : undefined;
}
