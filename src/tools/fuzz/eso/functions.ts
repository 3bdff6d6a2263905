/** Calls. A function is written at its first call, when the shapes of its arguments are known. */
import { spanning, union } from "../../../../ir/range.ts";
import { block, type Code, code, commas, featuring, nameOf, operand } from "./code.ts";
import { fitting, rounds, value } from "./expressions.ts";
import type { EsoFeature } from "./features.ts";
import { literal, someType, typed } from "./literals.ts";
import { shown } from "./output.ts";
import { type Place, somePlace } from "./places.ts";
import type { Planted, Scope, Signature, Variable } from "./scope.ts";
import { admit, featuresOfType, fits, intShape, isScalar, type Shape, typeOf, type Value } from "./shapes.ts";
import { declaration, statements } from "./statements.ts";

const MOST_NESTING = 4;
const DEPTH = "depth";
/** Recursion goes no deeper than one less than this. */
const DEPTH_LIMIT = 4;

export type Argument = Value | Place;

/** A call that gives a value of the type of `like`. */
export function call(scope: Scope, like: Shape, depth: number): Value | undefined {
  const made = someCall(scope, like, depth);
  return made?.result && typed(made.code, structuredClone(made.result));
}

export function callStatement(scope: Scope): Code | undefined {
  const made = someCall(scope, undefined, 1);
  return made && code`${made.code};`;
}

export interface Call {
  readonly code: Code;
  readonly result?: Shape;
}

function someCall(scope: Scope, like: Shape | undefined, depth: number): Call | undefined {
  const { dice, writer, recursion } = scope;
  const again = (signatures: readonly Signature[], deeper: boolean): Call | undefined => {
    const apt = signatures.filter(({ result }) => !like || (result && typeOf(result) === typeOf(like)));
    if (apt.length === 0) return undefined;
    return laterCall(scope, dice.pick(apt), depth, deeper);
  };
  const mayRecurse = recursion !== undefined && recursion.callsLeft > 0;
  const deeper = mayRecurse && writer.allows("mutual recursion");
  const mayDefine = writer.budget > 0 && scope.nesting < MOST_NESTING;
  return writer.choose([
    [mayRecurse ? 6 : 0, () => again(recursion?.callees ?? [], true)],
    [scope.repeats <= 16 ? 3 : 0, () => again(writer.functions, false)],
    [mayDefine ? 2 : 0, () => firstCall(scope, { like, deeper }, depth)],
  ]);
}

/** A call of a function that is written, or with `deeper`, of one whose recursion this code is in. */
export function laterCall(scope: Scope, callee: Signature, depth: number, deeper: boolean): Call {
  if (deeper && scope.recursion) scope.recursion.callsLeft--;
  return invocation(scope, callee, laterArguments(scope, callee, depth), deeper);
}

function invocation(scope: Scope, callee: Signature, args: readonly Argument[], deeper: boolean): Call {
  const depth = deeper ? code`${nameOf(DEPTH)} - 1` : callee.recursive && rounds(scope, DEPTH_LIMIT);
  const [first, ...rest] = [...(depth ? [depth] : []), ...args.map((arg) => arg.code)];
  const asMethod = !depth && first !== undefined && scope.dice.chance(0.2);
  const node = asMethod
    ? code`${operand(first)}.${callee.name}(${commas(rest)})`
    : code`${callee.name}(${commas(first ? [first, ...rest] : [])})`;
  const roots = args.flatMap((arg) => ("root" in arg ? [arg.root] : []));
  const features: EsoFeature[] = ["function"];
  if (new Set(roots).size < roots.length || roots.some((root) => !scope.locals.includes(root))) {
    features.push("aliasing");
  }
  if (deeper) features.push(callee.name === scope.within?.name ? "recursion" : "mutual recursion");
  return { code: featuring(node, ...features), result: callee.result };
}

/** A part of a variable may be passed beside another part of that type, but not beside its container. */
function reference(
  scope: Scope,
  others: readonly Argument[],
  wanted: (shape: Shape) => boolean,
): Place | undefined {
  const clashes = (shape: Shape, root: Variable): boolean =>
    others.some((other) => "root" in other && other.root === root && typeOf(other.shape) !== typeOf(shape));
  return somePlace(
    scope,
    (shape, root) => !isScalar(shape) && root.assignable && wanted(shape) && !clashes(shape, root),
  );
}

function laterArguments(scope: Scope, callee: Signature, depth: number): Argument[] {
  const args: Argument[] = [];
  for (const param of callee.params) {
    const apt = (shape: Shape): boolean => typeOf(shape) === typeOf(param) && fits(shape, param);
    args.push(
      isScalar(param)
        ? fitting(scope, param, depth)
        : (reference(scope, args, apt) ?? literal(scope.dice, param)),
    );
  }
  return args;
}

