/**
 * Lays the program out in one line, for the dialects that have `j` and `;`. A jump's distance is a number in the
 * code, whose own length changes other distances. Written from right to left, every forward jump is exact at
 * once. The others take their distances from the last pass, and only ever widen, so the passes end.
 */
import type { Position } from "../../../ir/program.ts";
import type { Emitted } from "../../backend.ts";
import { successorsOf } from "../../graph/block.ts";
import { SpanWriter } from "../../graph/spans.ts";
import { destination } from "../../graph/threading.ts";
import { type CodeBlock, costOf, stepsOf } from "../code.ts";
import { Constants, LARGEST_SMALL } from "../constants.ts";
import type { Abilities } from "../dialects.ts";
import type { Frame } from "../memory.ts";
import type { Goal } from "../schedule.ts";
import { countsFromZero, type Jump, JumpPlanner, STEPS_PER_CELL_CROSSED } from "./jumps.ts";
import { orderBlocks } from "./order.ts";

/** Blanks beside a jump change its distance to one that is cheaper to push. */
const MOST_PADDING = 6;
/** In the first passes a number may also shrink. */
const FREE_PASSES = 3;

interface Piece {
  text: string;
  readonly at: Position;
  /** How many cells lie from its first to the end of the line. */
  rest: number;
  /** For a piece that holds a distance: its text, given how many cells follow it and its least width. */
  write?(following: number, width: number): string;
  /** Its distance reaches to its left. */
  looksBack?: boolean;
}

/** A place from which the pointer comes to a target, and the steps that this takes. */
interface Relay {
  readonly piece: Piece;
  readonly steps: number;
}

export function layOutInLine(
  blocks: readonly CodeBlock[],
  abilities: Abilities,
  goal: Goal,
  frame: Frame,
): Emitted {
  const planner = new JumpPlanner(goal.stepPrice);
  const order = orderBlocks(withoutEmptySites(blocks), planner, goal.effort);
  const pieces = new Line(abilities, goal.stepPrice).pieces(order, planner.plan(order).jumps);
  for (let pass = 0, changed = true; changed; pass++) {
    changed = false;
    let following = 0;
    for (let index = pieces.length - 1; index >= 0; index--) {
      const piece = pieces[index];
      const width = piece.looksBack && pass >= FREE_PASSES ? piece.text.length : 0;
      if (piece.write && pass > 0) piece.text = piece.write(following, width);
      following += piece.text.length;
      changed ||= following !== piece.rest;
      piece.rest = following;
    }
  }
  const writer = new SpanWriter();
  // A jump to the first cell, or from the last, would pass over the edge, where interpreters differ.
  const startsInLoop = order[0].items.length === 0 && order[0].end.kind === "jump";
  writer.write(frame.above.map((row) => `${row}\n`).join("") + (frame.opening || (startsInLoop ? ">" : "")));
  for (const { text, at } of pieces) writer.write(text, at);
  const last = pieces.findLast(({ text }) => text !== "");
  writer.write(last?.text.trimEnd().endsWith("j") ? "@\n" : "\n");
  return writer.finish();
}

/** A return can land anywhere, so it needs no block of its own that only jumps. */
function withoutEmptySites(blocks: readonly CodeBlock[]): CodeBlock[] {
  const reached = new Set(blocks.slice(0, 1));
  for (const block of reached) {
    for (const next of successorsOf(block))
      reached.add(block.end.kind === "table" ? destination(next) : next);
  }
  return blocks.filter((block) => reached.has(block));
}

class Line {
  private readonly constants: Constants;
  /** The steps to cross a blank. */
  private readonly blankSteps: number;

  constructor(
    abilities: Abilities,
    private readonly stepPrice: number,
  ) {
    this.constants = new Constants(abilities);
    this.blankSteps = abilities.unbounded ? STEPS_PER_CELL_CROSSED : 1;
  }

  pieces(order: readonly CodeBlock[], jumps: readonly Jump[]): Piece[] {
    const places = new Map(order.map((block, place) => [block, place]));
    const starts = new Map(order.map((block) => [block, fixed("", block.end.at)]));
    const start = (block: CodeBlock): Piece => starts.get(block) as Piece;
    const landings = new Set(jumps.filter(({ lands }) => lands).map(({ to }) => to));
    /** By return site: the block whose `j` leads there, and the piece just after that `j`. */
    const returns = new Map<CodeBlock, { exit: CodeBlock; after: Piece }>();
    for (const exit of order) {
      const after = fixed("", exit.end.at);
      if (exit.end.kind === "table") for (const site of exit.end.targets) returns.set(site, { exit, after });
    }
    const relays = new Map<CodeBlock, Relay>();
    const waiting = [...jumps];
    const backwards: Piece[] = [];
    for (const [place, block] of [...order.entries()].reverse()) {
      const { items, end } = block;
      const isAhead = (other: CodeBlock): boolean => (places.get(other) as number) > place;
      const last = waiting.at(-1)?.from === block ? waiting.at(-1) : undefined;
      const runsOn = last ? last.condition : end.kind === "jump" || end.kind === "branch";
      if (landings.has(order[place + 1])) backwards.push(fixed(runsOn ? "#;" : ";", end.at));
      if (end.kind === "table")
        backwards.push(returns.get(end.targets[0])?.after as Piece, fixed("j", end.at));
      while (waiting.at(-1)?.from === block) {
        const jump = waiting.pop() as Jump;
        backwards.push(...this.jump(jump, start(jump.to), isAhead(jump.to), relays).reverse());
      }
      for (const { text, at, site } of items.toReversed()) {
        const back = site && returns.get(site);
        // An address that no return uses may be any number.
        if (!back) backwards.push(fixed(site ? "0" : text, at));
        else {
          const to = destination(site);
          backwards.push(this.address(back.after, start(to), !isAhead(back.exit) || !isAhead(to), at));
        }
      }
      backwards.push(start(block));
    }
    return backwards.reverse();
  }

