/** A play cannot go to a computed place, so a call leaves its number, and a return asks which it was. */
import { obtain } from "../../ir/obtain.ts";
import { newBlock, setJump } from "../graph/block.ts";
import { destination } from "../graph/threading.ts";
import { cheapestNumbers } from "./constants.ts";
import { type Block, blocksFrom, type Call, newRole, type Role, type Routine, test } from "./script.ts";

interface Site extends Call {
  readonly from: Block;
  readonly to: Block;
}

/** "Less than" needs a goto and a scene more than a row of "equal" does. */
const HALVING_BYTES = 70;

/** Each routine's calls. */
export function callsIn(blocks: readonly Block[]): Map<Routine, Site[]> {
  const calls = new Map<Routine, Site[]>();
  for (const from of blocks) {
    const { end } = from;
    if (end.kind === "call")
      obtain(calls, end.callee.routine, () => []).push({ ...end.callee, from, to: end.to });
  }
  return calls;
}

export function routineLeftBy({ end }: Block): Routine | undefined {
  return end.kind === "return" ? end.from?.routine : undefined;
}

/**
 * A routine with one call becomes part of its caller. The other calls get their numbers, in a role of the
 * routine's own; or on a stack, if it recurses or `stacked` says so. The more frequent call has the lower number.
 */
export function numberCalls(entry: Block, stacked: boolean): void {
  const blocks = blocksFrom(entry);
  const calls = callsIn(blocks);
  const stack = newRole(undefined, "calls");
  for (const [routine, sites] of calls) {
    if (sites.length === 1) {
      setJump(sites[0].from, routine.entry);
      continue;
    }
    const role = stacked || routine.recursive ? stack : newRole();
    const numbers = cheapestNumbers(sites.length).sort((a, b) => a - b);
    routine.caller = role;
    for (const [index, { from, to }] of sites
      .toSorted((a, b) => b.from.frequency - a.from.frequency)
      .entries()) {
      const [number, { at }] = [numbers[index], from.end];
      from.items.push({ kind: role === stack ? "remember" : "assign", role, value: number, at });
      from.end = { kind: "call", callee: { routine, number }, to, at };
    }
  }
  for (const block of blocks) {
    const routine = routineLeftBy(block);
    if (routine?.caller === stack) block.items.push({ kind: "recall", role: stack, at: block.end.at });
    if (routine && !routine.caller) setJump(block, (calls.get(routine) as Site[])[0].to);
  }
}

/** Turns calls and returns into jumps. Gives the name of the routine that starts at each block. */
export function resolveCalls(entry: Block, price: number): Map<Block, string> {
  const blocks = blocksFrom(entry);
  const calls = callsIn(blocks);
  for (const [routine, sites] of calls) for (const { from } of sites) setJump(from, routine.entry);
  for (const block of blocks) {
    const routine = routineLeftBy(block);
    if (!routine) continue;
    const sites = (calls.get(routine) as Site[]).toSorted(
      (a, b) => (a.number as number) - (b.number as number),
    );
    setJump(block, dispatch(sites, routine.caller as Role, block, price));
  }
  return new Map([...calls.keys()].map(({ entry: start, name }) => [destination(start), name]));
}

/** Asks for each site in turn, or first halves them where the steps that this saves are worth its bytes. */
function dispatch(sites: readonly Site[], caller: Role, exit: Block, price: number): Block {
  if (sites.length === 1) return sites[0].to;
  const runsOf = (some: readonly Site[]): number => some.reduce((sum, { from }) => sum + from.frequency, 0);
  const total = runsOf(sites);
  // The later half is spared a question and a goto for each of the earlier, and all ask one more.
  const half = sites.length >> 1;
  const saved = 2 * half * runsOf(sites.slice(half)) - 2 * total;
  const count = sites.length > 64 || saved * price > HALVING_BYTES ? half : 1;
  const [yes, no] = [sites.slice(0, count), sites.slice(count)].map((part) =>
    dispatch(part, caller, exit, price),
  );
  const question =
    count === 1
      ? test(caller, "eq", sites[0].number as number)
      : test(caller, "lt", sites[count].number as number);
  const { at } = exit.end;
  const chance = runsOf(sites.slice(0, count)) / total || 0;
  return { ...newBlock<Block>(at, total), end: { kind: "branch", test: question, yes, no, chance, at } };
}
