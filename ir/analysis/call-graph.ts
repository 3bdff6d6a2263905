/** Who calls whom, which functions recurse, and what a call can read and change. */

import { obtain } from "../obtain.ts";
import type { Body, Func, Program, Statement } from "../program.ts";
import { bodiesOf, calleesIn } from "../walk.ts";
import { bothEffects, type Effects, isInput, isOutput, mayHalt, NO_EFFECTS } from "./effects.ts";
import { forEachRead, forEachWrite, isLocal } from "./variables.ts";

export class CallGraph {
  /** Functions that can reach each other form a group. A group comes after those that it calls. */
  readonly groups: (readonly Func[])[] = [];
  /** The groups' functions in that order, so `main` is last. */
  readonly functions: readonly Func[];
  private readonly callees = new Map<Func, readonly Func[]>();
  private readonly counts = new Map<Func, number>();
  private readonly groupByFunc = new Map<Func, readonly Func[]>();
  private readonly effects = new Map<Func, Effects>();
  /** So that each loop of a deep nest does not walk all those inside it. */
  private readonly loopEffects = new Map<Statement, Effects>();

  constructor(program: Program) {
    this.findGroups(program.main);
    this.functions = this.groups.flat();
  }

  /** One entry for each call in the function. */
  calleesOf(func: Func): readonly Func[] {
    return this.callees.get(func) ?? [];
  }

  /** How many statements call it. */
  callCount(func: Func): number {
    return this.counts.get(func) ?? 0;
  }

  groupOf(func: Func): readonly Func[] {
    return this.groupByFunc.get(func) ?? [func];
  }

  isRecursive(func: Func): boolean {
    return this.groupOf(func).length > 1 || this.calleesOf(func).includes(func);
  }

  /** Whether the call can enter the caller again. */
  isRecursiveCall(caller: Func, callee: Func): boolean {
    return this.groupOf(caller) === this.groupOf(callee);
  }

  /** The globals and arrays that a call can read and change, and what else it can do. */
  effectsOf(func: Func): Effects {
    // `main` is often most of the program, and seldom asked about.
    if (this.effects.size === 0) this.findEffects(this.groups.slice(0, -1));
    if (!this.effects.has(func)) this.findEffects(this.groups.slice(-1));
    return this.effects.get(func) as Effects;
  }

  /** What the statements and their callees can do. Here locals count too. */
  effectsOfBody(body: Body): Effects {
    return gather(body, (callee) => this.effectsOf(callee), this.loopEffects);
  }

  private findEffects(groups: readonly (readonly Func[])[]): void {
    for (const group of groups) {
      const body = group.flatMap((func) => func.body);
      const effects = gather(body, (callee) => this.effects.get(callee));
      for (const func of group) this.effects.set(func, effects);
    }
  }

  /** Tarjan's algorithm, with its own stack, since a chain of calls can be very long. */
  private findGroups(main: Func): void {
    const depths = new Map<Func, number>();
    const open: Func[] = [];
    const path: { func: Func; next: number; lowest: number }[] = [];
    const enter = (func: Func): void => {
      const callees = calleesIn(func.body);
      for (const callee of callees) this.counts.set(callee, this.callCount(callee) + 1);
      this.callees.set(func, callees);
      depths.set(func, open.length);
      path.push({ func, next: 0, lowest: open.length });
      open.push(func);
    };
    enter(main);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const callee = this.calleesOf(step.func)[step.next++];
      if (callee) {
        const depth = depths.get(callee);
        if (depth === undefined) enter(callee);
        else if (!this.groupByFunc.has(callee)) step.lowest = Math.min(step.lowest, depth);
        continue;
      }
      path.pop();
      if (step.lowest < (depths.get(step.func) as number)) {
        const caller = path[path.length - 1];
        caller.lowest = Math.min(caller.lowest, step.lowest);
        continue;
      }
      const group = open.splice(step.lowest).reverse();
      for (const func of group) this.groupByFunc.set(func, group);
      this.groups.push(group);
    }
  }
}

/** Locals count only if there is a store for the effects of loops. */
function gather(
  body: Body,
  effectsOf: (func: Func) => Effects | undefined,
  loops?: Map<Statement, Effects>,
): Effects {
  let all = { ...NO_EFFECTS };
  const visit = (statement: Statement): void => {
    forEachRead(statement, (variable) => {
      if (loops || !isLocal(variable)) all.reads = all.reads.with(variable, true);
    });
    forEachWrite(statement, (variable) => {
      if (!loops && isLocal(variable)) return;
      all.writes = all.writes.with(variable, true);
      if (statement.kind !== "store") all.assigns = all.assigns.with(variable, true);
    });
    all.input ||= isInput(statement);
    all.output ||= isOutput(statement);
    all.halts ||= mayHalt(statement);
    const inner =
      statement.kind === "call"
        ? effectsOf(statement.callee)
        : loops &&
          (statement.kind === "loop" || statement.kind === "each") &&
          obtain(loops, statement, () => gather(statement.body, effectsOf, loops));
    if (inner) all = bothEffects(all, inner);
    else for (const part of bodiesOf(statement)) part.forEach(visit);
  };
  body.forEach(visit);
  return all;
}
