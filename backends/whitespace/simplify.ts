/**
 * Sends each edge past the tests whose outcome is known on it, and drops what that leaves dead. This takes
 * sign tests out of loops, and most of the input protocol out of programs that do not need it.
 */
import { add } from "../../ir/primitives/definitions.ts";
import { mapExprs } from "../../ir/walk.ts";
import { reversePostorder, setJump } from "../graph/block.ts";
import { flowForward } from "../graph/dataflow.ts";
import { threadJumps } from "../graph/threading.ts";
import { Facts } from "./facts.ts";
import { type Linkage, liveCells, type Routine, type Step, type StepBlock, type Test } from "./routine.ts";

const ROUNDS = 3;
const MOST_TESTS_PASSED = 32;

export function simplify({ entry }: Routine, linkage: Linkage): void {
  const thread = (): StepBlock[] => threadJumps(reversePostorder(entry));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [block, facts] of findFacts(thread(), linkage)) applyFacts(block, facts, linkage);
    const blocks = reversePostorder(entry);
    const live = liveCells(blocks, linkage);
    for (const block of blocks)
      live.sweep(block, (step, needed) => step.kind !== "set" || needed.has(step.cell));
  }
  thread();
}

/** What is known at the start of each block that can be reached. */
function findFacts(blocks: readonly StepBlock[], linkage: Linkage): Map<StepBlock, Facts> {
  const live = liveCells(blocks, linkage);
  return flowForward(blocks, new Facts(), {
    exits(block, before) {
      const facts = before.copy();
      for (const step of block.items) facts.pass(step, linkage);
      return exitsOf(block, facts);
    },
    enter: (facts, block) => facts.copy((cell) => cell.global || live.before(block).has(cell)),
    merge: (facts, arriving, closesLoop) => facts.admit(arriving, closesLoop),
  });
}

/** The successors that can be reached, each with what is known on the way. */
function exitsOf({ end }: StepBlock, facts: Facts): [StepBlock, Facts][] {
  if (end.kind !== "branch") return end.kind === "jump" ? [[end.to, facts]] : [];
  const outcome = end.yes === end.no ? true : facts.outcome(end.test);
  if (outcome !== undefined) return [[outcome ? end.yes : end.no, facts]];
  return [true, false].map((taken) => [taken ? end.yes : end.no, facts.given(end.test, taken)]);
}

function applyFacts(block: StepBlock, facts: Facts, linkage: Linkage): void {
  block.items = block.items.flatMap((original) => {
    const step = mapExprs(original, (expr) => facts.simplified(expr)) as Step;
    const idle = step.kind === "set" && step.value.kind === "cell" && step.value.cell === step.cell;
    facts.pass(original, linkage);
    return idle ? [] : [step];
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
  if (op === "jz" && facts.rangeOf(value).min >= 0)
    return { op: "jn", value: facts.simplified(add(value, -1)) };
  const isZero = op === "jn" && value.right.value === -1 && facts.rangeOf(value.left).min >= 0;
  return isZero ? { op: "jz", value: value.left } : { op, value };
}

function pastKnownTests(start: StepBlock, facts: Facts): StepBlock {
  let block = start;
  for (let passed = 0; passed < MOST_TESTS_PASSED && block.items.length === 0; passed++) {
    const exits = exitsOf(block, facts);
    if (exits.length !== 1) break;
    block = exits[0][0];
  }
  return block;
}
