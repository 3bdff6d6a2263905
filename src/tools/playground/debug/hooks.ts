/** The functions through which a program talks to the debugger, and the code that reports a value of any type. */
import {
  constant,
  evaluation,
  fieldOf,
  lengthOf,
  local,
  reference,
} from "../../../../frontend/check/build.ts";
import type { Expr, Routine, Statement, Variable } from "../../../../frontend/check/tree.ts";
import { BOOL, CHAR, INT, NONE, type Type } from "../../../../frontend/check/types.ts";
import type { Span } from "../../../../frontend/source.ts";
import type { Integer } from "../../../../ir/integers.ts";
import { obtain } from "../../../../ir/obtain.ts";

/** No program can write these names. */
export const HOOKS = {
  /** Takes the number of the stop that the run has come to. */
  stop: ".stop",
  /** Gives whether to report the variables. */
  isAsked: ".is_asked",
  /** Takes the next number of the report. */
  report: ".report",
} as const;

/** What a debug build prints at each stop. */
export const MARK = 1;

/** A scalar, or the elements of an array, or the fields of a struct. */
export type Value = Integer | readonly Value[];

export class Hooks {
  private readonly hooks: Record<keyof typeof HOOKS, Routine>;
  private readonly reporters = new Map<Type, Routine>();

  constructor(private readonly span: Span) {
    // Since a stop prints, no loop is fused in a way that would change the order of stops.
    const printing = evaluation({ kind: "print", items: [constant(MARK, CHAR, span)], type: NONE, span });
    const answer: Statement = { kind: "return", value: constant(0, BOOL, span), span };
    this.hooks = {
      stop: this.routine(HOOKS.stop, [this.parameter(INT)], [printing]),
      isAsked: this.routine(HOOKS.isAsked, [], [answer], BOOL),
      report: this.routine(HOOKS.report, [this.parameter(INT)], []),
    };
  }

  stop(id: number, span: Span): Statement {
    return evaluation(call(this.hooks.stop, [constant(id, INT, span)], span));
  }

  isAsked(span: Span): Expr {
    return call(this.hooks.isAsked, [], span);
  }

  /** A struct is reported as its fields, and an array as its length and its elements. */
  report(value: Expr): Statement {
    const { type, span } = value;
    if (type.kind !== "array" && type.kind !== "struct")
      return evaluation(call(this.hooks.report, [{ ...value, type: INT }], span));
    const reporter = obtain(this.reporters, type, () => {
      const param = this.parameter(type);
      return this.routine("report", [param], this.reportParts(reference(param)));
    });
    return evaluation(call(reporter, [value], span));
  }

  /** Gives what makes calls of one routine, so that each stop does not repeat them all. */
  reporterOf(globals: readonly Variable[]): (span: Span) => Statement {
    const statements = globals.map((variable) => this.report(reference(variable)));
    const routine = this.routine("report_globals", [], statements);
    return (span) => evaluation(call(routine, [], span));
  }

  private reportParts(whole: Expr): Statement[] {
    const { type, span } = whole;
    if (type.kind === "struct") return type.fields.map((_, field) => this.report(fieldOf(whole, field)));
    if (type.kind !== "array") return [];
    const variable = local("item", type.element, span);
    const body = { statements: [this.report(reference(variable))], span };
    return [this.report(lengthOf(whole)), { kind: "each", variable, array: whole, body, span }];
  }

  private parameter(type: Type): Variable {
    return { name: "value", type, role: "parameter", span: this.span };
  }

  private routine(name: string, params: Variable[], statements: Statement[], result = NONE): Routine {
    return { name, params, result, body: { statements, span: this.span } };
  }
}

function call(callee: Routine, items: Expr[], span: Span): Expr {
  return { kind: "call", callee, items, type: callee.result, span };
}

/** The reverse of `Hooks.report`. */
export function readValue(type: Type, numbers: Iterator<Integer>): Value {
  if (type.kind === "struct") return type.fields.map((field) => readValue(field.type, numbers));
  const first: Integer = numbers.next().value;
  if (type.kind !== "array") return first;
  return Array.from({ length: Number(first) }, () => readValue(type.element, numbers));
}
