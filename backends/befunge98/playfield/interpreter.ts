/**
 * An interpreter of bytecode, in five rows of Befunge-93. It lets a program stand in plain rows, at one cell for
 * most instructions and two for a variable, where drawn code takes forty for a variable and needs room for its jumps.
 *
 * The loop in rows 1 and 2 fetches a byte, puts it at (9, 2), and passes over that cell heading west. So arithmetic,
 * stack and I/O instructions just happen. The five that move the pointer each lead to a handler instead.
 *
 *   Byte    Stack                 Handler
 *   ^c      → c                   up, then columns 20-28 of rows 1 and 2
 *   "xy     n →                   west, across the edge: goes to (x - 34, y - 32) unless n is 0
 *   v       a → word              down, then east in rows 3 and 4
 *   #       word a →              down, then west in rows 3 and 4
 *   >       a → x y               back, up, and columns 29-36: the place of byte a, for `g` or `p`
 *   >text~  0 → junk              the same way, then columns 37-49: prints the text
 *
 * Memory starts at row 5, and word a is bytes 5a to 5a + 4, as digits.ts describes. The start of row 0 runs once,
 * and then holds the registers: the y and x of the next byte, and the y and x of a word.
 */

export const INTERPRETER = String.raw`
010p500pv>>10g:1+10p\#v_10p:#v_$     >10g:1+10p00v
   2+10p>10g:1+10p v  >00gg1v>:"P"%\v^,_v#-"~":gg<              >00gg48*-00p  >
\g01$$"v^ ^#p29gg00<p01+1:g0<1+5/"P"<   <                       ^+1\-*66gg00:_^#
%"P":*5< >5*:"P"%\"P"/5+20p:1+:1+:1+:1+20gg"~"v    v"~"pg02g03%"~":<p02+5/"P"p03
        ^+gg02\*"~"+gg02\*"~"+gg02\*"~"+gg02\*<    >/30g1+:30p5%  #^_$
`
  .split("\n")
  .slice(1, -1);

/** Code is selected as Funge-98 would have it, with these letters for what that lacks. */
export const [LOAD_WORD, STORE_WORD, PLACE_OF_BYTE] = "GPS";
export const END_OF_TEXT = "~";

const BYTES: Readonly<Record<string, string>> = { [LOAD_WORD]: "v", [STORE_WORD]: "#", [PLACE_OF_BYTE]: ">" };

/** The bytes of one instruction. A string stands for printing it. */
export function encode(instruction: string): string {
  if (instruction[0] === '"') return `0>${instruction.slice(1, -1)}${END_OF_TEXT}$`;
  return instruction[0] === "'" ? `^${instruction[1]}` : (BYTES[instruction] ?? instruction);
}

/** Pops a value, and jumps unless it is 0. */
export function encodeBranch(x: number, y: number): string {
  return `"${String.fromCharCode(x + 34, y + 32)}`;
}
