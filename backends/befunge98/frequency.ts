/** Guesses at how often blocks run. They steer choices, and never change what a program does. */
import type { BasicBlock } from "../../ir/analysis/flow-graph.ts";
import type { Expr } from "../../ir/program.ts";

const LEAVING_A_LOOP = 0.2;
const ROUNDS = 120;
/** Cold code is still worth a little care. */
const LEAST_FREQUENCY = 0.01;

export interface Frequencies {
  /** For each block, how often it runs in one call. */
  readonly runs: readonly number[];
  /** For each block that branches, how likely `yes` is. */
  readonly chances: readonly number[];
  /** The blocks of each loop, smaller loops first. */
  readonly loops: readonly ReadonlySet<BasicBlock>[];
}

export function frequenciesOf(blocks: readonly BasicBlock[]): Frequencies {
  const loops = blocks.flatMap((head) => loopAt(head) ?? []).sort((a, b) => a.size - b.size);
  const innermost = new Map<BasicBlock, ReadonlySet<BasicBlock>>();
  for (const loop of loops.toReversed()) for (const block of loop) innermost.set(block, loop);
  const chances = blocks.map((block) => chanceOf(block, innermost.get(block), loops));
  const runs = blocks.map(() => 0);
  for (let round = loops.length > 0 ? ROUNDS : 1; round > 0; round--) {
    for (const block of blocks) {
      let total = block.index === 0 ? 1 : 0;
      for (const { index, end } of block.predecessors) {
        const chance = chances[index];
        total += runs[index] * (end.kind === "branch" && end.no === block ? 1 - chance : chance);
      }
      runs[block.index] = total;
    }
  }
  return { runs: runs.map((count) => Math.max(count, LEAST_FREQUENCY)), chances, loops };
}

function loopAt(head: BasicBlock): Set<BasicBlock> | undefined {
  const latches = head.predecessors.filter((block) => block.index >= head.index);
  if (latches.length === 0) return undefined;
  const loop = new Set([head, ...latches]);
  for (const block of loop) {
    if (block === head) continue;
    for (const earlier of block.predecessors) if (earlier.index > head.index) loop.add(earlier);
  }
  return loop;
}

function chanceOf(
  block: BasicBlock,
  loop: ReadonlySet<BasicBlock> | undefined,
  loops: Frequencies["loops"],
): number {
  const { end } = block;
  if (end.kind !== "branch") return 1;
  const { yes, no } = end;
  if (isFailure(yes) !== isFailure(no)) return isFailure(yes) ? LEAST_FREQUENCY : 1 - LEAST_FREQUENCY;
  if (end.condition.chance !== undefined) return end.condition.chance;
  if (loop && loop.has(yes) !== loop.has(no)) return loop.has(no) ? LEAVING_A_LOOP : 1 - LEAVING_A_LOOP;
  const [toYes, toNo] = [yes, no].map((next) => loops.some((other) => other.has(next) && !other.has(block)));
  if (toYes !== toNo) return toYes ? 1 - LEAVING_A_LOOP : LEAVING_A_LOOP;
  return chanceOfTruth(end.condition);
}

function isFailure({ statements, end }: BasicBlock): boolean {
  const last = statements.at(-1);
  const ending = last?.kind === "call" ? last.callee.body.at(-1) : end;
  return end.kind === "halt" && ending?.kind === "halt" && ending.failed === true;
}

function chanceOfTruth(condition: Expr): number {
  if (condition.kind !== "binary") return 0.5;
  const { op, right } = condition;
  if (op === "eq" || op === "ne") return op === "eq" ? 0.3 : 0.7;
  if (right.kind !== "const" || right.value > 1) return 0.5;
  return op === "lt" || op === "le" ? 0.25 : 0.75;
}
