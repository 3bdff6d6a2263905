/** From nested operations to one list of commands, each at a spot. */
import { CHANCE, helper, type Op, type Origin, type Spot, spot } from "./code.ts";

export interface Instruction {
  /** `=` emits nothing: it says that the cell that was called `spot` is now called `as`. */
  readonly command: "+" | "," | "." | "[" | "]" | "=";
  readonly spot: Spot;
  readonly amount: number;
  readonly as?: Spot;
  readonly origin: Origin;
}

type Piece = Op | Instruction;

/** It keeps its own stack, since code that follows an exit nests one deeper for each exit. */
export function flatten(ops: readonly Op[]): Instruction[] {
  const flat: Instruction[] = [];
  const pending: Piece[] = ops.toReversed();
  for (let piece = pending.pop(); piece; piece = pending.pop()) {
    if ("command" in piece) flat.push(piece);
    else for (const part of expand(piece).reverse()) pending.push(part);
  }
  // Additions after the last other command cannot be observed.
  while (flat.length > 0 && "+=".includes(flat[flat.length - 1].command)) flat.pop();
  return flat;
}

function expand(op: Op): Piece[] {
  const { origin } = op;
  switch (op.kind) {
    case "add":
      return op.additions.map(({ spot, amount }) => instruction(origin, "+", spot, amount));
    case "group":
      return [...op.body];
    case "read":
      return [instruction(origin, ",", op.spot)];
    case "write":
      return [instruction(origin, ".", op.spot)];
    case "step":
      return [rename(origin, spot(op.slot, op.count), spot(op.slot))];
    case "loop": {
      const inside = { ...origin, weight: (op.body.at(-1) ?? op).origin.weight };
      return [instruction(origin, "[", op.spot), ...op.body, instruction(inside, "]", op.spot)];
    }
    case "test":
      return expandTest(op);
  }
}

/**
 * A test moves the pointer instead of copying the cell. With helpers h1 and h2 after x:
 *
 *     >+<[>-< NONZERO >]>[-< ZERO >>]     ends on h2
 *     [ NONZERO >>+<]>[-<]                ends on h1
 *
 * The first `]` leaves the pointer on x or on h1, so the `>` after it finds a 1 on just one of the paths.
 */
function expandTest(op: Extract<Op, { kind: "test" }>): Piece[] {
  const { spot: tested, nonzero, zero, ladder, landings, origin } = op;
  const inside = { ...origin, weight: origin.weight * CHANCE };
  const add = (at: Spot, amount: number): Instruction => instruction(inside, "+", at, amount);
  const open = (at: Spot): Instruction => instruction(origin, "[", at);
  const close = (at: Spot): Instruction => instruction(inside, "]", at);
  if (landings) {
    const { first, set, last } = landings;
    const orElse = [rename(origin, first, tested), open(set), ...zero, close(last)];
    return [open(tested), ...nonzero, close(first), ...orElse];
  }
  const first = helper(tested.slot, 1, tested.index);
  const second = helper(tested.slot, 2, tested.index);
  if (zero.length === 0 && !ladder) {
    if (nonzero.length === 0) return [];
    const rejoin = [open(second), add(second, -1), close(first)];
    return [open(tested), ...nonzero, add(second, 1), close(first), ...rejoin];
  }
  const climb: Piece[] = [];
  const descend: Piece[] = [close(first)];
  for (let rung = 0; ladder && rung < ladder.rungs; rung++) {
    climb.push(open(tested), add(tested, -(ladder.direction ?? 1)), add(ladder.tally, 1));
    descend.push(close(first));
  }
  return [
    ...[instruction(origin, "+", first, 1), ...climb, open(tested), add(first, -1), ...nonzero, ...descend],
    ...[rename(origin, first, tested), open(first), add(first, -1), ...zero, close(second)],
  ];
}

function instruction(origin: Origin, command: Instruction["command"], spot: Spot, amount = 0): Instruction {
  return { command, spot, amount, as: undefined, origin };
}

function rename(origin: Origin, spot: Spot, as: Spot): Instruction {
  return { command: "=", spot, amount: 0, as, origin };
}
