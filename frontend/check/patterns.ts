/** Turns a pattern into tests on its subject, and the parts of the subject that its names stand for. */
import type { Span } from "../source.ts";
import type * as Ast from "../syntax/ast.ts";
import { binary, constant, define, fieldOf, held, joined, not, reference, tagOf } from "./build.ts";
import { literalValue } from "./constants.ts";
import { testOf } from "./control.ts";
import { expect, settled } from "./conversions.ts";
import { ANY, checkCoverage, OTHER, type Shape } from "./coverage.ts";
import { checkValue } from "./expressions.ts";
import { fieldIndex, variantIndex } from "./records.ts";
import type { Scope } from "./scope.ts";
import { type Expr, errorAt, type Statement } from "./tree.ts";
import {
  BOOL,
  ERROR,
  type Field,
  INT,
  isLike,
  isNumeric,
  isScalar,
  isTuple,
  OPEN,
  rangeOfType,
  shown,
  type Type,
  variantsOf,
} from "./types.ts";

export interface Match {
  readonly shape: Shape;
  /** All of them hold if it matches. None can fault. */
  readonly tests: readonly Expr[];
  readonly bindings: ReadonlyMap<string, { readonly span: Span; readonly value: Expr }>;
}

/** The value in a form that can be read many times. A guard could change a variable between two tests. */
export function subjectOf(scope: Scope, found: Expr, statements: Statement[], hasGuards = false): Expr {
  const value = settled(scope, found);
  const isPath = (expr: Expr): boolean =>
    expr.kind === "variable" || (expr.kind === "field" && isPath(expr.record));
  return isPath(value) && !hasGuards ? value : held(statements, value, "subject");
}

export function declareBindings(scope: Scope, { bindings }: Match): Statement[] {
  return [...bindings].map(([name, { span, value }]) => {
    const variable = { name, type: value.type, role: "local", span } as const;
    scope.declare(name, reference(variable));
    return define(variable, value);
  });
}

/** For a `let`, a `for` or a parameter, whose pattern must match every value. */
export function bindPattern(scope: Scope, pattern: Ast.Pattern, value: Expr, statements: Statement[]): void {
  if (pattern.kind === "name" && !pattern.inner) {
    const { text: name, span } = pattern.name;
    const variable = scope.variable({ name, type: value.type, role: "local", span }, value.span);
    statements.push(define(variable, expect(scope, value, variable.type)));
    if (name !== "_") scope.declare(name, reference(variable));
    return;
  }
  const items =
    pattern.kind === "tuple" && !pattern.items.some(({ kind }) => kind === "rest") ? pattern.items : [];
  const names = items.flatMap((item) =>
    item.kind === "name" && item.name.text !== "_" ? item.name.text : [],
  );
  if (
    value.kind === "record" &&
    isTuple(value.type) &&
    value.items.length === items.length &&
    new Set(names).size === names.length
  ) {
    for (const [i, item] of items.entries()) bindPattern(scope, item, value.items[i], statements);
    return;
  }
  const { errors } = scope.declarations;
  const subject = subjectOf(scope, value, statements);
  const match = new PatternChecker(scope, false).match(pattern, subject);
  if (scope.declarations.errors === errors)
    checkCoverage(scope, [match.shape], subject.type, pattern.span, "let");
  statements.push(...declareBindings(scope, match));
}

export function checkPattern(scope: Scope, pattern: Ast.Pattern, subject: Expr): Match {
  return new PatternChecker(scope, true).match(pattern, subject);
}

class PatternChecker {
  private readonly tests: Expr[] = [];
  private readonly bindings = new Map<string, { span: Span; value: Expr }>();

  /** Where a pattern must match every value, a name is a new variable even if a constant has it. */
  constructor(
    private readonly scope: Scope,
    private readonly mayFail: boolean,
  ) {}

  match(pattern: Ast.Pattern, subject: Expr): Match {
    return { shape: this.check(pattern, subject), tests: this.tests, bindings: this.bindings };
  }

  private check(pattern: Ast.Pattern, found: Expr): Shape {
    const subject = found.type === OPEN ? errorAt(pattern.span) : { ...found, span: pattern.span };
    switch (pattern.kind) {
      case "name":
        return this.name(pattern, subject);
      case "literal":
        return this.equal(checkValue(this.scope, pattern.value), subject);
      case "range":
        return this.range(pattern, subject);
      case "or":
        return this.options(pattern, subject);
      case "variant":
        return this.variant(pattern, subject);
      case "rest":
        return this.refuse(
          pattern.span,
          "`..` stands only among the items of a tuple or a variant",
          "write `_`",
        );
      case "tuple":
        if (subject.type.kind === "struct" && isTuple(subject.type)) {
          const items = this.inOrder(
            pattern.items,
            subject.type.fields.length,
            pattern.span,
            shown(subject.type),
          );
          return this.parts(pattern.items, items, 0, (i) => fieldOf(subject, i));
        }
        this.mismatch(subject, "a tuple");
        return this.parts(pattern.items, undefined, 0, () => subject);
    }
  }

