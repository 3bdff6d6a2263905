/**
 * Sends each edge past the tests whose outcome is known on it, and drops what that leaves dead. This takes
 * sign tests out of loops.
 */
import { exact } from "../../ir/expr.ts";
import { add } from "../../ir/primitives/definitions.ts";
import { isWithin, NATURAL } from "../../ir/range.ts";
import { mapExprs } from "../../ir/walk.ts";
import { reversePostorder, setJump } from "../graph/block.ts";
import { flowForward } from "../graph/dataflow.ts";
import { threadJumps } from "../graph/threading.ts";
import { Facts } from "./facts.ts";
import {
  type Linkage,
  liveCells,
  type Operation,
  type OperationBlock,
  type Routine,
  type Test,
} from "./routine.ts";

const ROUNDS = 3;
const MOST_TESTS_PASSED = 32;

export function simplify({ entry }: Routine, linkage: Linkage): void {
  const thread = (): OperationBlock[] => threadJumps(reversePostorder(entry));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [block, facts] of findFacts(thread(), linkage)) applyFacts(block, facts, linkage);
    const blocks = reversePostorder(entry);
    const live = liveCells(blocks, linkage);
    for (const block of blocks)
      live.sweep(block, (operation, needed) => operation.kind !== "set" || needed.has(operation.cell));
  }
  thread();
}

/** What is known at the start of each block that can be reached. */
function findFacts(blocks: readonly OperationBlock[], linkage: Linkage): Map<OperationBlock, Facts> {
  const live = liveCells(blocks, linkage);
  return flowForward(blocks, new Facts(), {
    exits(block, before) {
      const facts = before.copy();
      for (const operation of block.items) facts.pass(operation, linkage);
      return exitsOf(block, facts);
    },
    enter: (facts, block) => facts.copy((cell) => cell.global || live.before(block).has(cell)),
    merge: (facts, arriving, closesLoop) => facts.join(arriving, closesLoop),
  });
}

/** The successors that can be reached, each with what is known on the way. */
function exitsOf({ end }: OperationBlock, facts: Facts): [OperationBlock, Facts][] {
  if (end.kind !== "branch") return end.kind === "jump" ? [[end.to, facts]] : [];
  const outcome = end.yes === end.no ? true : facts.outcome(end.test);
  if (outcome !== undefined) return [[outcome ? end.yes : end.no, facts]];
  return [true, false].map((taken) => [taken ? end.yes : end.no, facts.given(end.test, taken)]);
}

function applyFacts(block: OperationBlock, facts: Facts, linkage: Linkage): void {
  block.items = block.items.flatMap((original) => {
    const operation = mapExprs(original, (expr) => facts.simplified(expr)) as Operation;
    const idle =
      operation.kind === "set" && operation.value.kind === "cell" && operation.value.cell === operation.cell;
    facts.pass(original, linkage);
    return idle ? [] : [operation];
  });
  const { end } = block;
  const [first, second] = exitsOf(block, facts).map(([next, arriving]) => pastKnownTests(next, arriving));
  if (end.kind === "return") block.end = { ...end, value: end.value && facts.simplified(end.value) };
  else if (end.kind === "branch" && second && first !== second) {
    block.end = { ...end, yes: first, no: second, test: betterTest(end.test, facts) };
  } else if (first) setJump(block, first);
}

/**
 * For an `x` that is not negative, `x == 0` is `x - 1 < 0`. The first is shorter. But where a constant is
 * added anyway the second costs no more, and it can be turned round.
 */
function betterTest({ op, value: original }: Test, facts: Facts): Test {
  const value = facts.simplified(original);
  if (value.kind !== "binary" || value.op !== "add" || value.right.kind !== "const") return { op, value };
  if (op === "jz" && isWithin(facts.rangeOf(exact(value)), NATURAL))
    return { op: "jn", value: facts.simplified(add(value, -1)) };
  const isZero = op === "jn" && value.right.value === -1 && facts.rangeOf(value.left).min >= 0;
  return isZero ? { op: "jz", value: value.left } : { op, value };
}

function pastKnownTests(start: OperationBlock, facts: Facts): OperationBlock {
  let block = start;
  for (let passed = 0; passed < MOST_TESTS_PASSED && block.items.length === 0; passed++) {
    const exits = exitsOf(block, facts);
    if (exits.length !== 1) break;
    block = exits[0][0];
  }
  return block;
}
