/** The edits that make a draft smaller and keep it well typed. */
import { type Code, childrenOf, code, type Draft, pruned } from "./code.ts";

/** Gives nothing if the edit would leave a name undeclared. Most edits are never tried, so they are lazy. */
export type Edit = () => Draft | undefined;

export function editsOf(draft: Draft): Edit[] {
  const topLevel = [...draft.items.keys()];
  const ofItems = [...draft.items].reverse().flatMap(([name, item]) =>
    variantsOf(item).map((variant): Edit => {
      return () => {
        const edited = variant();
        if (!isClosed(edited, topLevel)) return undefined;
        return pruned({ ...draft, items: new Map(draft.items).set(name, edited) });
      };
    }),
  );
  const ofTail = withoutSome(draft.tail).map((tail) => () => ({ ...draft, tail: tail() }));
  return [...ofItems, ...ofTail];
}

/** The greatest cuts come first. */
function variantsOf(node: Code): (() => Code)[] {
  const replacements = [...(node.simpler?.() ?? []), ...nearest(node, (inner) => hasTypeOf(node, inner))];
  const partLists = node.block ? blockVariants(childrenOf(node)) : [];
  node.parts.forEach((part, i) => {
    if (typeof part === "string") return;
    for (const variant of variantsOf(part)) partLists.push(() => node.parts.with(i, variant()));
  });
  return [
    ...replacements.map((replacement) => () => replacement),
    ...partLists.map((parts) => () => ({ ...node, parts: parts() })),
  ];
}

function hasTypeOf(outer: Code, inner: Code): boolean {
  return outer.type !== undefined && inner.type === outer.type;
}

/** Drops statements, or puts in a statement's place what is inside it. */
function blockVariants(all: readonly Code[]): (() => Code["parts"])[] {
  const statements = all.filter((statement) => !statement.kept);
  const last = all.filter((statement) => statement.kept);
  const opened = statements.flatMap((statement, i) => {
    const bodies = nearest(statement, (inner) => inner.block === true).map(childrenOf);
    const numbers = isPrint(statement) ? [] : printable(statement);
    return [...bodies, ...numbers.map((number) => [code`print(${number});`])].map(
      (inside) => () => statements.toSpliced(i, 1, ...inside),
    );
  });
  return [...withoutSome(statements), ...opened].map((variant) => () => [...variant(), ...last]);
}

/** A print of one value is as plain as a statement gets. */
function isPrint(statement: Code): boolean {
  return statement.parts[0] === "print(" && childrenOf(statement)[0].type !== undefined;
}

/** A `char` might not be valid UTF-8, so it is not among them. */
function printable(statement: Code): Code[] {
  const isNumber = (inner: Code): boolean => inner.type === "int" || inner.type === "bool";
  return nearest(statement, (inner) => inner.block === true || isNumber(inner)).filter(isNumber);
}

/** Without each half, each quarter and so on down to each item, the later ones first. */
function withoutSome<T>(items: readonly T[]): (() => T[])[] {
  const variants: (() => T[])[] = [];
  for (let run = items.length; run > 0; run >>= 1) {
    for (let end = items.length; end >= run; end -= run) variants.push(() => items.toSpliced(end - run, run));
  }
  return variants;
}

/** The outermost nodes below this one that pass the test. */
function nearest(node: Code, wanted: (inner: Code) => boolean): Code[] {
  return childrenOf(node).flatMap((child) => (wanted(child) ? [child] : nearest(child, wanted)));
}

function isClosed(node: Code, outer: readonly string[]): boolean {
  const names = [...outer, ...(node.binds ?? [])];
  if (node.uses !== undefined && !names.includes(node.uses)) return false;
  return childrenOf(node).every((child) => {
    const closed = isClosed(child, names);
    if (child.declares !== undefined) names.push(child.declares);
    return closed;
  });
}