  private name({ name, inner, span }: Ast.PatternOf<"name">, subject: Expr): Shape {
    const { scope } = this;
    const { text } = name;
    if (text === "_" && !inner) return ANY;
    if (this.mayFail && !inner) {
      const [item] = scope.declarations.namespace.find("variable", text, span.file);
      const meaning =
        scope.find(text) ?? (item?.kind === "const" ? scope.declarations.value(item, name) : undefined);
      if (meaning?.kind === "constant" && meaning.name) return this.equal({ ...meaning, span }, subject);
      if (text === "None" || variantsOf(subject.type)?.some((variant) => variant.name === text)) {
        return this.variant({ kind: "variant", name, hasRest: false, span }, subject);
      }
    }
    this.bind(text, name.span, subject);
    return inner ? this.check(inner, subject) : ANY;
  }

  private bind(name: string, span: Span, value: Expr): void {
    if (this.bindings.has(name)) this.scope.report(span, `this pattern names \`${name}\` twice`);
    this.bindings.set(name, { span, value });
  }

  private equal(value: Expr, subject: Expr): Shape {
    const { type, span } = subject;
    const right = expect(this.scope, value, isNumeric(type) && isNumeric(value.type) ? INT : type);
    const number = literalValue(right);
    if (type === ERROR || number === undefined) return OTHER;
    if (typeof number !== "number") {
      this.tests.push({ kind: "compare", op: "eq", left: subject, right, type: BOOL, span });
      return OTHER;
    }
    if (type === BOOL) this.tests.push(number ? subject : not(subject));
    else this.tests.push(binary("eq", subject, right));
    return { kind: "range", min: number, max: number };
  }

  private range({ start, end, inclusive, span }: Ast.PatternOf<"range">, subject: Expr): Shape {
    const { scope } = this;
    if (!isNumeric(subject.type)) return this.mismatch(subject, "a range");
    const bound = (written: Ast.Expression, op: "ge" | "le" | "lt"): number => {
      const value = expect(scope, checkValue(scope, written), INT);
      if (value.kind !== "constant" && value.type !== ERROR)
        scope.report(
          value.span,
          "a range in a pattern ends at literals or constants",
          "use a guard, as in `n if n < limit`",
        );
      this.tests.push(binary(op, subject, value));
      return value.kind === "constant" ? (value.value as number) - Number(op === "lt") : Number.NaN;
    };
    const whole = rangeOfType(subject.type);
    const min = start ? bound(start, "ge") : whole.min;
    const max = end ? bound(end, inclusive ? "le" : "lt") : whole.max;
    if (min > max) return this.refuse(span, "this range is empty");
    return min <= max ? { kind: "range", min, max } : OTHER;
  }

  private options({ options, span }: Ast.PatternOf<"or">, subject: Expr): Shape {
    const { scope } = this;
    const matches = options.map((option) => new PatternChecker(scope, this.mayFail).match(option, subject));
    const tests = matches.map((match) => testOf(match.tests, span));
    this.tests.push(joined("or", tests));
    for (const [name, first] of new Map(matches.flatMap(({ bindings }) => [...bindings]))) {
      const { type } = first.value;
      const values = matches.map(({ bindings }, i) => {
        const value = bindings.get(name)?.value;
        if (value) return expect(scope, value, type);
        scope.report(options[i].span, `\`${name}\` must be named on every side of \`|\``);
        return errorAt(span);
      });
      const branches = values.slice(0, -1).map((value, i) => ({ condition: tests[i], value }));
      this.bind(name, first.span, { kind: "choice", branches, otherwise: values.at(-1), type, span });
    }
    return { kind: "or", options: matches.map(({ shape }) => shape) };
  }

