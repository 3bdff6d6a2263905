/** Turns what the engine has written into a program that keeps the IR's invariants. */
import { isCell, type Variable } from "../../ir/analysis/variables.ts";
import { Builder } from "../../ir/builder.ts";
import { binary, lengthOf } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Body, Cell, Func, Label, Program, Statement } from "../../ir/program.ts";
import { INT, NATURAL } from "../../ir/range.ts";
import { copier, renameBody } from "../../ir/rename.ts";
import { arraysIn, cellsIn, rewriteBody, walkBody } from "../../ir/walk.ts";

/** The name of the label of a block that only keeps a place for code that comes later. */
export const GAP = "gap";

/** A function of the script. It takes and gives its values in variables of the block round it. */
export interface Routine extends Func {
  readonly isRoutine: true;
}

const isRoutine = (func: Func): func is Routine => "isRoutine" in func;

/** A jump to one of `unplaced` leaves a function of the script that is still running, and so ends the program. */
export function link(statements: Body, unplaced: Iterable<Label>): Program {
  let body = statements;
  for (const label of unplaced) body = [{ kind: "block", label, body, at: statements[0].at }];
  const main: Func = { name: "main", params: [], body };

  // Each function has a path: those that it was written in, and itself.
  const paths = new Map<Func, readonly Func[]>([[main, [main]]]);
  const users = new Map<Variable, Func[]>();
  for (const [func, path] of paths) {
    walkBody(func.body, (statement) => {
      const callee = statement.kind === "call" && statement.callee;
      if (callee && !paths.has(callee)) paths.set(callee, [...path, callee]);
    });
    for (const variable of [...cellsIn(func.body), ...arraysIn(func.body)])
      obtain(users, variable, () => []).push(func);
  }
  const globals = new Map<Variable, Cell>();
  for (const [variable, funcs] of users) {
    if (isCell(variable) && funcs.length > 1) globals.set(variable, { ...variable, global: true });
  }
  const ownedBy = (routine: Func): Variable[] =>
    [...users].flatMap(([variable, funcs]) => {
      if (!funcs.some(isRoutine) || !funcs.every((func) => paths.get(func)?.includes(routine))) return [];
      return isCell(variable) ? (globals.get(variable) ?? []) : variable;
    });

  const stack: ArrayVar = { name: "saved", range: INT };
  const copyOf = copier<Func>();
  for (const [func, path] of paths) {
    const linked = rewriteBody(func.body, (statement) => {
      if (statement.kind === "block" && statement.label.name === GAP) return statement.body;
      if (statement.kind !== "call" || !isRoutine(statement.callee) || !path.includes(statement.callee))
        return statement;
      return savingRound(statement, ownedBy(statement.callee), stack);
    });
    copyOf(func).body = renameBody(linked, {
      cell: (cell) => globals.get(cell) ?? cell,
      func: copyOf,
    });
  }
  return { main: copyOf(main), exactRanges: true };
}

/** Arrays and globals do not belong to one call, so a recursive call sets them aside. */
function savingRound(call: Statement, variables: readonly Variable[], stack: ArrayVar): Body {
  const b = new Builder(call.at);
  const move = (from: ArrayVar, to: ArrayVar, count: Cell, range = INT): void => {
    const [left, entry] = [b.let("left", count, NATURAL), b.cell("entry", range)];
    b.while(binary("gt", left, 0), () => {
      b.add({ kind: "pop", array: from, cell: entry, inBounds: true });
      b.push(to, entry);
      b.set(left, binary("sub", left, 1));
    });
  };
  return b.capture(() => {
    const restores = variables.map((variable): (() => void) => {
      if (isCell(variable)) {
        const kept = b.let("kept", variable, variable.range);
        return () => b.set(variable, kept);
      }
      const length = b.let("length", lengthOf(variable), NATURAL);
      move(variable, stack, length, variable.range);
      return () => {
        b.clear(variable);
        move(stack, variable, length, variable.range);
      };
    });
    b.append([call]);
    for (const restore of restores.reverse()) restore();
  });
}
