/** The two dataflow solvers: liveness, which runs backwards, and any analysis that runs forwards. */
import { obtain } from "../../ir/obtain.ts";
import { type AnyBlock, type ItemOf, successorsOf } from "./block.ts";

/** Each changes the variables that are live after something into those that are live before it. */
export interface Transfer<B extends AnyBlock, Variable> {
  item(item: ItemOf<B>, live: Set<Variable>): void;
  /** `before` is for an end that leads somewhere other than its successors, as a call does. */
  end(block: B, live: Set<Variable>, before: (block: B) => ReadonlySet<Variable>): void;
}

export class Liveness<B extends AnyBlock, Variable> {
  private readonly atStart = new Map<B, ReadonlySet<Variable>>();

  constructor(
    blocks: readonly B[],
    readonly transfer: Transfer<B, Variable>,
  ) {
    const dependents = new Map<B, Set<B>>();
    const waiting = new Set(blocks.toReversed());
    for (const block of waiting) {
      waiting.delete(block);
      const live = this.beforeEnd(block, (other) => {
        obtain(dependents, other, () => new Set()).add(block);
        return this.before(other);
      });
      for (let index = block.items.length - 1; index >= 0; index--) transfer.item(block.items[index], live);
      if (live.size === this.before(block).size) continue;
      this.atStart.set(block, live);
      for (const dependent of dependents.get(block) ?? []) waiting.add(dependent);
    }
  }

  before(block: B): ReadonlySet<Variable> {
    return obtain(this.atStart, block, () => new Set());
  }

  /** A new set, of what the block's successors need. */
  after(block: B, before = (next: B) => this.before(next)): Set<Variable> {
    const live = new Set<Variable>();
    for (const next of successorsOf(block)) for (const variable of before(next)) live.add(variable);
    return live;
  }

  /** A new set, of what is live after the block's last item. */
  beforeEnd(block: B, before = (next: B) => this.before(next)): Set<Variable> {
    const live = this.after(block, before);
    this.transfer.end(block, live, before);
    return live;
  }

  /** Visits the block's items from last to first, each with what is live after it. Drops those that are refused. */
  sweep(block: B, keep: (item: ItemOf<B>, live: ReadonlySet<Variable>) => boolean): void {
    const live = this.beforeEnd(block);
    const kept = block.items.toReversed().filter((item) => {
      if (!keep(item, live)) return false;
      this.transfer.item(item, live);
      return true;
    });
    block.items = kept.reverse();
  }
}

export interface ForwardAnalysis<B, State> {
  /** The successors that can be reached, each with its state. The state given must not be changed. */
  exits(block: B, state: State): Iterable<readonly [B, State]>;
  /** The state with which a block is first reached, as a copy that `merge` may change. */
  enter(arriving: State, block: B): State;
  /** Lets another way in change the state, and says whether it did. */
  merge(state: State, arriving: State, closesLoop: boolean): boolean;
}

/** The state at the start of each block that can be reached. Takes the blocks in reverse postorder. */
export function flowForward<B, State>(
  blocks: readonly B[],
  start: State,
  analysis: ForwardAnalysis<B, State>,
): Map<B, State> {
  const places = new Map(blocks.map((block, index) => [block, index]));
  const states = new Map([[blocks[0], start]]);
  const waiting = new Set([blocks[0]]);
  while (waiting.size > 0) {
    for (const [place, block] of blocks.entries()) {
      if (!waiting.delete(block)) continue;
      for (const [next, arriving] of analysis.exits(block, states.get(block) as State)) {
        const state = states.get(next);
        if (!state) states.set(next, analysis.enter(arriving, next));
        if (!state || analysis.merge(state, arriving, (places.get(next) as number) <= place))
          waiting.add(next);
      }
    }
  }
  return states;
}
