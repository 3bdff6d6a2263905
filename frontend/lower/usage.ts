/**
 * Where each function reads and changes each variable. A moment is a count of the nodes begun and ended before it,
 * since outside a loop code runs in the order written.
 */

import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Func } from "../../ir/program.ts";
import {
  type Block,
  type CheckedProgram,
  type Expr,
  type ExprOf,
  operandsOf,
  type Routine,
  type Statement,
  type Variable,
  variableOf,
} from "../check/tree.ts";
import { isScalar } from "../check/types.ts";
import { childrenOf, type Node } from "../check/walk.ts";
import { countUpTo } from "../source.ts";

/** From `start` up to, but not including, `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export class Usage {
  /** Statements and expressions. */
  size = 0;
  readonly calls: ExprOf<"call">[] = [];
  /** The variables that a `return` gives as they are. */
  readonly returned = new Set<Variable>();
  /** One bit for each global that a call of this function can name, and can change. */
  globalsTouched = 0n;
  globalsWritten = 0n;
  /** Functions that can reach each other have the same group. Others have none. */
  group?: object;
  /** Parameters that a recursive call gives a local array. */
  readonly slotted = new Set<Variable>();
  private readonly stretches = new Map<Node, Stretch>();
  private clock = 0;
  private readonly mentions = new Map<Variable, Moments>();
  private readonly writes = new Map<Variable, Moments>();
  private readonly lastNeeded = new Map<Variable, number>();
  private readonly loopsOutside = new Map<Variable, number>();
  private readonly loopEnds: number[] = [];
  private readonly followed = new Set<Variable>();

  constructor(
    routine: Routine,
    private readonly program: ProgramUsage,
  ) {
    this.time(routine.body);
    this.block(routine.body);
  }

  /** When the node runs. Its last moment follows all its children, and is when it writes. */
  during(node: Node): Stretch {
    return this.stretches.get(node) as Stretch;
  }

  /** Whether the function's own text names the variable at all. */
  isNamed(variable: Variable): boolean {
    return this.mentions.has(variable);
  }

  /** For a local or a parameter. */
  isEverWritten(variable: Variable): boolean {
    return this.writes.has(variable);
  }

  isTouched(variable: Variable, stretch: Stretch): boolean {
    this.followIntoCalls(variable);
    return this.mentions.get(variable)?.within(stretch) ?? false;
  }

  isWritten(variable: Variable, stretch: Stretch): boolean {
    this.followIntoCalls(variable);
    return this.writes.get(variable)?.within(stretch) ?? false;
  }

  /** Nothing needs the local's value from this moment on. */
  neededUntil(variable: Variable): number {
    return this.lastNeeded.get(variable) ?? 0;
  }

  /** Takes in what the callees are now known to do. */
  absorbCallees(): void {
    for (const call of this.calls) {
      const callee = this.program.of(call.callee);
      this.globalsTouched |= callee.globalsTouched;
      this.globalsWritten |= callee.globalsWritten;
      call.callee.params.forEach((param, i) => {
        if (!isScalar(param.type) && callee.isEverWritten(param))
          this.write(call.items[i], this.during(call).end);
      });
    }
  }

  /** Changes whenever `absorbCallees` learns something. */
  get knowledge(): readonly [number, bigint, bigint] {
    return [this.writes.size, this.globalsTouched, this.globalsWritten];
  }

  private time(node: Node): void {
    const start = this.clock++;
    for (const child of childrenOf(node)) this.time(child);
    this.stretches.set(node, { start, end: ++this.clock });
  }

  private followIntoCalls(variable: Variable): void {
    if (variable.role !== "global" || this.followed.has(variable)) return;
    this.followed.add(variable);
    const bit = this.program.bitOf(variable);
    for (const call of this.calls) {
      const { end } = this.during(call);
      const { globalsTouched, globalsWritten } = this.program.of(call.callee);
      if (globalsTouched & bit) note(this.mentions, variable, end - 1);
      if (globalsWritten & bit) note(this.writes, variable, end - 1);
    }
  }

  private write(target: Expr, end: number): void {
    const variable = variableOf(target);
    if (!variable) return;
    note(this.writes, variable, end - 1);
    this.globalsWritten |= this.program.bitOf(variable);
  }

  private block({ statements }: Block): void {
    for (const statement of statements) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { end } = this.during(statement);
    this.size++;
    switch (statement.kind) {
      case "let":
        this.expr(statement.value, end);
        this.loopsOutside.set(statement.variable, this.loopEnds.length);
        break;
      case "assign":
      case "update":
        this.expr(statement.target, end);
        this.expr(statement.value, end);
        this.write(statement.target, end);
        break;
      case "evaluate":
        this.expr(statement.value, end);
        break;
      case "return":
        if (statement.value) this.expr(statement.value, end);
        if (statement.value?.kind === "variable") this.returned.add(statement.value.variable);
        break;
      case "if":
        for (const { condition, body } of statement.branches) {
          this.expr(condition, this.during(body).start + 1);
          this.block(body);
        }
        if (statement.otherwise) this.block(statement.otherwise);
        break;
      case "while":
        this.loop(statement.body, undefined, statement.condition);
        break;
      case "count":
        for (const bound of [statement.start, statement.end])
          this.expr(bound, this.during(statement.body).start + 1);
        if (statement.step) this.expr(statement.step, end);
        this.loop(statement.body, statement.variable);
        break;
      case "each":
        this.expr(statement.array, end);
        this.loop(statement.body, statement.variable);
        break;
      case "block":
        this.block(statement.body);
    }
  }

  private loop(body: Block, variable?: Variable, condition?: Expr): void {
    this.loopEnds.push(this.during(body).end);
    if (variable) this.loopsOutside.set(variable, this.loopEnds.length);
    if (condition) this.expr(condition, this.during(body).end);
    this.block(body);
    this.loopEnds.pop();
  }

  /** What the expression names may be in use up to `held`. */
  private expr(expr: Expr, held: number): void {
    this.size++;
    for (const operand of operandsOf(expr))
      this.expr(operand, expr.kind === "call" ? this.during(expr).end : held);
    if (expr.kind === "call") this.calls.push(expr);
    else if (expr.kind === "push" || expr.kind === "pop") this.write(expr.array, this.during(expr).end);
    else if (expr.kind === "variable") {
      const { variable } = expr;
      note(this.mentions, variable, this.during(expr).start);
      this.globalsTouched |= this.program.bitOf(variable);
      const until = this.loopEnds[this.loopsOutside.get(variable) ?? 0] ?? held;
      this.lastNeeded.set(variable, Math.max(until, this.neededUntil(variable)));
    }
  }
}

