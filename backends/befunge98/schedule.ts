/**
 * Decides which locals live on the stack. Where paths join, all must bring the same stack; a greedy search
 * chooses those stacks. From one join to the next, a beam search finds the cheapest moves.
 */
import { obtain } from "../../ir/obtain.ts";
import type { Cell } from "../../ir/program.ts";
import { edgesOf, predecessorsIn, successorsOf } from "../graph/block.ts";
import type { IrBlock } from "../graph/from-ir.ts";
import { costOf } from "./code.ts";
import { type Machine, type Move, Moves } from "./moves.ts";
import type { Routine } from "./routine.ts";
import { Stack, stackOf, waysBetween, withoutBase } from "./stack.ts";

export interface Goal {
  /** What one step is worth, in bytes. */
  readonly stepPrice: number;
  /** The share of the full search to make. At 0 the first answer stands. */
  readonly effort: number;
}

/** Moves from a block's start, the last one first. */
export interface Path {
  readonly move: Move;
  readonly earlier: Path | undefined;
  readonly cost: number;
}

interface Choice {
  readonly path: Path;
  /** With all that follows, up to the next joins. */
  readonly cost: number;
}

const BEAM = 5;
/** A block this far below a join is treated as one, which bounds the search. */
const TALLEST_TREE = 7;
const DEEPEST_AT_JOIN = 4;
const CELLS_TRIED = 8;
/** Code on an edge needs a block of its own, and a jump to reach it. */
const EDGE_OVERHEAD = "fj;";
/** The search stops after costing this many blocks, which bounds the time that a huge function takes. */
const MOST_TRIALS = 60_000;

export class Schedule {
  readonly start: Stack;
  private readonly empty = new Stack();
  private readonly moves: Moves;
  private readonly atJoin = new Map<IrBlock, Stack>();
  /** The join, or the entry, from which each block is reached. */
  private readonly roots = new Map<IrBlock, IrBlock>();
  private readonly predecessors: (block: IrBlock) => IrBlock[];
  private readonly paths = new Map<IrBlock, Map<Stack, Path[]>>();
  private readonly edges = new Map<Stack, Map<Stack, string[]>>();
  private choices = new Map<IrBlock, Map<Stack, Choice>>();
  private readonly costs = new Map<IrBlock, number>();
  private trials = 0;

  constructor(
    private readonly routine: Routine,
    private readonly machine: Machine,
    private readonly goal: Goal,
  ) {
    const { blocks, inputs, returnCell, live } = routine;
    this.moves = new Moves(machine);
    this.predecessors = predecessorsIn(blocks);
    this.start = this.liveIn(
      blocks[0],
      inputs.reduce((stack, cell) => stack.push(cell), this.empty),
    );
    const heights = new Map<IrBlock, number>();
    for (const block of blocks) {
      const [parent, other] = this.predecessors(block);
      const height = other ? TALLEST_TREE : (heights.get(parent) ?? TALLEST_TREE);
      const follows = height < TALLEST_TREE;
      heights.set(block, follows ? height + 1 : 0);
      this.roots.set(block, follows ? this.rootOf(parent) : block);
      const returns = returnCell && live.before(block).has(returnCell);
      if (parent && !follows) this.atJoin.set(block, returns ? this.empty.push(returnCell) : this.empty);
    }
    if (goal.effort > 0) this.search();
    this.choices = new Map();
  }

  /** The stack with which a block begins, if it does not simply inherit one. */
  stackAtJoin(block: IrBlock): Stack | undefined {
    return this.atJoin.get(block);
  }

  liveIn(block: IrBlock, stack: Stack): Stack {
    const live = this.routine.live.before(block);
    return stack.keeping((cell) => live.has(cell));
  }

  pathThrough(block: IrBlock, stack: Stack): Path {
    return this.choose(block, stack).path;
  }

