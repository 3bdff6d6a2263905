/** The ways to run one operation from one stack: which values to use where they lie, and where to leave a result. */
import { obtain } from "../../ir/obtain.ts";
import type { Cell } from "../../ir/program.ts";
import { costOf, shortest, type Test } from "./code.ts";
import type { Constants } from "./constants.ts";
import type { Abilities } from "./dialects.ts";
import type { Expressions, Held } from "./expressions.ts";
import type { Memory } from "./memory.ts";
import type { Operation } from "./routine.ts";
import { type Stack, spill } from "./stack.ts";

export interface Machine {
  readonly abilities: Abilities;
  readonly constants: Constants;
  readonly memory: Memory;
  readonly expressions: Expressions;
}

export interface Move {
  /** Runs before the operation calls, returns or branches, if it does. */
  readonly code: string;
  /** Puts the result away. */
  readonly after: string;
  readonly tests?: readonly Test[];
  /** All of the code, with the shortest test. */
  readonly whole: string;
  readonly stack: Stack;
}

/** A new value stays on the stack only if that is no deeper than this. */
const DEEPEST = 5;

export class Moves {
  private readonly known = new Map<Operation, Map<Stack, Move[]>>();

  constructor(private readonly machine: Machine) {}

  /** The shortest move to each stack that is worth reaching. There is always one. */
  of(operation: Operation, stack: Stack): readonly Move[] {
    const byStack = obtain(this.known, operation, () => new Map());
    return obtain(byStack, stack, () => {
      const search = new MoveSearch(this.machine, operation);
      search.from(stack);
      return [...search.found.values()];
    });
  }
}

class MoveSearch {
  readonly found = new Map<Stack, Move>();
  private readonly memory: Memory;

  constructor(
    private readonly machine: Machine,
    private readonly operation: Operation,
  ) {
    this.memory = machine.memory;
  }

  from(start: Stack): void {
    const { memory, operation } = this;
    let code = "";
    let stack = start;
    for (;;) {
      const isInTheWay = operation.uses.size > 0 || operation.target !== undefined;
      for (; isInTheWay && stack.depth > 0 && !stack.cell; stack = stack.pop()) code += "$";
      this.prepared(code, stack);
      if (stack.depth > 1 && (this.isUsed(stack.pop()) || (isInTheWay && !stack.pop().cell))) {
        const swapped = stack.swap();
        if (swapped.cell) this.prepared(`${code}\\`, swapped);
        else this.prepared(`${code}\\$`, swapped.pop());
      }
      if (this.found.size > 0) return;
      this.byStoring(code, stack);
      if (stack.depth > 1) this.byStoring(`${code}\\`, stack.swap());
      if (this.found.size > 0) return;
      if (stack.depth === 0) throw new Error("no code was found for a statement");
      code += spill(stack, memory);
      stack = stack.pop();
    }
  }

  private isUsed(level: Stack): boolean {
    return level.cell !== undefined && this.operation.uses.has(level.cell);
  }

  private byStoring(code: string, stack: Stack): void {
    if (stack.depth === 0) return;
    const stored = spill(stack, this.memory);
    const rest = stack.pop();
    this.prepared(code + stored, rest);
    if (rest.depth > 1 && this.isUsed(rest.pop())) this.prepared(`${code}${stored}\\`, rest.swap());
    if (this.isUsed(stack) && !stack.clean) this.prepared(`${code}:${stored}`, rest.push(stack.cell, true));
  }

  /** Tries the stack as it is, and with each cell loaded that has more than this one use. */
  private prepared(before: string, start: Stack): void {
    const { operation, memory } = this;
    let code = before;
    let stack = start;
    for (const cell of operation.saved) {
      if (stack.find(cell)) continue;
      code += memory.load(cell);
      stack = stack.push(cell, true);
    }
    this.taking(code, stack);
    for (const [cell, count] of operation.uses) {
      if ((count === 1 && operation.dying.has(cell)) || stack.find(cell) || stack.depth >= DEEPEST) continue;
      this.taking(code + memory.load(cell), stack.push(cell, true));
    }
  }

