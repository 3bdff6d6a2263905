/**
 * Decides which locals live on the stack. Where paths join, all must bring the same stack; a greedy search
 * chooses those stacks. From one join to the next, a beam search finds the cheapest moves.
 */
import { type BasicBlock, successorsOf } from "../../ir/analysis/flow-graph.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell } from "../../ir/program.ts";
import { stepsOf } from "./code.ts";
import { type Machine, type Move, Moves } from "./moves.ts";
import type { Routine } from "./routine.ts";
import { Stack, waysBetween } from "./stack.ts";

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
const EDGE_OVERHEAD = "v>>";
/** The search stops after costing this many blocks, which bounds the time that a huge function takes. */
const MOST_TRIALS = 60_000;

export class Schedule {
  readonly start: Stack;
  private readonly empty = new Stack();
  private readonly moves: Moves;
  private readonly atJoin = new Map<BasicBlock, Stack>();
  /** The join, or the entry, from which each block is reached. */
  private readonly roots: BasicBlock[] = [];
  private readonly paths: Map<Stack, Path[]>[];
  private readonly edges = new Map<Stack, Map<Stack, string[]>>();
  private choices = new Map<BasicBlock, Map<Stack, Choice>>();
  private readonly costs = new Map<BasicBlock, number>();
  private trials = 0;

  /** `calls` is how often the routine runs. */
  constructor(
    private readonly routine: Routine,
    private readonly calls: number,
    private readonly machine: Machine,
    private readonly goal: Goal,
  ) {
    const { blocks, inputs, returnCell, live } = routine;
    this.moves = new Moves(machine);
    this.paths = blocks.map(() => new Map());
    this.start = this.liveIn(
      blocks[0],
      inputs.reduce((stack, cell) => stack.push(cell), this.empty),
    );
    const heights: number[] = [];
    for (const block of blocks) {
      const [parent, other] = block.predecessors;
      const follows = parent && !other && parent.index < block.index && heights[parent.index] < TALLEST_TREE;
      heights[block.index] = follows ? heights[parent.index] + 1 : 0;
      this.roots[block.index] = follows ? this.roots[parent.index] : block;
      const returns = returnCell && live[block.index].has(returnCell);
      if (parent && !follows) this.atJoin.set(block, returns ? this.empty.push(returnCell) : this.empty);
    }
    if (goal.effort > 0) this.search();
    this.choices = new Map();
  }

  /** The stack with which a block begins, if it does not simply inherit one. */
  stackAtJoin(block: BasicBlock): Stack | undefined {
    return this.atJoin.get(block);
  }

  liveIn(block: BasicBlock, stack: Stack): Stack {
    const live = this.routine.live[block.index];
    return stack.keeping((cell) => live.has(cell));
  }

  pathThrough(block: BasicBlock, stack: Stack): Path {
    return this.choose(block, stack).path;
  }

  /** The code on the way to a join. */
  edgeTo(join: BasicBlock, stack: Stack, weight: number): string {
    const [from, to] = [this.liveIn(join, stack), this.atJoin.get(join) as Stack];
    const targets = obtain(this.edges, from, () => new Map());
    const ways = obtain(targets, to, () => waysBetween(from, to, this.machine.memory));
    return ways.reduce((best, way) => (this.price(way, weight) < this.price(best, weight) ? way : best));
  }

  weightOf(block: BasicBlock, next?: BasicBlock): number {
    const { runs, chances } = this.routine;
    const { index, end } = block;
    if (!next || end.kind !== "branch") return this.calls * runs[index];
    return this.calls * runs[index] * (next === end.yes ? chances[index] : 1 - chances[index]);
  }

  private price(code: string, weight: number): number {
    return code.length + stepsOf(code) * weight * this.goal.stepPrice;
  }

  private search(): void {
    const { blocks, loops, returnCell } = this.routine;
    for (const root of new Set(this.roots)) this.costs.set(root, this.costFrom(root));
    const heat = (region: Iterable<BasicBlock>): number => {
      const [head] = region;
      return this.weightOf(head);
    };
    for (const region of [...loops.toSorted((a, b) => heat(b) - heat(a)), blocks]) {
      const joins = [...region].filter((block) => this.atJoin.has(block));
      for (const cell of this.busiestCells(region)) this.tryHolding(cell, joins);
      if (returnCell) this.tryChanges(joins, [(stack) => this.without(stack, returnCell)]);
    }
    for (const join of this.atJoin.keys()) {
      const near = [...join.predecessors, join, ...successorsOf(join)];
      for (const cell of this.busiestCells(near)) this.tryHolding(cell, [join]);
      for (const { cell } of (this.atJoin.get(join) as Stack).levels()) {
        this.tryChanges([join], [(stack) => this.without(stack, cell as Cell)]);
      }
      this.tryChanges([join], [(stack) => (stack.depth > 1 ? stack.swap() : stack)]);
    }
  }

