/** Going through the checked tree, and copying it. */
import { type Block, type Expr, operandsOf, type Statement, type Variable } from "./tree.ts";

export type Node = Expr | Statement | Block;

export function isExpr(node: Node): node is Expr {
  return "type" in node;
}

export function isStatement(node: Node): node is Statement {
  return "kind" in node && !isExpr(node);
}

/** In the order written. */
export function childrenOf(node: Node): readonly Node[] {
  if (isExpr(node)) {
    if (node.kind === "block") return [...node.statements, ...present(node.value)];
    if (node.kind !== "choice") return operandsOf(node);
    return [
      ...node.branches.flatMap(({ condition, value }) => [condition, value]),
      ...present(node.otherwise),
    ];
  }
  if (!isStatement(node)) return node.statements;
  switch (node.kind) {
    case "assign":
    case "update":
      return [node.target, node.value];
    case "let":
    case "evaluate":
    case "return":
      return present(node.value);
    case "if":
      return [
        ...node.branches.flatMap(({ condition, body }) => [condition, body]),
        ...present(node.otherwise),
      ];
    case "while":
      return [node.condition, node.body];
    case "count":
      return [node.start, node.end, ...present(node.step), node.body];
    case "each":
      return [node.array, node.body];
    case "block":
      return [node.body];
    default:
      return [];
  }
}

function present<Item>(item: Item | undefined): Item[] {
  return item ? [item] : [];
}

export function walk(node: Node, visit: (node: Node) => void): void {
  visit(node);
  for (const child of childrenOf(node)) walk(child, visit);
}

/** The expression with others for what `operandsOf` gives. */
export function withOperands(expr: Expr, operands: readonly Expr[]): Expr {
  const [first, second, third] = operands;
  switch (expr.kind) {
    case "index":
      return { ...expr, array: first, index: second };
    case "slice":
      return { ...expr, array: first, start: second, end: third };
    case "range":
      return { ...expr, start: first, end: second };
    case "field":
      return { ...expr, record: first };
    case "unary":
      return { ...expr, operand: first };
    case "binary":
    case "compare":
      return { ...expr, left: first, right: second };
    case "repeat":
      return { ...expr, item: first, count: second };
    case "len":
    case "pop":
      return { ...expr, array: first };
    case "push":
      return { ...expr, array: first, item: second };
    default:
      return "items" in expr ? { ...expr, items: operands } : { ...expr };
  }
}

/** Copies every node. A pass overrides the methods for what it changes. */
export class Rewriter {
  block({ statements, span }: Block): Block {
    return { statements: this.statements(statements), span };
  }

  statements(statements: readonly Statement[]): Statement[] {
    return statements.flatMap((statement) => this.statement(statement));
  }

  statement(node: Statement): Statement | Statement[] {
    switch (node.kind) {
      case "let":
        return { ...node, value: this.expr(node.value), variable: this.variable(node.variable) };
      case "assign":
      case "update":
        return { ...node, target: this.expr(node.target), value: this.expr(node.value) };
      case "evaluate":
        return { ...node, value: this.expr(node.value) };
      case "return":
        return { ...node, value: node.value && this.expr(node.value) };
      case "if": {
        const branches = node.branches.map(({ condition, body }) => ({
          condition: this.expr(condition),
          body: this.block(body),
        }));
        return { ...node, branches, otherwise: node.otherwise && this.block(node.otherwise) };
      }
      case "while":
        return { ...node, condition: this.expr(node.condition), body: this.block(node.body) };
      case "count": {
        const bounds = {
          start: this.expr(node.start),
          end: this.expr(node.end),
          step: node.step && this.expr(node.step),
        };
        return { ...node, ...bounds, variable: this.variable(node.variable), body: this.block(node.body) };
      }
      case "each":
        return {
          ...node,
          array: this.expr(node.array),
          variable: this.variable(node.variable),
          body: this.block(node.body),
        };
      case "block":
        return { ...node, body: this.block(node.body) };
      default:
        return { ...node };
    }
  }

  expr(node: Expr): Expr {
    if (node.kind === "variable") return { ...node, variable: this.variable(node.variable) };
    if (node.kind === "block")
      return {
        ...node,
        statements: this.statements(node.statements),
        value: node.value && this.expr(node.value),
      };
    if (node.kind === "choice") {
      const branches = node.branches.map(({ condition, value }) => ({
        condition: this.expr(condition),
        value: this.expr(value),
      }));
      return { ...node, branches, otherwise: node.otherwise && this.expr(node.otherwise) };
    }
    const operands: Expr[] = [];
    for (const operand of operandsOf(node)) operands.push(this.expr(operand));
    return withOperands(node, operands);
  }

  variable(variable: Variable): Variable {
    return variable;
  }
}
