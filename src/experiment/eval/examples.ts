/** The three solved tasks that a model is shown. None is a benchmark problem, and each runs in its dialect. */
import type { Dialect } from "../../../runtime/types.ts";
import { codesOf } from "../../../runtime/whitespace/instructions.ts";
import type { Problem } from "../../api/dataset.ts";
import type { Written } from "./extract.ts";

export interface Example extends Pick<Problem, "cases"> {
  readonly task: string;
  /** The same program in Python, which a small model writes first. */
  readonly draft?: string;
  readonly program: string;
}

const TASKS = [
  { task: "The input is two characters. Print each of them twice.", tests: { ab: "aabb", "7!": "77!!" } },
  { task: "The input is the digit 0 or 1. Print the other one.", tests: { 0: "1", 1: "0" } },
  { task: "The input is a digit from 1 to 4. Print that many stars.", tests: { 1: "*", 4: "****" } },
];

const PROGRAMS: Readonly<Record<Written, (dialect: Dialect) => string[]>> = {
  brainfuck: () => [
    ",..,..",
    "++++++++[>++++++++++++<-]>+>,[<->-]<.",
    ",>++++++[<-------->>+++++++<-]<[>>.<<-]",
  ],
  befunge98: () => ["~:,,~:,,@", '~"0"-!"0"+,@', '~"0"->:!#@_"*",1-v\n     ^           <'],
  whitespace,
  shakespeare: (dialect) => (dialect === "esolang-bench" ? benchPlays() : plays()),
  unlambda,
  eso: () => [
    "fn main() {\n    for _ in 0..2 {\n        let c = read_char();\n        print(c, c);\n    }\n}",
    "fn main() {\n    print(1 - read_int());\n}",
    "fn main() {\n    for _ in 0..read_int() { print('*'); }\n}",
  ],
};

export function examplesFor(language: Written, dialect: Dialect): Example[] {
  return PROGRAMS[language](dialect).map((program, index) => ({
    task: TASKS[index].task,
    cases: Object.entries(TASKS[index].tests).map(([input, output]) => ({ input, output })),
    program,
  }));
}

function whitespace(dialect: Dialect): string[] {
  const { dup } = codesOf(dialect);
  const push = (value: number): string =>
    `SSS${value.toString(2).replaceAll("0", "S").replaceAll("1", "T")}L`;
  const [print, subtract, end] = ["TLSS", "TSST", "LLL"];
  const read = `${push(0)} TLTS ${push(0)} TTT`;
  const twice = `${read} ${dup} ${print} ${print}`;
  const loop = `LSSSL ${dup} LTSTL ${push(42)} ${print} ${push(1)} ${subtract} LSLSL LSSTL`;
  return [
    `${twice} ${twice} ${end}`,
    `${push(97)} ${read} ${subtract} ${print} ${end}`,
    `${read} ${push(48)} ${subtract} ${loop} ${end}`,
  ].map((letters) => letters.replace(/./g, (letter) => ({ S: " ", T: "\t", L: "\n" })[letter] ?? ""));
}

function plays(): string[] {
  const play = (title: string, action: string): string => `${title}

Romeo, who holds a value.
Juliet, who gives the orders.

Act I: The only act.
Scene I: The start.

[Enter Romeo and Juliet]
${action}
[Exeunt]`;
  const twice = "Juliet: Open your mind! Speak your mind! Speak your mind!";
  return [
    play("The Stutter.", `${twice}\n${twice}`),
    play(
      "The Contrary.",
      "Juliet: Listen to your heart! You are the difference between a cat and yourself. Open your heart!",
    ),
    play(
      "The Stars.",
      `Juliet: Listen to your heart!
Romeo: You are the sum of a big big big big big cat and the sum of a big big big cat and a big cat.

Scene II: One star.

Romeo: Speak your mind!
Juliet: You are the sum of yourself and a pig.
Are you better than nothing? If so, let us return to scene II.`,
    ),
  ];
}

function benchPlays(): string[] {
  const play = (action: string): string => `Romeo, who does it all.

Act I: The only act.
Scene I: The start.

Enter Romeo.
${action}
Exeunt.`;
  const twice = "Romeo: Listen to your head. Speak your mind. Speak your mind.";
  return [
    play(`${twice}\n${twice}`),
    play("Romeo: Listen to your heart. You are the difference between 1 and yourself. Open your heart."),
    play(`Romeo: Listen to your heart.

Scene II: One star.

Romeo: Remember 42. Speak your mind. Recall.
Romeo: You are the difference between yourself and 1. If so, let us proceed to scene II.`),
  ];
}

function unlambda(): string[] {
  const inTurn = (...terms: string[]): string => "`".repeat(terms.length - 1) + terms.join(" ");
  const numeral = (value: number): string => `${"``s``s`ksk".repeat(value - 1)}i`;
  const read = "`@i";
  const current = "`|i";
  return [
    inTurn(read, current, current, read, current, current, "i"),
    inTurn(read, "```?0i.1i", "```?1i.0i"),
    inTurn(read, ...[1, 2, 3, 4].map((digit) => inTurn(`?${digit}`, "i", numeral(digit), ".*", "i"))),
  ];
}
