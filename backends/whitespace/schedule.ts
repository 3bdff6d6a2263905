/**
 * Instructions for a routine, given which cells live on the stack. Where edges meet, the stack has one
 * layout, and each edge brings it about. Only the top two values can be replaced cheaply, so a loop's layout
 * has the cells that it changes on top.
 */
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Func } from "../../ir/program.ts";
import { edgesOf, newBlock, setJump } from "../graph/block.ts";
import { type CodeBlock, type Instruction, LABELLED_BYTES, totalBytes } from "./code.ts";
import { OperationWriter } from "./operations.ts";
import type { BlockPlan, Plan } from "./plan.ts";
import { type OperationBlock, valuesOf } from "./routine.ts";
import { type Slot, Stack } from "./stack.ts";

export interface Placement {
  readonly onStack: ReadonlySet<Cell>;
  /** The loops that have their changing cells in the opposite order. */
  readonly reversed: ReadonlySet<BlockPlan>;
}

export interface Schedule {
  readonly placement: Placement;
  readonly entry: CodeBlock;
  /** In bytes, with steps at their price. */
  readonly cost: number;
  /** The loops for which `reversed` matters. */
  readonly reversible: readonly BlockPlan[];
}

export interface ScheduleOptions {
  readonly price: number;
  readonly entryOf: (func: Func) => CodeBlock;
}

interface Arrival {
  /** Takes the edge's instructions. */
  readonly code: CodeBlock;
  readonly slots: readonly Slot[];
  /** The edge is on no cycle and leads to no return, so it may leave dead values under the layout. */
  readonly leavesDead: boolean;
  /** Instructions here need a block of their own. */
  readonly apart: boolean;
}

/** The stacks of this many of a block's likeliest predecessors are tried as its layout. */
const ARRIVALS_TRIED = 3;

export function schedule(plan: Plan, placement: Placement, options: ScheduleOptions): Schedule {
  return new Scheduler(plan, placement, options).run();
}

class Scheduler {
  private readonly code = new Map<OperationBlock, CodeBlock>();
  private readonly arrivals = new Map<OperationBlock, Arrival[]>();
  private readonly layouts = new Map<OperationBlock, readonly Slot[]>();
  private readonly reversible = new Set<BlockPlan>();
  private readonly edges: CodeBlock[] = [];
  private cost = 0;

  constructor(
    private readonly plan: Plan,
    private readonly placement: Placement,
    private readonly options: ScheduleOptions,
  ) {}

  run(): Schedule {
    const { plan, placement } = this;
    for (const block of plan.blocks) this.block(block);
    for (const { items, frequency } of [...this.code.values(), ...this.edges]) {
      this.cost += this.costOf(items, frequency);
    }
    const entry = this.codeFor(plan.blocks[0].block);
    return { placement, entry, cost: this.cost, reversible: [...this.reversible] };
  }

  private costOf(code: readonly Instruction[], frequency: number): number {
    return code.length === 0 ? 0 : totalBytes(code) + code.length * this.options.price * frequency;
  }

  private codeFor(block: OperationBlock): CodeBlock {
    return obtain(this.code, block, () => newBlock(block.end.at, block.frequency));
  }

  private block(plan: BlockPlan): void {
    const { block, liveBefore } = plan;
    const { onStack } = this.placement;
    const code = this.codeFor(block);
    const arrivals = this.arrivals.get(block);
    const layout = arrivals ? this.layoutFor(plan, arrivals) : needed(this.plan.func.params, liveBefore);
    this.layouts.set(block, layout);
    for (const arrival of arrivals ?? []) this.connect(arrival, layout);
    const stack = new Stack([...layout], code.items, (block.items[0] ?? block.end).at);
    if (!arrivals)
      for (const param of layout.toReversed()) if (param && !onStack.has(param)) stack.spill(param);
    const writer = new OperationWriter(stack, plan, onStack, this.options.entryOf);
    for (const operation of plan.operations) writer.operation(operation);
    const { end } = block;
    stack.at = end.at;
    const [value] = valuesOf(block);
    if (value) writer.last(value);
    if (end.kind === "branch") {
      stack.slots.pop();
      const [yes, no] = edgesOf(block).map(([next, chance]) => {
        const edge: CodeBlock = newBlock(end.at, block.frequency * chance);
        this.edges.push(edge);
        this.leave(block, next, edge, stack.slots);
        return edge;
      });
      code.end = { kind: "branch", test: end.test.op, chance: end.chance, yes, no, at: end.at };
    } else if (end.kind === "jump") {
      this.leave(block, end.to, code, stack.slots);
    } else {
      if (value) stack.slide(stack.slots.length - 1);
      else if (end.kind === "return") stack.discard(stack.slots.length);
      code.end = end.kind === "halt" ? end : { kind: "return", at: end.at };
    }
  }

  private leave(from: OperationBlock, to: OperationBlock, code: CodeBlock, slots: readonly Slot[]): void {
    setJump(code, this.codeFor(to), from.end.at);
    const arrival = {
      code,
      slots: needed(slots, this.plan.live.before(to)),
      leavesDead: to.end.kind === "halt" || (this.plan.isMain && !this.plan.loops.together(from, to)),
      apart: from.end.kind === "branch",
    };
    const layout = this.layouts.get(to);
    if (layout) this.connect(arrival, layout);
    else obtain(this.arrivals, to, () => []).push(arrival);
  }

