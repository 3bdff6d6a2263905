/** The start of a chain: numbers that can be counted through in either direction, with an item for each. */

import {
  binary,
  constant,
  elementOf,
  evaluation,
  held,
  lengthOf,
  local,
  reference,
  tupleOf,
  when,
} from "../check/build.ts";
import { type Expr, isChain, type Statement } from "../check/tree.ts";
import { INT, NONE, type Type } from "../check/types.ts";
import type { Span } from "../source.ts";

/** Its expressions keep their values once the statements that set it up have run. */
export interface Source {
  readonly start: Expr;
  readonly end: Expr;
  readonly inclusive: boolean;
  readonly counter: Type;
  readonly isDescending?: boolean;
  readonly step?: Expr;
  /** Present if the items are just this array's elements, in order. */
  readonly array?: Expr;
  itemAt(counter: Expr): Expr;
}

/** The name of the library's function, for a stage of a chain. */
export function stageOf(expr: Expr): string | undefined {
  return expr.kind === "call" && isChain(expr) ? expr.callee.name : undefined;
}

export class Sources {
  /** `rewrite` is for what has to be worked out in full. */
  constructor(
    private readonly setup: Statement[],
    private readonly rewrite: (expr: Expr) => Expr,
    private readonly changesNothing: (expr: Expr) => boolean,
  ) {}

  /** Whether it can be counted through without being built. */
  isCountable(expr: Expr): boolean {
    if (expr.kind !== "call") return expr.kind === "range";
    const stage = stageOf(expr);
    return (
      stage !== undefined &&
      stage !== "map" &&
      stage !== "filter" &&
      expr.items.slice(1).every(this.changesNothing)
    );
  }

  of(expr: Expr): Source {
    if (!this.isCountable(expr)) return this.ofArray(expr);
    const element = expr.type.kind === "array" ? expr.type.element : INT;
    if (expr.kind === "range") {
      const [start, end] = [this.fixed(expr.start), this.fixed(expr.end)];
      return { start, end, inclusive: expr.inclusive, counter: element, itemAt: (counter) => counter };
    }
    const [items, other] = expr.kind === "call" ? expr.items : [];
    const source = this.withoutStep(items);
    switch (stageOf(expr)) {
      case "rev":
        return { ...source, array: undefined, isDescending: !source.isDescending };
      case "step_by": {
        const step = this.fixed(other);
        const { span } = step;
        if (step.kind !== "constant" || (step.value as number) <= 0)
          this.setup.push(
            when(binary("le", step, 0), [evaluation({ kind: "fault", fault: "index", type: NONE, span })]),
          );
        return { ...source, array: undefined, step };
      }
      case "enumerate":
        return upTo(this.lengthOf(source), (position) =>
          tupleOf([position, nth(source, position)], element, expr.span),
        );
      default: {
        const second = this.withoutStep(other);
        const length = held(this.setup, this.lengthOf(source), "length");
        const limit = this.lengthOf(second);
        this.setup.push(
          when(binary("lt", limit, length), [
            { kind: "assign", target: length, value: limit, span: expr.span },
          ]),
        );
        return upTo(length, (position) =>
          tupleOf([nth(source, position), nth(second, position)], element, expr.span),
        );
      }
    }
  }

  private withoutStep(expr: Expr): Source {
    return stageOf(expr) === "step_by" ? this.ofArray(expr) : this.of(expr);
  }

  /** The chain sees the array as it is now. Lowering copies it only if something changes it meanwhile. */
  private ofArray(expr: Expr): Source {
    const array = held(this.setup, this.rewrite(expr), "items");
    return {
      ...upTo(lengthOf(array), (position) => ({ ...elementOf(array, position), isSafe: true })),
      array,
    };
  }

  private fixed(expr: Expr): Expr {
    return expr.kind === "constant" ? expr : held(this.setup, this.rewrite(expr), "bound");
  }

  /** It may be negative, where there are no items. */
  private lengthOf({ start, end, inclusive }: Source): Expr {
    if (isZero(start) && !inclusive) return { ...end, type: INT };
    const difference = binary("sub", end, start);
    const branches = [
      { condition: binary("le", start, end), value: inclusive ? binary("add", difference, 1) : difference },
    ];
    return held(
      this.setup,
      { kind: "choice", branches, otherwise: constant(0, INT, end.span), type: INT, span: end.span },
      "length",
    );
  }
}

function upTo(end: Expr, itemAt: Source["itemAt"]): Source {
  return { start: constant(0, INT, end.span), end, inclusive: false, counter: INT, itemAt };
}

function nth({ start, end, inclusive, isDescending, counter, itemAt }: Source, position: Expr): Expr {
  let number = isZero(start) ? position : binary("add", start, position);
  if (isDescending) number = binary("sub", inclusive ? end : binary("sub", end, 1), position);
  return itemAt(
    counter === INT
      ? number
      : { kind: "unary", op: "to_char", operand: number, type: counter, span: position.span },
  );
}

function isZero(expr: Expr): boolean {
  return expr.kind === "constant" && expr.value === 0;
}

export function loopOver(source: Source, span: Span, body: (item: Expr) => Statement[]): Statement {
  const { array, start, end, inclusive, isDescending, step } = source;
  if (array?.type.kind === "array") {
    const variable = local("item", array.type.element, span);
    return { kind: "each", variable, array, body: { statements: body(reference(variable)), span }, span };
  }
  const variable = local("i", source.counter, span);
  const statements = body(source.itemAt(reference(variable)));
  return {
    kind: "count",
    variable,
    start,
    end,
    inclusive,
    isDescending,
    step,
    body: { statements, span },
    span,
  };
}
