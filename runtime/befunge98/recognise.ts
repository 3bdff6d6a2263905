/**
 * Tells Befunge from Brainfuck, which share the extension `.bf`. Any text is Brainfuck, so the test is of the other
 * kind: follow every path from the top left corner, and see whether it makes sense as Befunge.
 */
import { BEFUNGE_93, COLUMNS, ROWS } from "./playfield.ts";
import { SourceGrid, SPACE } from "./source-grid.ts";

/** Funge-98's, without `[` and `]` and most of the letters that prose would bring. */
const LATER = "abcdef'jk;qrnz";
const BRAINFUCK = "+-<>.,[]";
const TURNS: Readonly<Record<string, string>> = { _: "<>", "|": "^v", "?": "<>^v" };
const DELTAS: Readonly<Record<string, readonly [number, number]>> = {
  ">": [1, 0],
  "<": [-1, 0],
  v: [0, 1],
  "^": [0, -1],
};
/** A branch that is never taken may lead into a comment. One such is allowed for so many sound instructions. */
const SOUND_FOR_A_DEAD_END = 12;
const MOST_CELLS_PASSED = 100_000;

/** The dialect to run a program in, if it is plainly Befunge. */
export function befungeDialectOf(program: Uint8Array): "befunge93" | "standard" | undefined {
  const grid = SourceGrid.ofBytes(program);
  const fits = grid.width <= COLUMNS && grid.height <= ROWS;
  const [old, later] = [BEFUNGE_93, BEFUNGE_93 + LATER].map((known) => trace(grid, known));
  if (isPlain(old) && (old.deadEnds === 0 || later.deadEnds > 0)) return fits ? "befunge93" : "standard";
  return isPlain(later) ? "standard" : undefined;
}

interface Trace {
  /** The instructions that the paths meet. */
  readonly met: string;
  readonly deadEnds: number;
}

function isPlain({ met, deadEnds }: Trace): boolean {
  const own = [...met].filter((instruction) => !BRAINFUCK.includes(instruction));
  const acts = /[.,]/.test(met) ? /[@qv^_|]/.test(met) : /p/.test(met) && /[v^|]/.test(met);
  return acts && /[\d"'&~]/.test(met) && own.length >= SOUND_FOR_A_DEAD_END * deadEnds;
}

function trace(grid: SourceGrid, known: string): Trace {
  const { width, height } = grid;
  const cellAt = (x: number, y: number): string => String.fromCharCode(grid.row(y)[x] ?? SPACE);
  const met = new Map<number, string>();
  const seen = new Set<string>();
  const paths = [{ x: 0, y: 0, arrow: ">" }];
  let [deadEnds, room] = [0, MOST_CELLS_PASSED];
  for (const path of paths) {
    let { x, y } = path;
    const [dx, dy] = DELTAS[path.arrow];
    const move = (): string => {
      [x, y] = [(x + dx + width) % width, (y + dy + height) % height];
      room--;
      return cellAt(x, y);
    };
    if (path !== paths[0]) move();
    // After a `j`, nothing says where on the line the pointer lands.
    for (let jumps = false; room > 0 && !seen.has(`${x} ${y} ${path.arrow}`); move()) {
      seen.add(`${x} ${y} ${path.arrow}`);
      const cell = cellAt(x, y);
      if (!known.includes(cell)) {
        deadEnds++;
        // Funge-98 reflects there.
        if (known !== BEFUNGE_93) paths.push({ x, y, arrow: "<>^v"["><v^".indexOf(path.arrow)] });
        break;
      }
      if (cell !== " ") met.set(y * width + x, cell);
      const arrows = TURNS[cell] ?? (cell in DELTAS ? cell : "");
      for (const arrow of arrows) paths.push({ x, y, arrow });
      jumps ||= cell === "j";
      if (arrows || (!jumps && "@qr".includes(cell))) break;
      if (cell === "#" || cell === "'") move();
      else if (cell === '"' || (cell === ";" && !jumps)) while (move() !== cell && room > 0);
    }
  }
  return { met: [...met.values()].join(""), deadEnds };
}