  /** Takes none, one or two values from the top. */
  private taking(code: string, stack: Stack): void {
    const { operation } = this;
    const mayGo = (level: Stack): boolean => {
      const cell = level.cell as Cell;
      return operation.dying.has(cell) || (level.clean && !operation.saved.includes(cell));
    };
    this.evaluate(code, [], stack, stack);
    if (!this.isUsed(stack)) return;
    const top = stack.cell as Cell;
    const second = stack.pop();
    if (!operation.dying.has(top)) this.evaluate(`${code}:`, [top], second, stack);
    if (!mayGo(stack)) return;
    this.evaluate(code, [top], second, second);
    if (this.isUsed(second) && mayGo(second)) {
      this.evaluate(code, [second.cell as Cell, top], second.pop(), second.pop());
    }
  }

  /** `buried` is what the operation cannot reach, and `rest` is what it leaves. */
  private evaluate(before: string, held: Held, buried: Stack, rest: Stack): void {
    const { operation } = this;
    const { action } = operation;
    for (let level = buried; level.depth > 0; level = level.pop()) {
      if (this.isUsed(level) && !level.clean) return;
    }
    let stack = rest.keeping((cell) => !operation.dying.has(cell) && cell !== operation.target);
    if (action.kind === "branch") {
      const tests = this.machine.expressions.tests(action.test, held);
      if (tests.length === 0) return;
      const whole = before + shortest(tests.map((test) => test.code));
      this.offer({ code: before, after: "", tests, whole, stack });
      return;
    }
    if (action.kind === "return" && stack.depth > 0) return;
    const work = this.work(held);
    if (work === undefined) return;
    if (operation.saved.length > 0) stack = withoutCopies(stack);
    this.results(before + work, stack);
    if (held.length === 0 && this.isStoredAlready(work))
      this.offer({ code: before, after: "", whole: before, stack });
  }

  private isStoredAlready(work: string): boolean {
    const { action, isFirstWrite } = this.operation;
    if (action.kind !== "set") return false;
    const { cell, value } = action;
    if (value.kind === "const") return isFirstWrite && this.memory.startsAs(cell, value.value);
    return value.kind === "cell" && this.memory.load(cell) === work;
  }

  private work(held: Held): string | undefined {
    const { expressions, constants, abilities } = this.machine;
    const { action, operands } = this.operation;
    switch (action.kind) {
      case "store":
        return expressions.storeElement(action.array, action.index, action.value, held);
      case "read":
        return action.what === "raw" ? abilities.readByte : "&";
      case "write_text":
        return constants.print(action.bytes);
      case "write_byte":
      case "write_int":
        return expressions.value(action.value, held)?.concat(action.kind === "write_int" ? "." : ",");
      default:
        return expressions.values(operands, held);
    }
  }

  private results(code: string, stack: Stack): void {
    const { action, target, targetIsLive } = this.operation;
    const offer = (after: string, result: Stack): void =>
      this.offer({ code, after, whole: code + after, stack: result });
    if (!target) offer("", action.kind === "call" && action.callee.result ? stack.push(undefined) : stack);
    else if (!targetIsLive) offer("", stack.push(undefined));
    else {
      const stored = this.memory.store(target);
      offer(stored, stack);
      if (target.global || stack.depth >= DEEPEST) return;
      offer("", stack.push(target));
      offer(`:${stored}`, stack.push(target, true));
    }
  }

  private offer(move: Move): void {
    const rival = this.found.get(move.stack);
    if (!rival || costOf(move.whole) < costOf(rival.whole)) this.found.set(move.stack, move);
  }
}

/** The stack after a call that may have written over the function's cells. */
function withoutCopies(stack: Stack): Stack {
  return stack.below ? withoutCopies(stack.below).push(stack.cell) : stack;
}
