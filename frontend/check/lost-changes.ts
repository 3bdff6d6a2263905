/** Warns of a change to a copy that nothing reads, since its author meant to change the original. */
import { type Report, type Span, textOf } from "../source.ts";
import { type Expr, type Routine, rootOf, type Variable, variableOf } from "./tree.ts";
import { isScalar, NONE } from "./types.ts";
import { childrenOf, type Node, walk } from "./walk.ts";

const MUTATORS =
  "sort sort_by_key reverse swap fill append insert dedup truncate clear push push_back push_front".split(
    " ",
  );

interface Copy {
  readonly hint: string;
  /** How many loops stand round its declaration. */
  readonly depth: number;
  /** Whether assigning to all of it is a change to warn of. It is not where a variable is only reused. */
  readonly countsWhole: boolean;
  /** The first change that nothing has read, and the time of the last read. */
  lost?: Span;
  readAt?: number;
}

/** Whether all that a call does is to change its first argument. */
function onlyChangesFirst({ name, isLibrary, params: [first], result, body }: Routine): boolean {
  if (result !== NONE || !first || isScalar(first.type)) return false;
  if (isLibrary) return MUTATORS.includes(name);
  let [changes, doesMore] = [false, false];
  walk(body, (node) => {
    if (!("kind" in node)) return;
    const place = node.kind === "push" ? node.array : "target" in node ? node.target : undefined;
    const variable = place && variableOf(place);
    changes ||= variable === first;
    doesMore ||=
      node.kind === "print" ||
      node.kind === "call" ||
      (variable !== undefined && variable !== first && variable.role !== "local");
  });
  return changes && !doesMore;
}

export function warnOfLostChanges(routine: Routine, warn: Report): void {
  const copies = new Map<Variable, Copy>();
  const shadows = new Set<Variable>();
  /** For each loop round here, the copies that it changes. */
  const loops: Set<Copy>[] = [];
  const seen = new Set(routine.functions);
  let clock = 0;
  for (const param of routine.params) {
    const hint = "the caller's variable stays as it was: return the new value";
    if (routine.result === NONE && isScalar(param.type))
      copies.set(param, { hint, depth: 0, countsWhole: true });
  }

  function change(place: Expr, rest: readonly Node[], replaces = false): void {
    const variable = variableOf(place);
    const copy = variable && copies.get(variable);
    const root = rootOf(place);
    if (root.kind === "call" && root.callee.isLibrary) {
      const hint = "change the original through its place, as in `items[i]` or `m[k]`";
      warn(root.span, `\`${root.callee.name}\` gives a copy, so this change is lost`, hint);
    }
    for (const node of rest) visit(node);
    if (!copy || (place.kind === "variable" && replaces && !copy.countsWhole)) {
      visit(place);
      return;
    }
    for (let part = place; part.kind === "index" || part.kind === "field"; ) {
      if (part.kind === "index") visit(part.index);
      part = part.kind === "index" ? part.array : part.record;
    }
    copy.lost ??= place.span;
    loops[copy.depth]?.add(copy);
  }

  function loop(nodes: readonly Node[], variable?: Variable): void {
    const start = clock;
    loops.push(new Set());
    const hint = "change the array itself, as in `for i in 0..items.len() { items[i] = ...; }`";
    if (variable) copies.set(variable, { hint, depth: loops.length, countsWhole: true });
    for (const node of nodes) visit(node);
    // The next turn reads what this one changed.
    for (const copy of loops.pop() ?? []) if ((copy.readAt ?? 0) > start) copy.lost = undefined;
  }

  function visit(node: Node): void {
    if (!("kind" in node)) node.statements.forEach(visit);
    else if (node.kind === "variable") {
      shadows.delete(node.variable);
      const copy = copies.get(node.variable);
      if (copy) [copy.lost, copy.readAt] = [undefined, ++clock];
    } else if (node.kind === "assign") change(node.target, [node.value], true);
    else if (node.kind === "update") change(node.target, [node.value]);
    else if (node.kind === "push") change(node.array, [node.item]);
    else if (node.kind === "while") loop(childrenOf(node));
    else if (node.kind === "each" || node.kind === "count") {
      for (const bound of childrenOf(node).slice(0, -1)) visit(bound);
      loop([node.body], node.variable);
      const copy = copies.get(node.variable);
      const hint = "the next turn does not start from it: use `while`";
      if (copy && node.kind === "count") copies.set(node.variable, { ...copy, hint });
    } else if (node.kind === "call") {
      const { callee, items } = node;
      for (const closure of callee.functions ?? []) {
        // One that this function was given, or has met before, names none of its variables.
        if (!seen.has(closure) && seen.add(closure)) loop([closure.body]);
      }
      if (onlyChangesFirst(callee)) change(items[0], items.slice(1));
      else items.forEach(visit);
    } else {
      childrenOf(node).forEach(visit);
      if (node.kind === "let" && textOf(node.variable.span) === node.variable.name)
        declare(node.variable, node.value);
    }
  }

  function declare(variable: Variable, value: Expr): void {
    const { name } = variable;
    if (variableOf(value) && !isScalar(variable.type)) {
      const hint = `change the original itself, or assign \`${name}\` back to it`;
      copies.set(variable, { hint, depth: loops.length, countsWhole: false });
    }
    const first = value.kind === "binary" ? variableOf(value.left) : undefined;
    if (first?.name === name) shadows.add(variable);
  }

  visit(routine.body);
  for (const [{ name }, { lost, hint }] of copies) {
    if (lost) warn(lost, `\`${name}\` is a copy, and nothing reads it after this change`, hint);
  }
  for (const { name, span } of shadows)
    warn(
      span,
      `this is a new \`${name}\`, and nothing reads it`,
      "to change the earlier one, leave out `let`",
    );
}
