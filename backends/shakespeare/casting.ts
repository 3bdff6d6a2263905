/**
 * Register allocation: gives the roles to as few characters as it can. Roles that are copied to each other, or spoken to one after
 * the other, go together first: that saves a sentence or a stage direction.
 */
import { obtain } from "../../ir/obtain.ts";
import { successorsOf } from "../graph/block.ts";
import { routineLeftBy } from "./calls.ts";
import { isDead, liveRoles, TooManyRoles } from "./live-roles.ts";
import { type Block, blocksFrom, isRole, type Line, mapRoles, type Role, roleSetBy } from "./script.ts";

/** About how many bytes it saves to put two roles together, for each time that they meet, and what steps. */
const SAVING = { copy: 45, next: 20, nextButOne: 8 };
const STEPS_PER_BYTE = 1 / 20;

/** Drops the lines whose values nobody wants. Gives the cast, or throws `TooManyRoles` if it is larger than `most`. */
export function cast(entry: Block, most: number, price: number): Role[] {
  const blocks = blocksFrom(entry);
  const graph = new InterferenceGraph();
  const liveness = liveRoles(blocks, most);
  for (const block of blocks) {
    liveness.sweep(block, (line, live) => {
      if (isDead(line, live)) return false;
      const set = roleSetBy(line);
      const source = line.kind === "assign" ? line.value : undefined;
      if (line.kind !== "ask") graph.partOf(line.role);
      for (const other of live) if (set && other !== set && other !== source) graph.addConflict(set, other);
      return true;
    });
    for (const role of liveness.before(block)) graph.partOf(role);
  }
  for (const [a, b] of affinities(blocks, price)) graph.join(a, b);
  const characters = graph.joinRemaining(most);
  for (const block of blocks) recast(block, (role) => graph.partOf(role).character);
  return characters;
}

/** Pairs of roles, those that gain most from one character first. */
function affinities(blocks: readonly Block[], price: number): [Role, Role][] {
  const savings = new Map<Role, Map<Role, number>>();
  let weight = 1;
  const note = (a: Role | undefined, b: Role | undefined, saving: number): void => {
    if (!a || !b || a === b) return;
    const [first, second] = savings.get(b)?.has(a) ? [b, a] : [a, b];
    const row = obtain(savings, first, () => new Map<Role, number>());
    row.set(second, (row.get(second) ?? 0) + saving * weight);
  };
  const listeners = new Map(blocks.map((block) => [block, listenersOf(block)]));
  for (const [block, order] of listeners) {
    weight = 1 + block.frequency * price * STEPS_PER_BYTE;
    for (const line of block.items) {
      if (line.kind === "assign" && isRole(line.value)) note(line.role, line.value, SAVING.copy);
    }
    order.forEach((role, index) => {
      note(role, order[index + 1], SAVING.next);
      note(role, order[index + 2], SAVING.nextButOne);
    });
    for (const next of successorsOf(block)) note(order.at(-1), listeners.get(next)?.[0], SAVING.nextButOne);
  }
  const pairs = [...savings].flatMap(([a, row]) => [...row].map(([b, saving]) => ({ a, b, saving })));
  return pairs.sort((x, y) => y.saving - x.saving).map(({ a, b }) => [a, b]);
}

function listenersOf({ items: lines }: Block): Role[] {
  const roles = lines.flatMap((line) => (line.kind === "ask" ? [] : [line.role]));
  return roles.filter((role, index) => role !== roles[index - 1]);
}

function recast(block: Block, characterOf: (role: Role) => Role): void {
  block.items = block.items.flatMap((line): Line[] => {
    if (line.kind === "ask") return [line];
    const role = characterOf(line.role);
    if (!("value" in line)) return [{ ...line, role }];
    const value = mapRoles(line.value, characterOf);
    return line.kind === "assign" && value === role ? [] : [{ ...line, role, value }];
  });
  const { end } = block;
  const routine = routineLeftBy(block);
  if (routine?.caller) routine.caller = characterOf(routine.caller);
  if (end.kind !== "branch" || !end.test) return;
  const [left, right] = [end.test.left, end.test.right].map((value) => mapRoles(value, characterOf));
  block.end = { ...end, test: { ...end.test, left, right } };
}

/** The roles that one character plays. */
interface Part {
  readonly roles: Role[];
  readonly conflicts: Set<Part>;
  readonly character: Role & { readonly names: string[] };
}

class InterferenceGraph {
  private readonly parts = new Map<Role, Part>();

  partOf(role: Role): Part {
    return obtain(this.parts, role, () => ({
      roles: [role],
      conflicts: new Set<Part>(),
      character: { names: [...role.names], stack: role.stack },
    }));
  }

  addConflict(a: Role, b: Role): void {
    this.partOf(a).conflicts.add(this.partOf(b));
    this.partOf(b).conflicts.add(this.partOf(a));
  }

  /** Gives the two roles to one character, if they can share. */
  join(a: Role, b: Role): boolean {
    const [small, large] = [this.partOf(a), this.partOf(b)].sort((x, y) => x.roles.length - y.roles.length);
    const stacks = [small.character.stack, large.character.stack];
    if (
      small === large ||
      large.conflicts.has(small) ||
      (stacks.includes("own") && !stacks.includes(undefined))
    ) {
      return false;
    }
    large.character.stack ??= small.character.stack;
    for (const role of small.roles) {
      large.roles.push(role);
      large.character.names.push(...role.names);
      this.parts.set(role, large);
    }
    for (const other of small.conflicts) {
      other.conflicts.delete(small);
      other.conflicts.add(large);
      large.conflicts.add(other);
    }
    return true;
  }

  joinRemaining(most: number): Role[] {
    const leads: Role[] = [];
    for (const { roles } of new Set(this.parts.values())) {
      if (!leads.some((lead) => this.join(lead, roles[0]))) leads.push(roles[0]);
      if (leads.length > most) throw new TooManyRoles();
    }
    return leads.map((lead) => this.partOf(lead).character);
  }
}
