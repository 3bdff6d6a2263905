/** Instructions for the operations of one block. An operand's last use takes it off the stack. */
import { READ_RANGES } from "../../ir/ops.ts";
import type { Cell, Expr, Func } from "../../ir/program.ts";
import { operandsOf } from "../../ir/walk.ts";
import type { CodeBlock, Instruction } from "./code.ts";
import type { BlockPlan, OperationPlan } from "./plan.ts";
import type { Stack } from "./stack.ts";

/** More dead values than this are removed even where they could stay, to keep `copy` short. */
const MOST_DEAD = 8;

const READ_BUFFER: Cell = { name: "last byte", global: true, range: READ_RANGES.signed };

export class OperationWriter {
  private dying: Cell[] = [];

  constructor(
    private readonly stack: Stack,
    private readonly block: BlockPlan,
    private readonly onStack: ReadonlySet<Cell>,
    private readonly entryOf: (func: Func) => CodeBlock,
  ) {}

  operation(plan: OperationPlan): void {
    const { stack } = this;
    const { operation } = plan;
    stack.at = operation.at;
    this.dying = [...plan.dying];
    switch (operation.kind) {
      case "set":
        this.set(operation.cell, operation.value, plan.used);
        break;
      case "store":
        this.pair(operation.index, operation.value);
        stack.apply({ op: "store" }, 2, 0);
        break;
      case "read":
        this.read(operation.cell, plan.used);
        break;
      case "write_text":
        stack.apply({ op: "printc", text: operation.bytes }, 0, 0);
        break;
      case "call":
        this.call(operation.callee, operation.args, plan.used ? operation.cell : undefined, plan.clobbered);
        break;
      default:
        this.value(operation.value);
        stack.apply({ op: operation.kind === "write_int" ? "printi" : "printc" }, 1, 0);
    }
  }

  /** Pushes the value that the block's end takes. */
  last(value: Expr): void {
    this.dying = [...this.block.dyingAtEnd];
    this.value(value);
  }

  private set(cell: Cell, value: Expr, used: boolean): void {
    const { stack } = this;
    const source = value.kind === "cell" && this.dying.length > 0 ? stack.depthOf(value.cell) : -1;
    if (!this.onStack.has(cell) && this.reach(value) > 1) {
      stack.pushAddress(cell);
      this.value(value);
      stack.apply({ op: "store" }, 2, 0);
    } else if (this.onStack.has(cell) && source >= 0) {
      stack.name(source, used ? cell : undefined);
    } else {
      this.clearTop();
      this.value(value);
      this.keep(used ? cell : undefined);
    }
  }

  /** `readc` stores its byte in the heap, so it reaches the stack by way of a buffer. */
  private read(cell: Cell, used: boolean): void {
    const { stack } = this;
    const isBuffered = this.onStack.has(cell) || !used;
    if (isBuffered) this.clearTop();
    stack.pushAddress(isBuffered ? READ_BUFFER : cell);
    stack.apply({ op: "readc" }, 1, 0);
    if (!isBuffered || !used) return;
    stack.fetch(READ_BUFFER);
    this.keep(cell);
  }

  private call(
    callee: Func,
    args: readonly Expr[],
    cell: Cell | undefined,
    clobbered: readonly Cell[],
  ): void {
    const { stack } = this;
    const saved = clobbered.filter((other) => !this.onStack.has(other));
    if (cell) this.clearTop();
    for (const other of saved) {
      stack.fetch(other);
      stack.name(0, other);
    }
    if (args.length === 2) this.pair(args[0], args[1]);
    else for (const arg of args) this.value(arg);
    stack.apply({ op: "call", callee: this.entryOf(callee) }, args.length, callee.result ? 1 : 0);
    for (const other of saved.toReversed()) stack.spill(other);
    if (callee.result) this.keep(cell);
  }

  private clearTop(): void {
    const dead = this.stack.deadAt(0);
    if (this.block.cleansUp || dead > MOST_DEAD) this.stack.discard(dead);
  }

  /** The value on top becomes the cell's. */
  private keep(cell: Cell | undefined): void {
    const { stack } = this;
    stack.name(0, cell);
    if (!cell) return;
    if (!this.onStack.has(cell)) stack.spill(cell);
    else if (stack.deadAt(1) > MOST_DEAD) stack.slide(stack.deadAt(1));
  }

  private value(expr: Expr): void {
    const { stack } = this;
    if (expr.kind === "const") {
      stack.push(expr.value);
    } else if (expr.kind === "cell") {
      const mention = this.dying.indexOf(expr.cell);
      if (mention >= 0) this.dying.splice(mention, 1);
      if (mention >= 0 && !this.dying.includes(expr.cell)) stack.take(expr.cell, this.block.cleansUp);
      else stack.fetch(expr.cell);
    } else if (expr.kind === "load") {
      this.value(expr.index);
      stack.apply({ op: "retrieve" }, 1, 1, expr.at);
    } else if (expr.kind === "binary") {
      this.pair(expr.left, expr.right);
      stack.apply({ op: expr.op === "rem" ? "mod" : (expr.op as Instruction["op"]) }, 2, 1, expr.at);
    }
  }

  /** Pushes both. The one that can take a value from the top of the stack goes first. */
  private pair(left: Expr, right: Expr): void {
    const reach = this.reach(right);
    const reversed = reach <= 1 && reach < this.reach(left);
    this.value(reversed ? right : left);
    this.value(reversed ? left : right);
    if (reversed) this.stack.swap();
  }

  /** The least depth of a cell on the stack that the expression names and that is about to die. */
  private reach(expr: Expr): number {
    if (this.dying.length === 0) return Infinity;
    if (expr.kind !== "cell") return Math.min(...operandsOf(expr).map((operand) => this.reach(operand)));
    const depth = this.dying.includes(expr.cell) ? this.stack.depthOf(expr.cell) : -1;
    return depth < 0 ? Infinity : depth - this.stack.deadAt(0);
  }
}