  private variant(pattern: Ast.PatternOf<"variant">, subject: Expr): Shape {
    const { name, items, fields, span } = pattern;
    const { type } = subject;
    const written = items ?? fields?.map((field) => field.pattern) ?? [];
    const variant = this.variantIn(pattern, subject);
    if (variant === undefined) return this.parts(written, undefined, 0, () => subject);
    const found = variantsOf(type)?.[variant];
    const wanted = found?.fields ?? (type.kind === "struct" ? type.fields : []);
    if (found) this.tests.push(binary("eq", tagOf(subject), constant(variant, tagOf(subject).type, span)));
    let ordered: (Ast.Pattern | undefined)[] | undefined;
    if (fields) ordered = this.byName(pattern, wanted);
    else if (wanted.length > 0 && (found?.hasBraces ?? true))
      this.refuse(
        span,
        `\`${name.text}\` has named fields`,
        `write \`${name.text} { ${wanted[0].name}, .. }\``,
      );
    else ordered = this.inOrder(written, wanted.length, span, `\`${name.text}\``);
    const shape = this.parts(written, ordered, variant, (i) => fieldOf(subject, found?.slots[i] ?? i));
    return isScalar(type) && ordered ? { kind: "range", min: variant, max: variant } : shape;
  }

  /** A struct counts as its own first variant. */
  private variantIn({ owner, name, span }: Ast.PatternOf<"variant">, subject: Expr): number | undefined {
    const { scope } = this;
    const { type } = subject;
    const variants = variantsOf(type);
    const bare = owner ? -1 : (variants?.findIndex((variant) => variant.name === name.text) ?? -1);
    const isOption = !owner && (name.text === "Some" || name.text === "None");
    if (bare >= 0 && isOption) return bare;
    if (bare >= 0) {
      const hint = `write \`${shown(type)
        .slice(1)
        .replace(/[<`].*/, "")}::${name.text}\``;
      this.refuse(name.span, "a variant is named with its enum", hint);
    } else if (isOption) this.mismatch(subject, "an `Option`");
    else if (type !== ERROR || owner) {
      const named = scope.openType({ kind: "named", name: owner ?? name, args: [], span });
      if (named === ERROR || type === ERROR) return undefined;
      if (named !== type && !isLike(named, type)) this.mismatch(subject, shown(named));
      else if (owner) return variantIndex(scope, type, name);
      else if (type.kind === "struct" && !variants) return 0;
      else this.refuse(span, `${shown(type)} is not a struct`);
    }
    return undefined;
  }

  /** The patterns for each of `count` items. Those that a `..` stands for have none. */
  private inOrder(
    items: readonly Ast.Pattern[],
    count: number,
    span: Span,
    owner: string,
  ): (Ast.Pattern | undefined)[] | undefined {
    const rest = items.findIndex(({ kind }) => kind === "rest");
    if (rest < 0 && items.length === count) return [...items];
    if (rest >= 0 && items.length - 1 <= count)
      return [
        ...items.slice(0, rest),
        ...Array.from<undefined>({ length: count - items.length + 1 }),
        ...items.slice(rest + 1),
      ];
    this.refuse(span, `${owner} has ${count} item${count === 1 ? "" : "s"}, not ${items.length}`);
    return undefined;
  }

  private byName(
    { name, fields = [], hasRest, span }: Ast.PatternOf<"variant">,
    wanted: readonly Field[],
  ): (Ast.Pattern | undefined)[] | undefined {
    const ordered: (Ast.Pattern | undefined)[] = wanted.map(() => undefined);
    for (const field of fields) {
      const index = fieldIndex(this.scope, `\`${name.text}\``, wanted, field.name);
      if (index >= 0 && ordered[index])
        this.refuse(field.span, `the field \`${field.name.text}\` is given twice`);
      if (index < 0 || ordered[index]) return undefined;
      ordered[index] = field.pattern;
    }
    const missing = wanted.find((_, i) => !ordered[i]);
    if (missing && !hasRest)
      this.refuse(span, `this pattern leaves out \`${missing.name}\``, "name it, or end with `..`");
    return ordered;
  }

  /** After a mistake there is no order, and the written patterns only declare their names. */
  private parts(
    written: readonly Ast.Pattern[],
    ordered: readonly (Ast.Pattern | undefined)[] | undefined,
    variant: number,
    partAt: (index: number) => Expr,
  ): Shape {
    if (ordered)
      return {
        kind: "parts",
        variant,
        items: ordered.map((item, i) => (item ? this.check(item, partAt(i)) : ANY)),
      };
    for (const item of written) if (item.kind !== "rest") this.check(item, errorAt(item.span));
    return OTHER;
  }

  private mismatch({ type, span }: { type: Type; span: Span }, pattern: string): Shape {
    return type === ERROR
      ? OTHER
      : this.refuse(span, `this pattern is for ${pattern}, but the value is ${shown(type)}`);
  }

  private refuse(span: Span, message: string, hint?: string): Shape {
    this.scope.report(span, message, hint);
    return OTHER;
  }
}
