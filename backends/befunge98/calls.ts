/**
 * The calling convention. A caller pushes a return address and then its arguments. The callee leaves its result,
 * and jumps by the address. So recursion is bounded by the stack alone.
 *
 * In a line, the address is the distance from the callee's last `j`. In a grid, and for a function with two
 * callers, it is the number of the call.
 */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Expr, Func, Position, Program } from "../../ir/program.ts";
import type { Range } from "../../ir/range.ts";
import { setJump } from "../graph/block.ts";
import { graphsOf, type IrBlock, type Straight } from "../graph/from-ir.ts";
import { type CodeBlock, codeBlock, opsOf } from "./code.ts";
import type { Abilities } from "./dialects.ts";
import { ADDRESS_TO_COME } from "./expressions.ts";
import type { Machine } from "./moves.ts";
import { type Calls, type Routine, routineOf } from "./routine.ts";

/** A return address fits three bytes of a harness's memory, so a line may be this long. */
export const LONGEST_LINE = 2 ** 23;
const WIDEST_TABLE = 24;
const BRANCHING = 9;

/** The program's routines, and who calls them from where. */
export class CallPlan implements Calls {
  /** Callers come before their callees. */
  readonly routines: Routine[];
  readonly returnCells = new Map<Func, Cell>();
  private readonly graph: CallGraph;
  private readonly sites = new Map<Func, Straight[]>();
  private readonly addresses = new Map<Straight, Expr>();

  constructor(program: Program, abilities: Abilities) {
    this.graph = new CallGraph(program);
    const graphs = graphsOf(program, this.graph);
    if (abilities.afterNumber) for (const { blocks } of graphs) blocks.forEach(dropSpacesAfterNumbers);
    for (const statement of graphs.flatMap(({ blocks }) => blocks.flatMap(({ items }) => items))) {
      if (statement.kind === "call") obtain(this.sites, statement.callee, () => []).push(statement);
    }
    for (const { func, blocks } of graphs) {
      const sites = this.sitesOf(func);
      if (sites.length < 2 || !blocks.some((block) => block.end.kind === "return")) continue;
      const min = firstNumber(sites.length);
      const byDistance = abilities.layout === "line" && sites.length > 2;
      const range: Range = byDistance
        ? { min: -LONGEST_LINE, max: LONGEST_LINE - 1 }
        : { min, max: min + sites.length - 1 };
      this.returnCells.set(func, { name: `${func.name}.site`, global: false, range });
      for (const [place, site] of sites.entries()) {
        this.addresses.set(site, byDistance ? ADDRESS_TO_COME : toExpr(min + place));
      }
    }
    this.routines = graphs.map((graph) => routineOf(graph, this, graph.func === program.main));
  }

  sitesOf(func: Func): readonly Straight[] {
    return this.sites.get(func) ?? [];
  }

  returnCellOf(func: Func): Cell | undefined {
    return this.returnCells.get(func);
  }

  returnAddress(call: Straight): Expr {
    return this.addresses.get(call) as Expr;
  }

  isRecursiveCall(caller: Func, callee: Func): boolean {
    return this.graph.isRecursiveCall(caller, callee);
  }
}

/** `.` has printed the space with which the text after it starts. */
function dropSpacesAfterNumbers(block: IrBlock): void {
  block.items = block.items.map((item, index, items) =>
    item.kind === "write_text" && items[index - 1]?.kind === "write_int"
      ? { ...item, bytes: item.bytes.slice(1) }
      : item,
  );
}

/** The number that picks the first of so many targets. A table in a grid is entered by `k`, which counts from 1. */
function firstNumber(targets: number): number {
  return targets > 2 ? 1 : 0;
}

/**
 * Ends `exit` with the return to one of the targets. In a grid each target of a table has a column of its own,
 * which widens all the rows that it passes, so many targets get a tree of tables. Gives the tree's new blocks,
 * each with the target to stand before.
 */
export function returnTo(
  exit: CodeBlock,
  targets: readonly CodeBlock[],
  { abilities, constants }: Machine,
  at: Position,
): [block: CodeBlock, before: CodeBlock][] {
  const added: [CodeBlock, CodeBlock][] = [];
  /** The number on the stack is `lowest` for the first of `among`. */
  const choose = (block: CodeBlock, among: readonly CodeBlock[], lowest: number): void => {
    if (among.length <= WIDEST_TABLE || abilities.layout === "line") {
      const code = among.length > 1 ? constants.add(firstNumber(among.length) - lowest) : "$";
      if (targets.length > 1) block.items.push(...opsOf(code, at));
      block.end = endFor(among, at);
      return;
    }
    let size = BRANCHING;
    while (size * BRANCHING < among.length) size *= BRANCHING;
    const parts = Array.from({ length: Math.ceil(among.length / size) }, (_, index) => {
      const group = among.slice(index * size, (index + 1) * size);
      const part = codeBlock((block.frequency * group.length) / among.length, at);
      added.push([part, group[0]]);
      choose(part, group, lowest + index * size);
      return part;
    });
    const first = firstNumber(parts.length);
    block.items.push(...opsOf(`:${constants.add(first * size - lowest)}${constants.push(size)}/`, at));
    block.end = endFor(parts, at);
  };
  /** Counts down to the target. */
  const testInTurn = (): void => {
    let block = exit;
    for (const target of targets.slice(0, -1)) {
      const found = codeBlock(target.frequency, at, "$");
      const further = codeBlock(Math.max(0, block.frequency - target.frequency), at);
      block.items.push(...opsOf("1-", at));
      const test = [{ code: ":", sense: true, boolean: false }];
      block.end = {
        kind: "branch",
        test,
        yes: further,
        no: found,
        chance: further.frequency / block.frequency || 0,
        at,
      };
      setJump(found, target);
      added.push([found, target], [further, target]);
      block = further;
    }
    block.items.push(...opsOf("$", at));
    setJump(block, targets[targets.length - 1]);
  };
  if (targets.length > 2 && !abilities.tables) testInTurn();
  else choose(exit, targets, firstNumber(targets.length));
  return added;
}

function endFor(targets: readonly CodeBlock[], at: Position): CodeBlock["end"] {
  const [no, yes] = targets;
  if (targets.length > 2) return { kind: "table", targets, at };
  if (!yes) return { kind: "jump", to: no, at };
  const test = [{ code: "", sense: true, boolean: true }];
  return { kind: "branch", test, yes, no, chance: yes.frequency / (yes.frequency + no.frequency) || 0, at };
}
