/**
 * A program's text with the places of its parts. The trees are walked by their shape, not by their kinds: a
 * node is whatever has a `kind` and a `span`, and a block whatever has `statements`. So new syntax needs
 * nothing here.
 */

import type { Variable } from "../../../../frontend/check/tree.ts";
import { typeName } from "../../../../frontend/check/types.ts";
import { SourceFile, textOf } from "../../../../frontend/source.ts";
import { allTokens } from "../../../../frontend/syntax/lexer.ts";
import { checked, parsed } from "../tree/check.ts";

/** From `start` up to, but not including, `end`. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Part extends Extent {
  readonly kind: string;
  readonly parent?: Part;
  readonly children: Part[];
}

/** A variable, and the text in which it can be used. */
export interface Binding extends Extent {
  readonly name: string;
  readonly type: string;
  readonly isGlobal: boolean;
}

/** The kind of a part whose children are statements. */
export const BODY = "statements";

export class Syntax {
  readonly parts: Part[] = [];
  /** What the program declares at the top level. */
  readonly names: string[];
  private variables: Binding[] | undefined;

  private constructor(
    readonly text: string,
    items: readonly object[],
  ) {
    this.names = items.flatMap((item) => (item as { name?: { text: string } }).name?.text ?? []);
    this.add(items, undefined);
  }

  /** Gives nothing if the text has a syntax error. Its lines must end in LF alone. */
  static of(text: string): Syntax | undefined {
    const items = parsed(text);
    return items && new Syntax(text, items);
  }

  get items(): Part[] {
    return this.parts.filter(({ parent }) => !parent);
  }

  get statements(): Part[] {
    return this.parts.filter(({ parent }) => parent?.kind === BODY);
  }

  /** Types are among these, and whatever else is neither a statement nor a block. */
  get expressions(): Part[] {
    return this.parts.filter(({ kind, parent }) => kind !== BODY && parent && parent.kind !== BODY);
  }

  textOf({ start, end }: Extent): string {
    return this.text.slice(start, end);
  }

  /** The whole text, with other text in place of the extent. */
  with({ start, end }: Extent, text: string): string {
    return this.text.slice(0, start) + text + this.text.slice(end);
  }

  /** The variables that can be used at an offset. */
  visibleAt(offset: number): Binding[] {
    this.variables ??= this.bindings();
    const inScope = this.variables.filter(({ start, end }) => start <= offset && offset < end);
    return [...new Map(inScope.map((binding) => [binding.name, binding])).values()];
  }

  private add(value: object, parent: Part | undefined): void {
    const { span, kind = BODY in value ? BODY : undefined } = value as { span?: Extent; kind?: string };
    const part = span && kind ? { kind, start: span.start, end: span.end, parent, children: [] } : undefined;
    if (part) {
      this.parts.push(part);
      parent?.children.push(part);
    }
    for (const inside of objectsIn(value)) this.add(inside, part ?? parent);
  }

  private bindings(): Binding[] {
    const nodes = new Set<object>([checked(this.text) ?? {}]);
    for (const node of nodes) {
      if (!(node as Variable).span?.file.isLibrary) for (const inside of objectsIn(node)) nodes.add(inside);
    }
    const variables = [...nodes].filter((node): node is Variable => "role" in node && "span" in node);
    return variables
      .filter(({ name, span }) => name !== "_" && !span.file.isLibrary && textOf(span) === name)
      .map((variable) => {
        const { start, end } = this.scopeOf(variable);
        const { name, type, role } = variable;
        return { name, type: typeName(type), isGlobal: role === "global", start, end };
      })
      .sort((a, b) => a.start - b.start);
  }

  private scopeOf({ role, span }: Variable): Extent {
    if (role === "global") return { start: 0, end: this.text.length };
    const holder = this.statements.findLast(({ start, end }) => start <= span.start && span.start < end);
    if (holder && isDeclaration(holder)) return { start: holder.end, end: (holder.parent as Part).end };
    return this.parts.find(({ kind, start }) => kind === BODY && start > span.start) ?? span;
  }
}

/** Whether the statement declares variables for the rest of its block. */
export function isDeclaration({ kind }: Part): boolean {
  return kind === "let" || kind === "unpack";
}

function objectsIn(node: object): object[] {
  return Object.entries(node).flatMap(([key, value]) =>
    key !== "file" && typeof value === "object" && value !== null ? [value] : [],
  );
}

/** The text with each name that `rename` gives another for replaced. Strings and comments are left alone. */
export function renamed(text: string, rename: (name: string) => string | undefined): string {
  let result = "";
  let done = 0;
  const file = new SourceFile({ path: "", text });
  for (const { kind, text: name, start, end } of allTokens({ file, start: 0, end: file.text.length })) {
    const other = kind === "name" || kind === "keyword" ? rename(name) : undefined;
    if (other === undefined) continue;
    result += text.slice(done, start) + other;
    done = end;
  }
  return result + text.slice(done);
}

export function namesIn(text: string): Set<string> {
  const names = new Set<string>();
  renamed(text, (name) => void names.add(name));
  return names;
}