  /** The code on the way to a join. */
  edgeCode(block: IrBlock, join: IrBlock, stack: Stack, frequency: number): string {
    const { isMain, loops } = this.routine;
    const [whole, to] = [this.liveIn(join, stack), this.atJoin.get(join) as Stack];
    // An edge that runs once, and leads to no return, may leave values under the join's stack.
    const leavesDead = join.end.kind === "halt" || (isMain && !loops.together(block, join));
    let best = { code: "", cost: Infinity };
    for (const from of leavesDead ? [whole, ...withoutBase(whole)] : [whole]) {
      const targets = obtain(this.edges, from, () => new Map<Stack, string[]>());
      for (const code of obtain(targets, to, () => waysBetween(from, to, this.machine.memory))) {
        const cost = this.price(code, frequency);
        if (cost < best.cost) best = { code, cost };
      }
    }
    return best.code;
  }

  private rootOf(block: IrBlock): IrBlock {
    return this.roots.get(block) as IrBlock;
  }

  private price(code: string, frequency: number): number {
    return costOf(code, frequency * this.goal.stepPrice);
  }

  private search(): void {
    const { blocks, loops, returnCell } = this.routine;
    for (const root of new Set(this.roots.values())) this.costs.set(root, this.costFrom(root));
    const hottestFirst = [...loops.bodies].sort((a, b) => b[0].frequency - a[0].frequency);
    for (const region of [...hottestFirst.map(([, body]) => body), blocks]) {
      const joins = [...region].filter((block) => this.atJoin.has(block));
      for (const cell of this.busiestCells(region)) this.tryHolding(cell, joins);
      if (returnCell) this.tryChanges(joins, [(stack) => this.without(stack, returnCell)]);
    }
    for (const join of this.atJoin.keys()) {
      const near = [...this.predecessors(join), join, ...successorsOf(join)];
      for (const cell of this.busiestCells(near)) this.tryHolding(cell, [join]);
      for (const { cell } of (this.atJoin.get(join) as Stack).levels()) {
        this.tryChanges([join], [(stack) => this.without(stack, cell as Cell)]);
      }
      this.tryChanges([join], [(stack) => (stack.depth > 1 ? stack.swap() : stack)]);
    }
  }

  private busiestCells(region: Iterable<IrBlock>): Cell[] {
    const weights = new Map<Cell, number>();
    for (const block of region) {
      const weight = this.price("g", block.frequency);
      for (const { uses, target } of this.routine.operationsOf(block)) {
        for (const cell of [...uses.keys(), ...(target && !target.global ? [target] : [])]) {
          weights.set(cell, (weights.get(cell) ?? 0) + weight * this.machine.memory.load(cell).length);
        }
      }
    }
    const isLiveAtAJoin = (cell: Cell): boolean =>
      [...region].some((block) => this.atJoin.has(block) && this.routine.live.before(block).has(cell));
    const sorted = [...weights].sort((a, b) => b[1] - a[1]).map(([cell]) => cell);
    return sorted
      .slice(0, 8 * CELLS_TRIED)
      .filter(isLiveAtAJoin)
      .slice(0, 2 * CELLS_TRIED);
  }

  private tryHolding(cell: Cell, joins: readonly IrBlock[]): void {
    const lacking = joins.filter((join) => {
      const stack = this.atJoin.get(join) as Stack;
      return this.routine.live.before(join).has(cell) && !stack.find(cell) && stack.depth < DEEPEST_AT_JOIN;
    });
    const at = (height: (depth: number) => number) => (stack: Stack) => {
      const levels = stack.levels();
      const below = levels[height(stack.depth) - 1] ?? this.empty;
      return stackOf(below.push(cell), levels.slice(below.depth));
    };
    const { returnCell } = this.routine;
    this.tryChanges(lacking, [
      (stack) => stack.push(cell),
      (stack) => stack.push(cell, true),
      at((depth) => depth - 1),
      (stack) => at(() => (returnCell && stack.find(returnCell)?.depth) ?? 0)(stack),
    ]);
  }

  private without(stack: Stack, cell: Cell): Stack {
    const others = stack.levels().filter((level) => level.cell !== cell);
    return stackOf(this.empty, others);
  }

