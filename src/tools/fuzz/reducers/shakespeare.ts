import * as words from "../../../../runtime/shakespeare/words.ts";
import { ADJECTIVES } from "../native/shakespeare-values.ts";
import { type Cut, type Reducer, withoutRuns } from "./reducer.ts";

const anyOf = (phrases: readonly string[]): string => `\\b(?:${phrases.join("|")})\\b`;
const operators = Object.entries({ ...words.BINARY_OPERATORS, ...words.UNARY_OPERATORS });

const NOUNS = [...words.NEUTRAL_NOUNS, ...words.POSITIVE_NOUNS, ...words.NEGATIVE_NOUNS];
const ADDRESS = `[:.!?,] ${anyOf(words.YOU)}`;

/** What the original grammar lacks. A cut may bring in none of it, or the play could fail for another reason. */
const FREEDOMS: Readonly<Record<string, string>> = {
  "no verb": `${ADDRESS} (?!${anyOf(words.BE)})`,
  "no simile": `${ADDRESS} (?:${anyOf(words.BE)} )?(?!as |${anyOf(words.BE)})`,
  "no article": `(?:${anyOf([...words.BE, ...words.YOU, "as", "than", "of", "and", "between", "twice", "remember"])}) (?:${anyOf(ADJECTIVES)} )*${anyOf(NOUNS)}`,
  "empty scene": "scene \\w+:[^.]*\\. ?(?:(?:act|scene) \\w+:|$)",
  "question in a recall": "recall[^.!]*\\?",
};

/** What a play must say to have a feature. One that is not here is taken to last through any cut. */
const SIGNS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(operators.map(([name, phrase]) => [name, `(?<!remainder of )${phrase}`])),
  noun: anyOf([...words.NEUTRAL_NOUNS, ...words.POSITIVE_NOUNS]),
  "negative noun": anyOf(words.NEGATIVE_NOUNS),
  adjective: `(?<!as|more) ${anyOf(ADJECTIVES)}`,
  nothing: anyOf(words.NOTHING),
  "first person": `(?<!act|scene) ${anyOf(words.FIRST_PERSON)}`,
  "second person": `(?<![:.!?,]) ${anyOf(words.SECOND_PERSON)}`,
  name: ": [^[]*(?:romeo|juliet|antony|puck|ajax)\\b(?!:)",
  "large integer": "factorial",
  assignment: `[:.!?,] ${anyOf(words.YOU)}`,
  "write number": "open \\w+ heart",
  "write character": "speak \\w+ mind",
  "read number": "listen to",
  "read character": "open \\w+ mind|listen to \\w+ head",
  "end of input": "open \\w+ mind",
  "beyond ASCII": "(?:open|speak) \\w+ mind",
  remember: "remember",
  recall: "recall",
  greater: `${anyOf(words.GREATER)} than|more ${anyOf(words.POSITIVE_ADJECTIVES)}`,
  less: `${anyOf(words.LESS)} than|more ${anyOf(words.NEGATIVE_ADJECTIVES)}`,
  equal: "\\bas \\S+ as [^.!]*\\?",
  "if so": "if so",
  "if not": "if not",
  goto: "to scene",
  loop: "scene (\\w+):.* to scene \\1\\b",
  act: "act ii",
  enter: "\\benter\\b.*\\benter\\b",
  exit: "\\bexit\\b",
  exeunt: "exeunt",
  crowd: "enter romeo, ",
  pause: "a pause",
  ...FREEDOMS,
};

/** A sentence with the space before it, a speaker's name, or a whole heading or direction. */
const PART = /\s*(?:(?:act|scene) \w+:[^.]*\.|\[[^\]]*\]|[^:.!?[]*[:.!?]+|$)/gis;
/** Cuts inside these would make the play harder to read, and no simpler. */
const FIXED =
  /^\s*(?:(?:act|scene) \w+:|\[|a trial|[a-z ]+, a(?:nother| player)|[a-z ]+:$|recall|enter|exit)/i;
const LONGEST_PHRASE = 12;

export const shakespeareReducer: Reducer = {
  cuts(text) {
    const parts: string[] = text.match(PART) ?? [];
    const [title, ...lines] = text.split(/(?<=\n)(?!\t)/);
    const phrases = parts.flatMap((part, index): Cut[] => {
      if (FIXED.test(part)) return [];
      const inPlace = (shorter: string): string => parts.with(index, shorter).join("");
      const body = part.replace(/[.!?]+$/, "");
      const cuts = [...leftOperands(body), ...withoutRuns(body.split(/(?<=\S)(?=\s)/), LONGEST_PHRASE)];
      return cuts.map((cut) => () => inPlace(cut() + part.slice(body.length)));
    });
    return [
      ...withoutRuns(lines).map((cut) => () => title + cut()),
      () => text.replaceAll("\n\t", " "),
      ...parts.flatMap((part, index) => (FIXED.test(part) ? [] : () => parts.toSpliced(index, 1).join(""))),
      // Both sides of a comparison may have to lose a word at once.
      ...[...new Set(text.match(/ [a-z]+(?= )/g))].map((word) => () => {
        return parts.map((part) => (FIXED.test(part) ? part : part.replaceAll(`${word} `, " "))).join("");
      }),
      ...phrases,
    ];
  },

  features(text, _trial, before) {
    const flat = text.replace(/\s+/g, " ");
    // Not every interpreter waits until a goto is taken to look for its scene.
    const scenes = [...flat.matchAll(/to scene ?(\w*)/gi)].map(([, numeral]) => numeral);
    if (!["\\w+", ...scenes].every((numeral) => new RegExp(`scene ${numeral}:`, "i").test(flat)))
      return undefined;
    const has = (feature: string): boolean => {
      if (feature === "line break") return text.includes("\n\t");
      if (feature === "letter case") return /[A-Z]{4}/.test(text.replace(/\b[IVXLCDM]+\b/g, ""));
      return !(feature in SIGNS) || new RegExp(SIGNS[feature], "i").test(flat);
    };
    if (Object.keys(FREEDOMS).some((freedom) => has(freedom) && !before.includes(freedom))) return undefined;
    // A cut can turn one operator into another.
    return [...new Set([...before, ...operators.map(([name]) => name)])].filter(has);
  },
};

/** Ends a sentence with an operator's left operand. A right one is reached by cutting a run of words. */
function leftOperands(sentence: string): Cut[] {
  const openers = sentence.matchAll(new RegExp(Object.values(words.BINARY_OPERATORS).join("|"), "gi"));
  const ands = [...sentence.matchAll(/ and /gi)].map(({ index }) => index);
  return [...openers].flatMap(({ 0: opener, index }) =>
    ands
      .filter((and) => and > index)
      .map((and) => () => sentence.slice(0, index) + sentence.slice(index + opener.length + 1, and)),
  );
}
