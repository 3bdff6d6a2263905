/**
 * What reach is counted in: pairs of a construct and a context that it stands in. Each has a test here, which
 * knows it in a run of any program, and a maker in `eso/aims/`, which writes one.
 */
import { type Expr, type Routine, type Variable, variableOf } from "../../../../frontend/check/tree.ts";
import { isScalar, STRING } from "../../../../frontend/check/types.ts";
import type { Node } from "../tree/evaluate.ts";

/** One execution of a node. */
export interface Visit {
  readonly node: Node;
  /** For a function's body, the call. */
  readonly parent?: Visit;
}

type Test = (visit: Visit) => boolean | undefined;
type Kinded = Extract<Node, { kind: string }>;
type Kind = Kinded["kind"];
type NodeOf<Of extends Kind> = Kinded & { kind: Of };

export function nodeOf<Of extends Kind>(visit: Visit | undefined, ...kinds: Of[]): NodeOf<Of> | undefined {
  const node = visit?.node;
  return node && "kind" in node && kinds.includes(node.kind as Of) ? (node as NodeOf<Of>) : undefined;
}

function is<Of extends Kind>(
  kinds: Of | Of[],
  test: (node: NodeOf<Of>, visit: Visit) => boolean | undefined = () => true,
): Test {
  const wanted = Array.isArray(kinds) ? kinds : [kinds];
  return (visit) => {
    const node = nodeOf(visit, ...wanted);
    return node && test(node, visit);
  };
}

/** The function whose body this is, unless it is `main`. */
function routineOf(visit: Visit): Routine | undefined {
  const callee = nodeOf(visit.parent, "call")?.callee;
  return callee?.body === visit.node ? callee : undefined;
}

/** The visit and those round it, up to the body of its function. */
export function enclosing(visit: Visit): Visit[] {
  const visits = [visit];
  for (let at = visit; at.parent && !routineOf(at); at = at.parent) visits.push(at.parent);
  return visits;
}

/** The functions that are running, the innermost first. */
function running(visit: Visit): Routine[] {
  const routines: Routine[] = [];
  for (let at: Visit | undefined = visit; at; at = at.parent) {
    const routine = routineOf(at);
    if (routine) routines.push(routine);
  }
  return routines;
}

function isWalked(visit: Visit, variable: Variable | undefined): boolean {
  const loops = enclosing(visit).flatMap((each) => nodeOf(each, "each") ?? []);
  return variable !== undefined && loops.some(({ array }) => variableOf(array) === variable);
}

const isPart = (expr: Expr): boolean => expr.kind === "index" || expr.kind === "field";
const aggregates = (exprs: readonly Expr[]): Expr[] => exprs.filter(({ type }) => !isScalar(type));
const isLibrary = ({ body }: Routine): boolean => body.span.file.isLibrary;
const isBody = ({ node }: Visit): boolean => "statements" in node;

function store(test: (target: Expr, visit: Visit) => boolean): Test {
  return is(["assign", "update"], ({ target }, visit) => test(target, visit));
}

function ownCall(test: (call: NodeOf<"call">, visit: Visit) => boolean): Test {
  return is("call", (call, visit) => !isLibrary(call.callee) && test(call, visit));
}

function operator(...ops: string[]): Test {
  return is(["binary", "update"], ({ op }) => ops.includes(op));
}

const LOOPS = {
  while: is("while"),
  "for range": is("count"),
  "for array": is("each", ({ array }) => variableOf(array) !== undefined && array.type !== STRING),
  "for string": is("each", ({ array }) => variableOf(array) !== undefined && array.type === STRING),
  "for temporary": is("each", ({ array }) => variableOf(array) === undefined),
};

function bodyOf(loop: Test): Test {
  return (visit) => isBody(visit) && visit.parent && loop(visit.parent);
}

export const isLoop = is(["while", "count", "each"]);
const isElse: Test = ({ node, parent }) => nodeOf(parent, "if")?.otherwise === node;

/** Contexts that hold statements. A test is given the outermost node inside the context. */
export const BLOCKS = {
  while: bodyOf(LOOPS.while),
  "for range": bodyOf(LOOPS["for range"]),
  "for array": bodyOf(LOOPS["for array"]),
  "for string": bodyOf(LOOPS["for string"]),
  "for temporary": bodyOf(LOOPS["for temporary"]),
  "nested loop": (visit) => bodyOf(isLoop)(visit) && enclosing(visit).filter(bodyOf(isLoop)).length > 1,
  if: (visit) => bodyOf(is("if"))(visit) && !isElse(visit),
  else: isElse,
  function: (visit) => routineOf(visit) !== undefined,
  "recursive function": (visit) => {
    const routine = routineOf(visit);
    return routine && running(visit).includes(routine, 1);
  },
} satisfies Record<string, Test>;