export function firstArguments(scope: Scope, depth: number): Argument[] {
  const { dice, writer } = scope;
  const args: Argument[] = [];
  for (let left = dice.pick([0, 1, 1, 2, 2, 3]); left > 0; left--) {
    const twin = args.find((arg) => "root" in arg);
    const type = someType(writer);
    const passed = writer.choose<Argument>([
      [5, () => twin, "aliasing"],
      [5, () => reference(scope, args, () => true), "array parameter"],
      [5, () => (isScalar(type) ? value(scope, type, depth) : undefined)],
      [1, () => literal(dice, type), "array parameter"],
    ]);
    if (passed) args.push(passed);
  }
  return args;
}

/** Room for the arguments of later calls. An array keeps the caller's own shape, as it is the same array. */
function parameterShape({ shape }: Argument): Shape {
  if (!isScalar(shape)) return shape;
  return { ...shape, range: shape.kind === "int" ? union(shape.range, spanning(-20, 300)) : shape.range };
}

/** What a new function is to be. What this leaves out is drawn. */
export interface Outline {
  /** The type of its result. */
  readonly like?: Shape;
  readonly args?: readonly Argument[];
  readonly recursive?: boolean;
  /** It joins the caller's recursion, and calls back. */
  readonly deeper?: boolean;
  readonly planted?: Planted;
}

export function firstCall(scope: Scope, outline: Outline, depth = 1): Call {
  const { dice, writer } = scope;
  writer.budget--;
  const { like, deeper = false, planted, args = firstArguments(scope, depth) } = outline;
  const { recursive = deeper || (writer.allows("recursion") && scope.repeats <= 4 && dice.chance(0.7)) } =
    outline;
  const wanted = like ?? (dice.chance(0.2) ? someType(writer) : undefined);
  const name = writer.fresh("f");
  const params = args.map(parameterShape);
  const locals = params.map((shape): Variable => ({ name: writer.fresh("p"), shape, assignable: true }));
  const counter = { name: DEPTH, shape: intShape(spanning(0, DEPTH_LIMIT)), assignable: false };
  const declared = [...(recursive ? [counter] : []), ...locals];
  const body: Scope = {
    ...scope,
    locals: [...declared],
    repeats: scope.repeats * (recursive && !deeper ? 4 : 2),
    nesting: scope.nesting + 1,
    inLoop: false,
    walked: [...scope.walked, ...(scope.walked.length > 0 ? locals.map((local) => local.name) : [])],
    recursion: undefined,
    planted: undefined,
  };
  // The result's shape starts as the base case's, and grows with every `return` that is written.
  const base = wanted && value(body, wanted, 0);
  const signature: Signature = {
    name,
    params,
    recursive,
    result: base && structuredClone(parameterShape(base)),
  };
  if (deeper && scope.recursion) scope.recursion.callsLeft--;
  const callees = [signature, ...(deeper ? (scope.recursion?.callees ?? []) : [])];
  const recursion = recursive ? { callees, callsLeft: deeper ? 1 : dice.int(1, 2) } : undefined;
  const guard = recursive ? code`if ${DEPTH} <= 0 { return${base ? code` ${base.code}` : ""}; }\n` : code``;
  const text = functionBody({ ...body, within: signature, recursion, planted });
  const list = declared.map((param) => `${param.name}: ${typeOf(param.shape)}`).join(", ");
  const item = code`fn ${name}(${list})${wanted ? ` -> ${typeOf(wanted)}` : ""} {\n${guard}${text}}`;
  const features = params.flatMap(featuresOfType);
  if (params.some((param) => !isScalar(param))) features.push("array parameter");
  writer.items.set(name, { ...featuring(item, ...features), binds: declared.map((param) => param.name) });
  // One that can call back into an unfinished function is safe only with that function's own depth.
  if (!deeper) writer.functions.push(signature);
  return invocation({ ...scope, planted }, signature, args, deeper);
}

function functionBody(scope: Scope): Code {
  const { dice, within, recursion } = scope;
  const body = statements(scope, dice.int(within?.result ? 0 : 1, 2));
  if (recursion && recursion.callsLeft > 0) {
    // Locals are shown after the call, which must have left them as they were.
    body.push(recursiveStep(scope, recursion.callees.at(-1) as Signature), ...shown(scope, scope.locals, 2));
  }
  if (within?.result) body.push({ ...code`return ${returned(scope, within.result, 2)};`, kept: true });
  return block(body);
}

function recursiveStep(scope: Scope, callee: Signature): Code {
  const made = laterCall(scope, callee, 1, true);
  if (!callee.result) return code`${made.code};`;
  return declaration(scope, typed(made.code, callee.result));
}

/** A value to return. Callers have been written that expect the shape, so it mostly fits. */
export function returned(scope: Scope, result: Shape, depth: number): Code {
  const made =
    scope.recursion && scope.dice.chance(0.5) ? fitting(scope, result, depth) : value(scope, result, depth);
  admit(result, made.shape);
  return made.code;
}
