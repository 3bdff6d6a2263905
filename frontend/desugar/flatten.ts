/**
 * Moves the statements inside expressions out before them. A value that was worked out earlier in the same
 * expression waits in a variable, so the order of evaluation stays as written.
 */
import {
  assignment,
  binary,
  constant,
  evaluation,
  held,
  not,
  recordOf,
  reference,
  when,
  zero,
} from "../check/build.ts";
import {
  type Block,
  type Branch,
  type Expr,
  type ExprOf,
  hasIndex,
  operandsOf,
  type Routine,
  type Statement,
  type StatementOf,
  variableOf,
} from "../check/tree.ts";
import { BOOL, INT, isScalar, STRING, type Type } from "../check/types.ts";
import { withOperands } from "../check/walk.ts";
import type { Span } from "../source.ts";
import { mayChange, type ProgramEffects } from "./effects.ts";

/** Past this many branches whose tests need statements, an `if` is laid out flat with a flag. */
const NESTED_TESTS = 16;

/** Writes what is done with a value. */
type Sink = (value: Expr) => void;

interface Captured<Value = Expr> {
  readonly statements: Statement[];
  readonly value: Value;
}

export function flatten(body: Block, routine: Routine, effects: ProgramEffects): Block {
  return new Flattener(routine, effects).block(body);
}

class Flattener {
  private out: Statement[] = [];

  constructor(
    private readonly routine: Routine,
    private readonly effects: ProgramEffects,
  ) {}

  block({ statements, span }: Block): Block {
    return this.blockOf(span, () => {
      for (const statement of statements) this.statement(statement);
    });
  }

  private blockOf(span: Span, build: () => void): Block {
    return { statements: this.capture(build).statements, span };
  }

  private capture<Value>(build: () => Value): Captured<Value> {
    const outer = this.out;
    const statements: Statement[] = [];
    this.out = statements;
    const value = build();
    this.out = outer;
    return { statements, value };
  }

  private emit(statements: readonly Statement[]): void {
    for (const statement of statements) this.out.push(statement);
  }

  private statement(node: Statement): void {
    switch (node.kind) {
      case "let":
        if (node.variable.role === "global" || !endsInChoice(node.value)) {
          this.out.push({ ...node, value: this.expr(node.value, false) });
          return;
        }
        this.out.push({ ...node, value: zero(node.variable.type, node.span) });
        return this.into(node.value, (value) => this.out.push(assignment(reference(node.variable), value)));
      case "assign":
      case "update":
        return this.change(node);
      case "evaluate":
        return this.into(node.value, (value) => this.out.push({ ...node, value }));
      case "return":
        if (node.value) return this.into(node.value, (value) => this.out.push({ ...node, value }));
        break;
      case "if":
        return this.choice(
          node.branches.map(({ condition, body }) => ({
            test: this.capture(() => this.expr(condition)),
            body: this.block(body),
          })),
          node.otherwise && this.block(node.otherwise),
          node.span,
        );
      case "while": {
        const { statements, value } = this.capture(() => this.expr(node.condition));
        const body = this.block(node.body);
        if (statements.length === 0) this.out.push({ ...node, condition: value, body });
        else {
          statements.push(when(not(value), [{ kind: "break", span: value.span }]));
          this.out.push({
            ...node,
            condition: constant(1, BOOL, value.span),
            body: { ...body, statements: [...statements, ...body.statements] },
          });
        }
        return;
      }
      case "count": {
        const [start, end] = this.inOrder([node.start, node.end]);
        this.out.push({ ...node, start, end, body: this.block(node.body) });
        return;
      }
      case "each":
        this.out.push({ ...node, array: this.expr(node.array), body: this.block(node.body) });
        return;
      case "block":
        return this.emit(this.block(node.body).statements);
    }
    this.out.push(node);
  }

  private change(node: StatementOf<"assign" | "update">): void {
    const changesTarget = (nodes: readonly (Expr | Statement)[]): boolean => {
      const variable = variableOf(node.target);
      return (
        node.kind === "update" &&
        variable !== undefined &&
        mayChange(this.effects.of(nodes), variable, this.routine)
      );
    };
    if (endsInChoice(node.value) && !hasIndex(node.target) && !changesTarget([node.value])) {
      return this.into(node.value, (value) => this.out.push({ ...node, value }));
    }
    const found = this.expr(node.target);
    const { statements, value } = this.capture(() => this.expr(node.value, node.kind === "update"));
    const target = statements.length > 0 ? this.pinned(found, statements, node.kind === "update") : found;
    const old =
      statements.length > 0 && changesTarget(statements) ? held(this.out, target, "old") : undefined;
    this.emit(statements);
    this.out.push({ ...node, target: old ?? target, value });
    if (old) this.out.push(assignment(target, old));
  }

