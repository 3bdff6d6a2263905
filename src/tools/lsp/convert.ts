/** From the compiler's terms to the protocol's. Both count UTF-16 units, but the protocol counts from 0. */
import * as Lsp from "vscode-languageserver";
import type { Diagnostic, Edit } from "../../../frontend/diagnostic.ts";
import type { Span } from "../../../frontend/source.ts";
import type { Completion } from "../language/complete.ts";
import type { Description } from "../language/describe.ts";

const COMPLETION_KINDS: Readonly<Record<Completion["kind"], Lsp.CompletionItemKind>> = {
  variable: Lsp.CompletionItemKind.Variable,
  constant: Lsp.CompletionItemKind.Constant,
  function: Lsp.CompletionItemKind.Function,
  type: Lsp.CompletionItemKind.Struct,
  field: Lsp.CompletionItemKind.Field,
  variant: Lsp.CompletionItemKind.EnumMember,
  keyword: Lsp.CompletionItemKind.Keyword,
};

export function rangeOf({ file, start, end }: Span): Lsp.Range {
  const [from, to] = [file.locate(start), file.locate(end)];
  return Lsp.Range.create(from.line - 1, from.column - 1, to.line - 1, to.column - 1);
}

export function toDiagnostic({ severity, message, hint, line, column, length }: Diagnostic): Lsp.Diagnostic {
  return {
    range: Lsp.Range.create(line - 1, column - 1, line - 1, column - 1 + length),
    severity: severity === "error" ? Lsp.DiagnosticSeverity.Error : Lsp.DiagnosticSeverity.Warning,
    source: "esoc",
    message: hint ? `${message}\nhint: ${hint}` : message,
  };
}

export function toTextEdit({ line, column, endLine, endColumn, text }: Edit): Lsp.TextEdit {
  return Lsp.TextEdit.replace(Lsp.Range.create(line - 1, column - 1, endLine - 1, endColumn - 1), text);
}

export function toMarkup(descriptions: readonly Description[]): Lsp.MarkupContent {
  // The fence is longer than any run of backticks in the user's text.
  const parts = descriptions.map(({ signature, doc }) => {
    const fence = "`".repeat(Math.max(2, ...(signature.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    return `${fence}eso\n${signature}\n${fence}\n${doc}`.trimEnd();
  });
  return { kind: Lsp.MarkupKind.Markdown, value: parts.join("\n\n") };
}

export function toCompletionItem({ name, kind, signature, doc, isOwn }: Completion): Lsp.CompletionItem {
  return {
    label: name,
    kind: COMPLETION_KINDS[kind],
    sortText: `${isOwn ? 0 : 1}${name}`,
    ...(signature && { detail: signature }),
    ...(doc && { documentation: { kind: Lsp.MarkupKind.Markdown, value: doc } }),
  };
}
