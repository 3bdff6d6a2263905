import { FAILS, type Probe, type Questionnaire } from "./probe.ts";

const MISSING = { [FAILS]: "is missing" };

const PROBES: readonly Probe[] = [
  {
    topic: "`c`",
    program: "``ci.A",
    allowed: { A: "makes a continuation" },
    wrong: MISSING,
    features: ["c"],
  },
  {
    topic: "`d`",
    program: "``d`.Bi`.Ai",
    allowed: { AB: "delays its operand" },
    wrong: { ...MISSING, BA: "does not delay its operand" },
    features: ["d"],
  },
  {
    topic: "`e`",
    program: "`.B`e`.Ai",
    allowed: { A: "ends the program" },
    wrong: { ...MISSING, AB: "does not end the program" },
    features: ["e"],
  },
  {
    topic: "`@`",
    program: "```@i.Ai",
    input: "x",
    allowed: { A: "reads a character" },
    wrong: { [FAILS]: "is missing, or reads nothing" },
    features: ["@"],
  },
  {
    topic: "`|`",
    program: "``k`@|`.Ai",
    input: "x",
    allowed: { A: "passes on a function that prints" },
    wrong: { ...MISSING, xA: "prints at once" },
    features: ["|"],
    needs: "@",
  },
];

export const unlambdaQuestions: Questionnaire = { greeting: () => "`.Ai", probes: () => PROBES };