  /** Hands the value to the sink where it is worked out, so that an `if` needs no variable for it. */
  private into(expr: Expr, sink: Sink, type: Type = expr.type): void {
    if (expr.kind === "block") {
      for (const statement of expr.statements) this.statement(statement);
      if (expr.value) this.into(expr.value, sink, type);
    } else if (expr.kind === "choice") {
      const arm = (value: Expr): Block => this.blockOf(value.span, () => this.into(value, sink, type));
      const branches = expr.branches.map(({ condition, value }) => ({
        test: this.capture(() => this.expr(condition)),
        body: arm(value),
      }));
      this.choice(branches, expr.otherwise && arm(expr.otherwise), expr.span);
    } else if (expr.kind === "print" && expr.items.some(isChoiceOfText)) this.printChoices(expr);
    else sink(retyped(this.expr(expr), type));
  }

  private choice(
    branches: readonly { test: Captured; body: Block }[],
    otherwise: Block | undefined,
    span: Span,
  ): void {
    // Each run of branches opens with the only one of them whose test needs statements.
    const runs: { setup: Statement[]; branches: Branch[] }[] = [];
    for (const { test, body } of branches) {
      if (runs.length === 0 || test.statements.length > 0)
        runs.push({ setup: test.statements, branches: [] });
      runs[runs.length - 1].branches.push({ condition: test.value, body });
    }
    const ending = (run: (typeof runs)[number], rest: Block | undefined): Block => ({
      statements: [...run.setup, { kind: "if", branches: run.branches, otherwise: rest, span }],
      span,
    });
    if (runs.length <= NESTED_TESTS) {
      this.emit(runs.reduceRight((rest, run) => ending(run, rest), otherwise)?.statements ?? []);
      return;
    }
    const isOpen = held(this.out, constant(1, BOOL, span), "undecided");
    const setTo = (value: number): Statement => assignment(isOpen, constant(value, BOOL, span));
    for (const run of runs)
      this.out.push(when(isOpen, [setTo(0), ...ending(run, { statements: [setTo(1)], span }).statements]));
    // Where every branch leaves, lowering must see that control does not go on.
    const allLeave = otherwise && branches.every(({ body }) => leaves(body.statements));
    if (otherwise) this.emit(allLeave ? otherwise.statements : [when(isOpen, otherwise.statements)]);
  }

  /** `print(if a { "yes" } else { "no" })` needs no string: each branch prints its own. */
  private printChoices(print: ExprOf<"print">): void {
    const { span } = print;
    const printing = (items: readonly Expr[]): Statement => evaluation({ ...print, items });
    const [first, ...rest] = print.items;
    if (rest.every(({ kind }) => kind === "constant")) {
      this.into(first, (value) => this.out.push(printing([value, ...rest])));
      return;
    }
    // Nothing is printed until every argument is worked out, so a branch only notes which text it has.
    const parts = print.items.map((item): Statement => {
      if (item.kind === "constant") return printing([item]);
      if (!isChoiceOfText(item)) return printing([held(this.out, this.expr(item))]);
      const which = held(this.out, constant(0, INT, span), "which");
      const branches: Branch[] = [];
      this.into(item, (text) => {
        this.out.push(assignment(which, constant(branches.length, INT, span)));
        branches.push({
          condition: binary("eq", which, branches.length),
          body: { statements: [printing([text])], span },
        });
      });
      return { kind: "if", otherwise: branches.pop()?.body, branches, span };
    });
    this.emit(parts);
  }

  /** Unless `mustCopy` is off, a block's value is never a variable that other code knows. */
  private expr(expr: Expr, mustCopy = true): Expr {
    if (expr.kind === "variant") return this.expr(recordOf(expr));
    if (expr.kind === "block" && expr.value) {
      for (const statement of expr.statements) this.statement(statement);
      const value = retyped(this.expr(expr.value, mustCopy), expr.type);
      return mustCopy && !isScalar(value.type) && variableOf(value) ? held(this.out, value) : value;
    }
    if (expr.kind === "block" || expr.kind === "choice") {
      const result = held(this.out, zero(expr.type, expr.span), "result");
      this.into(expr, (value) => this.out.push(assignment(result, value)));
      return result;
    }
    if (expr.kind === "binary") return this.binary(expr);
    const isPlace = (operand: Expr, i: number): boolean =>
      !isScalar(operand.type) && (expr.kind === "call" || (i === 0 && "array" in expr));
    return withOperands(expr, this.inOrder(operandsOf(expr), isPlace));
  }

