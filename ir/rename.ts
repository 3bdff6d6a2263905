import type { ArrayVar, Body, Cell, Expr, Func, Label, Program, Statement } from "./program.ts";
import { functionsOf, mapExprs, rewriteBody, rewriteExpr, walkBody } from "./walk.ts";

/** What to put for each named thing. A kind that is left out stays as it is. */
export interface Renaming {
  cell?(cell: Cell): Cell;
  array?(array: ArrayVar): ArrayVar;
  label?(label: Label): Label;
  func?(func: Func): Func;
}

type Writable<Node> = { -readonly [Key in keyof Node]: Node[Key] };

/** The node with one field changed, or the node itself if that is no change. */
export function replaced<Node, Key extends keyof Node>(node: Node, key: Key, value: Node[Key]): Node {
  return node[key] === value ? node : { ...node, [key]: value };
}

/** Every statement of the result is a new object. */
export function renameBody(body: Body, renaming: Renaming): Body {
  const { cell = same, array = same, label = same, func = same } = renaming;
  const renameExpr = (expr: Expr): Expr => {
    if (expr.kind === "cell") return replaced(expr, "cell", cell(expr.cell));
    return "array" in expr ? replaced(expr, "array", array(expr.array)) : expr;
  };
  return rewriteBody(body, (original) => {
    // A new object, whose fields may be set before anything else sees it.
    const copy: Writable<Statement> = { ...mapExprs(original, (expr) => rewriteExpr(expr, renameExpr)) };
    if ("cell" in copy && copy.cell) copy.cell = cell(copy.cell);
    if ("array" in copy) copy.array = array(copy.array);
    if ("label" in copy) copy.label = label(copy.label);
    if (copy.kind === "call") copy.callee = func(copy.callee);
    if (copy.kind === "divmod") [copy.quotient, copy.remainder] = [cell(copy.quotient), cell(copy.remainder)];
    return copy;
  });
}

/** A function that gives each thing its own copy, and the same copy every time. */
export function copier<Thing extends object>(): (thing: Thing) => Thing {
  const copies = new Map<Thing, Thing>();
  return (thing) => {
    const copy = copies.get(thing) ?? { ...thing };
    copies.set(thing, copy);
    return copy;
  };
}

/** The statements again, with labels of their own, to stand beside the originals. */
export function copyOf(body: Body): Body {
  const labels = new Map<Label, Label>();
  walkBody(body, (statement) => "body" in statement && labels.set(statement.label, { ...statement.label }));
  return renameBody(body, { label: (label) => labels.get(label) ?? label });
}

/** A program that shares nothing changeable with this one, for passes to work on in place. */
export function cloneProgram(program: Program): Program {
  const renaming = {
    cell: copier<Cell>(),
    array: copier<ArrayVar>(),
    label: copier<Label>(),
    func: copier<Func>(),
  };
  for (const func of functionsOf(program)) {
    const copy = renaming.func(func);
    copy.params = func.params.map(renaming.cell);
    copy.body = renameBody(func.body, renaming);
  }
  return { ...program, main: renaming.func(program.main) };
}

function same<Thing>(thing: Thing): Thing {
  return thing;
}
