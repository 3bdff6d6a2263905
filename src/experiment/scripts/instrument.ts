/** Rewrites a script so that it tells stdlib/helper/watch.ts what it does. Every line keeps its number. */
import type { AnyNode, CallExpression, MemberExpression, Program } from "acorn";
import { WATCH_NAME, WATCHED_METHODS } from "../../../stdlib/helper/watch.ts";

/** A variable. It is watched if a function inside the one that declares it assigns it. */
interface Binding {
  readonly key: string;
  readonly owner: AnyNode;
  isWatched?: boolean;
  /** The script calls `set`, `inc` or `dec` on it. */
  isSet?: boolean;
}

const FUNCTIONS = ["Program", "FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"];
const BLOCKS = [
  "BlockStatement",
  "ForStatement",
  "ForOfStatement",
  "ForInStatement",
  "SwitchStatement",
  "CatchClause",
  "StaticBlock",
];
const EQUALITIES = ["===", "!==", "==", "!="];

export function childrenOf(node: AnyNode): AnyNode[] {
  const children = Object.values(node)
    .flat()
    .filter((child): child is AnyNode => typeof child?.type === "string");
  // A shorthand property's value holds its key, and an import's two names may be one.
  const ordered = children.sort((a, b) => a.start - b.start || b.end - a.end);
  return node.type === "Property" && node.shorthand ? [node.value] : [...new Set(ordered)];
}

/** The identifiers and members that a pattern assigns. */
function targetsOf(pattern: AnyNode | null | undefined): AnyNode[] {
  if (pattern?.type === "ArrayPattern") return pattern.elements.flatMap(targetsOf);
  if (pattern?.type === "ObjectPattern") return pattern.properties.flatMap(targetsOf);
  if (pattern?.type === "Property") return targetsOf(pattern.value);
  if (pattern?.type === "RestElement") return targetsOf(pattern.argument);
  if (pattern?.type === "ParenthesizedExpression") return targetsOf(pattern.expression);
  return pattern?.type === "AssignmentPattern" ? targetsOf(pattern.left) : pattern ? [pattern] : [];
}

function assignedBy(node: AnyNode): AnyNode[] {
  if (node.type === "AssignmentExpression") return targetsOf(node.left);
  const changes =
    node.type === "UpdateExpression" || (node.type === "UnaryExpression" && node.operator === "delete");
  return changes ? targetsOf(node.argument) : [];
}

function declaredBy(node: AnyNode): AnyNode[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => targetsOf(id));
  return node.type === "CatchClause"
    ? targetsOf(node.param)
    : "params" in node
      ? node.params.flatMap(targetsOf)
      : [];
}

function isMethodCall(
  node: AnyNode,
  names: readonly string[],
): node is CallExpression & { callee: MemberExpression } {
  const callee = node.type === "CallExpression" && node.callee.type === "MemberExpression" && node.callee;
  return callee && callee.property.type === "Identifier" && names.includes(callee.property.name);
}

/** Whether the identifier names something other than a variable that is read here. */
function isLabel(node: AnyNode, parent: AnyNode): boolean {
  const field = Object.entries(parent).findLast(([, value]) => value === node)?.[0] ?? "";
  if (field === "key" || field === "property") return !("computed" in parent && parent.computed);
  return (
    ["id", "label", "meta", "local", "exported", "imported"].includes(field) ||
    (field === "callee" && parent.type === "NewExpression")
  );
}

function resolveNames(program: Program): { bindings: Map<AnyNode, Binding>; targets: Set<AnyNode> } {
  const [bindings, targets] = [new Map<AnyNode, Binding>(), new Set<AnyNode>()];
  const scopes = new Map<AnyNode, Map<string, Binding>>();
  const uses: { node: AnyNode & { name: string }; path: AnyNode[]; assigns: boolean }[] = [];
  const [assigned, set] = [new Set<AnyNode>(), new Set<AnyNode>()];
  const visit = (node: AnyNode, outer: AnyNode[]): void => {
    const path = FUNCTIONS.includes(node.type) || BLOCKS.includes(node.type) ? [...outer, node] : outer;
    const owner = path.findLast(({ type }) => FUNCTIONS.includes(type)) as AnyNode;
    const home = node.type === "VariableDeclaration" && node.kind === "var" ? owner : path[path.length - 1];
    for (const target of declaredBy(node)) {
      targets.add(target);
      const { name } = target as { name: string };
      scopes.set(home, (scopes.get(home) ?? new Map()).set(name, { key: `${name} ${target.start}`, owner }));
    }
    for (const target of assignedBy(node)) assigned.add(target);
    if (node.type === "ForOfStatement" || node.type === "ForInStatement")
      for (const target of targetsOf(node.left)) targets.add(target);
    if (isMethodCall(node, ["set", "inc", "dec"])) set.add(node.callee.object);
    if (node.type === "Identifier") uses.push({ node, path, assigns: assigned.has(node) });
    for (const child of childrenOf(node)) visit(child, path);
  };
  visit(program, []);
  for (const { node, path, assigns } of uses) {
    const binding = path.map((scope) => scopes.get(scope)?.get(node.name)).findLast(Boolean);
    if (!binding) continue;
    bindings.set(node, binding);
    binding.isSet ||= set.has(node);
    binding.isWatched ||= assigns && binding.owner !== path.findLast(({ type }) => FUNCTIONS.includes(type));
  }
  return { bindings, targets: new Set([...targets, ...assigned]) };
}