  private connect(arrival: Arrival, layout: readonly Slot[]): void {
    const { code } = arrival;
    const [slots, target] = arrival.leavesDead ? this.aligned(arrival, layout) : [arrival.slots, layout];
    if (fits(slots, target)) return;
    new Stack([...slots], code.items, code.end.at).arrange(target);
    if (arrival.apart) this.cost += this.detour(code);
  }

  /** What an edge's own block costs: a label, and half of the time a jump too. */
  private detour({ frequency }: CodeBlock): number {
    return LABELLED_BYTES + (this.options.price * frequency) / 2;
  }

  /** The cheapest depth at which to build the layout, as the stack and the layout from there up. */
  private aligned(arrival: Arrival, layout: readonly Slot[]): [readonly Slot[], readonly Slot[]] {
    const { slots } = arrival;
    const first = slots.findIndex(Boolean);
    if (first < 0) return [[], layout];
    const bases = new Set([first, Math.max(0, slots.length - layout.length), slots.length]);
    const targets = [...bases].map((base) => [...new Array<Slot>(base).fill(undefined), ...layout]);
    return [slots, cheapest(targets, (target) => this.arrangingCost(arrival, slots, target))];
  }

  private arrangingCost(arrival: Arrival, slots: readonly Slot[], layout: readonly Slot[]): number {
    if (fits(slots, layout)) return 0;
    const stack = new Stack([...slots], [], arrival.code.end.at);
    stack.arrange(layout);
    return this.costOf(stack.code, arrival.code.frequency) + (arrival.apart ? this.detour(arrival.code) : 0);
  }

  private layoutFor(plan: BlockPlan, arrivals: readonly Arrival[]): readonly Slot[] {
    const leavesDead = arrivals.every((arrival) => arrival.leavesDead);
    const start = ({ slots }: Arrival): readonly Slot[] => (leavesDead ? withoutLeadingDead(slots) : slots);
    if (arrivals.length === 1 && !plan.changing) return start(arrivals[0]);
    const likeliest = arrivals.toSorted((a, b) => b.code.frequency - a.code.frequency);
    const candidates: (readonly Slot[])[] = [];
    for (const arrival of likeliest.slice(0, ARRIVALS_TRIED)) {
      const slots = start(arrival);
      const trimmed = withoutTrailingDead(slots);
      const slid = [...withoutTrailingDead(trimmed.slice(0, -1)), ...trimmed.slice(-1)];
      for (const variant of plan.changing ? [trimmed, slid] : [slid, trimmed, slots]) {
        const layout = plan.changing ? this.forLoop(plan, plan.changing, variant) : variant;
        if (!candidates.some((other) => fits(other, layout) && fits(layout, other))) candidates.push(layout);
      }
    }
    const removal = this.costOf([{ op: "discard", at: plan.block.end.at }], plan.block.frequency);
    const deadPrice = plan.changing || !plan.cleansUp ? 0.5 : removal;
    return cheapest(candidates, (layout) => {
      let cost = deadPrice * layout.filter((slot) => !slot).length;
      for (const arrival of arrivals) {
        const [slots, target] = arrival.leavesDead ? this.aligned(arrival, layout) : [arrival.slots, layout];
        cost += this.arrangingCost(arrival, slots, target);
      }
      return cost;
    });
  }

  private forLoop(plan: BlockPlan, changing: ReadonlySet<Cell>, slots: readonly Slot[]): Slot[] {
    const changes = (slot: Slot): boolean => slot !== undefined && changing.has(slot);
    const top = slots.filter(changes);
    if (top.length > 1) this.reversible.add(plan);
    if (this.placement.reversed.has(plan)) top.reverse();
    const below = slots.slice(0, -2).map((slot) => (changes(slot) ? undefined : slot));
    return [...withoutTrailingDead([...below, ...slots.slice(-2).filter((slot) => !changes(slot))]), ...top];
  }
}

function needed(slots: readonly Slot[], live: ReadonlySet<Cell>): Slot[] {
  return slots.map((slot) => (slot && live.has(slot) ? slot : undefined));
}

function fits(slots: readonly Slot[], layout: readonly Slot[]): boolean {
  return slots.length === layout.length && layout.every((slot, index) => !slot || slot === slots[index]);
}

function withoutLeadingDead(slots: readonly Slot[]): readonly Slot[] {
  const first = slots.findIndex(Boolean);
  return first < 0 ? [] : slots.slice(first);
}

function withoutTrailingDead(slots: readonly Slot[]): readonly Slot[] {
  return slots.slice(0, slots.findLastIndex(Boolean) + 1);
}

function cheapest<Choice>(choices: readonly Choice[], costOf: (choice: Choice) => number): Choice {
  if (choices.length === 1) return choices[0];
  const costs = choices.map(costOf);
  return choices[costs.indexOf(Math.min(...costs))];
}
