/** The requests about the name at a position. */
import { pathToFileURL } from "node:url";
import {
  type Connection,
  type Location,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentPositionParams,
  type TextEdit,
} from "vscode-languageserver";
import type { Span } from "../../../frontend/source.ts";
import { UsageError } from "../../support/errors.ts";
import { packagePath } from "../../support/files/package.ts";
import type { Analysis } from "../language/analysis.ts";
import { complete } from "../language/complete.ts";
import { hover } from "../language/describe.ts";
import { checkRenamable, occurrencesOf, rename } from "../language/rename.ts";
import { declarationsOf, type EsoSymbol } from "../language/symbols.ts";
import { rangeOf, toCompletionItem, toMarkup } from "./convert.ts";
import type { Workspace } from "./workspace.ts";

export function answerAboutNames(connection: Connection, workspace: Workspace): void {
  function placeOf({ textDocument, position }: TextDocumentPositionParams): [Analysis, string, number] {
    const path = workspace.pathOf(textDocument.uri);
    const analysis = workspace.programOf(path);
    return [analysis, path, analysis.file(path).offsetOf(position.line + 1, position.character + 1)];
  }

  function locationOf(span: Span): Location {
    const { path, isLibrary } = span.file;
    return {
      uri: isLibrary ? pathToFileURL(packagePath(path)).href : workspace.uriOf(path),
      range: rangeOf(span),
    };
  }

  /** The symbol in each program that holds its declaration, as the files are now. */
  function everywhere(params: TextDocumentPositionParams): [Analysis, EsoSymbol][] {
    workspace.forgetDisk();
    const [analysis, path, offset] = placeOf(params);
    const symbol = analysis.occurrenceAt(path, offset)?.symbol;
    const span = symbol?.declarations[0]?.name.span;
    if (!span || span.file.isLibrary) return symbol ? [[analysis, symbol]] : [];
    return [...new Set([analysis, ...workspace.programsWith(span.file.path)])].flatMap((program) => {
      const same = program.occurrenceAt(span.file.path, span.start)?.symbol;
      return same ? [[program, same]] : [];
    });
  }

  connection.onHover((params) => {
    const [analysis, path, offset] = placeOf(params);
    const found = hover(analysis, path, offset);
    return (
      found && {
        contents: toMarkup(found.descriptions),
        range: rangeOf({ ...found, file: analysis.file(path) }),
      }
    );
  });

  connection.onCompletion((params) => complete(...placeOf(params)).map(toCompletionItem));

  connection.onDefinition((params) => {
    const [analysis, path, offset] = placeOf(params);
    const occurrence = analysis.occurrenceAt(path, offset);
    return occurrence && declarationsOf(occurrence).map(({ name }) => locationOf(name.span));
  });

  connection.onReferences((params) => {
    const spans = everywhere(params).flatMap(([analysis, symbol]) =>
      occurrencesOf(analysis, symbol)
        .map(({ span }) => span)
        .filter(
          (span) =>
            params.context.includeDeclaration || symbol.declarations.every(({ name }) => name.span !== span),
        ),
    );
    return distinct(spans.map(locationOf));
  });

  connection.onPrepareRename((params) =>
    refusing(() => {
      const [analysis, path, offset] = placeOf(params);
      const occurrence = analysis.occurrenceAt(path, offset);
      if (occurrence) checkRenamable(analysis, occurrence.symbol);
      return occurrence && rangeOf(occurrence.span);
    }),
  );

  connection.onRenameRequest((params) =>
    refusing(() => {
      const edits = everywhere(params)
        .flatMap(([analysis, symbol]) => rename(analysis, symbol, params.newName))
        .map(({ span, text }) => ({ ...locationOf(span), newText: text }));
      const changes: Record<string, TextEdit[]> = {};
      for (const { uri, ...edit } of distinct(edits)) {
        changes[uri] ??= [];
        changes[uri].push(edit);
      }
      return { changes };
    }),
  );
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The editor shows the message. */
function refusing<Result>(answer: () => Result): Result | ResponseError {
  try {
    return answer();
  } catch (thrown) {
    if (thrown instanceof UsageError) return new ResponseError(LSPErrorCodes.RequestFailed, thrown.message);
    throw thrown;
  }
}
