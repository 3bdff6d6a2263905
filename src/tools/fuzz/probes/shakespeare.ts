import type { Dialect } from "../../../../runtime/types.ts";
import { FREEDOMS } from "../native/shakespeare.ts";
import { constant } from "../native/shakespeare-values.ts";
import { FAILS, type Probe, type Questionnaire } from "./probe.ts";

const CAST = "Romeo, a player.\nJuliet, another.\n";
const SHOW = "Open your heart!";

const play = (speech: string, before = ""): string =>
  `A Probe.\n${CAST}Act I: All.\nScene I: A stage.\n[Enter Romeo and Juliet]\n${before}Romeo: ${speech}\n`;
const speak = (code: number): string => `You are as good as ${constant(code).text}. Speak your mind!`;
const SQUARE = "You are as good as the product of you and you.";
const negative = (operator: string): string =>
  `You are as good as ${operator} between the sum of a pig and a big big pig and a big cat. ${SHOW}`;

const THREE = `You are as good as ${constant(3).text}.`;

/** Something that shakespearelang reads, and the original grammar does not. The play prints 3. */
function freedom(topic: string, program: string, compiled = true): Probe {
  const allowed = { 3: "is read", [FAILS]: "is an error" };
  return { topic, program, allowed, features: [topic], compiled, needs: "write number" };
}

const PROBES: readonly Probe[] = [
  {
    topic: "number output",
    program: play(`You are a cat. ${SHOW} ${SHOW}`),
    allowed: { 11: "the digits alone" },
    wrong: { "1 1": "a space follows a number", "1\n1": "a line feed follows a number" },
    features: ["write number"],
  },
  {
    topic: "integers",
    program: play(`You are ${constant(256).text}. ${SQUARE} ${SQUARE} ${SHOW} ${SQUARE} ${SHOW}`),
    allowed: { "429496729618446744073709551616": "unbounded", 42949672960: "64 bits", "00": "32 bits" },
    features: ["large integer", "cube"],
    compiled: true,
    needs: "write number",
  },
  {
    topic: "division",
    program: play(negative("the quotient")),
    allowed: { "-2": "rounds toward zero", "-3": "rounds down" },
    features: ["quotient"],
    compiled: true,
    needs: "write number",
  },
  {
    topic: "remainder",
    program: play(negative("the remainder of the quotient")),
    allowed: { "-1": "has the dividend's sign", 1: "has the divisor's sign" },
    features: ["remainder"],
    compiled: true,
    needs: "write number",
  },
  {
    topic: "end of input",
    program: play(`You are a cat. Open your mind. ${SHOW}`),
    allowed: { "-1": "gives -1", 0: "gives 0", 1: "leaves the value", [FAILS]: "is an error" },
    features: ["end of input"],
    compiled: true,
    needs: "write number",
  },
  {
    topic: "number input",
    program: play(`Listen to your heart. Open your mind. ${SHOW}`),
    input: "5\nA",
    allowed: { 65: "takes the line feed too", 10: "leaves the line feed" },
    features: ["read number"],
    needs: "write number",
  },
  {
    topic: "text beyond ASCII",
    program: play(`Open your mind. Speak your mind! ${speak(0x100)}`),
    input: "é",
    allowed: { "\xc3\xa9\xc4\x80": "code points, as UTF-8", "\xc3\0": "bytes", [FAILS]: "is an error" },
    features: ["beyond ASCII"],
  },
  freedom("no verb", play("You the sum of a big cat and a cat. Open your heart!")),
  freedom("no simile", play("You are the sum of a big cat and a cat. Open your heart!")),
  freedom("no article", play("You are as good as the sum of big cat and cat. Open your heart!")),
  freedom("empty scene", play(`${THREE} Open your heart!`, "Scene II: Silence.\nScene III: Speech.\n")),
  freedom(
    "question in a recall",
    play(`${THREE} Remember you. Recall it, will you?! Open your heart!`),
    false,
  ),
  {
    topic: "a sign in the input",
    program: play(`Listen to your heart. ${SHOW}`),
    input: "-3\n",
    allowed: { "-3": "is read", [FAILS]: "is an error" },
    features: ["signed input"],
    needs: "write number",
  },
  {
    topic: "a goto to an act",
    program: play(`Let us proceed to act II.\nAct II: Later.\nScene I: The same.\nRomeo: ${speak(65)}`),
    allowed: { A: "works", [FAILS]: "is an error" },
    features: ["goto to an act"],
  },
  {
    topic: "`not` in a question",
    program: play(`Am I not better than you? If so, ${speak(65)}`),
    allowed: { A: "is read", [FAILS]: "is an error" },
    features: ["negated comparison"],
  },
  {
    topic: "`[A pause]`",
    program: play(speak(65), "[A pause]\n"),
    allowed: { A: "does nothing", [FAILS]: "is an error" },
    features: ["pause"],
  },
];

/** Plays for spl2c keep to its grammar and to 32 bits, so they lean on none of the freedoms. */
function inSpl2c(probe: Probe): Probe {
  return FREEDOMS.includes(probe.topic) || probe.topic === "integers" ? { ...probe, compiled: false } : probe;
}

const BENCH_GREETING = `${CAST}Scene 1: A stage.\nEnter Romeo and Juliet.\nRomeo: Remember 65. Speak your mind.\n`;

/** Shakespeare in `esolang-bench` is a language of its own with one interpreter, so it leaves nothing open. */
export const shakespeareQuestions: Questionnaire = {
  greeting: (dialect: Dialect) => (dialect === "esolang-bench" ? BENCH_GREETING : play(speak(65))),
  probes: (dialect: Dialect) =>
    dialect === "esolang-bench" ? [] : dialect === "spl2c" ? PROBES.map(inSpl2c) : PROBES,
};