  private address(origin: Piece, target: Piece, looksBack: boolean, at: Position): Piece {
    const write = (_: number, width: number): string => this.number(origin.rest - target.rest).padEnd(width);
    return { ...fixed("", at), write, looksBack };
  }

  /** Also notes the jump as a relay, for those to its left. */
  private jump(jump: Jump, target: Piece, isForward: boolean, relays: Map<CodeBlock, Relay>): Piece[] {
    const { to, form, condition, taken, reached, from } = jump;
    const text = (code: string): Piece => fixed(code, from.end.at);
    const relay = relays.get(to);
    const hop = (suffix: string, frequency: number, sign = 1): Piece => {
      const price = frequency * this.stepPrice;
      const blankCost = 1 + (suffix === "j" ? 0 : this.blankSteps * price);
      const aims = [{ piece: target, steps: 0 }, ...(relay ? [relay] : [])];
      const piece: Piece = { ...text(""), looksBack: !isForward };
      piece.write = isForward
        ? (following) => this.forward(following, aims, suffix, price, blankCost, taken)
        : (_, width) => this.backward(target.rest - piece.rest, width, suffix, price, sign);
      return piece;
    };
    const relayed = (piece: Piece, steps: number): Piece => {
      if (isForward) relays.set(to, { piece, steps: steps + (relay?.steps ?? 0) / 2 });
      return piece;
    };
    if (!condition) {
      if (form === "counted") return [relayed(hop("j", taken), 4)];
      return [text(form === "join" ? "#;" : ""), text(";")];
    }
    const { onOne, onZero } = condition;
    if (form === "stop") return [text(`${onZero}j@`)];
    if (form === "guarded") return [text(`${onOne}j;`), relayed(hop("j", taken), 4), text(";")];
    if (form === "counted") {
      const fromZero = !isForward && countsFromZero(condition);
      return [text(fromZero ? `${onZero}1-` : onOne), hop("*j", reached, fromZero ? -1 : 1)];
    }
    const price = reached * this.stepPrice;
    const single = form === "skip" && costOf(onZero, price) < costOf(onOne, price) + 1;
    return [text(single ? `${onZero}j` : `${onOne}j;`), relayed(text(";"), 8)];
  }

  private forward(
    following: number,
    aims: readonly Relay[],
    suffix: string,
    price: number,
    blankCost: number,
    taken: number,
  ): string {
    let best = { text: "", cost: Infinity };
    for (const { piece, steps } of aims) {
      // A large number is slow to spell, and a cold jump gains little by a choice of them.
      const most = following - piece.rest > LARGEST_SMALL && price < 1 ? 0 : MOST_PADDING;
      for (let padding = 0; padding <= most; padding++) {
        const code = this.number(following - piece.rest + padding) + suffix;
        const cost = costOf(code, price) + padding * blankCost + steps * taken * this.stepPrice;
        if (cost < best.cost) best = { text: code + " ".repeat(padding), cost };
      }
    }
    return best.text;
  }

  /** `behind` counts the cells from the target to the start of this code. */
  private backward(behind: number, width: number, suffix: string, price: number, sign: number): string {
    let best = { text: "", cost: Infinity };
    for (let length = 2, found = 0; found <= 2 * MOST_PADDING; length++) {
      const code = this.number(-sign * (behind + length)) + suffix;
      if (code.length > length) continue;
      found++;
      const blanks = Math.max(length, width) - code.length;
      const cost = code.length + blanks + (stepsOf(code) + blanks * this.blankSteps) * price;
      if (cost < best.cost) best = { text: code.padStart(length).padEnd(width), cost };
    }
    return best.text;
  }

  /** A `;` in it would end a skip. */
  private number(value: number): string {
    return this.constants.push(value).replaceAll("';", "':1+");
  }
}

function fixed(text: string, at: Position): Piece {
  return { text, at, rest: 0 };
}
