/** A function as basic blocks, for the targets that jump. It must hold no `each`. */
import { NOWHERE } from "../builder.ts";
import type { Body, Expr, Func, Label, Position, Statement } from "../program.ts";

/** A statement after which the next one runs. A `call` is one. */
export type Straight = Exclude<
  Statement,
  { kind: "if" | "block" | "loop" | "each" | "exit" | "return" | "halt" | "fault" }
>;

export type Terminator = { readonly at: Position } & (
  | { readonly kind: "jump"; readonly to: BasicBlock }
  | { readonly kind: "branch"; readonly condition: Expr; readonly yes: BasicBlock; readonly no: BasicBlock }
  | { readonly kind: "return"; readonly value?: Expr }
  | { readonly kind: "halt"; readonly failed?: boolean }
);

export interface BasicBlock {
  /** Its place in the list. */
  index: number;
  /** The very statements of the function, so `Liveness` knows them. */
  readonly statements: Straight[];
  end: Terminator;
  /** How many loops hold it. */
  readonly loopDepth: number;
  /** One entry for each edge that comes here. */
  predecessors: BasicBlock[];
}

export interface FlowGraphOptions {
  /** The end of the body, and `return`, become `halt`. */
  readonly isMain?: boolean;
  /** Leave `&&`, `||` and `!` whole in conditions. Otherwise they become branches. */
  readonly keepLogic?: boolean;
}

/**
 * The blocks that can be reached, in source order; the first is the entry. No edge goes to a block that only
 * jumps (unless to itself, for ever), and a block that only one jump reaches is joined to that jump's block.
 */
export function flowGraph(func: Func, options: FlowGraphOptions = {}): BasicBlock[] {
  const all = new Splitter(options).split(func.body);
  for (const block of all) threadJumps(block);
  const entry = destination(all[0]);
  const reached = new Set([entry]);
  for (const block of reached) for (const next of successorsOf(block)) reached.add(next);
  const blocks = new Set([entry, ...all.filter((block) => reached.has(block))]);
  notePredecessors(blocks);
  for (const block of blocks) {
    while (block.end.kind === "jump") {
      const next = block.end.to;
      if (next === entry || next.predecessors.length > 1) break;
      for (const statement of next.statements) block.statements.push(statement);
      block.end = next.end;
      blocks.delete(next);
    }
  }
  notePredecessors(blocks);
  return [...blocks].map((block, index) => Object.assign(block, { index }));
}

export function successorsOf({ end }: BasicBlock): BasicBlock[] {
  if (end.kind === "branch") return [end.yes, end.no];
  return end.kind === "jump" ? [end.to] : [];
}

function notePredecessors(blocks: ReadonlySet<BasicBlock>): void {
  for (const block of blocks) block.predecessors = [];
  for (const block of blocks) for (const next of successorsOf(block)) next.predecessors.push(block);
}

function destination(start: BasicBlock): BasicBlock {
  const passed = new Set<BasicBlock>();
  let block = start;
  while (block.statements.length === 0 && block.end.kind === "jump" && !passed.has(block)) {
    passed.add(block);
    block = block.end.to;
  }
  return block;
}

function threadJumps(block: BasicBlock): void {
  const { end } = block;
  if (end.kind === "jump") block.end = { ...end, to: destination(end.to) };
  if (end.kind !== "branch") return;
  const [yes, no] = [destination(end.yes), destination(end.no)];
  block.end = yes === no ? { kind: "jump", to: yes, at: end.at } : { ...end, yes, no };
}

class Splitter {
  private readonly blocks: BasicBlock[] = [];
  private readonly exits = new Map<Label, BasicBlock>();
  private depth = 0;
  private current = this.block();

  constructor(private readonly options: FlowGraphOptions) {}

  split(body: Body): BasicBlock[] {
    this.start(this.current);
    this.body(body);
    this.current.end = { kind: this.options.isMain ? "halt" : "return", at: body.at(-1)?.at ?? NOWHERE };
    return this.blocks;
  }

  private block(): BasicBlock {
    const end = { kind: "halt", at: NOWHERE } as const;
    return { index: 0, statements: [], end, loopDepth: this.depth, predecessors: [] };
  }

  private start(block: BasicBlock): void {
    this.blocks.push(block);
    this.current = block;
  }

  private finish(end: Terminator, next = this.block()): void {
    this.current.end = end;
    this.start(next);
  }

  private body(body: Body): void {
    for (const statement of body) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { at } = statement;
    switch (statement.kind) {
      case "if": {
        const [yes, no, after] = [this.block(), this.block(), this.block()];
        this.branch(statement.condition, yes, no, at);
        this.start(yes);
        this.body(statement.yes);
        this.finish({ kind: "jump", to: after, at }, no);
        this.body(statement.no);
        this.finish({ kind: "jump", to: after, at }, after);
        break;
      }
      case "block": {
        const after = this.block();
        this.exits.set(statement.label, after);
        this.body(statement.body);
        this.finish({ kind: "jump", to: after, at }, after);
        break;
      }
      case "loop": {
        const after = this.block();
        this.exits.set(statement.label, after);
        this.depth++;
        const head = this.block();
        this.finish({ kind: "jump", to: head, at }, head);
        this.body(statement.body);
        this.depth--;
        this.finish({ kind: "jump", to: head, at }, after);
        break;
      }
      case "exit":
        this.finish({ kind: "jump", to: this.exits.get(statement.label) as BasicBlock, at });
        break;
      case "return":
        this.finish(this.options.isMain ? { kind: "halt", at } : statement);
        break;
      case "halt":
        this.finish(statement);
        break;
      case "each":
      case "fault":
        throw new Error(`a flow graph cannot hold \`${statement.kind}\``);
      default:
        this.current.statements.push(statement);
    }
  }

  private branch(condition: Expr, yes: BasicBlock, no: BasicBlock, at: Position): void {
    const split = !this.options.keepLogic;
    if (condition.kind === "const") {
      this.current.end = { kind: "jump", to: condition.value ? yes : no, at };
    } else if (split && condition.kind === "unary" && condition.op === "not") {
      this.branch(condition.operand, no, yes, at);
    } else if (split && condition.kind === "binary" && (condition.op === "and" || condition.op === "or")) {
      const rest = this.block();
      if (condition.op === "and") this.branch(condition.left, rest, no, at);
      else this.branch(condition.left, yes, rest, at);
      this.start(rest);
      this.branch(condition.right, yes, no, at);
    } else {
      this.current.end = { kind: "branch", condition, yes, no, at };
    }
  }
}
