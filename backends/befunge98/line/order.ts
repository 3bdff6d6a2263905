/** The order of the blocks in the line: source order, improved by moving runs of blocks beside their jumps. */
import { successorsOf } from "../../graph/block.ts";
import type { CodeBlock } from "../code.ts";
import type { JumpPlanner } from "./jumps.ts";

/** The search sees this many blocks at a time, so its time grows only as the program does. */
const WINDOW = 32;
const TRIES_PER_WINDOW = 200;
/** Over all the windows. */
const MOST_TRIES = 12_000;

/** The first block stays first. */
export function orderBlocks(blocks: readonly CodeBlock[], planner: JumpPlanner, effort: number): CodeBlock[] {
  const order = [...blocks];
  const stride = (WINDOW * 3) / 4;
  const tries = Math.floor(effort * Math.min(TRIES_PER_WINDOW, (MOST_TRIES * stride) / order.length));
  for (let start = 0; tries > 0 && (start === 0 || start + WINDOW - stride < order.length); start += stride) {
    const window = improved(order.slice(start, start + WINDOW), order[start + WINDOW], planner, tries);
    order.splice(start, window.length, ...window);
  }
  return order;
}

function improved(
  start: CodeBlock[],
  after: CodeBlock | undefined,
  planner: JumpPlanner,
  tries: number,
): CodeBlock[] {
  let order = start;
  let plan = planner.plan(order, after);
  for (let left = tries, before: unknown; left > 0 && before !== plan; ) {
    before = plan;
    for (const { from, to } of plan.jumps.toSorted((a, b) => b.taken - a.taken)) {
      for (const trial of left > 0 ? waysToJoin(order, order.indexOf(from), order.indexOf(to)) : []) {
        const other = planner.plan(trial, after);
        left--;
        if (other.cost < plan.cost - 1e-6) [order, plan] = [trial, other];
      }
    }
  }
  return order;
}

/** Orders in which the block at `to` comes straight after that at `from`. */
function waysToJoin(order: readonly CodeBlock[], from: number, to: number): CodeBlock[][] {
  if (to <= 0 || to === from || to === from + 1) return [];
  const runsOn = (place: number): boolean => successorsOf(order[place]).includes(order[place + 1]);
  let [first, last] = [from, to];
  while (first > 1 && first - 1 !== to && runsOn(first - 1)) first--;
  while (last + 1 !== from && last + 1 < order.length && runsOn(last)) last++;
  const moved = (start: number, end: number, before: number): CodeBlock[] => {
    const run = order.slice(start, end + 1);
    const rest = order.toSpliced(start, run.length);
    return rest.toSpliced(before > start ? before - run.length : before, 0, ...run);
  };
  return [
    ...[...new Set([to, last])].map((end) => moved(to, end, from + 1)),
    ...[...new Set(from > 0 ? [from, first] : [])].map((start) => moved(start, from, to)),
  ];
}
