/** The Eso files that an editor has open or that lie in its folders, and the programs that they make up. */
import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Source } from "../../../frontend/index.ts";
import { obtain } from "../../../ir/obtain.ts";
import { extensionOf } from "../../api/names.ts";
import { findFiles } from "../../support/files/find.ts";
import { readText } from "../../support/files/read.ts";
import { Analysis } from "../language/analysis.ts";

const IMPORT = /^[ \t]*import\s*"(.*?)"/gm;
const MAIN = /\bfn\s+main\s*\(/;
/** An editor may be opened on a whole disk. */
const MOST_FOLDERS = 5000;

export class Workspace {
  folders: readonly string[] = [];
  private readonly analyses = new Map<string, Analysis>();
  private importsOnDisk?: Map<string, string[]>;

  constructor(private readonly documents: TextDocuments<TextDocument>) {}

  /** Forgets the programs that hold the file. */
  forgetEdited(path: string): void {
    for (const [entry, analysis] of this.analyses) if (holds(analysis, path)) this.analyses.delete(entry);
  }

  forgetDisk(): void {
    this.analyses.clear();
    this.importsOnDisk = undefined;
  }

  /** The same for every link to a file. A document that is no file has its URI. */
  pathOf(uri: string): string {
    return uri.startsWith("file:") ? realPath(fileURLToPath(uri)) : uri;
  }

  documentAt(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => this.pathOf(uri) === path);
  }

  uriOf(path: string): string {
    return this.documentAt(path)?.uri ?? pathToFileURL(path).href;
  }

  /** A file with no `main` is checked as a part of a program that imports it, whose names it may use. */
  programOf(path: string): Analysis {
    const isWhole = (file: string): boolean => MAIN.test(this.textOrNothing(file));
    const importer = isWhole(path) ? undefined : this.importersOf(path).find(isWhole);
    return this.programsAmong(importer ? [importer] : [], path)[0] ?? this.analyse(path);
  }

  /** Every program that holds the file. */
  programsWith(path: string): Analysis[] {
    const whole = [path, ...this.importersOf(path)].filter((file) => MAIN.test(this.textOrNothing(file)));
    return [...new Set([this.programOf(path), ...this.programsAmong(whole, path)])];
  }

  isCurrent(analysis: Analysis): boolean {
    return this.analyses.get(analysis.source.path) === analysis;
  }

  private programsAmong(entries: readonly string[], path: string): Analysis[] {
    return entries.map((entry) => this.analyse(entry)).filter((analysis) => holds(analysis, path));
  }

  private analyse(path: string): Analysis {
    const readImport = (specifier: string, from: string): Source => this.read(importedPath(specifier, from));
    return obtain(this.analyses, path, () => new Analysis(this.read(path), readImport));
  }

  /** The editor counts a byte order mark as a column, so a space takes its place. */
  private read(path: string): Source {
    const text = this.documentAt(path)?.getText() ?? readText(path);
    return { path, text: text.replace(/^\ufeff/, " ") };
  }

  private textOrNothing(path: string): string {
    try {
      return this.read(path).text;
    } catch {
      return "";
    }
  }

  /** Directly, or by way of other files. */
  private importersOf(path: string): string[] {
    const withImports = (file: string): [string, string[]] => [
      file,
      Array.from(this.textOrNothing(file).matchAll(IMPORT), ([, specifier]) => importedPath(specifier, file)),
    ];
    const open = this.documents.all().map(({ uri }) => this.pathOf(uri));
    this.importsOnDisk ??= new Map(
      filesIn([...this.folders, ...open.filter(existsSync).map(dirname)]).map(withImports),
    );
    const imports = new Map([...this.importsOnDisk, ...open.map(withImports)]);
    const found = new Set([path]);
    for (const imported of found) {
      for (const [file, paths] of imports) if (paths.includes(imported)) found.add(file);
    }
    return [...found].slice(1);
  }
}

function holds({ sources }: Analysis, path: string): boolean {
  return sources.some((source) => source.path === path);
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function importedPath(specifier: string, from: string): string {
  return realPath(resolve(dirname(from), specifier));
}

function filesIn(folders: readonly string[]): string[] {
  const entered = new Set<string>();
  const enter = (folder: string): boolean => {
    if (entered.size >= MOST_FOLDERS || entered.has(folder)) return false;
    try {
      accessSync(folder, constants.R_OK | constants.X_OK);
      return Boolean(entered.add(folder));
    } catch {
      return false;
    }
  };
  return folders
    .flatMap((folder) =>
      enter(folder) ? findFiles([folder], (path) => extensionOf(path) === ".eso", enter) : [],
    )
    .map(realPath);
}
