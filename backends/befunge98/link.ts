/**
 * Turns the program's functions into one graph of stack code. A caller pushes the number of its site and then
 * its arguments. The callee leaves its result, and jumps to the site that the number picks. So recursion is
 * bounded by the stack alone.
 */

import { CallGraph } from "../../ir/analysis/call-graph.ts";
import type { BasicBlock, Straight } from "../../ir/analysis/flow-graph.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Func, Position, Program } from "../../ir/program.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { type Block, newBlock, opsOf } from "./code.ts";
import type { Abilities } from "./dialects.ts";
import type { Machine, Move } from "./moves.ts";
import { printNumber } from "./print-number.ts";
import { firstNumber, returnTo } from "./return-table.ts";
import { blocksOf, type Calls, type Routine, routineOf } from "./routine.ts";
import { type Goal, type Path, Schedule } from "./schedule.ts";
import type { Stack } from "./stack.ts";

const RECURSIONS = 5;
/** Keeps the guesses finite, however deep the calls in loops go. */
const MOST_CALLS = 1e6;

/** The program's routines, who calls them from where, and how often. */
export class CallPlan implements Calls {
  /** Callers come before their callees. */
  readonly routines: Routine[];
  readonly returnCells = new Map<Func, Cell>();
  readonly frequencies = new Map<Func, number>();
  private readonly graph: CallGraph;
  private readonly sites = new Map<Func, Straight[]>();
  private readonly numbers = new Map<Straight, number>();

  constructor(program: Program, abilities: Abilities) {
    this.graph = new CallGraph(program);
    const funcs = this.graph.functions.toReversed();
    const graphs = funcs.map((func) => blocksOf(func, func === program.main));
    for (const statement of graphs.flat().flatMap((block) => block.statements)) {
      if (statement.kind === "call") obtain(this.sites, statement.callee, () => []).push(statement);
    }
    for (const [index, func] of funcs.entries()) {
      const sites = this.sitesOf(func);
      if (sites.length < 2 || !graphs[index].some((block) => block.end.kind === "return")) continue;
      const min = firstNumber(sites.length, abilities);
      const range = { min, max: min + sites.length - 1 };
      this.returnCells.set(func, { name: `${func.name}.site`, global: false, range });
      for (const [place, site] of sites.entries()) this.numbers.set(site, min + place);
    }
    this.routines = funcs.map((func, index) => routineOf(func, graphs[index], this, func === program.main));
    this.frequencies.set(program.main, 1);
    for (const routine of this.routines) this.countCalls(routine);
  }

  sitesOf(func: Func): readonly Straight[] {
    return this.sites.get(func) ?? [];
  }

  returnCellOf(func: Func): Cell | undefined {
    return this.returnCells.get(func);
  }

  siteNumber(call: Straight): number {
    return this.numbers.get(call) as number;
  }

  isRecursiveCall(caller: Func, callee: Func): boolean {
    return this.graph.isRecursiveCall(caller, callee);
  }

  private countCalls({ func, blocks, runs }: Routine): void {
    const { frequencies } = this;
    const factor = this.graph.isRecursive(func) ? RECURSIONS : 1;
    const own = Math.min(MOST_CALLS, (frequencies.get(func) ?? 1) * factor);
    frequencies.set(func, own);
    for (const { index, statements } of blocks) {
      for (const call of statements) {
        if (call.kind !== "call" || this.isRecursiveCall(func, call.callee)) continue;
        frequencies.set(call.callee, (frequencies.get(call.callee) ?? 0) + own * runs[index]);
      }
    }
  }
}

export class Linker {
  /** In a good order to lay out, with the entry first. Some may be empty, or never reached. */
  readonly blocks: Block[] = [];
  private readonly entries = new Map<Func, Block>();
  private readonly exits = new Map<Func, Block>();
  /** Where each call goes on. */
  private readonly returns = new Map<Straight, Block>();

  constructor(
    private readonly plan: CallPlan,
    private readonly machine: Machine,
    private readonly goal: Goal,
  ) {}

