// Plays that end. Romeo and Juliet hold the stage between pieces, and every piece leaves the stacks as it
// found them, so that any piece can be dropped. Puck and Ajax count loops, and Mark Antony visits. Whatever
// the original grammar lacks is a feature of its own, which a probe asks about.

import fc from "fast-check";
import * as words from "../../../../runtime/shakespeare/words.ts";
import type { Dialect } from "../../../../runtime/types.ts";
import type { NativeCase, NativeGenerator } from "./generator.ts";
import { BENCH_FEATURES, benchCases } from "./shakespeare-bench.ts";
import { caseOf, joined, oneOf, type Piece } from "./shakespeare-script.ts";
import { ADJECTIVES, binary, constant, largeValues, VALUE_FEATURES, values } from "./shakespeare-values.ts";

/** What shakespearelang reads, and the original grammar does not. */
export const FREEDOMS = ["no verb", "no simile", "no article", "empty scene", "question in a recall"];
const NOT_IN_SPL2C = [...FREEDOMS, "pause", "beyond ASCII", "large integer"];
const ONLY_IN_SPL2C = ["signed input", "goto to an act", "negated comparison"];

const FEATURES = [
  ...VALUE_FEATURES,
  ...["assignment", "write number", "write character", "read number", "read character", "end of input"],
  ...["beyond ASCII", "remember", "recall", "greater", "less", "equal", "if so", "if not", "goto", "loop"],
  ...["act", "enter", "exit", "exeunt", "crowd", "pause", "letter case", "line break"],
  ...["no verb", "no simile", "empty scene", "question in a recall"],
  ...ONLY_IN_SPL2C,
];

const GUEST = "Mark Antony";
const COUNTERS = ["Puck", "Ajax"];
const LISTENER = joined(["second person"], "you");
/** Stands for a scene's numeral until the play is put together: `<` opens a pair of uses and `>` shuts it. */
const [OPEN, SHUT] = ["<", ">"];

const speaker = oneOf(["Romeo", "Juliet"]);
const your = oneOf(words.YOUR);
const stop = oneOf([".", "!"]);
const value = values(["Romeo", "Juliet", GUEST]);
const letter = fc.integer({ min: 32, max: 126 });
const beyondAscii = oneOf([0xe9, 0x20ac, 0x1f3ad]);

const show = joined(["write number"], " Open your heart!");
const assign = (amount: Piece): Piece => joined(["assignment"], " You are as good as ", amount, ".");
const forget = assign(constant(1));
/** Keeps a value small, however often a loop works on it. */
const reduced = (amount: Piece): Piece => binary("remainder", amount, constant(1024));

const assignment = fc
  .tuple(oneOf(words.YOU), oneOf([...words.BE, ""]), fc.option(oneOf(ADJECTIVES), { freq: 3 }), value, stop)
  .map(([you, be, like, amount, end]) => {
    const opening = [you, be, like && `as ${like} as`].filter(Boolean).join(" ");
    const grows = amount.features.some((feature) => /person|name|cube|factorial/.test(feature));
    const after = grows && amount.features.length > 1 ? [assign(reduced(LISTENER))] : [];
    const freedoms = [...(be ? [] : ["no verb"]), ...(like ? [] : ["no simile"])];
    return joined(["assignment", ...freedoms], ` ${opening} `, amount, end, show, ...after);
  });

const comparison = fc.oneof(
  oneOf(words.GREATER).map((word) => joined(["greater"], `${word} than`)),
  oneOf(words.LESS).map((word) => joined(["less"], `${word} than`)),
  oneOf(ADJECTIVES).map((word) => joined(["equal"], `as ${word} as`)),
  oneOf(words.POSITIVE_ADJECTIVES).map((word) => joined(["greater"], `more ${word} than`)),
  oneOf(words.NEGATIVE_ADJECTIVES).map((word) => joined(["less"], `more ${word} than`)),
  oneOf(["not worse than", "not as big as", "not less fair than"]).map((text) =>
    joined(["negated comparison"], text),
  ),
);

/** Half of the questions compare a value with itself, where `<` and `<=` differ. */
const question = fc
  .tuple(oneOf(words.BE), value, comparison, fc.option(value, { freq: 2 }))
  .map(([be, left, how, right]) => joined([], ` ${be} `, left, " ", how, " ", right ?? left, "?"));

const condition = oneOf(["so", "not"]).map((answer) => joined([`if ${answer}`], ` If ${answer},`));