class Moments {
  private readonly moments = new Set<number>();
  private ascending: number[] = [];

  add(moment: number): void {
    this.moments.add(moment);
  }

  within({ start, end }: Stretch): boolean {
    if (this.ascending.length < this.moments.size) this.ascending = [...this.moments].sort((a, b) => a - b);
    return countUpTo(this.ascending, end - 1) > countUpTo(this.ascending, start - 1);
  }
}

function note(byVariable: Map<Variable, Moments>, variable: Variable, moment: number): void {
  obtain(byVariable, variable, () => new Moments()).add(moment);
}

/** The usage of every function that the program reaches. */
export class ProgramUsage {
  private readonly usages = new Map<Routine, Usage>();
  private readonly bits: ReadonlyMap<Variable, bigint>;
  private readonly callers = new Map<Routine, Set<Routine>>();

  constructor({ main, globals }: CheckedProgram) {
    this.bits = new Map(globals.map(({ variable }, i) => [variable, 1n << BigInt(i)]));
    const roots = [main, ...globals.map(({ initializer }) => initializer)];
    for (const root of roots) this.of(root);
    for (const [routine, usage] of this.usages) {
      for (const { callee } of usage.calls) {
        this.of(callee);
        obtain(this.callers, callee, () => new Set()).add(routine);
      }
    }
    const pending = new Set(this.findGroups(roots));
    for (const routine of pending) {
      pending.delete(routine);
      const usage = this.of(routine);
      const before = usage.knowledge;
      usage.absorbCallees();
      if (usage.knowledge.every((fact, i) => fact === before[i])) continue;
      for (const caller of this.callers.get(routine) ?? []) pending.add(caller);
    }
    for (const usage of this.usages.values()) this.findSlotted(usage);
  }

  of(routine: Routine): Usage {
    return obtain(this.usages, routine, () => new Usage(routine, this));
  }

  /** Globals have bits in the order in which they are set. Other variables have 0. */
  bitOf(variable: Variable | undefined): bigint {
    return (variable && this.bits.get(variable)) ?? 0n;
  }

  isCalled(routine: Routine): boolean {
    return this.callers.has(routine);
  }

  get calls(): ExprOf<"call">[] {
    return [...this.usages.values()].flatMap(({ calls }) => calls);
  }

  get size(): number {
    return [...this.usages.values()].reduce((total, { size }) => total + size, 0);
  }

  /** Gives the routines, callees first. The IR's call graph does the work, on functions that only call. */
  private findGroups(roots: readonly Routine[]): Routine[] {
    const outlines = new Map(
      [...this.usages.keys()].map((routine): [Routine, Func] => [
        routine,
        { name: routine.name, params: [], body: [] },
      ]),
    );
    const calling = (callees: readonly Routine[]): Func["body"] =>
      callees.map((callee) => ({
        kind: "call",
        callee: outlines.get(callee) as Func,
        args: [],
        at: NOWHERE,
      }));
    for (const [routine, func] of outlines)
      func.body = calling(this.of(routine).calls.map(({ callee }) => callee));
    const graph = new CallGraph({ main: { name: "", params: [], body: calling(roots) } });
    for (const [routine, func] of outlines)
      if (graph.isRecursive(func)) this.of(routine).group = graph.groupOf(func);
    const routines = new Map([...outlines].map(([routine, func]) => [func, routine]));
    return graph.functions.flatMap((func) => routines.get(func) ?? []);
  }

  private findSlotted({ group, calls }: Usage): void {
    for (const { callee, items } of calls) {
      if (!group || this.of(callee).group !== group) continue;
      items.forEach((item, i) => {
        if ((variableOf(item)?.role ?? "local") === "local") this.of(callee).slotted.add(callee.params[i]);
      });
    }
  }
}
