/** The language server: it follows the editor's documents, and publishes their diagnostics. */
import { dirname } from "node:path";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  createConnection,
  type Diagnostic,
  Range,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { formatSource } from "../../../frontend/pretty/index.ts";
import type { BuildOptions } from "../../api/build.ts";
import { messageOf } from "../../support/errors.ts";
import { packagePath } from "../../support/files/package.ts";
import { toDiagnostic, toTextEdit } from "./convert.ts";
import { Hints } from "./hints.ts";
import { answerAboutNames } from "./navigation.ts";
import { Workspace } from "./workspace.ts";

/** Edits that come this close together are checked once. */
const PAUSE_MILLISECONDS = 5;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  completionProvider: { triggerCharacters: ["."] },
  definitionProvider: true,
  documentFormattingProvider: true,
  hoverProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
};

/** With `build`, each line gets a hint of its bytes. The process ends when the editor leaves. */
export function serveEditor(
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
  build?: BuildOptions,
): void {
  const connection = createConnection(input, output);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(documents);
  const log = (thrown: unknown): void => connection.console.error(messageOf(thrown));
  const hints = build && new Hints(workspace, build, log);
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** An edit can mend or break any file that shares a program with it. The edited one comes first. */
  function publishSoon(edited: string): void {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      for (const uri of new Set([edited, ...documents.keys()])) {
        try {
          const version = documents.get(uri)?.version;
          const diagnostics = version === undefined ? [] : diagnosticsOf(workspace, workspace.pathOf(uri));
          await connection.sendDiagnostics({ uri, version, diagnostics });
        } catch (thrown) {
          log(thrown);
        }
      }
    }, PAUSE_MILLISECONDS);
  }

  function followDisk(uri: string): void {
    workspace.forgetDisk();
    publishSoon(uri);
  }

  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    workspace.folders = uris.map((uri) => workspace.pathOf(uri));
    return {
      capabilities: { ...CAPABILITIES, inlayHintProvider: hints !== undefined },
      serverInfo: { name: "esoc" },
    };
  });
  documents.onDidChangeContent(({ document }) => {
    workspace.forgetEdited(workspace.pathOf(document.uri));
    publishSoon(document.uri);
  });
  documents.onDidOpen(({ document }) => followDisk(document.uri));
  documents.onDidSave(({ document }) => followDisk(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    followDisk(uri);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => changes[0] && followDisk(changes[0].uri));

  connection.onCodeAction((params) => fixesFor(workspace, params));
  connection.onDocumentFormatting(({ textDocument }) => formattingOf(documents.get(textDocument.uri)));
  connection.languages.inlayHint.on(({ textDocument, range }) =>
    hints?.within(workspace.pathOf(textDocument.uri), range),
  );
  answerAboutNames(connection, workspace);
  documents.listen(connection);
  connection.listen();
}

function diagnosticsOf(workspace: Workspace, path: string): Diagnostic[] {
  // The standard library is checked by rules of its own.
  if (dirname(path) === packagePath("stdlib")) return [];
  const { diagnostics, source } = workspace.programOf(path);
  return diagnostics.flatMap((diagnostic) => {
    const { file, line, message, severity } = diagnostic;
    if (file === path) return toDiagnostic(diagnostic);
    // No editor shows the file that the error is in, so the program says that it has one.
    if (severity !== "error" || source.path !== path || workspace.documentAt(file)) return [];
    return toDiagnostic({
      ...diagnostic,
      line: 1,
      column: 1,
      length: 1,
      message: `${file}:${line}: ${message}`,
    });
  });
}

function fixesFor(workspace: Workspace, { textDocument: { uri }, range }: CodeActionParams): CodeAction[] {
  const path = workspace.pathOf(uri);
  return workspace.programOf(path).diagnostics.flatMap((diagnostic) => {
    const { file, line, edits, hint, message } = diagnostic;
    if (!edits || file !== path || line <= range.start.line || line > range.end.line + 1) return [];
    return {
      title: `Fix: ${hint ?? message}`,
      kind: CodeActionKind.QuickFix,
      isPreferred: true,
      diagnostics: [toDiagnostic(diagnostic)],
      edit: { changes: { [uri]: edits.map(toTextEdit) } },
    };
  });
}

/** Nothing if it has a syntax error, which the diagnostics show. */
function formattingOf(document: TextDocument | undefined): TextEdit[] {
  if (!document) return [];
  const old = document.getText();
  const { text = old } = formatSource({ path: document.uri, text: old });
  const whole = Range.create(document.positionAt(0), document.positionAt(old.length));
  return text === old ? [] : [TextEdit.replace(whole, text)];
}
