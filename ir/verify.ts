/**
 * The invariants of the IR:
 * - `main` takes nothing, returns nothing and is never called.
 * - A local belongs to one function. Parameters are distinct locals.
 * - An `exit` names a label that encloses it, and no label encloses itself.
 * - A call gives one argument for each parameter, and takes a result only from a function that has one.
 * - A `return` gives a value just when its function has a result.
 * - Constants and lengths are 32-bit integers, no range is empty, and text is bytes.
 * - `divmod` sets two different cells.
 * - A raw read is not mixed with other reads.
 *
 * That values keep to their ranges, and that locals are set before use, is checked by the evaluator.
 */
import { lengthRange } from "./expr.ts";
import { isRawRead } from "./ops.ts";
import type { ArrayVar, Body, Cell, Func, Label, Position, Program, Statement } from "./program.ts";
import { BYTE, contains, INT, NATURAL, type Range, UNBOUNDED } from "./range.ts";
import { bodiesOf, cellsSetBy, exprsOf, functionsOf, walkExpr } from "./walk.ts";

export class InvalidIr extends Error {
  constructor(
    message: string,
    readonly at?: Position,
  ) {
    super(message);
  }
}

/** Throws `InvalidIr` at the first invariant that does not hold. */
export function verify(program: Program): void {
  const { main } = program;
  if (main.params.length > 0 || main.result) throw new InvalidIr("main has parameters or a result");
  const owners = new Map<Cell, Func>();
  const readsRaw = new Set<boolean>();
  const open = new Set<Label>();

  function verifyFunction(func: Func): void {
    let at: Position | undefined;
    const need = (holds: boolean, problem: string): void => {
      if (!holds) throw new InvalidIr(`in ${func.name}: ${problem}`, at);
    };
    const verifyRange = ({ min, max }: Range): void =>
      need(
        isEnd(min, UNBOUNDED.min) && isEnd(max, UNBOUNDED.max) && min <= max,
        `${min}..${max} is not a range of integers`,
      );
    const verifyArray = (array: ArrayVar): void => {
      verifyRange(array.range);
      need(isIn(NATURAL, lengthRange(array).max), `${array.maxLength} is not a length`);
    };
    const verifyCell = (cell: Cell): void => {
      verifyRange(cell.range);
      if (cell.global) return;
      need((owners.get(cell) ?? func) === func, `the local ${cell.name} belongs to another function`);
      owners.set(cell, func);
    };

    function verifyOperands(statement: Statement): void {
      cellsSetBy(statement).forEach(verifyCell);
      if ("array" in statement) verifyArray(statement.array);
      for (const root of exprsOf(statement)) {
        walkExpr(root, (expr) => {
          if (expr.range) verifyRange(expr.range);
          if (expr.kind === "cell") verifyCell(expr.cell);
          if (expr.kind === "const") need(isIn(INT, expr.value), `${expr.value} is not a 32-bit integer`);
          if ("array" in expr) verifyArray(expr.array);
        });
      }
    }

    function verifyAction(statement: Statement): void {
      if (statement.kind === "exit") {
        need(open.has(statement.label), `the exit is outside ${statement.label.name}`);
      } else if (statement.kind === "call") {
        const { callee, args, cell } = statement;
        need(callee !== main, "main is called");
        need(args.length === callee.params.length, `${callee.name} takes ${callee.params.length} arguments`);
        need(!cell || callee.result !== undefined, `${callee.name} has no result`);
      } else if (statement.kind === "return") {
        need(!statement.value === !func.result, "the return does not match the function's result");
      } else if (statement.kind === "divmod") {
        need(statement.quotient !== statement.remainder, "divmod sets one cell twice");
      } else if (statement.kind === "extend") {
        need(allIn(INT, statement.values), "a value is not a 32-bit integer");
      } else if (statement.kind === "write_text") {
        need(allIn(BYTE, statement.bytes), "the text is not bytes");
      } else if (statement.kind === "read" || statement.kind === "read_line") {
        readsRaw.add(statement.kind === "read" && isRawRead(statement.what));
        need(readsRaw.size === 1, "raw reads are mixed with others");
      }
    }

    function verifyBody(body: Body): void {
      for (const statement of body) {
        at = statement.at;
        verifyOperands(statement);
        verifyAction(statement);
        const label = "body" in statement ? statement.label : undefined;
        if (label) {
          need(!open.has(label), `the label ${label.name} encloses itself`);
          open.add(label);
        }
        bodiesOf(statement).forEach(verifyBody);
        if (label) open.delete(label);
      }
    }

    const locals = new Set(func.params.filter((param) => !param.global));
    need(locals.size === func.params.length, "the parameters are not distinct locals");
    func.params.forEach(verifyCell);
    if (func.result) verifyRange(func.result);
    verifyBody(func.body);
  }

  functionsOf(program).forEach(verifyFunction);
}

function isEnd(value: number, open: number): boolean {
  return value === open || Number.isSafeInteger(value);
}

function isIn(range: Range, value: number): boolean {
  return Number.isInteger(value) && contains(range, value);
}

function allIn(range: Range, values: readonly number[]): boolean {
  return values.every((value) => isIn(range, value));
}