/** `program` must have been parsed with `preserveParens`. */
export function instrument(source: string, program: Program, url: string): string {
  const { bindings, targets } = resolveNames(program);
  const owners = new Set([...bindings.values()].flatMap(({ isWatched, owner }) => (isWatched ? owner : [])));
  const frameOf = (owner: AnyNode): string =>
    `${WATCH_NAME}${owner.type === "Program" ? "Top" : owner.start}`;
  const call = (name: string, ...args: string[]): string => ` ${WATCH_NAME}.${name}(${args.join(", ")})`;
  const watched = (node: AnyNode): string[] | undefined => {
    const binding = bindings.get(node);
    return binding?.isWatched ? [frameOf(binding.owner), JSON.stringify(binding.key)] : undefined;
  };
  const isNamed = (node: AnyNode, name: string): boolean => node.type === "Identifier" && node.name === name;

  /** What the parent does with this child's value. */
  function inContext(text: string, node: AnyNode, parent: AnyNode): string {
    const isTest =
      ("test" in parent && parent.test === node && parent.type !== "SwitchCase") ||
      (parent.type === "SwitchStatement" && parent.discriminant === node) ||
      (parent.type === "UnaryExpression" && parent.operator === "!") ||
      (parent.type === "LogicalExpression" && parent.operator !== "??" && parent.left === node);
    if (isTest) return call("test", `(${text})`);
    const isKept =
      (parent.type === "VariableDeclarator" && parent.init === node && parent.id.type === "Identifier") ||
      (parent.type === "AssignmentExpression" &&
        parent.operator === "=" &&
        parent.right === node &&
        parent.left.type === "Identifier");
    const isStored =
      (parent.type === "AssignmentExpression" && parent.right === node) ||
      isMethodCall(parent, ["push", "unshift"]);
    if (node.type === "Identifier" && (isKept || (isStored && bindings.get(node)?.isSet)))
      return call("copied", text);
    if (
      parent.type === "MemberExpression" &&
      parent.object === node &&
      targets.has(parent) &&
      node.type !== "Super"
    ) {
      return call("changing", node.type === "ThisExpression" && constructors > 0 ? call("made", text) : text);
    }
    const isCall = parent.type === "CallExpression" || parent.type === "NewExpression";
    const isLength =
      isCall && isNamed(parent.callee, "Array") && parent.arguments.length === 1 && parent.callee !== node;
    return isLength && node.type !== "SpreadElement" ? call("length", text) : text;
  }

  let constructors = 0;
  function print(node: AnyNode, parent: AnyNode, isInChain: boolean): string {
    if (node.type === "ImportDeclaration" || node.type === "ExportSpecifier")
      return source.slice(node.start, node.end);
    const isConstructor = node.type === "MethodDefinition" && node.kind === "constructor";
    constructors += Number(isConstructor);
    const texts = new Map<AnyNode, string>();
    for (const child of childrenOf(node)) {
      // A call round a link of `a?.b.c` would end the chain there.
      const isLink =
        node.type === "ChainExpression" ||
        (isInChain && ["object", "callee"].some((field) => Reflect.get(node, field) === child));
      texts.set(child, inContext(print(child, node, isLink), child, node));
    }
    constructors -= Number(isConstructor);
    const children = [...texts.keys()];
    const retext = (child: AnyNode, change: (text: string) => string): unknown =>
      texts.set(child, change(texts.get(child) as string));

    if (node.type === "MemberExpression" && !isInChain && !node.computed && node.object.type !== "Super") {
      const { name } = node.property as { name: string };
      const isCalled = parent.type === "CallExpression" && parent.callee === node;
      if (isCalled && WATCHED_METHODS.includes(name))
        retext(node.object, (text) => call("on", text, JSON.stringify(name)));
      if (node.object.type === "MetaProperty" && name === "url") return JSON.stringify(url);
    } else if (node.type === "CallExpression" && node.arguments.length > 0) {
      if (source.slice(node.callee.start, node.callee.end) === "console.log") {
        retext(node.arguments[0], (text) => `...${WATCH_NAME}.logged(${text}`);
        retext(node.arguments[node.arguments.length - 1], (text) => `${text})`);
      }
    } else if (owners.has(node) && "params" in node) {
      const start = `const ${frameOf(node)} =${call("enter")};`;
      retext(node.body, (text) =>
        node.body.type === "BlockStatement" ? `{${start}${text.slice(1)}` : `{${start} return ${text};}`,
      );
    }
    const between = (index: number): string =>
      source.slice(children[index - 1]?.end ?? node.start, children[index]?.start ?? node.end);
    let text =
      children.map((child, index) => between(index) + texts.get(child)).join("") + between(children.length);

    if (node.type === "Identifier") {
      const variable = !targets.has(node) && !isLabel(node, parent) && watched(node);
      if (!variable) return text;
      return (
        (parent.type === "Property" && parent.shorthand ? `${text}:` : "") + call("read", ...variable, text)
      );
    }
    if (node.type === "BinaryExpression" && EQUALITIES.includes(node.operator)) {
      const lines = between(1).replace(/[^\n]/g, "");
      return `${call("compared", texts.get(node.left) + lines, texts.get(node.right) as string)}.reduce((a, b) => a ${node.operator} b)`;
    }
    for (const target of assignedBy(node)) {
      const [variable, name] = [watched(target), source.slice(target.start, target.end)];
      const isPlain = node.type === "AssignmentExpression" && node.operator === "=";
      if (variable)
        text = call("wrote", ...variable, isPlain ? name : call("read", ...variable, name), text, name);
    }
    const makes = ["ArrayExpression", "ObjectExpression", "NewExpression", "CallExpression"].includes(
      node.type,
    );
    return makes && !isInChain ? call("made", text) : text;
  }

  const body = print(program, program, false);
  const [before, after] = [source.slice(0, program.start), source.slice(program.end)];
  return `const ${frameOf(program)} =${call("enter")};${(before + body + after).replace(/^#!/, "//")}`;
}
