/**
 * What a face needs to turn the script's own variables, jumps and functions into the built program's.
 *
 * Where paths meet, the face marks the end of each with an `edge`, asks for a `variable`, and `feed`s it on every
 * edge, as with a phi node. A face that finds it has traced a loop on wrong assumptions does a `rollback`.
 */

import type { FaultKind } from "../../../ir/ops.ts";
import type { Body, Label, Statement } from "../../../ir/program.ts";
import type { Engine, Part } from "../engine.ts";
import type { Item } from "../item.ts";
import { charactersIn, isCharacter } from "../letters.ts";
import type { Routine } from "../link.ts";
import { allocate, assign, BLANK, copy, type Place } from "../places.ts";
import type { Chain, Scope } from "../scope.ts";
import { fits, isScalar, joinAll, present, type Type, typeName } from "../types.ts";

/** How far the program had been written. */
export interface Bookmark {
  readonly scope: Scope;
  readonly statements: number;
  readonly items: number;
  readonly chain?: Chain;
}

/** Values are read before any is assigned, since one variable may feed another. */
interface Edge {
  readonly reads: Statement[];
  readonly writes: Statement[];
}

/** A block that begins at a bookmark, and ends at the next `land`. */
interface Target extends Label {
  readonly from: Bookmark;
}

/** Those that are fed on the edges of a loop or a function, where they are read too. */
const circular = new WeakSet<Item>();

export function bookmark({ scope }: Engine): Bookmark {
  return { scope, statements: scope.statements.length, items: scope.items.length, chain: scope.chain };
}

function typeFor(engine: Engine, samples: readonly unknown[]): { type: Type; characters?: number } {
  const types = samples.map((sample) => engine.typeOf(sample));
  const isCode = (sample: unknown): boolean => engine.isItem(sample) && charactersIn(engine, sample) === 1;
  // A character that meets a number, as after `last = 0`, is still compared and added as one.
  if (types.every(isScalar) && types.includes("int") && samples.some(isCode))
    return { type: "int", characters: 1 };
  const type = joinAll(types);
  if (!type) {
    const names = [...new Set(types.map(typeName))].join(" on one path, and ");
    engine.fail(`it is ${names} on another. Give it one type, or use two names`);
  }
  if (!isScalar(present(type)) && !engine.has("array")) engine.call("array", []);
  return { type };
}

export const flow: Part = {
  edge: (engine): Edge => ({ reads: engine.gap(), writes: engine.gap() }),

  variable(engine, samples, isCircular) {
    const { type, characters } = typeFor(engine, samples as unknown[]);
    const item = Object.assign(engine.declare(allocate(type), "variable"), { characters, pending: [] });
    if (isCircular) circular.add(item);
    item.isLetter =
      characters === 1 &&
      (samples as unknown[]).every((sample) => isCharacter(engine, sample, circular.has(item)));
    return item;
  },

  /** Gives whether the value fits. With no value, the variable is zero on that edge. */
  feed(engine, variable, edge, ...given) {
    const [item, { reads, writes }, [value]] = [variable as Item, edge as Edge, given];
    const type = given.length > 0 ? engine.typeOf(value) : "never";
    const isCode = item.place.type === "int" && engine.isItem(value) && charactersIn(engine, value) === 1;
    if (
      isCode ? item.characters !== 1 : !fits(type, item.place.type) && !(type === "char" && item.characters)
    ) {
      return false;
    }
    if (item.isLetter && given.length > 0 && !isCharacter(engine, value, circular.has(item))) return false;
    if (value === item) return true;
    let source: Place = BLANK;
    engine.whenUsed(item, reads, (b) => {
      if (given.length > 0) source = engine.place(value, (part) => engine.realize(part));
      const isOwn = engine.isItem(value) && !circular.has(value) && !("row" in source);
      if (circular.has(item) && !isOwn && holdsItems(engine, value))
        source = copy(b, source, item.place.type);
    });
    engine.whenUsed(item, writes, (b) => assign(b, item.place, source));
    return true;
  },

  /** Writes an `if`, whose two arms are then opened in turn. */
  fork(engine, test): Statement[][] {
    const [condition, yes, no] = [engine.condition(test), [], []];
    engine.write((b) => b.add({ kind: "if", condition, yes, no }));
    return [yes, no];
  },

  arm(engine, fork) {
    const arm = (fork as Statement[][]).shift() as Statement[];
    const finish = (body: Body): void => {
      for (const statement of body) arm.push(statement);
    };
    engine.open({ finish });
  },

  /** Ends a block whose values the face has passed on, so that they stay in reach. */
  leave(engine) {
    const { scope } = engine;
    engine.close();
    scope.closed = false;
  },

  rollback(engine, to) {
    const { scope, statements, items, chain } = to as Bookmark;
    while (engine.scope !== scope) engine.abandon();
    scope.statements.length = statements;
    scope.items.length = items;
    scope.chain = chain;
  },

  target(engine, from): Target {
    const target = { name: "end", from: from as Bookmark };
    engine.unplaced.add(target);
    return target;
  },

  jump: (engine, target) => engine.write((b) => b.exit(target as Target)),

  land(engine, target) {
    const label = target as Target;
    const body = engine.scope.statements.splice(label.from.statements);
    engine.unplaced.delete(label);
    engine.scope.chain = undefined;
    engine.write((b) => b.add({ kind: "block", label, body }));
  },

  /** Opens a function that may call itself. Where it is closed, it is called. */
  routine(engine, name): Routine {
    const routine: Routine = { name: String(name), params: [], body: [], isRoutine: true };
    const finish = (body: Body): void => {
      routine.body = body;
      engine.write((b) => b.call(routine, []));
    };
    engine.open({ finish });
    return routine;
  },

  recur: (engine, routine) => engine.write((b) => b.call(routine as Routine, [])),

  /** Ends the program with the status of a failure. */
  crash: (engine) => engine.write((b) => b.add({ kind: "halt", failed: true })),

  fault: (engine, kind) => engine.write((b) => b.fault(kind as FaultKind)),
};

function holdsItems(engine: Engine, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return engine.isItem(value) || Object.values(value).some((part) => holdsItems(engine, part));
}
