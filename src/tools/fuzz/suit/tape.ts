import { bytesOf, sameOutput } from "../../../support/compare.ts";
import type { OutsideCommand } from "../outside-command.ts";

/** A long straight program is too much for some interpreters, so far cells are reached in strides. */
const STRIDE = 4096;
/** A ring that passes one of these is not gone round often by the next, nor within one stride of a later one. */
const LENGTHS = [64, STRIDE + 1, 30_000, 1 << 17];

/** The cells of a Brainfuck interpreter's tape, be it a ring or not. Gives nothing if it has the last of `LENGTHS`. */
export async function measureTape(command: OutsideCommand): Promise<number | undefined> {
  const has = async (cells: number): Promise<boolean> => {
    const { verdict, output } = await command.run(bytesOf(touching(cells)), new Uint8Array(0));
    return verdict === "ok" && sameOutput("A", output);
  };
  let least = 1;
  for (let tooMany of LENGTHS) {
    if (await has(tooMany)) {
      least = tooMany;
      continue;
    }
    while (tooMany - least > 1) {
      const middle = (least + tooMany) >> 1;
      if (await has(middle)) least = middle;
      else tooMany = middle;
    }
    return least;
  }
  return undefined;
}

/** Puts an `A` in cell 0, changes every other cell up to the last, and comes back to print it. */
function touching(cells: number): string {
  const [strides, rest] = [Math.floor((cells - 2) / STRIDE), (cells - 2) % STRIDE];
  // A counter starts in cell 1, and is carried a stride at a time.
  const travel = (out: string, back: string, onTheWay: string): string => {
    const [far, home] = [out.repeat(STRIDE), back.repeat(STRIDE)];
    const stride = `${(out + onTheWay).repeat(STRIDE)}[-]${home}[-${far}+${home}]${far}`;
    return strides > 0 ? `[-]${"+".repeat(strides)}[${stride}-]` : "";
  };
  const last = `+${">+".repeat(rest)}${"<".repeat(rest)}`;
  return `${"+".repeat(65)}>${travel(">", "<", "+")}${last}${travel("<", ">", "")}<.`;
}
