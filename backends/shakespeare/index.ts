/**
 * The Shakespeare back end. A character has one value and one stack:
 *
 *     a cell      a character's value; cells that are never wanted together share one
 *     an array    two stacks back to back, with a cursor between them (tape.ts)
 *     a call      a number that the return asks for; recursion saves locals on their own stacks
 *
 * The IR becomes a script with any number of roles, which are then given to the 148 characters.
 */
import type { Program } from "../../ir/program.ts";
import { MOST_ELEMENTS, type TargetTraits } from "../../ir/target-traits.ts";
import { NAMEABLE_CHARACTERS } from "../../runtime/shakespeare/words.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { newBlock, setJump } from "../graph/block.ts";
import { graphsOf } from "../graph/from-ir.ts";
import { stepPrice } from "../graph/price.ts";
import { checkSize } from "../size-limits.ts";
import { numberCalls, resolveCalls } from "./calls.ts";
import { cast } from "./casting.ts";
import { spellNumbers } from "./known-values.ts";
import { TooManyRoles } from "./live-roles.ts";
import { lower } from "./lower.ts";
import { printPlay } from "./print.ts";
import { absorbSides, askQuestions } from "./questions.ts";
import { regroup } from "./regroup.ts";
import { arrangeScenes, divideIntoActs } from "./scenes.ts";
import { type Block, blocksFrom, newRole, type Role, tidy } from "./script.ts";
import { cellsToSpill, interleaveArrays } from "./spill.ts";
import { planStages } from "./staging.ts";
import { shareTails } from "./tails.ts";

const MOST_CHARACTERS = NAMEABLE_CHARACTERS.length;

/** How many arrays and cells keep characters of their own, tried in turn until the cast fits. */
const SPILL_LEVELS = [
  { arrays: 36, cells: Number.POSITIVE_INFINITY },
  { arrays: 20, cells: 80 },
  { arrays: 8, cells: 24 },
  { arrays: 0, cells: 0 },
];

/** In bytes, for a program whose blocks each run once. */
const STEP_PRICE = 5;

/** Each letter of a text takes a constant and a sentence. */
const LETTER_COST = 3;

const TRAITS: TargetTraits = {
  native: new Set(["fault", "write_int", "write_text", "extend", "mul", "div", "rem"]),
  callCost: 8,
  loadCost: 12,
  nodeCost: (node) => (node.kind === "write_text" ? LETTER_COST * node.bytes.length : 1),
  uniformCells: true,
  maxLength: MOST_ELEMENTS,
  wordArithmetic: true,
  exactIntegers: true,
  floatDivision: true,
  input: { read: "code_point", costlyBranches: true },
};

/** spl2c computes in C's `int`, and reads and writes bytes. */
const SPL2C_TRAITS: TargetTraits = {
  ...TRAITS,
  exactIntegers: false,
  floatDivision: false,
  input: { read: "signed", costlyBranches: true },
};

export const backend: Backend = { target: "shakespeare", traits, emit };

function traits({ dialect }: EmitOptions): TargetTraits {
  if (dialect === "spl2c") return SPL2C_TRAITS;
  if (dialect !== "esolang-bench") return TRAITS;
  throw new Unsupported(
    "the esolang-bench dialect of Shakespeare cannot express general programs: an expression there sees only " +
      "the speaker's own value, and the end of input is fatal; use the standard or esolang-agentic dialect",
  );
}

function emit(program: Program, options: EmitOptions): Emitted {
  traits(options);
  checkSize(program);
  const forSpl2c = options.dialect === "spl2c";
  const price = stepPrice(graphsOf(program), options.optimize, STEP_PRICE);
  const { entry, characters } = castScript(program, price, options);
  const routines = resolveCalls(entry, price);
  joinEndings(entry);
  tidy(entry);
  characters.push(...spellNumbers(entry, characters, MOST_CHARACTERS - characters.length));
  while (characters.length < 2) characters.push(newRole());
  shareTails(entry, price);
  askQuestions(entry, price, forSpl2c);
  absorbSides(entry, price);
  const scenes = arrangeScenes(entry, routines, price);
  const acts = divideIntoActs(scenes);
  planStages(scenes, characters, price, options.effort);
  for (const scene of scenes) regroup(scene, characters, price);
  planStages(scenes, characters, price, options.effort);
  return printPlay(
    { title: options.title ?? "", cast: characters, acts },
    { terse: options.optimize === "size", forSpl2c },
  );
}

function castScript(
  program: Program,
  price: number,
  options: EmitOptions,
): { entry: Block; characters: Role[] } {
  for (const spill of [undefined, ...SPILL_LEVELS]) {
    if (spill) {
      interleaveArrays(program, spill.arrays);
      options.afterRewrite?.("interleaveArrays", program);
    }
    const spilled = spill ? cellsToSpill(program, spill.cells) : [];
    const entry = lower(program, {
      spilled,
      price,
      speaksBytes: options.dialect === "spl2c",
      reclaim: options.optimize !== "size",
    });
    numberCalls(entry, spill !== undefined);
    tidy(entry);
    try {
      return { entry, characters: cast(entry, MOST_CHARACTERS, price) };
    } catch (error) {
      if (!(error instanceof TooManyRoles)) throw error;
    }
  }
  throw new Unsupported(
    `an expression needs more than the ${MOST_CHARACTERS} characters that a play can have`,
  );
}

/** A play ends only by running off its last line, so every `halt` goes to one place. */
function joinEndings(entry: Block): void {
  const last = newBlock<Block>(entry.end.at, 1);
  for (const block of blocksFrom(entry)) if (block.end.kind === "halt") setJump(block, last);
}
