import type { Language } from "../../../../runtime/types.ts";
import { befunge98Questions } from "./befunge98.ts";
import { brainfuckQuestions } from "./brainfuck.ts";
import type { Questionnaire } from "./probe.ts";
import { shakespeareQuestions } from "./shakespeare.ts";
import { unlambdaQuestions } from "./unlambda.ts";
import { whitespaceQuestions } from "./whitespace.ts";

export const QUESTIONNAIRES: Readonly<Record<Language, Questionnaire>> = {
  brainfuck: brainfuckQuestions,
  befunge98: befunge98Questions,
  whitespace: whitespaceQuestions,
  shakespeare: shakespeareQuestions,
  unlambda: unlambdaQuestions,
};
