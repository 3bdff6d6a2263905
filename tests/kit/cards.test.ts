import { expect, test } from "vitest";
import { DIALECTS, LANGUAGES } from "../../runtime/types.ts";
import { interpret } from "../../src/api/interpret.ts";
import { loadInterpreter } from "../../src/api/registry.ts";
import { languageCard } from "../../src/experiment/kit/cards/index.ts";

const BLANKS = { S: " ", T: "\t", L: "\n", " ": "" };

test.each(LANGUAGES.flatMap((language) => DIALECTS.map((dialect) => [language, dialect])))(
  "the card for %s in %s has a sample that runs, and the step limit",
  async (language, dialect) => {
    const rules = (await loadInterpreter(language)).dialects[dialect];
    if (!rules) return expect(() => languageCard(language, dialect)).toThrow(`has no ${language}`);
    const card = languageCard(language, dialect);
    const [, sample] = /~~~text\n(.*)\n~~~/s.exec(card);
    const program = language === "whitespace" ? sample.replace(/./g, (letter) => BLANKS[letter]) : sample;
    expect(await interpret(program, { language, dialect, input: "a" })).toMatchObject({
      verdict: "ok",
      text: "bb",
    });
    expect(/stops after ([\d,]+) steps/.exec(card)?.[1]).toBe(rules.stepCap?.toLocaleString("en"));
  },
);
