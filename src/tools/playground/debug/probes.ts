/**
 * Puts a probe before each statement of the syntax tree: a block that names every local in scope, as
 * `{ let _ = a; let _ = b; }` does. The checker then says what each name means there, and its type.
 */
import type { Span } from "../../../../frontend/source.ts";
import type * as Ast from "../../../../frontend/syntax/ast.ts";
import { childrenOf, type SyntaxNode } from "../../../../frontend/syntax/walk.ts";
import type { Local } from "../../language/symbols.ts";

/** The names in each probe, by the identity of its span. */
export type Probes = ReadonlyMap<Span, readonly string[]>;

/** Changes the items in place. */
export function plantProbes(items: readonly Ast.Item[], locals: readonly Local[]): Probes {
  const probes = new Map<Span, string[]>();

  function probeAt({ file, start }: Span): Ast.Statement {
    const span = { file, start, end: start };
    const names = variablesAt(start, locals);
    probes.set(span, names);
    const statements = names.map(
      (text): Ast.Statement => ({
        kind: "let",
        name: { text: "_", span },
        value: { kind: "name", name: { text, span }, span },
        span,
      }),
    );
    return blockStatement({ statements, hasTail: false, span });
  }

  function probed(body: Ast.Statement): Ast.Statement & { kind: "expression" } {
    const { span } = body;
    return blockStatement({ statements: [probeAt(span), body], hasTail: body.kind === "expression", span });
  }

  /** The body of an arm or a closure. */
  function probeClause(owner: { readonly body: Ast.Statement }): void {
    const { body } = owner;
    if (body.kind !== "expression" || body.value.kind !== "block")
      Object.assign(owner, { body: probed(body) });
  }

  for (const node of nodesIn(items)) {
    if (node.kind === "closure") probeClause(node);
    else if (node.kind === "match") node.arms.forEach(probeClause);
    else if (node.kind === "if") {
      for (const branch of node.branches.slice(1)) {
        const { condition: value } = branch;
        Object.assign(branch, { condition: probed({ kind: "expression", value, span: value.span }).value });
      }
    } else if ("statements" in node) {
      const statements = node.statements.flatMap((each) =>
        each.kind === "const" ? each : [probeAt(each.span), each],
      );
      Object.assign(node, { statements });
    }
  }

  // The last values can be seen at the brace that ends `main`.
  const body = items.find(
    (item): item is Ast.FunctionItem => item.kind === "fn" && item.name.text === "main",
  )?.body;
  if (body) {
    const last = probeAt({ ...body.span, start: body.span.end - 1 });
    Object.assign(body, { statements: [...body.statements, last], hasTail: false });
  }
  return probes;
}

type Node = Ast.Item | Ast.Statement | Ast.Expression | (Ast.Block & { kind?: undefined });

/** Without those of constants, which never run. */
function nodesIn(items: readonly Ast.Item[]): Node[] {
  const nodes: SyntaxNode[] = [...items];
  for (const node of nodes)
    if (node.kind !== "const") for (const child of childrenOf(node)) nodes.push(child);
  return nodes as Node[];
}

function blockStatement(body: Ast.Block): Ast.Statement & { kind: "expression" } {
  const { span } = body;
  return { kind: "expression", value: { kind: "block", body, span }, span };
}

/** A later local hides an earlier one of its name. */
function variablesAt(offset: number, locals: readonly Local[]): string[] {
  const inScope = locals.filter(({ scope }) => scope.start <= offset && offset < scope.end);
  return [...new Map(inScope.map((local) => [local.symbol.name, local]))]
    .filter(([name, { symbol, isFunction }]) => name !== "_" && symbol.kind === "variable" && !isFunction)
    .map(([name]) => name);
}
