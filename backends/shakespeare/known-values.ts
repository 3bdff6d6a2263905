/**
 * Constant propagation, for spelling: each number is said in terms of what the characters are sure to hold. Some
 * characters, the keepers, are cast only to hold a number that is often needed.
 */
import { successorsOf } from "../graph/block.ts";
import { flowForward } from "../graph/dataflow.ts";
import { bytesToSay, spell } from "./constants.ts";
import {
  type Block,
  blocksFrom,
  isRole,
  type Known,
  type Line,
  leavesOf,
  newRole,
  type Role,
  roleSetBy,
  testedValues,
  type Value,
  valuesOf,
} from "./script.ts";

/** A place in the cast, an entrance and the rest of a sentence. */
const KEEPER_BYTES = 55;
const MOST_CANDIDATES = 16;
const MOST_KEEPERS = 8;
/** A number is said in terms of the latest few, which keeps the search short in a large cast. */
const MOST_CONSULTED = 12;

function valueSetBy(line: Line, known: Known): number | undefined {
  if (line.kind !== "assign") return undefined;
  if (isRole(line.value)) return known.get(line.value);
  return typeof line.value === "number" ? line.value : undefined;
}

function step(line: Line, known: Map<Role, number>): void {
  const role = roleSetBy(line);
  if (!role) return;
  const value = valueSetBy(line, known);
  known.delete(role);
  if (value !== undefined) known.set(role, value);
}

/** What is certain at the start of each block. */
function knownAtStarts(entry: Block, cast: readonly Role[]): Map<Block, Map<Role, number>> {
  return flowForward<Block, Map<Role, number>>(blocksFrom(entry), new Map(cast.map((role) => [role, 0])), {
    exits(block, before) {
      const known = new Map(before);
      for (const line of block.items) step(line, known);
      return successorsOf(block).map((next) => [next, known]);
    },
    enter: (known) => new Map(known),
    merge: forgetDisputed,
  });
}

/** Gives whether anything was forgotten. */
function forgetDisputed(known: Map<Role, number>, other: Known): boolean {
  const { size } = known;
  for (const role of known.keys()) if (other.get(role) !== known.get(role)) known.delete(role);
  return known.size < size;
}

function consulted(known: Known, keepers: Known = new Map()): Known {
  return new Map([...[...known].filter(([, value]) => value !== 0).slice(-MOST_CONSULTED), ...keepers]);
}

/** The numbers that are worth a character each, at most `room` of them. */
function numbersToKeep(entry: Block, cast: readonly Role[], room: number): number[] {
  const uses = new Map<string, { readonly number: number; bytes: number; count: number }>();
  const note = (values: readonly Value[], known: Known): void => {
    for (const number of values.flatMap(leavesOf)) {
      if (typeof number !== "number") continue;
      const bytes = bytesToSay(number, consulted(known));
      const key = `${number} ${bytes}`;
      uses.set(key, { number, bytes, count: (uses.get(key)?.count ?? 0) + 1 });
    }
  };
  for (const [block, known] of knownAtStarts(entry, cast)) {
    for (const line of block.items) {
      if (line.kind !== "assign" || known.get(line.role) !== line.value) note(valuesOf(line), known);
      step(line, known);
    }
    note(testedValues(block), known);
  }
  const costliest = [...uses.values()].sort((a, b) => b.bytes * b.count - a.bytes * a.count).slice(0, 200);
  const candidates = [...new Set([8, 16, 32, 64, ...costliest.map(({ number }) => number)])].slice(
    0,
    MOST_CANDIDATES,
  );
  const keepers = candidates.map((candidate) => {
    const known = new Map([[newRole(), candidate]]);
    const lengths = costliest.map((use) => bytesToSay(use.number, known));
    return { candidate, lengths, cost: bytesToSay(candidate) + KEEPER_BYTES };
  });
  const kept: number[] = [];
  while (kept.length < Math.min(room, MOST_KEEPERS)) {
    const offers = keepers.map(({ candidate, lengths, cost }) => {
      const bytes = costliest.map((use, index) => Math.min(use.bytes, lengths[index]));
      const saved = costliest.reduce((sum, use, index) => sum + (use.bytes - bytes[index]) * use.count, 0);
      return { candidate, bytes, gain: saved - cost };
    });
    const best = offers.reduce((a, b) => (b.gain > a.gain ? b : a));
    if (best.gain <= 0) break;
    kept.push(best.candidate);
    costliest.forEach((use, index) => {
      use.bytes = best.bytes[index];
    });
  }
  return kept.sort((a, b) => Math.abs(a) - Math.abs(b));
}

/** Spells every line, and drops those that change nothing. Gives the new characters, at most `room`. */
export function spellNumbers(entry: Block, cast: readonly Role[], room: number): Role[] {
  const keepers = new Map<Role, number>();
  const opening = numbersToKeep(entry, cast, room).map((number): Line => {
    const [role, value] = [newRole(`always ${number}`), spell(number, keepers)];
    keepers.set(role, number);
    return { kind: "assign", role, value, at: entry.items[0]?.at ?? entry.end.at };
  });
  const starts = knownAtStarts(entry, cast);
  for (const block of blocksFrom(entry)) {
    const known = starts.get(block) as Map<Role, number>;
    block.items = block.items.flatMap((line) => {
      const set = valueSetBy(line, known);
      if (set !== undefined && line.kind === "assign" && known.get(line.role) === set) return [];
      const spelt = "value" in line ? { ...line, value: spell(line.value, consulted(known, keepers)) } : line;
      step(line, known);
      return [spelt];
    });
    const { end } = block;
    if (end.kind === "branch" && end.test)
      block.end = { ...end, test: { ...end.test, known: consulted(known, keepers) } };
  }
  entry.items.unshift(...opening);
  return [...keepers.keys()];
}
