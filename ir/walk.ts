/**
 * Visiting and rebuilding IR. These functions alone know where each kind of node keeps its parts. A node in
 * which nothing changes comes back as the same object.
 */
import type { ArrayVar, Body, Cell, Expr, Func, Program, Statement } from "./program.ts";

export function operandsOf(expr: Expr): readonly Expr[] {
  if (expr.kind === "binary") return [expr.left, expr.right];
  if (expr.kind === "unary") return [expr.operand];
  return expr.kind === "load" ? [expr.index] : [];
}

export function mapOperands(expr: Expr, change: (operand: Expr) => Expr): Expr {
  if (expr.kind === "binary") {
    const left = change(expr.left);
    const right = change(expr.right);
    return left === expr.left && right === expr.right ? expr : { ...expr, left, right };
  }
  if (expr.kind === "unary") {
    const operand = change(expr.operand);
    return operand === expr.operand ? expr : { ...expr, operand };
  }
  if (expr.kind !== "load") return expr;
  const index = change(expr.index);
  return index === expr.index ? expr : { ...expr, index };
}

/** Visits the expression and all inside it, operands first. */
export function walkExpr(expr: Expr, visit: (expr: Expr) => void): void {
  if (expr.kind === "binary") {
    walkExpr(expr.left, visit);
    walkExpr(expr.right, visit);
  } else if (expr.kind === "unary") walkExpr(expr.operand, visit);
  else if (expr.kind === "load") walkExpr(expr.index, visit);
  visit(expr);
}

/** Rebuilds the expression from its leaves up. */
export function rewriteExpr(expr: Expr, change: (expr: Expr) => Expr): Expr {
  if (expr.kind === "const" || expr.kind === "cell") return change(expr);
  return change(mapOperands(expr, (operand) => rewriteExpr(operand, change)));
}

/** The statement's own expressions, in the order in which it evaluates them. */
export function exprsOf(statement: Statement): readonly Expr[] {
  switch (statement.kind) {
    case "set":
    case "push":
    case "push_int":
    case "write_byte":
    case "write_code_point":
    case "write_int":
      return [statement.value];
    case "return":
      return statement.value ? [statement.value] : [];
    case "divmod":
      return [statement.left, statement.right];
    case "store":
      return [statement.index, statement.value];
    case "if":
      return [statement.condition];
    case "call":
      return statement.args;
    default:
      return [];
  }
}

/** Changes the statement's own expressions, in the order in which it evaluates them. */
export function mapExprs(statement: Statement, change: (expr: Expr) => Expr): Statement {
  switch (statement.kind) {
    case "set":
    case "push":
    case "push_int":
    case "write_byte":
    case "write_code_point":
    case "write_int":
    case "return": {
      if (!statement.value) return statement;
      const value = change(statement.value);
      return value === statement.value ? statement : { ...statement, value };
    }
    case "divmod": {
      const left = change(statement.left);
      const right = change(statement.right);
      return left === statement.left && right === statement.right ? statement : { ...statement, left, right };
    }
    case "store": {
      const index = change(statement.index);
      const value = change(statement.value);
      return index === statement.index && value === statement.value
        ? statement
        : { ...statement, index, value };
    }
    case "if": {
      const condition = change(statement.condition);
      return condition === statement.condition ? statement : { ...statement, condition };
    }
    case "call": {
      const args = statement.args.map((arg) => change(arg));
      return areSame(args, statement.args) ? statement : { ...statement, args };
    }
    default:
      return statement;
  }
}

interface Sequence<Item> extends ArrayLike<Item> {
  every(test: (item: Item, index: number) => boolean): boolean;
}

export function areSame<Item>(a: Sequence<Item>, b: Sequence<Item>): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export function bodiesOf(statement: Statement): readonly Body[] {
  const { kind } = statement;
  if (kind === "if") return [statement.yes, statement.no];
  return kind === "block" || kind === "loop" || kind === "each" ? [statement.body] : [];
}

export function mapBodies(statement: Statement, change: (body: Body) => Body): Statement {
  switch (statement.kind) {
    case "if": {
      const yes = change(statement.yes);
      const no = change(statement.no);
      return yes === statement.yes && no === statement.no ? statement : { ...statement, yes, no };
    }
    case "block":
    case "loop":
    case "each": {
      const body = change(statement.body);
      return body === statement.body ? statement : { ...statement, body };
    }
    default:
      return statement;
  }
}