  private busiestCells(region: Iterable<BasicBlock>): Cell[] {
    const weights = new Map<Cell, number>();
    for (const block of region) {
      const weight = this.price("g", this.weightOf(block));
      for (const { uses, target } of this.routine.steps[block.index]) {
        for (const cell of [...uses.keys(), ...(target && !target.global ? [target] : [])]) {
          weights.set(cell, (weights.get(cell) ?? 0) + weight * this.machine.memory.load(cell).length);
        }
      }
    }
    const isLiveAtAJoin = (cell: Cell): boolean =>
      [...region].some((block) => this.atJoin.has(block) && this.routine.live[block.index].has(cell));
    const sorted = [...weights].sort((a, b) => b[1] - a[1]).map(([cell]) => cell);
    return sorted
      .slice(0, 8 * CELLS_TRIED)
      .filter(isLiveAtAJoin)
      .slice(0, 2 * CELLS_TRIED);
  }

  private tryHolding(cell: Cell, joins: readonly BasicBlock[]): void {
    const lacking = joins.filter((join) => {
      const stack = this.atJoin.get(join) as Stack;
      return this.routine.live[join.index].has(cell) && !stack.find(cell) && stack.depth < DEEPEST_AT_JOIN;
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
  private tryChanges(joins: readonly BasicBlock[], changes: readonly ((stack: Stack) => Stack)[]): void {
    if (joins.length === 0 || this.trials > this.goal.effort * MOST_TRIALS) return;
    const touched = joins.flatMap((join) => [join, ...join.predecessors]);
    const roots = [...new Set(touched.map((block) => this.roots[block.index]))];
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

  private costFrom(root: BasicBlock): number {
    return this.choose(root, this.atJoin.get(root) ?? this.start).cost;
  }

  private choose(block: BasicBlock, stack: Stack): Choice {
    const known = obtain(this.choices, block, () => new Map());
    return obtain(known, stack, () => {
      this.trials++;
      let best: Choice | undefined;
      for (const path of obtain(this.paths[block.index], stack, () => this.beam(block, stack))) {
        let { cost } = path;
        for (const next of successorsOf(block)) cost += this.costOfEdge(block, next, path.move.stack);
        if (!best || cost < best.cost) best = { path, cost };
      }
      return best as Choice;
    });
  }

  private costOfEdge(block: BasicBlock, next: BasicBlock, stack: Stack): number {
    if (!this.atJoin.has(next)) return this.choose(next, this.liveIn(next, stack)).cost;
    const weight = this.weightOf(block, next);
    const code = this.edgeTo(next, stack, weight);
    return this.price(code && block.end.kind === "branch" ? code + EDGE_OVERHEAD : code, weight);
  }

  private beam(block: BasicBlock, start: Stack): Path[] {
    const weight = this.weightOf(block);
    let paths: (Path | undefined)[] = [undefined];
    for (const step of this.routine.steps[block.index]) {
      this.trials++;
      const best = new Map<Stack, Path>();
      for (const earlier of paths) {
        for (const move of this.moves.of(step, earlier?.move.stack ?? start)) {
          const cost = (earlier?.cost ?? 0) + this.price(move.whole, weight);
          if (cost < (best.get(move.stack)?.cost ?? Infinity)) best.set(move.stack, { move, earlier, cost });
        }
      }
      paths = [...best.values()];
      if (best.size <= BEAM) continue;
      const ranked = [...best.values()].map((path) => ({
        path,
        cost: path.cost + this.debt(path.move.stack, weight),
      }));
      paths = ranked
        .sort((a, b) => a.cost - b.cost)
        .slice(0, BEAM)
        .map(({ path }) => path);
    }
    return paths as Path[];
  }

  /** A guess at what the stack will yet cost: a value near the top may never need to be stored. */
  private debt(stack: Stack, weight: number): number {
    let debt = 0;
    for (let level = stack; level.depth > 0; level = level.pop()) {
      const isNear = stack.depth - level.depth < 2;
      const stored = level.cell ? this.price(this.machine.memory.store(level.cell), weight) : 0;
      if (level.cell && !level.clean) debt += stored * (isNear ? 0.4 : 1);
      else debt += isNear && level.cell ? -0.3 * stored : this.price("$", weight);
    }
    return debt;
  }
}

function stackOf(base: Stack, levels: readonly Stack[]): Stack {
  return levels.reduce((stack, level) => stack.push(level.cell, level.clean), base);
}
