/** Turns the program's functions into one graph of stack code. */
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import { FAULT_PREFIX, type FaultKind, faultMessage } from "../../ir/ops.ts";
import type { Expr, Func, Position } from "../../ir/program.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { walkExpr } from "../../ir/walk.ts";
import { edgesOf, setJump } from "../graph/block.ts";
import { shareFaultExits } from "../graph/faults.ts";
import type { IrBlock, Straight } from "../graph/from-ir.ts";
import { type CallPlan, returnTo } from "./calls.ts";
import { type CodeBlock, codeBlock, type Op, opsOf, RETURN_ADDRESS } from "./code.ts";
import { INSTRUCTIONS } from "./expressions.ts";
import type { Machine, Move } from "./moves.ts";
import { printNumber } from "./print-number.ts";
import type { Routine } from "./routine.ts";
import { type Goal, type Path, Schedule } from "./schedule.ts";
import type { Stack } from "./stack.ts";

export class Linker {
  /** In a good order to lay out, with the entry first. Some may be empty, or never reached. */
  private readonly blocks: CodeBlock[] = [];
  private readonly entries = new Map<Func, CodeBlock>();
  private readonly exits = new Map<Func, CodeBlock>();
  /** Where each call goes on. */
  private readonly sites = new Map<Straight, CodeBlock>();

  constructor(
    private readonly plan: CallPlan,
    private readonly machine: Machine,
    private readonly goal: Goal,
  ) {}

  addRoutine(routine: Routine): void {
    const { func, blocks } = routine;
    const schedule = new Schedule(routine, this.machine, this.goal);
    const starts = new Map(blocks.map((block) => [block, codeBlock(block.frequency, block.end.at)]));
    const startOf = (block: IrBlock): CodeBlock => starts.get(block) as CodeBlock;
    const stacks = new Map<IrBlock, Stack>([[blocks[0], schedule.start]]);
    const exit = this.enter(func, startOf(blocks[0]));
    for (const block of blocks) {
      const path = schedule.pathThrough(block, (schedule.stackAtJoin(block) ?? stacks.get(block)) as Stack);
      const last = this.addOperations(routine, block, startOf(block), movesOf(path));
      const { end } = block;
      const { at } = end;
      const { stack, tests = [] } = path.move;
      const [yes, no] = edgesOf(block).map(([next, chance]) => {
        stacks.set(next, schedule.liveIn(next, stack));
        if (!schedule.stackAtJoin(next)) return startOf(next);
        const frequency = block.frequency * chance;
        const edge = codeBlock(frequency, at, schedule.edgeCode(block, next, stack, frequency));
        setJump(edge, startOf(next));
        this.blocks.push(edge);
        return edge;
      });
      if (end.kind === "branch") last.end = { ...end, test: tests, yes, no };
      else if (end.kind !== "halt") setJump(last, yes ?? exit, at);
      else if (end.fault) last.end = end;
      else last.items.push({ text: end.failed ? this.machine.abilities.fail : "@", at });
    }
    this.blocks.push(exit);
  }

  /** Supplies the code of the function that prints its one parameter. */
  addPrinter({ func, blocks: [{ frequency }] }: Routine, small: boolean): void {
    const [{ at }] = func.body;
    const blocks = printNumber(func.params[0].range, this.machine, small, frequency, at);
    const exit = this.enter(func, blocks[0]);
    setJump(blocks[blocks.length - 1], exit);
    this.blocks.push(...blocks, exit);
  }

  /** Sends each function back to its callers, once all have been added. `opening` runs before everything. */
  finish(opening: string): CodeBlock[] {
    const tables = new Map<CodeBlock, CodeBlock[]>();
    for (const [func, exit] of this.exits) {
      const targets = this.plan.sitesOf(func).map((site) => this.sites.get(site) as CodeBlock);
      if (targets.length === 0) continue;
      for (const [table, before] of returnTo(exit, targets, this.machine, func.body.at(-1)?.at ?? NOWHERE)) {
        obtain(tables, before, () => []).push(table);
      }
    }
    const [entry] = this.blocks;
    entry.items = opsOf(opening, entry.end.at);
    const blocks = this.blocks.flatMap((block) => [...(tables.get(block) ?? []), block]);
    return [...blocks, ...shareFaultExits(blocks, (kinds) => this.reports(kinds))];
  }

  /** With several kinds, each pushes its own words and their count, and all share the code that prints. */
  private reports(kinds: ReadonlyMap<FaultKind, Position>): CodeBlock[] {
    const { constants, abilities } = this.machine;
    const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];
    if (kinds.size === 1 || abilities.extraRepeats === undefined) {
      return [...kinds].map(([kind, at]) =>
        codeBlock(0, at, constants.print(bytesOf(faultMessage(kind))) + abilities.fail),
      );
    }
    const code = `${constants.print(bytesOf(FAULT_PREFIX))}k,${abilities.fail}`;
    const shared = codeBlock(0, new RoutinePlace("report"), code);
    const own = [...kinds].map(([kind, at]) => {
      const block = codeBlock(
        0,
        at,
        constants.pushCounted(bytesOf(faultMessage(kind).slice(FAULT_PREFIX.length))),
      );
      setJump(block, shared);
      return block;
    });
    return [...own, shared];
  }

  private addOperations(
    routine: Routine,
    block: IrBlock,
    start: CodeBlock,
    moves: readonly Move[],
  ): CodeBlock {
    let current = start;
    this.blocks.push(current);
    for (const [index, { action, at, operands }] of routine.operationsOf(block).entries()) {
      const site = action.kind === "call" ? codeBlock(current.frequency, at) : undefined;
      for (const op of placed(opsOf(moves[index].code, at), operands))
        current.items.push(op.text === RETURN_ADDRESS ? { ...op, site } : op);
      if (site && action.kind === "call") {
        setJump(current, this.entryOf(action.callee), at);
        this.sites.set(action, site);
        this.blocks.push(site);
        current = site;
      }
      current.items.push(...opsOf(moves[index].after, at));
    }
    return current;
  }

  /** Gives the function's exit. */
  private enter(func: Func, start: CodeBlock): CodeBlock {
    const entry = this.entryOf(func);
    entry.frequency = start.frequency;
    setJump(entry, start, start.end.at);
    this.blocks.push(entry);
    return obtain(this.exits, func, () => codeBlock(start.frequency, NOWHERE));
  }

  private entryOf(func: Func): CodeBlock {
    return obtain(this.entries, func, () => codeBlock(0, NOWHERE));
  }
}

/**
 * Gives each operator that has a place of its own, as after inlining, to its instruction. Code is selected as
 * plain text, so they are matched from the end, where the outermost operator stands.
 */
function placed(ops: Op[], operands: readonly Expr[]): Op[] {
  const exprs: Expr[] = [];
  for (const operand of operands) walkExpr(operand, (expr) => exprs.push(expr));
  let end = ops.length;
  for (const expr of exprs.reverse()) {
    const text = expr.kind === "binary" ? INSTRUCTIONS[expr.op] : expr.kind === "load" ? "g" : undefined;
    const index = text ? ops.findLastIndex((op, place) => place < end && op.text === text) : -1;
    if (index < 0) continue;
    ops[index] = { ...ops[index], at: expr.at ?? ops[index].at };
    end = index;
  }
  return ops;
}

function movesOf(last: Path): Move[] {
  const moves: Move[] = [];
  for (let path: Path | undefined = last; path; path = path.earlier) moves.push(path.move);
  return moves.reverse();
}