  addRoutine(routine: Routine): void {
    const { func, blocks } = routine;
    const schedule = new Schedule(routine, this.callsOf(func), this.machine, this.goal);
    const starts = blocks.map((block) => newBlock(schedule.weightOf(block), block.end.at));
    const stacks = new Map<BasicBlock, Stack>([[blocks[0], schedule.start]]);
    this.enter(func, starts[0]);
    for (const block of blocks) {
      const path = schedule.pathThrough(block, (schedule.stackAtJoin(block) ?? stacks.get(block)) as Stack);
      const last = this.addSteps(routine, block, starts[block.index], movesOf(path));
      const { end } = block;
      const { at } = end;
      const { stack, tests = [] } = path.move;
      const toward = (next: BasicBlock): Block => {
        stacks.set(next, schedule.liveIn(next, stack));
        if (!schedule.stackAtJoin(next)) return starts[next.index];
        const weight = schedule.weightOf(block, next);
        const edge = newBlock(weight, at, schedule.edgeTo(next, stack, weight));
        edge.end = { kind: "jump", to: starts[next.index], at };
        this.blocks.push(edge);
        return edge;
      };
      if (end.kind === "halt") last.ops.push({ text: end.failed ? this.machine.abilities.fail : "@", at });
      else if (end.kind === "return") last.end = { kind: "jump", to: this.exitOf(func), at };
      else if (end.kind === "jump") last.end = { kind: "jump", to: toward(end.to), at };
      else {
        const chance = routine.chances[block.index];
        last.end = { kind: "branch", tests, yes: toward(end.yes), no: toward(end.no), chance, at };
      }
    }
    this.blocks.push(this.exitOf(func));
  }

  /** Supplies the body of the function that prints its one parameter. */
  addPrinter(func: Func, small: boolean): void {
    const at = this.placeOf(func);
    const blocks = printNumber(func.params[0].range, this.machine.abilities, small, this.callsOf(func), at);
    this.enter(func, blocks[0]);
    blocks[blocks.length - 1].end = { kind: "jump", to: this.exitOf(func), at };
    this.blocks.push(...blocks, this.exitOf(func));
  }

  /** Sends each function back to its callers, once all have been added. */
  finish(): Block[] {
    const tables = new Map<Block, Block[]>();
    for (const [func, exit] of this.exits) {
      const targets = this.plan.sitesOf(func).map((site) => this.returns.get(site) as Block);
      if (targets.length === 0) continue;
      for (const [table, before] of returnTo(exit, targets, this.machine, this.placeOf(func)))
        obtain(tables, before, () => []).push(table);
    }
    return this.blocks.flatMap((block) => [...(tables.get(block) ?? []), block]);
  }

  private addSteps(routine: Routine, block: BasicBlock, start: Block, moves: readonly Move[]): Block {
    let current = start;
    this.blocks.push(current);
    for (const [index, { action, at }] of routine.steps[block.index].entries()) {
      for (const op of opsOf(moves[index].code, at)) current.ops.push(op);
      if (action.kind === "call") {
        current.end = { kind: "jump", to: this.entryOf(action.callee), at };
        current = newBlock(current.weight, at);
        this.returns.set(action, current);
        this.blocks.push(current);
      }
      current.ops.push(...opsOf(moves[index].after, at));
    }
    return current;
  }

  private enter(func: Func, start: Block): void {
    const entry = this.entryOf(func);
    entry.end = { kind: "jump", to: start, at: start.end.at };
    this.blocks.push(entry);
  }

  private entryOf(func: Func): Block {
    return obtain(this.entries, func, () => newBlock(this.callsOf(func), NOWHERE));
  }

  private exitOf(func: Func): Block {
    return obtain(this.exits, func, () => newBlock(this.callsOf(func), NOWHERE));
  }

  private callsOf(func: Func): number {
    return this.plan.frequencies.get(func) ?? 1;
  }

  private placeOf(func: Func): Position {
    const sites = this.plan.sitesOf(func);
    return (
      func.body.at(-1)?.at ?? sites.reduce((place, { at }) => place.usedAt(at), new RoutinePlace(func.name))
    );
  }
}

function movesOf(last: Path): Move[] {
  const moves: Move[] = [];
  for (let path: Path | undefined = last; path; path = path.earlier) moves.push(path.move);
  return moves.reverse();
}
