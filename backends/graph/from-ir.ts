/** From the IR's structured statements to a graph for each function, with every block's frequency. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { FaultKind } from "../../ir/ops.ts";
import type { Body, Expr, Func, Label, Position, Program, Statement } from "../../ir/program.ts";
import { type Block, newBlock } from "./block.ts";
import { Loops } from "./loops.ts";
import { predictBranches } from "./predict.ts";
import { threadJumps } from "./threading.ts";

/** A statement after which the next one runs. A `call` is one. */
export type Straight = Exclude<
  Statement,
  { kind: "if" | "block" | "loop" | "each" | "exit" | "return" | "halt" | "fault" }
>;

/** A test is 0 or 1, and has no `&&`, `||` or `!` at its top. */
export type IrBlock = Block<Straight, Expr>;

export interface FunctionGraph {
  readonly func: Func;
  /** In source order, with one block for each kind of fault last. No edge comes to the first. */
  readonly blocks: readonly IrBlock[];
  readonly loops: Loops<IrBlock>;
}

/** How many calls a recursive function is taken to get for each from outside. */
const RECURSIONS = 5;
/** Keeps the estimates finite, however deep the calls in loops go. */
const MOST_CALLS = 1e6;

/** Callers come before their callees, so `main` is first. The program must hold no `each`. */
export function graphsOf(program: Program, calls = new CallGraph(program)): FunctionGraph[] {
  const counts = new Map([[program.main, 1]]);
  return calls.groups.toReversed().flatMap((group) => {
    const total = group.reduce((sum, func) => sum + (counts.get(func) ?? 0), 0);
    const count = Math.min(MOST_CALLS, calls.isRecursive(group[0]) ? total * RECURSIONS : total);
    return group.toReversed().map((func) => {
      const graph = graphOf(func, count, func === program.main);
      for (const { items, frequency } of graph.blocks) {
        for (const item of items) {
          if (item.kind === "call") counts.set(item.callee, (counts.get(item.callee) ?? 0) + frequency);
        }
      }
      return graph;
    });
  });
}

/** In `main`, a return is a halt. */
export function graphOf(func: Func, calls: number, isMain = false): FunctionGraph {
  const blocks = threadJumps(new Splitter(isMain).split(func.body), { dropTest: () => [] });
  const loops = new Loops(blocks);
  predictBranches(blocks, loops);
  loops.estimateFrequencies(calls);
  return { func, blocks, loops };
}

class Splitter {
  private readonly blocks: IrBlock[] = [];
  private readonly exits = new Map<Label, IrBlock>();
  private readonly faults = new Map<FaultKind, IrBlock>();
  private current = fresh();

  constructor(private readonly isMain: boolean) {}

  split(body: Body): IrBlock[] {
    this.start(this.current);
    this.body(body);
    this.current.end = { kind: this.isMain ? "halt" : "return", at: body.at(-1)?.at ?? NOWHERE };
    return [...this.blocks, ...this.faults.values()];
  }

  private start(block: IrBlock): void {
    this.blocks.push(block);
    this.current = block;
  }

  private finish(end: IrBlock["end"], next = fresh()): void {
    this.current.end = end;
    this.start(next);
  }

  private body(body: Body): void {
    for (const statement of body) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { at } = statement;
    const jump = (to: IrBlock, next?: IrBlock): void => this.finish({ kind: "jump", to, at }, next);
    switch (statement.kind) {
      case "if": {
        const [yes, no, after] = [fresh(), fresh(), fresh()];
        this.branch(statement.condition, yes, no, at);
        this.start(yes);
        this.body(statement.yes);
        jump(after, no);
        this.body(statement.no);
        jump(after, after);
        break;
      }
      case "block":
      case "loop": {
        const [header, after] = [fresh(), fresh()];
        this.exits.set(statement.label, after);
        jump(header, header);
        this.body(statement.body);
        jump(statement.kind === "loop" ? header : after, after);
        break;
      }
      case "exit":
        jump(this.exits.get(statement.label) as IrBlock);
        break;
      case "fault": {
        const { fault } = statement;
        jump(obtain(this.faults, fault, () => ({ ...fresh(), end: { kind: "halt", fault, at } })));
        break;
      }
      case "return":
      case "halt":
        this.finish(this.isMain && statement.kind === "return" ? { kind: "halt", at } : statement);
        break;
      case "each":
        throw new Error("a graph cannot hold `each`");
      default:
        this.current.items.push(statement);
    }
  }

  /** A chance that nothing has given is NaN, until it is predicted. */
  private branch(test: Expr, yes: IrBlock, no: IrBlock, at: Position, inherited = Number.NaN): void {
    const chance = test.chance ?? inherited;
    if (test.kind === "const") {
      this.current.end = { kind: "jump", to: test.value ? yes : no, at };
    } else if (test.kind === "unary" && test.op === "not") {
      this.branch(test.operand, no, yes, at, 1 - chance);
    } else if (test.kind === "binary" && (test.op === "and" || test.op === "or")) {
      const rest = fresh();
      const each = test.op === "and" ? Math.sqrt(chance) : 1 - Math.sqrt(1 - chance);
      if (test.op === "and") this.branch(test.left, rest, no, at, each);
      else this.branch(test.left, yes, rest, at, each);
      this.start(rest);
      this.branch(test.right, yes, no, at, each);
    } else {
      this.current.end = { kind: "branch", test, yes, no, chance, at };
    }
  }
}

function fresh(): IrBlock {
  return newBlock(NOWHERE);
}
