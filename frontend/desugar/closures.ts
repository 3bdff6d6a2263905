/**
 * Lambda lifting. A variable that a routine names but does not own becomes a parameter, of that routine and of
 * those between it and the owner. A scalar that a closure assigns moves into a struct, since a struct is passed as
 * the caller's own.
 */
import { obtain } from "../../ir/obtain.ts";
import { define, fieldOf, reference, tupleOf } from "../check/build.ts";
import {
  type Block,
  type Expr,
  type Routine,
  type Statement,
  type Variable,
  variableOf,
} from "../check/tree.ts";
import { isScalar, structOf, type Type } from "../check/types.ts";
import { isExpr, isStatement, Rewriter, walk } from "../check/walk.ts";
import { variablesOf } from "./effects.ts";

interface Captures {
  /** For each routine, in the order of its new parameters. */
  readonly free: ReadonlyMap<Routine, ReadonlySet<Variable>>;
  /** The struct for each scalar that a closure assigns. */
  readonly boxes: ReadonlyMap<Variable, Type>;
}

export function passCaptures(routines: readonly Routine[]): void {
  const captures = findCaptures(routines);
  for (const routine of routines) new Lifter(captures).lift(routine);
}

function findCaptures(routines: readonly Routine[]): Captures {
  const free = new Map(routines.map((routine) => [routine, new Set<Variable>()]));
  const boxes = new Map<Variable, Type>();
  // Only a closure, or a routine that was given one or made for a chain, can name a variable that is not its own.
  const owned = new Map(
    routines.filter(({ functions }) => functions).map((routine) => [routine, variablesOf(routine)]),
  );
  const callers = new Map<Routine, Set<Routine>>();
  const pending: [Routine, Variable][] = [];
  for (const [routine, own] of owned) {
    walk(routine.body, (node) => {
      if (isExpr(node)) {
        if (node.kind === "variable") pending.push([routine, node.variable]);
        if (node.kind === "call") obtain(callers, node.callee, () => new Set()).add(routine);
      } else if (isStatement(node) && "target" in node) {
        const variable = variableOf(node.target);
        if (variable && variable.role !== "global" && isScalar(variable.type) && !own.has(variable))
          obtain(boxes, variable, () => boxOf(variable.type));
      }
    });
  }
  for (const [routine, variable] of pending) {
    const known = free.get(routine) as Set<Variable>;
    if (variable.role === "global" || owned.get(routine)?.has(variable) || known.has(variable)) continue;
    known.add(variable);
    for (const caller of callers.get(routine) ?? []) pending.push([caller, variable]);
  }
  return { free, boxes };
}

function boxOf(type: Type): Type {
  const box: Type = structOf({ instantiate: () => box }, [type], [{ name: "value", type }]);
  return box;
}

class Lifter extends Rewriter {
  /** What stands for each variable here: a new parameter, or a box. */
  private readonly holders = new Map<Variable, Variable>();

  constructor(private readonly captures: Captures) {
    super();
  }

  lift(routine: Routine): void {
    const added = [...(this.captures.free.get(routine) ?? [])].map((variable) =>
      this.holderOf(variable, "parameter"),
    );
    routine.body = this.opening(routine.params, routine.body);
    routine.params = [...routine.params, ...added];
  }

  override statement(node: Statement): Statement | Statement[] {
    if (!("variable" in node) || !this.captures.boxes.has(node.variable)) return super.statement(node);
    if (node.kind === "let") return this.boxing(node.variable, this.expr(node.value));
    const head = super.statement({ ...node, body: { ...node.body, statements: [] } }) as typeof node;
    return { ...head, body: this.opening([node.variable], node.body) };
  }

  override expr(node: Expr): Expr {
    if (node.kind === "variable") {
      const whole = this.passed(node.variable, node);
      return { ...(this.captures.boxes.has(node.variable) ? fieldOf(whole, 0) : whole), type: node.type };
    }
    if (node.kind !== "call") return super.expr(node);
    const captured = [...(this.captures.free.get(node.callee) ?? [])].map((variable) =>
      this.passed(variable, node),
    );
    return { ...node, items: [...node.items.map((item) => this.expr(item)), ...captured] };
  }

  private passed(variable: Variable, { span }: Expr): Expr {
    return reference(this.holders.get(variable) ?? variable, span);
  }

  private holderOf(variable: Variable, role: Variable["role"]): Variable {
    return obtain(this.holders, variable, () => ({
      ...variable,
      role,
      type: this.captures.boxes.get(variable) ?? variable.type,
    }));
  }

  /** The body, after statements that box the variables which it is given. */
  private opening(given: readonly Variable[], { statements, span }: Block): Block {
    const first = given
      .filter((variable) => this.captures.boxes.has(variable))
      .map((variable) => this.boxing(variable, reference(variable)));
    return { statements: [...first, ...this.statements(statements)], span };
  }

  private boxing(variable: Variable, value: Expr): Statement {
    const box = this.holderOf(variable, "local");
    return define(box, tupleOf([value], box.type, value.span));
  }
}