/** Contexts that hold only expressions. */
export const OPERANDS = {
  "loop condition": ({ node, parent }) => nodeOf(parent, "while")?.condition === node,
  "right of && or ||": ({ node, parent }) => {
    const binary = nodeOf(parent, "binary");
    return binary?.right === node && (binary.op === "and" || binary.op === "or");
  },
  index: ({ node, parent }) => nodeOf(parent, "index")?.index === node,
  argument: ({ node, parent }) => nodeOf(parent, "call")?.items.includes(node as Expr),
} satisfies Record<string, Test>;

export const STATEMENTS = {
  ...LOOPS,
  if: is("if"),
  else: isElse,
  break: is("break"),
  continue: is("continue"),
  "early return": is("return", (_, visit) => enclosing(visit).length > 2),
  print: is("print"),
  assignment: is("assign", ({ target }) => target.kind === "variable" && isScalar(target.type)),
  "compound assignment": is("update", ({ target }) => isScalar(target.type)),
  "store to a global": store((target) => variableOf(target)?.role === "global"),
  "store to an element": store((target) => target.kind === "index" && isScalar(target.type)),
  "store to a field": store((target) => target.kind === "field"),
  "store to a row": store((target) => target.kind === "index" && !isScalar(target.type)),
  "store to the walked array": store((target, visit) => isWalked(visit, variableOf(target))),
  "local array": is("let", ({ variable }) => variable.type.kind === "array"),
  "copy of an array": is(
    ["let", "assign"],
    ({ value }) => value.type.kind === "array" && !!variableOf(value),
  ),
  push: is("push"),
  "push to a row": is("push", ({ array }) => isPart(array)),
  "push to the walked array": is("push", ({ array }, visit) => isWalked(visit, variableOf(array))),
  append: is("update", ({ target }) => target.type === STRING),
} satisfies Record<string, Test>;

export const EXPRESSIONS = {
  call: ownCall(() => true),
  "recursive call": ownCall(({ callee }, visit) => running(visit)[0] === callee),
  "mutually recursive call": ownCall(({ callee }, visit) => running(visit).indexOf(callee) > 0),
  "call with an array": ownCall(({ items }) => aggregates(items).some(({ kind }) => kind === "variable")),
  "call with a row": ownCall(({ items }) => aggregates(items).some(isPart)),
  "call with aliases": ownCall(({ items }) => {
    const variables = aggregates(items).flatMap((item) => variableOf(item) ?? []);
    return new Set(variables).size < variables.length;
  }),
  "call that gives an array": ownCall(({ type }) => type.kind === "array"),
  "library call": is("call", ({ callee }) => isLibrary(callee)),
  element: is("index"),
  "element of a row": is("index", ({ array }) => isPart(array)),
  field: is("field"),
  pop: is("pop"),
  concatenation: is("join"),
  "deep comparison": is("compare"),
  product: operator("mul"),
  division: operator("div", "rem"),
  "bit operator": operator("bit_and", "bit_or", "bit_xor", "shl", "shr"),
  "&& or ||": operator("and", "or"),
  read: is("read"),
  read_line: is("read_line"),
} satisfies Record<string, Test>;

export type BlockContext = keyof typeof BLOCKS;
export type OperandContext = keyof typeof OPERANDS;
export type StatementConstruct = keyof typeof STATEMENTS;
export type ExpressionConstruct = keyof typeof EXPRESSIONS;

export interface Pair {
  readonly construct: StatementConstruct | ExpressionConstruct;
  readonly context: BlockContext | OperandContext;
}

export function nameOfPair(construct: string, context: string): string {
  return `${construct} in ${context}`;
}

function pairsOf(constructs: object, contexts: object): [string, Pair][] {
  return Object.keys(contexts).flatMap((context) =>
    Object.keys(constructs).map((construct): [string, Pair] => [
      nameOfPair(construct, context),
      { construct, context } as Pair,
    ]),
  );
}

/** Every pair that a program can hold, by name. */
export const PAIRS: ReadonlyMap<string, Pair> = new Map([
  ...pairsOf({ ...STATEMENTS, ...EXPRESSIONS }, BLOCKS),
  ...pairsOf(EXPRESSIONS, OPERANDS),
]);
