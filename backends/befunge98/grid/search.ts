/** Simulated annealing over plans. The effort is a count, not a time, so the result does not depend on the machine. */
import type { Goal } from "../schedule.ts";
import type { Node } from "./nodes.ts";
import { pack } from "./pack.ts";
import { Mutator, Plan } from "./plan.ts";
import { sketch } from "./sketch.ts";

const TRIES_PER_BLOCK = 250;
/** The most blocks to lay out, over all tries. */
const MOST_WORK = 200_000;
/** In bytes. */
const FIRST_TEMPERATURE = 3;
const LAST_TEMPERATURE = 0.5;

/** What a cell beyond the bounds costs, in bytes. */
const EXCESS_PRICE = 8;

/** `excessOf` counts the cells by which rows of these widths pass their bounds. */
export function findPlan(
  nodes: readonly Node[],
  goal: Goal,
  excessOf?: (widths: readonly number[]) => number,
): Plan {
  const costOf = (plan: Plan): number => {
    const { bytes, steps, blanks, widths } = pack(sketch(nodes, plan), 0);
    return bytes + (steps + blanks) * goal.stepPrice + EXCESS_PRICE * (excessOf?.(widths) ?? 0);
  };
  const mutator = new Mutator(nodes);
  const best = mutator.firstPlan();
  if (goal.effort === 0) return best;
  let [current, trial] = [new Plan(nodes.length), new Plan(nodes.length)];
  current.copy(best);
  let cost = costOf(best);
  let bestCost = cost;
  const tries = goal.effort * Math.min(TRIES_PER_BLOCK * (nodes.length - 0.9), MOST_WORK / nodes.length);
  for (let done = 0; done < tries; done++) {
    const temperature = FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE) ** (done / tries);
    trial.copy(current);
    mutator.mutate(trial);
    const trialCost = costOf(trial);
    if (trialCost > cost - temperature * Math.log(mutator.random())) continue;
    [current, trial] = [trial, current];
    cost = trialCost;
    if (cost >= bestCost) continue;
    bestCost = cost;
    best.copy(current);
  }
  return best;
}
