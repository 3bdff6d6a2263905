/**
 * A producer is a function that only pushes rows or structs to a new array, and returns it, as `words` does. Its
 * body can stand in for a loop over that array, with the loop's body in place of each `push`. Arrays of scalars
 * are left to the IR's `stream-arrays`.
 */
import { obtain } from "../../ir/obtain.ts";
import { assignment, constant, define, held, not, when } from "../check/build.ts";
import { literalValue } from "../check/constants.ts";
import type { Block, Expr, ExprOf, Routine, Statement, Variable } from "../check/tree.ts";
import { BOOL } from "../check/types.ts";
import { isExpr, isStatement, type Node, Rewriter, walk } from "../check/walk.ts";
import type { Span } from "../source.ts";
import { variablesOf } from "./effects.ts";

/** The most nodes that fusion may copy: of the producer, and of the loop's body for its further pushes. */
const MOST_PRODUCER_NODES = 150;
const MOST_COPIED_NODES = 64;

export interface Producer {
  readonly params: readonly Variable[];
  readonly array: Variable;
  /** Without the `let` and the `return` of the array. */
  readonly body: Block;
  readonly pushes: number;
}

/** The routine as a producer. `body` is its own, with its chains fused. */
export function producerOf(routine: Routine, body: Block): Producer | undefined {
  const last = body.statements.at(-1);
  if (last?.kind !== "return" || !last.value) return undefined;
  const { statements: more, value } =
    last.value.kind === "block" ? last.value : { statements: [], value: last.value };
  if (value?.kind !== "variable") return undefined;
  const array = value.variable;
  const all = [...body.statements.slice(0, -1), ...more];
  const statements = all.filter((statement) => !startsEmpty(statement, array));
  const nodes = nodesIn(statements);
  const pushes = nodes.filter((node) => pushedTo(node, array)).length;
  const mentions = nodes.filter(
    (node) => isExpr(node) && node.kind === "variable" && node.variable === array,
  );
  if (statements.length === all.length || mentions.length > pushes || nodes.length > MOST_PRODUCER_NODES)
    return undefined;
  if (nodes.some((node) => takesClosure(node) || (isStatement(node) && node.kind === "return")))
    return undefined;
  return { params: routine.params, array, body: { ...body, statements }, pushes };
}

/** Whether the loop's body may be copied to each of the producer's pushes. */
export function fitsInto({ pushes }: Producer, body: Block | undefined): boolean {
  const nodes = nodesIn(body?.statements ?? []);
  return (
    pushes === 1 ||
    (pushes > 1 && nodes.length * (pushes - 1) <= MOST_COPIED_NODES && !nodes.some(takesClosure))
  );
}

/** One call's copy of a producer, with variables of its own. */
export class Inlined {
  private readonly renamer: Renamer;

  constructor(
    private readonly producer: Producer,
    private readonly span: Span,
  ) {
    this.renamer = new Renamer(variablesOf(producer), "local");
  }

  /** Gives the parameters their values. Lowering copies an array only if something changes it meanwhile. */
  setup(args: readonly Expr[]): Statement[] {
    return this.producer.params.map((param, i) => define(this.renamer.variable(param), args[i]));
  }

  /** `consume` gives those for one item. */
  loop(span: Span, consume: (item: Expr) => Statement[]): Statement[] {
    const { array, body, pushes } = this.producer;
    // The library's lines would mean nothing to whoever reads a profile.
    const statements = body.span.file.isLibrary
      ? new Placer(this.span).statements(body.statements)
      : body.statements;
    const jumps = new Jumps(span);
    const fused = new Pushes(array, (value) => {
      const before: Statement[] = [];
      const turn = consume(held(before, value, "item"));
      const copy =
        pushes > 1
          ? new Renamer(variablesOf({ params: [], body: { statements: turn, span } })).statements(turn)
          : turn;
      return [...before, ...jumps.contain(copy)];
    }).statements(this.renamer.statements(statements));
    return [...jumps.setup, ...fused];
  }
}

function startsEmpty(statement: Statement, array: Variable): boolean {
  if (statement.kind !== "let" || statement.variable !== array) return false;
  const value = literalValue(statement.value);
  return Array.isArray(value) && value.length === 0;
}

function pushedTo(node: Node, array: Variable): ExprOf<"push"> | undefined {
  if (!isStatement(node) || node.kind !== "evaluate" || node.value.kind !== "push") return undefined;
  const target = node.value.array;
  return target.kind === "variable" && target.variable === array ? node.value : undefined;
}

/** A closure names the variables round it, so they cannot be renamed. */
function takesClosure(node: Node): boolean {
  return isExpr(node) && node.kind === "call" && node.callee.functions !== undefined;
}

function nodesIn(statements: readonly Statement[]): Node[] {
  const nodes: Node[] = [];
  for (const statement of statements) walk(statement, (node) => nodes.push(node));
  return nodes;
}

/** Copies code, with a new variable for each of these, of the role if one is given. */
export class Renamer extends Rewriter {
  private readonly copies = new Map<Variable, Variable>();

  constructor(
    private readonly own: ReadonlySet<Variable>,
    private readonly role?: Variable["role"],
  ) {
    super();
  }

  override variable(variable: Variable): Variable {
    return this.own.has(variable)
      ? obtain(this.copies, variable, () => ({ ...variable, role: this.role ?? variable.role }))
      : variable;
  }
}

/** Copies code, all at one place. */
class Placer extends Rewriter {
  constructor(private readonly span: Span) {
    super();
  }

  override statement(node: Statement): Statement | Statement[] {
    return super.statement(this.placed(node));
  }

  override expr(node: Expr): Expr {
    return super.expr(this.placed(node));
  }

  private placed<Item extends Expr | Statement>(node: Item): Item {
    return { ...node, span: this.span, ...("mark" in node && { mark: this.span }) };
  }
}

class Pushes extends Rewriter {
  constructor(
    private readonly array: Variable,
    private readonly replace: (item: Expr) => Statement[],
  ) {
    super();
  }

  override statement(node: Statement): Statement | Statement[] {
    const push = pushedTo(node, this.array);
    return push ? this.replace(this.expr(push.item)) : super.statement(node);
  }
}

/**
 * Keeps a turn's `break` and `continue` from the producer's loops. Both end a loop that runs once, and after a
 * `break` the producer runs on with no more turns.
 */
class Jumps extends Rewriter {
  readonly setup: Statement[] = [];
  private stopped?: Expr;
  private hasJumps = false;
  private depth = 0;

  constructor(private readonly span: Span) {
    super();
  }

  contain(turn: readonly Statement[]): Statement[] {
    const { span } = this;
    const statements = this.statements(turn);
    if (!this.hasJumps) return statements;
    const body: Block = { statements: [...statements, { kind: "break", span }], span };
    const once: Statement = { kind: "while", condition: constant(1, BOOL, span), body, span };
    return [this.stopped ? when(not(this.stopped), [once]) : once];
  }

  override statement(node: Statement): Statement | Statement[] {
    if (this.depth === 0 && (node.kind === "break" || node.kind === "continue")) {
      this.hasJumps = true;
      if (node.kind === "continue") return { ...node, kind: "break" };
      this.stopped ??= held(this.setup, constant(0, BOOL, this.span), "stopped");
      return [assignment(this.stopped, constant(1, BOOL, node.span)), node];
    }
    if (node.kind === "block" || !("body" in node)) return super.statement(node);
    const head = super.statement({ ...node, body: { ...node.body, statements: [] } }) as typeof node;
    this.depth++;
    const body = this.block(node.body);
    this.depth--;
    return { ...head, body };
  }
}
