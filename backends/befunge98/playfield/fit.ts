/**
 * Fits a program into Befunge-93's 80 by 25 cells. A small one is drawn, as in any grid. Any other becomes bytecode,
 * and the cells that are left are the room for its arrays.
 */
import { lengthRange } from "../../../ir/expr.ts";
import type { ArrayVar, Program } from "../../../ir/program.ts";
import { arraysOf } from "../../../ir/walk.ts";
import { COLUMNS, ROWS } from "../../../runtime/befunge98/playfield.ts";
import { type EmitOptions, type Emitted, Unsupported } from "../../backend.ts";
import { BYTECODE, DRAWN_93 } from "../dialects.ts";
import { layOutInPlayfield } from "../grid/draw.ts";
import { lower } from "../lower.ts";
import { select } from "../select.ts";
import { layOutBytecode } from "./bytecode.ts";
import { BytecodeMemory, elementBytes } from "./bytecode-memory.ts";
import { DigitMemory } from "./digit-memory.ts";
import { cellsFor } from "./digits.ts";

const CELLS = COLUMNS * ROWS;
/** A program whose arrays would have less room than this is refused, unless it asks for less. */
const LEAST_ROOM = 64;
/** The room of the first try. An array that stays far below it has a bound of its own, and not one that follows from it. */
const AMPLE_ROOM = 1_000_000;
const LONGEST_OWN_BOUND = AMPLE_ROOM / 10;

/** The program has so many cells too many. */
class DoesNotFit extends Unsupported {
  constructor(
    readonly over: number,
    /** What one element more of room takes. */
    readonly cellsForAnElement: number,
    memory: number,
  ) {
    const less = memory - Math.ceil(over / cellsForAnElement);
    const room = cellsForAnElement > 0 ? `, with room for ${memory} elements in each array` : "";
    const hint = cellsForAnElement > 0 && less > 0 ? `--memory ${less} or --unchecked` : "--unchecked";
    super(
      `the program needs ${CELLS + over} cells${room}, which is ${over} more than Befunge-93's ${COLUMNS} by ${ROWS}; ` +
        `${hint} would make it smaller`,
    );
  }
}

export function emitInPlayfield(program: Program, options: EmitOptions & { memory: number }): Emitted {
  const { memory: room, optimize } = options;
  const arrays = arraysOf(program);
  const printer = lower(program, DRAWN_93, options);
  const drawn = arrays.every((array) => lengthOf(array) <= COLUMNS) ? draw() : undefined;
  if (drawn && optimize !== "size") return drawn;
  const { blocks, memory, goal, names } = select(program, printer, BYTECODE, options, {
    widthOf: () => 1,
    memory: (...places) => new BytecodeMemory(...places),
  });
  const laid = layOutBytecode(blocks, memory.size, goal);
  if (typeof laid !== "number" && !(drawn && drawn.code.length <= laid.code.length))
    return { ...laid, names };
  if (drawn) return drawn;
  const longest = arrays.filter((array) => lengthOf(array) > room / 2);
  const cellsForAnElement = longest.reduce(
    (sum, array) => sum + (elementBytes(array) * lengthOf(array)) / room,
    0,
  );
  throw new DoesNotFit(laid as number, cellsForAnElement, room);

  function draw(): Emitted | undefined {
    const { blocks, memory, goal, names } = select(program, printer, DRAWN_93, options, {
      widthOf: (cell) => cellsFor(cell.range),
      memory: (...places) => new DigitMemory(...places),
    });
    const laid = layOutInPlayfield(blocks, goal, memory.frame);
    return laid && { ...laid, names };
  }
}

/** Builds with the most room that fits, unless the options say how much. Favours size if it must. */
export function fitToPlayfield(prepare: (options: EmitOptions) => Program, options: EmitOptions): Emitted {
  try {
    return withMostRoom(prepare, options);
  } catch (thrown) {
    if (!(thrown instanceof DoesNotFit) || options.optimize !== "speed") throw thrown;
    return withMostRoom(prepare, { ...options, optimize: "size" });
  }
}

function withMostRoom(prepare: (options: EmitOptions) => Program, options: EmitOptions): Emitted {
  let least = options.memory;
  for (let memory = options.memory ?? AMPLE_ROOM; ; ) {
    const program = prepare({ ...options, memory });
    // An array that has a bound of its own, such as a table, must get all of it.
    const lengths = arraysOf(program).map(lengthOf);
    least ??= Math.max(LEAST_ROOM, ...lengths.filter((length) => length <= LONGEST_OWN_BOUND));
    try {
      const emitted = emitInPlayfield(program, { ...options, memory });
      return lengths.some((length) => length >= memory) ? { ...emitted, memory } : emitted;
    } catch (thrown) {
      if (!(thrown instanceof DoesNotFit) || memory <= least || lengths.length === 0) throw thrown;
      memory = Math.max(least, memory - Math.ceil(thrown.over / thrown.cellsForAnElement));
    }
  }
}

function lengthOf(array: ArrayVar): number {
  return lengthRange(array).max;
}
