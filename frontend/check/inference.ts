/**
 * Gives `let items = [];` its type from a later use. From the first such variable on, the function is checked as
 * a trial, which reports nothing and only learns. Trials repeat until they learn no more; then it is checked for good.
 */

import type { Span } from "../source.ts";
import { fieldsSetBy } from "./build.ts";
import type { Expr, Variable } from "./tree.ts";
import { TypeBindings } from "./type-bindings.ts";
import type { TypeTable } from "./type-table.ts";
import { arrayOf, ERROR, isLike, isOpen, NEVER, refined, type Type } from "./types.ts";

const MOST_TRIALS = 16;

export class Inference {
  isTrial = false;
  /** The variables whose types no use settled. */
  readonly unknown: { readonly type: Type; readonly span: Span }[] = [];
  private isFinal = false;
  private hasLearned = false;
  /** By the place and name of the variable, which are the same in every trial. */
  private readonly types = new Map<string, Type>();
  private readonly pending = new Set<Variable>();

  constructor(private readonly table: TypeTable) {}

  run(check: () => void): void {
    check();
    if (!this.isTrial) return;
    for (let trial = 0; this.hasLearned && trial < MOST_TRIALS; trial++) {
      this.hasLearned = false;
      check();
    }
    this.isTrial = false;
    this.isFinal = true;
    check();
  }

  /** Completes the type of a new variable, as far as it is known. `span` is the place of its first value. */
  adopt(variable: Variable, span: Span): void {
    if (!isOpen(variable.type)) return;
    const type = refined(variable.type, this.types.get(keyOf(variable)) ?? variable.type);
    variable.type = this.table.withProperKeys(type, span);
    if (!isOpen(variable.type)) return;
    if (this.isFinal) {
      this.unknown.push({ type, span });
      variable.type = ERROR;
    } else {
      this.isTrial = true;
      this.pending.add(variable);
    }
  }

  /** The expression as it is known now. */
  current(expr: Expr): Expr {
    return expr.kind === "variable" && this.pending.has(expr.variable)
      ? { ...expr, type: expr.variable.type }
      : expr;
  }

  /** Notes that the expression is used as a value of the type. */
  learn(expr: Expr, type: Type): void {
    if (!this.isTrial || !isOpen(expr.type) || type === ERROR || type === NEVER) return;
    switch (expr.kind) {
      case "variable":
        return this.refine(expr.variable, type);
      case "index":
      case "pop":
        return this.learn(expr.array, arrayOf(type));
      case "slice":
        return this.learn(expr.array, type);
      case "field":
        return this.learn(expr.record, withField(expr.record.type, expr.field, type));
      case "list":
      case "repeat":
        if (type.kind !== "array") return;
        for (const item of expr.kind === "list" ? expr.items : [expr.item]) this.learn(item, type.element);
        return;
      case "record":
      case "variant":
        if (!isLike(expr.type, type)) return;
        for (const [i, field] of fieldsSetBy(expr, type).entries())
          this.learn(expr.items[i], type.fields[field].type);
        return;
      case "block":
        return expr.value && this.learn(expr.value, type);
      case "choice":
        for (const { value } of expr.branches) this.learn(value, type);
        return expr.otherwise && this.learn(expr.otherwise, type);
    }
  }

  private refine(variable: Variable, other: Type): void {
    const type = refined(variable.type, other);
    if (!this.pending.has(variable) || type === variable.type || type === ERROR) return;
    variable.type = this.table.limited(type, variable.span);
    this.types.set(keyOf(variable), type);
    this.hasLearned = true;
  }
}

function keyOf({ name, span }: Variable): string {
  return `${span.start} ${name}`;
}

/** The struct or tuple that has a field of this type. */
function withField(record: Type, field: number, type: Type): Type {
  if (record.kind !== "struct" || record.variants) return record;
  const { template, args } = record;
  if (template.item?.kind !== "struct") return template.instantiate(args.with(field, type));
  const bindings = new TypeBindings(template.item.typeParams, args);
  bindings.match(template.item.fields[field].type, type, "fill");
  return template.instantiate(bindings.list);
}
