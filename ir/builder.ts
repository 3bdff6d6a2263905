import { binary, negation, type Operand, toExpr } from "./expr.ts";
import type { FaultKind, ReadKind } from "./ops.ts";
import type { Action, ArrayVar, Body, Cell, Expr, Func, Label, Position, Statement } from "./program.ts";
import { INT, type Range } from "./range.ts";

export const NOWHERE: Position = { file: "", line: 0, column: 0 };

type Build = () => void;

/** Allocates named cells and arrays, and writes statements in order. Each statement is placed `at`. */
export class Builder {
  private statements: Statement[] = [];

  constructor(public at: Position = NOWHERE) {}

  cell(name: string, range: Range = INT): Cell {
    return { name, range, global: false };
  }

  global(name: string, range: Range = INT): Cell {
    return { name, range, global: true };
  }

  array(name: string, range: Range = INT): ArrayVar {
    return { name, range };
  }

  /** A new local that holds the value. */
  let(name: string, value: Operand, range: Range = INT): Cell {
    const cell = this.cell(name, range);
    this.set(cell, value);
    return cell;
  }

  /** The statements that `build` writes, kept apart from those being written now. */
  capture(build: Build): Body {
    const outer = this.statements;
    const at = this.at;
    this.statements = [];
    try {
      build();
      return this.statements;
    } finally {
      this.statements = outer;
      this.at = at;
    }
  }

  function(name: string, params: readonly Cell[], result: Range | undefined, build: Build): Func {
    return { name, params, ...(result && { result }), body: this.capture(build) };
  }

  add(action: Action): void {
    this.statements.push({ ...action, at: this.at });
  }

  /** Writes statements that already have their places. */
  append(body: Body): void {
    for (const statement of body) this.statements.push(statement);
  }

  set(cell: Cell, value: Operand): void {
    this.add({ kind: "set", cell, value: toExpr(value) });
  }

  store(array: ArrayVar, index: Operand, value: Operand): void {
    this.add({ kind: "store", array, index: toExpr(index), value: toExpr(value) });
  }

  push(array: ArrayVar, value: Operand): void {
    this.add({ kind: "push", array, value: toExpr(value) });
  }

  pop(array: ArrayVar, cell?: Cell): void {
    this.add({ kind: "pop", array, ...(cell && { cell }) });
  }

  clear(array: ArrayVar): void {
    this.add({ kind: "clear", array });
  }

  read(what: ReadKind, cell: Cell): void {
    this.add({ kind: "read", what, cell });
  }

  writeByte(value: Operand): void {
    this.add({ kind: "write_byte", value: toExpr(value) });
  }

  writeInt(value: Operand): void {
    this.add({ kind: "write_int", value: toExpr(value) });
  }

  writeText(text: string): void {
    this.add({ kind: "write_text", bytes: [...new TextEncoder().encode(text)] });
  }

  if(condition: Operand, yes: Build, no?: Build): void {
    this.add({
      kind: "if",
      condition: toExpr(condition),
      yes: this.capture(yes),
      no: no ? this.capture(no) : [],
    });
  }

  block(build: (label: Label) => void): void {
    const label = { name: "block" };
    this.add({ kind: "block", label, body: this.capture(() => build(label)) });
  }

  loop(build: (label: Label) => void): void {
    const label = { name: "loop" };
    this.add({ kind: "loop", label, body: this.capture(() => build(label)) });
  }

  each(cell: Cell, array: ArrayVar, build: (label: Label) => void): void {
    const label = { name: "each" };
    this.add({ kind: "each", label, cell, array, body: this.capture(() => build(label)) });
  }

  /** The form of a `while` that passes and back ends look for: a loop that opens with its exit. */
  while(condition: Expr, build: (label: Label) => void): void {
    this.loop((label) => {
      this.exitIf(negation(condition), label);
      build(label);
    });
  }

  /** Counts `cell` up from `from` while it is below `below`, which the body must not change. */
  count(cell: Cell, from: Operand, below: Operand, build: (label: Label) => void): void {
    this.set(cell, from);
    this.while(binary("lt", cell, below), (label) => {
      build(label);
      this.set(cell, binary("add", cell, 1));
    });
  }

  exit(label: Label): void {
    this.add({ kind: "exit", label });
  }

  fault(fault: FaultKind): void {
    this.add({ kind: "fault", fault });
  }

  faultIf(condition: Operand, fault: FaultKind): void {
    this.if(condition, () => this.fault(fault));
  }

  exitIf(condition: Operand, label: Label): void {
    this.if(condition, () => this.exit(label));
  }

  call(callee: Func, args: readonly Operand[], cell?: Cell): void {
    this.add({ kind: "call", callee, args: args.map(toExpr), ...(cell && { cell }) });
  }

  return(value?: Operand): void {
    this.add({ kind: "return", ...(value !== undefined && { value: toExpr(value) }) });
  }
}
