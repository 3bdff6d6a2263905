/**
 * The Befunge-98 back end. docs/targets/befunge98.md shows what it emits; word-memory.ts and byte-memory.ts
 * show the two memory layouts, and playfield/ holds what is for Befunge-93 alone.
 */
import type { Program } from "../../ir/program.ts";
import { MOST_ELEMENTS, type Primitive, type TargetTraits } from "../../ir/target-traits.ts";
import { type Backend, type EmitOptions, type Emitted, Unsupported } from "../backend.ts";
import { checkSize } from "../size-limits.ts";
import type { Storage } from "./allocate.ts";
import { ByteMemory, formatOf } from "./byte-memory.ts";
import { LONGEST_LINE } from "./calls.ts";
import { ABILITIES } from "./dialects.ts";
import { layOutInGrid } from "./grid/draw.ts";
import { layOutInLine } from "./line/assemble.ts";
import { lower } from "./lower.ts";
import type { Memory } from "./memory.ts";
import { emitInPlayfield, fitToPlayfield } from "./playfield/fit.ts";
import { select } from "./select.ts";
import { WordMemory } from "./word-memory.ts";

/** The elements that each array has room for, in the dialects whose space is bounded. */
const DEFAULT_CAPACITY = 2048;
/** An index and a value travel as one number, and the harnesses divide exactly only below 2^53. */
const GREATEST_CAPACITY = 1_000_000;

/** Text takes about a byte of code for each of its own, so there may be more than on other targets. */
const MOST_TEXT_BYTES = 4_000_000;

const NATIVE = new Set<Primitive>(["fault", "write_int", "write_text", "extend", "mul", "div", "rem"]);

export const backend: Backend = { target: "befunge98", traits, emit, fit };

function traits(options: EmitOptions): TargetTraits {
  const { unbounded, readsNumbers } = ABILITIES[options.dialect];
  // In Befunge-93, size matters most to the programs that become bytecode.
  const holdsWords = unbounded || options.dialect === "befunge93";
  return {
    native: NATIVE,
    callCost: 8,
    cellCost: holdsWords ? 2 : 6,
    loadCost: unbounded ? 2 : 8,
    uniformCells: unbounded,
    maxLength: MOST_ELEMENTS,
    wordArithmetic: true,
    ...(!unbounded && { capacity: capacityFor(options) }),
    input: { read: "raw", costlyBranches: true, readsNumbers },
  };
}

function fit(prepare: (options: EmitOptions) => Program, options: EmitOptions): Emitted | undefined {
  if (options.dialect !== "befunge93") return undefined;
  return fitToPlayfield((chosen) => sized(prepare(chosen)), options);
}

function sized(program: Program): Program {
  checkSize(program, MOST_TEXT_BYTES);
  return program;
}

function emit(program: Program, options: EmitOptions): Emitted {
  const { dialect } = options;
  const memory = capacityFor(options);
  if (dialect === "befunge93") return emitInPlayfield(sized(program), { ...options, memory });
  const abilities = ABILITIES[dialect];
  const storage: Storage<Memory> = abilities.unbounded
    ? { widthOf: () => 1, memory: (...places) => new WordMemory(...places) }
    : {
        widthOf: (cell) => formatOf(cell.range).bytes,
        memory: (places, _, arrays, constants) =>
          new ByteMemory(places, arrays, memory, constants, abilities.digits.length),
      };
  const printer = lower(sized(program), abilities, options);
  const {
    blocks,
    goal,
    names,
    memory: { frame },
  } = select(program, printer, abilities, options, storage);
  const isLine = abilities.layout === "line";
  const emitted = isLine ? layOutInLine(blocks, abilities, goal, frame) : layOutInGrid(blocks, goal, frame);
  if (isLine && !abilities.unbounded && emitted.code.length > LONGEST_LINE) {
    throw new Unsupported(
      `the program is over ${LONGEST_LINE} bytes, the most that a call can span in ${dialect}`,
    );
  }
  return { ...emitted, names };
}

function capacityFor({ memory = DEFAULT_CAPACITY, dialect }: EmitOptions): number {
  if (
    ABILITIES[dialect].unbounded ||
    (Number.isInteger(memory) && memory >= 1 && memory <= GREATEST_CAPACITY)
  ) {
    return memory;
  }
  throw new Unsupported(
    `Befunge's memory is the elements of one array, from 1 to ${GREATEST_CAPACITY}, not ${memory}`,
  );
}