  /** The left side is flattened directly, since a long chain leans that way and each frame of the host counts. */
  private binary(expr: ExprOf<"binary">): Expr {
    const first = this.expr(expr.left);
    const { statements, value: right } = this.capture(() => this.expr(expr.right));
    const left =
      statements.length > 0 && (first.kind !== "constant" || first.type === BOOL)
        ? held(this.out, first)
        : first;
    if (statements.length === 0 || (expr.op !== "and" && expr.op !== "or")) {
      this.emit(statements);
      return { ...expr, left, right };
    }
    this.out.push(when(expr.op === "and" ? left : not(left), [...statements, assignment(left, right)]));
    return retyped(left, expr.type);
  }

  /** `isPlace` says which operands stand for their variable, and not for its value at the time. */
  private inOrder(
    operands: readonly Expr[],
    isPlace: (operand: Expr, i: number) => boolean = () => false,
  ): Expr[] {
    const results = operands.map((operand) => this.capture(() => this.expr(operand)));
    const last = results.findLastIndex(({ statements }) => statements.length > 0);
    return results.map(({ statements, value }, i) => {
      this.emit(statements);
      if (i >= last || value.kind === "constant") return value;
      if (!isPlace(value, i) || !variableOf(value)) return held(this.out, value);
      return this.pinned(
        value,
        results.slice(i + 1).flatMap((later) => later.statements),
        true,
      );
    });
  }

  /** The place with its indices in variables, checked before the statements if they could hide its fault. */
  private pinned(place: Expr, later: readonly Statement[], checksLast: boolean): Expr {
    if (!hasIndex(place)) return place;
    const effects = this.effects.of(later);
    const variable = variableOf(place);
    const mayShow =
      effects.hasIo ||
      effects.exits ||
      effects.continues ||
      [...effects.faults].some((fault) => fault !== "index") ||
      (variable !== undefined && mayChange(effects, variable, this.routine));
    const pin = (part: Expr, isChecked: boolean): Expr => {
      if (part.kind === "field") return { ...part, record: pin(part.record, isChecked) };
      if (part.kind !== "index") return part;
      const isPlain = part.index.kind === "constant" || part.index.kind === "variable";
      const array = pin(part.array, !isPlain || (mayShow && !isChecked));
      const element = {
        ...part,
        array,
        index: part.index.kind === "constant" ? part.index : held(this.out, part.index, "index"),
      };
      if (isChecked) this.out.push(evaluation(element));
      return element;
    };
    return pin(place, mayShow && checksLast);
  }
}

/** A `char` that is taken as an `int` keeps its node, with the wider type. */
function retyped(expr: Expr, type: Type): Expr {
  return isScalar(type) ? { ...expr, type } : expr;
}

function endsInChoice(expr: Expr): boolean {
  return (
    expr.kind === "choice" || (expr.kind === "block" && expr.value !== undefined && endsInChoice(expr.value))
  );
}

function isChoiceOfText(expr: Expr): boolean {
  const isText = (part: Expr | undefined): boolean => {
    if (part?.kind === "choice")
      return part.branches.every(({ value }) => isText(value)) && isText(part.otherwise);
    return part?.kind === "block" ? isText(part.value) : part?.kind === "constant";
  };
  return expr.type === STRING && endsInChoice(expr) && isText(expr);
}

/** Whether control never reaches the end of the statements. */
function leaves(statements: readonly Statement[]): boolean {
  return statements.some((node) => {
    if (node.kind === "while")
      return (
        node.condition.kind === "constant" && node.condition.value === 1 && !breaks(node.body.statements)
      );
    if (node.kind !== "if")
      return node.kind === "return" || node.kind === "break" || node.kind === "continue";
    return (
      leaves(node.otherwise?.statements ?? []) && node.branches.every(({ body }) => leaves(body.statements))
    );
  });
}

function breaks(statements: readonly Statement[]): boolean {
  const bodiesOf = (node: Statement): (Block | undefined)[] =>
    node.kind === "if" ? [...node.branches.map(({ body }) => body), node.otherwise] : [];
  return statements.some(
    (node) => node.kind === "break" || bodiesOf(node).some((body) => breaks(body?.statements ?? [])),
  );
}
