/**
 * Turns branches into questions. Any sentence can wait on the last answer, even another question, so `&&`, `||`
 * and short bodies need no goto and no scene: "Is A? If so, is B? If so, you are C."
 */
import { NEGATED } from "../../ir/ops.ts";
import type { Position } from "../../ir/program.ts";
import { predecessorsIn, successorsOf } from "../graph/block.ts";
import { bytesOf, spell } from "./constants.ts";
import { layOut } from "./scenes.ts";
import {
  type Block,
  blocksFrom,
  formula,
  type Line,
  plus,
  type Question,
  type Test,
  tidy,
  type Value,
} from "./script.ts";

/** About what a goto costs. */
const DETOUR_BYTES = 30;
/** A line that waits on an answer takes these bytes more, and a step even when it is skipped. */
const WAITING_BYTES = 7;
const MOST_WAITING = 8;
/** A goto, a scene's heading, and perhaps its stage directions. */
const SCENE_BYTES = 75;
const MOST_CLAUSES = 16;

/** A condition is its clauses, joined from the left. */
interface Clause {
  /** The clause is tried only if all before it come to this: true for `&&`, false for `||`. */
  readonly onlyIf?: boolean;
  readonly first: readonly Line[];
  readonly test: Test;
  readonly at: Position;
}

interface Decision {
  readonly clauses: readonly Clause[];
  readonly yes: Block;
  readonly no: Block;
  /** How likely `yes` is. */
  readonly chance: number;
}

/** `price` is the bytes that a step is worth. */
export function askQuestions(entry: Block, price: number, mayNegate: boolean): void {
  const blocks = blocksFrom(entry);
  const predecessors = predecessorsIn(blocks);
  const ways = new Map(blocks.map((block) => [block, predecessors(block).length]));
  const decisions = new Map<Block, Decision>();
  for (const block of blocks) {
    const { end } = block;
    if (end.kind !== "branch" || !end.test) continue;
    decisions.set(block, { ...end, clauses: [{ first: [], test: { ...end.test, mayNegate }, at: end.at }] });
  }
  for (const block of blocks) {
    for (let outer = decisions.get(block); outer; ) {
      const sides: Decision[] = [outer, negated(outer)];
      outer = undefined;
      for (const side of sides) {
        const inner = decisions.get(side.yes);
        const lines = side.yes.items.length;
        const skipped = (lines + (inner?.clauses.length ?? 0)) * (1 - side.chance) - side.chance;
        const pays = ways.get(side.yes) === 1 && isWorthWaiting(lines, skipped * block.frequency * price);
        outer = inner && pays ? joined(side, inner) : undefined;
        if (!outer) continue;
        decisions.set(block, outer);
        decisions.delete(side.yes);
        ways.set(side.no, (ways.get(side.no) as number) - 1);
        break;
      }
    }
  }
  for (const [block, decision] of decisions) {
    const [a, b] = [decision, negated(decision)].map((way) => ({ ...way, lines: linesOf(way.clauses) }));
    const { yes, no, chance, lines } = bytesOfLines(b.lines) < bytesOfLines(a.lines) ? b : a;
    block.items.push(...lines);
    block.end = { kind: "branch", test: undefined, yes, no, chance, at: block.end.at };
  }
}

function isWorthWaiting(lines: number, priceOfSkips: number): boolean {
  return lines <= MOST_WAITING && lines * WAITING_BYTES + priceOfSkips < SCENE_BYTES;
}

/** Makes short bodies wait on their branch's answer: first those that rejoin at once, then those that need a goto. */
export function absorbSides(entry: Block, price: number): void {
  absorb(entry, price, (_fork, _side, rejoins) => rejoins);
  const order = layOut(entry, price);
  const following = new Map(order.map((block, index) => [block, order[index + 1]]));
  absorb(
    entry,
    price,
    (fork, side) => following.get(fork) !== side || following.get(side) !== successorsOf(side)[0],
  );
}