/** Visits every statement, each before those inside it. */
export function walkBody(body: Body, visit: (statement: Statement) => void): void {
  for (let index = 0; index < body.length; index++) {
    const statement = body[index];
    const { kind } = statement;
    visit(statement);
    if (kind === "if") {
      walkBody(statement.yes, visit);
      walkBody(statement.no, visit);
    } else if (kind === "block" || kind === "loop" || kind === "each") walkBody(statement.body, visit);
  }
}

/** Whether any statement passes the test, at any depth. */
export function someStatement(body: Body, test: (statement: Statement) => boolean): boolean {
  return body.some(
    (statement) => test(statement) || bodiesOf(statement).some((inner) => someStatement(inner, test)),
  );
}

/** Visits every expression of every statement, operands first. */
export function walkExprs(body: Body, visit: (expr: Expr) => void): void {
  walkBody(body, (statement) => {
    for (const expr of exprsOf(statement)) walkExpr(expr, visit);
  });
}

/** Replaces each of the body's own statements with any number of others. */
export function mapStatements(
  body: Body,
  change: (statement: Statement, index: number) => Statement | Body,
): Body {
  let changed: Statement[] | undefined;
  for (let index = 0; index < body.length; index++) {
    const result = change(body[index], index);
    if (!changed && result === body[index]) continue;
    changed ??= body.slice(0, index);
    if (isBody(result)) for (const statement of result) changed.push(statement);
    else changed.push(result);
  }
  return changed && !areSame(changed, body) ? changed : body;
}

function isBody(result: Statement | Body): result is Body {
  return Array.isArray(result);
}

/** Replaces every statement with any number of others, inner statements first. */
export function rewriteBody(body: Body, change: (statement: Statement) => Statement | Body): Body {
  const rewrite = (inner: Body): Body => mapStatements(inner, one);
  const one = (statement: Statement): Statement | Body => change(mapBodies(statement, rewrite));
  return rewrite(body);
}

/** Replaces every body as a whole, inner ones first. */
export function rewriteBodies(body: Body, change: (body: Body) => Body): Body {
  const rewrite = (inner: Body): Body => change(mapStatements(inner, one));
  const one = (statement: Statement): Statement => mapBodies(statement, rewrite);
  return rewrite(body);
}

/** The cells that the statement itself sets, not those that its bodies or its callee set. */
export function cellsSetBy(statement: Statement): readonly Cell[] {
  if (statement.kind === "divmod") return [statement.quotient, statement.remainder];
  return "cell" in statement && statement.cell ? [statement.cell] : [];
}

/** The functions that `main` reaches, `main` first. */
export function functionsOf(program: Program): Func[] {
  const found = new Set([program.main]);
  for (const func of found) for (const callee of calleesIn(func.body)) found.add(callee);
  return [...found];
}

/** Every pass asks, and most leave a function's body the same object. */
const knownCallees = new WeakMap<Body, readonly Func[]>();

/** One entry for each call in the body. */
export function calleesIn(body: Body): readonly Func[] {
  const known = knownCallees.get(body);
  if (known) return known;
  const callees: Func[] = [];
  walkBody(body, (statement) => {
    if (statement.kind === "call") callees.push(statement.callee);
  });
  knownCallees.set(body, callees);
  return callees;
}

/** Every cell that the body names, local or global. */
export function cellsIn(body: Body, found = new Set<Cell>()): Set<Cell> {
  walkBody(body, (statement) => {
    for (const cell of cellsSetBy(statement)) found.add(cell);
  });
  walkExprs(body, (expr) => {
    if (expr.kind === "cell") found.add(expr.cell);
  });
  return found;
}

/** Every array that the body names. */
export function arraysIn(body: Body, found = new Set<ArrayVar>()): Set<ArrayVar> {
  const note = (node: Statement | Expr): void => {
    if ("array" in node) found.add(node.array);
  };
  walkBody(body, note);
  walkExprs(body, note);
  return found;
}

/** The function's parameters, then its other locals. */
export function localsOf(func: Func): Cell[] {
  return [...cellsIn(func.body, new Set(func.params))].filter((cell) => !cell.global);
}

export function globalsOf(program: Program): Cell[] {
  const found = new Set<Cell>();
  for (const func of functionsOf(program)) cellsIn(func.body, found);
  return [...found].filter((cell) => cell.global);
}

export function arraysOf(program: Program): ArrayVar[] {
  const found = new Set<ArrayVar>();
  for (const func of functionsOf(program)) arraysIn(func.body, found);
  return [...found];
}