const sentences: fc.Arbitrary<Piece> = fc.oneof(
  { weight: 5, arbitrary: assignment },
  fc.tuple(fc.oneof(letter, letter, beyondAscii), your).map(([code, whose]) => {
    const features = ["write character", ...(code > 127 ? ["beyond ASCII"] : [])];
    return joined(features, assign(constant(code)), ` Speak ${whose} mind!`, ...(code > 127 ? [forget] : []));
  }),
  {
    weight: 3,
    arbitrary: fc
      .tuple(question, fc.array(condition, { minLength: 1, maxLength: 2 }))
      .map(([asked, answers]) => joined([], asked, ...answers.flatMap((answer) => [answer, show]))),
  },
  largeValues.map((large) => joined([], assign(large), show, forget)),
);

const reading: fc.Arbitrary<Piece> = fc.oneof(
  fc.tuple(fc.integer({ min: -200, max: 999 }), your).map(([number, whose]) => ({
    ...joined(["read number", ...(number < 0 ? ["signed input"] : [])], ` Listen to ${whose} heart.`, show),
    input: `${number}\n`,
  })),
  fc.tuple(fc.oneof(letter, fc.constant(10), beyondAscii), your).map(([code, whose]) => ({
    ...joined(["read character"], ` Open ${whose} mind.`, show),
    ...(code > 127 && joined(["read character", "beyond ASCII"], ` Open ${whose} mind.`, show, forget)),
    input: String.fromCodePoint(code),
  })),
);

function line(spoken: fc.Arbitrary<Piece>): fc.Arbitrary<Piece> {
  return fc.tuple(speaker, spoken, fc.nat(11)).map(([who, speech, style]) => {
    const piece = joined([], `${who}:`, speech, "\n");
    if (style === 11) return { ...joined(["letter case"], piece), text: piece.text.toUpperCase() };
    return style === 10
      ? { ...joined(["line break"], piece), text: piece.text.replaceAll(" ", "\n\t") }
      : piece;
  });
}

const directions: fc.Arbitrary<Piece> = fc.oneof(
  fc.constant(joined(["exeunt", "enter"], "[Exeunt]\n[Enter Juliet and Romeo]\n")),
  fc.constant(joined(["pause"], "[A pause]\n")),
  sentences.map((speech) =>
    joined(
      ["exit", "exeunt", "enter"],
      `[Exit Juliet]\n[Enter ${GUEST}]\nRomeo:`,
      speech,
      `\n[Exeunt Romeo and ${GUEST}]\n[Enter Romeo and Juliet]\n`,
    ),
  ),
  fc.tuple(comparison, condition).map(([how, answer]) => {
    const asked = joined(["name", "first person"], `${GUEST}: Am I `, how, " Romeo?\n");
    const crowd = `[Exeunt]\n[Enter Romeo, ${GUEST} and Juliet]\n`;
    return joined(
      ["crowd", "enter", "exit", "exeunt"],
      crowd,
      asked,
      `[Exit ${GUEST}]\nRomeo:`,
      answer,
      show,
      "\n",
    );
  }),
);

const plainRecall = joined(["recall"], " Recall what was, or was not!");
const recall = oneOf([
  plainRecall,
  plainRecall,
  joined(["recall", "question in a recall"], " Recall what was, or was it?!"),
]);

const goto = fc
  .tuple(oneOf(words.LET_US), oneOf(words.PROCEED_TO))
  .map(([letUs, proceed]) => joined(["goto"], ` ${letUs} ${proceed} scene `));

/** Follows a heading that may have nothing else after it. */
const filler = joined([], "Romeo:", show, "\n");