  /** Makes the best of the changes to all the joins at once, if it is better than none. */
  private tryChanges(joins: readonly IrBlock[], changes: readonly ((stack: Stack) => Stack)[]): void {
    if (joins.length === 0 || this.trials > this.goal.effort * MOST_TRIALS) return;
    const touched = joins.flatMap((join) => [join, ...this.predecessors(join)]);
    const roots = [...new Set(touched.map((block) => this.rootOf(block)))];
    const total = (costs: readonly number[]): number => costs.reduce((sum, cost) => sum + cost, 0);
    const original = joins.map((join) => this.atJoin.get(join) as Stack);
    const use = (stacks: readonly Stack[]): void => {
      for (const [index, join] of joins.entries()) this.atJoin.set(join, stacks[index]);
    };
    let best = { stacks: original, costs: roots.map((root) => this.costs.get(root) as number) };
    const tried = [original];
    for (const change of changes) {
      const stacks = original.map(change);
      if (tried.some((other) => other.every((stack, index) => stack === stacks[index]))) continue;
      tried.push(stacks);
      use(stacks);
      this.choices = new Map();
      const costs = roots.map((root) => this.costFrom(root));
      if (total(costs) < total(best.costs)) best = { stacks, costs };
    }
    use(best.stacks);
    for (const [index, root] of roots.entries()) this.costs.set(root, best.costs[index]);
  }

  private costFrom(root: IrBlock): number {
    return this.choose(root, this.atJoin.get(root) ?? this.start).cost;
  }

  private choose(block: IrBlock, stack: Stack): Choice {
    const known = obtain(this.choices, block, () => new Map());
    return obtain(known, stack, () => {
      this.trials++;
      const paths = obtain(this.paths, block, () => new Map());
      let best: Choice | undefined;
      for (const path of obtain(paths, stack, () => this.beam(block, stack))) {
        let { cost } = path;
        for (const [next, chance] of edgesOf(block))
          cost += this.costOfEdge(block, next, chance, path.move.stack);
        if (!best || cost < best.cost) best = { path, cost };
      }
      return best as Choice;
    });
  }

  private costOfEdge(block: IrBlock, next: IrBlock, chance: number, stack: Stack): number {
    if (!this.atJoin.has(next)) return this.choose(next, this.liveIn(next, stack)).cost;
    const frequency = block.frequency * chance;
    const code = this.edgeCode(block, next, stack, frequency);
    return this.price(code && block.end.kind === "branch" ? code + EDGE_OVERHEAD : code, frequency);
  }

  private beam(block: IrBlock, start: Stack): Path[] {
    const frequency = block.frequency;
    let paths: (Path | undefined)[] = [undefined];
    for (const operation of this.routine.operationsOf(block)) {
      this.trials++;
      const best = new Map<Stack, Path>();
      for (const earlier of paths) {
        for (const move of this.moves.of(operation, earlier?.move.stack ?? start)) {
          const cost = (earlier?.cost ?? 0) + this.price(move.whole, frequency);
          if (cost < (best.get(move.stack)?.cost ?? Infinity)) best.set(move.stack, { move, earlier, cost });
        }
      }
      paths = [...best.values()];
      if (best.size <= BEAM) continue;
      const ranked = [...best.values()].map((path) => ({
        path,
        cost: path.cost + this.pendingCost(path.move.stack, frequency),
      }));
      paths = ranked
        .sort((a, b) => a.cost - b.cost)
        .slice(0, BEAM)
        .map(({ path }) => path);
    }
    return paths as Path[];
  }

  /** A guess at what the stack will yet cost: a value near the top may never need to be stored. */
  private pendingCost(stack: Stack, frequency: number): number {
    let pendingCost = 0;
    for (let level = stack; level.depth > 0; level = level.pop()) {
      const isNear = stack.depth - level.depth < 2;
      const stored = level.cell ? this.price(this.machine.memory.store(level.cell), frequency) : 0;
      if (level.cell && !level.clean) pendingCost += stored * (isNear ? 0.4 : 1);
      else pendingCost += isNear && level.cell ? -0.3 * stored : this.price("$", frequency);
    }
    return pendingCost;
  }
}