function absorb(
  entry: Block,
  price: number,
  pays: (fork: Block, side: Block, rejoins: boolean) => boolean,
): void {
  const blocks = blocksFrom(entry);
  const predecessors = predecessorsIn(blocks);
  for (const block of blocks) {
    const { end, frequency } = block;
    if (end.kind !== "branch") continue;
    const sides = [end.yes, end.no];
    const beyond = (index: number): Block => {
      const { items, end: next } = sides[index];
      // Each line that is skipped takes a step, but a goto is saved.
      const skipped = items.length * (index === 0 ? 1 - end.chance : end.chance) - 1;
      const isShort =
        isWorthWaiting(items.length, skipped * frequency * price) &&
        items.every(({ kind }) => kind !== "ask");
      return isShort && next.kind === "jump" && predecessors(sides[index]).length === 1
        ? next.to
        : sides[index];
    };
    const [yes, no] = sides.map((side, index) => {
      const to = beyond(index);
      if (to === side || !pays(block, side, to === beyond(1 - index))) return side;
      for (const line of side.items) block.items.push({ ...line, when: index === 0 });
      return to;
    });
    block.end = { ...end, yes, no };
  }
  tidy(entry);
}

function negated({ clauses, yes, no, chance }: Decision): Decision {
  const opposite = ({ onlyIf, test, ...rest }: Clause): Clause => ({
    ...rest,
    onlyIf: onlyIf === undefined ? undefined : !onlyIf,
    test: { ...test, op: NEGATED[test.op] },
  });
  return { clauses: clauses.map(opposite), yes: no, no: yes, chance: 1 - chance };
}

/** `outer && inner`, if the two fail to the same place and that is shorter than asking them apart. */
function joined(outer: Decision, inner: Decision): Decision | undefined {
  const { clauses, yes, no, chance } = inner.no === outer.no ? inner : negated(inner);
  if (no !== outer.no || clauses.some(({ onlyIf }) => onlyIf === false)) return undefined;
  const all = [
    ...outer.clauses,
    { ...clauses[0], onlyIf: true, first: outer.yes.items },
    ...clauses.slice(1),
  ];
  const whole = { clauses: all, yes, no, chance: outer.chance * chance };
  if (all.length > MOST_CLAUSES) return undefined;
  return leastBytes(whole) < leastBytes(outer) + leastBytes(inner) + DETOUR_BYTES ? whole : undefined;
}

function leastBytes(decision: Decision): number {
  return Math.min(...[decision, negated(decision)].map(({ clauses }) => bytesOfLines(linesOf(clauses))));
}

function linesOf(clauses: readonly Clause[]): Line[] {
  return clauses.flatMap(({ onlyIf: when, first, test, at }) => [
    ...first.map((line) => ({ ...line, when })),
    { ...question(test), when, at },
  ]);
}

/** Counts what differs between ways to ask: the questions' values. */
function bytesOfLines(lines: readonly Line[]): number {
  return lines.reduce((sum, line) => sum + (line.kind === "ask" ? bytesOfQuestion(line) : 0), 0);
}

function bytesOfQuestion({ op, left, right }: Question): number {
  return bytesOf(left) + bytesOf(right) + (op === "ne" || op === "le" || op === "ge" ? "not ".length : 0);
}

/** The shortest question whose answer is the test's. Without "not", the rest take arithmetic that may pass 32 bits. */
function question({ op, left, right, always, known, mayNegate }: Test): Question {
  const ask = (asked: Question["op"], a: Value, b: Value): Question => ({
    kind: "ask",
    op: asked,
    left: spell(a, known),
    right: spell(b, known),
  });
  const orEqual = (asked: "lt" | "gt", step: number): Question => {
    if (typeof left === "number") return ask(asked, left - step, right);
    return ask(asked, left, typeof right === "number" ? right + step : plus(right, step));
  };
  if (mayNegate) return ask(op, left, right);
  if (op === "ne") {
    if (always) return ask(always === "ge" ? "gt" : "lt", left, right);
    return ask("gt", formula("square", formula("difference", left, right)), 0);
  }
  if (op !== "le" && op !== "ge") return ask(op, left, right);
  if (always === (op === "le" ? "ge" : "le")) return ask("eq", left, right);
  return op === "le" ? orEqual("lt", 1) : orEqual("gt", -1);
}