/** A piece that is sure to run may read, as the input for it is then known. */
function pieces(depth: number, sure: boolean): fc.Arbitrary<Piece> {
  const simple = [
    { weight: 6, arbitrary: line(sentences) },
    { weight: 1, arbitrary: directions },
    { weight: sure ? 2 : 0, arbitrary: line(reading) },
  ];
  if (depth === 0) return fc.oneof(...simple);
  const body = (runs: boolean): fc.Arbitrary<Piece> =>
    fc.array(pieces(depth - 1, runs), { maxLength: 3 }).map((inner) => joined([], ...inner));
  const skip = fc
    .tuple(fc.option(fc.tuple(question, condition)), goto, body(false))
    .map(([test, go, skipped]) =>
      joined([], "Romeo:", ...(test ?? []), go, `${OPEN}.\n`, skipped, `Scene ${SHUT}: After.\n`, filler),
    );
  const stack = fc
    .tuple(
      speaker,
      fc.array(fc.oneof(value, value, largeValues), { minLength: 1, maxLength: 3 }),
      body(sure),
      recall,
    )
    .map(([who, kept, between, pop]) => {
      const pushes = kept.map((amount) => joined(["remember"], " Remember ", amount, "."));
      const pops = kept.map(() => joined([], pop, show));
      return joined([], `${who}:`, ...pushes, "\n", between, `${who}:`, ...pops, forget, "\n");
    });
  const loop = fc
    .tuple(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.constant(depth === 1 ? 12 : 50)), goto, body(sure))
    .map(([times, go, repeated]) => {
      const counter = COUNTERS[depth - 1];
      const count = (speech: Piece): Piece =>
        joined(
          ["enter", "exit"],
          `[Exit Juliet]\n[Enter ${counter}]\nRomeo:`,
          speech,
          `\n[Exit ${counter}]\n[Enter Juliet]\n`,
        );
      return joined(
        ["loop", "greater", "if so", "name", "nothing"],
        count(assign(constant(times))),
        `Scene ${OPEN}: Again.\n`,
        { ...repeated, input: repeated.input?.repeat(times) },
        count(assign(binary("difference", LISTENER, constant(1)))),
        `Juliet: Is ${counter} better than nothing? If so,`,
        go,
        `${SHUT}.\n`,
      );
    });
  return fc.oneof({ withCrossShrink: true }, ...simple, skip, stack, loop);
}

const newAct = joined(["act"], "Act @: Later.\nScene I: The same place.\n", filler);
const leapToAct = joined(["goto to an act"], "Romeo: Let us proceed to act %.", show, "\n", newAct);
const emptyScene = joined(["empty scene"], "Scene #: Silence.\nScene #: Speech.\n", filler);
const endOfInput = joined(["read character", "end of input"], "Romeo: Open your mind.", show, "\n");

/** Numbers the acts and scenes. Scenes start again in each act, so a goto must keep to its own. */
function numbered(text: string, stride: number): string {
  const open: string[] = [];
  let [act, scene] = [1, 1];
  return text.replace(/[@#<>%]/g, (mark) => {
    if (mark === "%") return words.numeral(act + 1);
    if (mark === SHUT) return open.pop() ?? "";
    if (mark !== "@") {
      scene += stride;
      if (mark === OPEN) open.push(words.numeral(scene));
      return words.numeral(scene);
    }
    scene = 1;
    return words.numeral(++act);
  });
}

function standardCases(without: ReadonlySet<string>): fc.Arbitrary<NativeCase> {
  const top = fc.oneof(
    { weight: 16, arbitrary: pieces(2, true) },
    fc.constant(newAct),
    fc.constant(leapToAct),
    fc.constant(emptyScene),
  );
  return fc
    .tuple(fc.array(top, { minLength: 1, maxLength: 8 }), fc.boolean(), oneOf([1, 4, 49]))
    .map(([body, readsPastEnd, stride]) => {
      const all = readsPastEnd ? [...body, endOfInput] : body;
      const text = all.map((piece) => piece.text.toLowerCase()).join("");
      const others = [GUEST, ...COUNTERS].filter((name) => text.includes(name.split(" ")[0].toLowerCase()));
      const cast = ["Romeo", "Juliet", ...others].map((name) => `${name}, a player.\n`).join("");
      const opening = `A Trial.\n${cast}Act I: All.\nScene I: A stage.\n[Enter Romeo and Juliet]\n`;
      const made = caseOf(joined([], opening), all, without);
      const play = numbered(new TextDecoder().decode(made.program), stride);
      return { ...made, program: new TextEncoder().encode(play) };
    });
}

function lacking(dialect: Dialect): readonly string[] {
  return dialect === "spl2c" ? NOT_IN_SPL2C : ONLY_IN_SPL2C;
}

export const shakespeareGenerator: NativeGenerator = {
  features: (dialect: Dialect) =>
    dialect === "esolang-bench"
      ? BENCH_FEATURES
      : FEATURES.filter((feature) => !lacking(dialect).includes(feature)),
  cases: (dialect: Dialect, without: ReadonlySet<string>) =>
    dialect === "esolang-bench"
      ? benchCases(without)
      : standardCases(new Set([...without, ...lacking(dialect)])),
};
