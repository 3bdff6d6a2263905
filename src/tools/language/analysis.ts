/** What the compiler knows about a program, kept for an editor's questions. Like `api/`, this folder touches no file. */
import type { Listener } from "../../../frontend/check/listener.ts";
import { Namespace } from "../../../frontend/check/namespace.ts";
import { ERROR, isOpen, type Type } from "../../../frontend/check/types.ts";
import { compileSource, type Diagnostic, type ReadImport, type Source } from "../../../frontend/index.ts";
import { SourceFile, type Span } from "../../../frontend/source.ts";
import type { FunctionItem, Item, Name } from "../../../frontend/syntax/ast.ts";
import { obtain } from "../../../ir/obtain.ts";
import { STANDARD_LIBRARY } from "../../../stdlib/sources.generated.ts";
import { Resolver } from "./resolver.ts";
import type { Facts, Occurrence, Symbols } from "./symbols.ts";

export class Analysis implements Facts {
  readonly diagnostics: readonly Diagnostic[];
  /** What each import gave, by its specifier and the path of the file that it stands in. */
  readonly imports: [specifier: string, from: string, source: Source][] = [];
  items: readonly Item[] = [];
  namespace = new Namespace([], () => {});
  private readonly files = new Map<string, SourceFile>();
  /** By the end of the span, and then by its start. */
  private readonly types = new Map<SourceFile, Map<number, Map<number, Set<Type>>>>();
  private readonly overloads = new Map<Name, FunctionItem>();
  private resolved?: Symbols;

  constructor(
    readonly source: Source,
    private readonly readImport?: ReadImport,
  ) {
    const recording: ReadImport | undefined =
      readImport &&
      ((specifier, from) => {
        const found = readImport(specifier, from);
        this.imports.push([specifier, from, found]);
        return found;
      });
    const options = { library: STANDARD_LIBRARY, readImport: recording, listener: this.listener() };
    this.diagnostics = compileSource(source, options).diagnostics;
  }

  get sources(): Source[] {
    return [this.source, ...this.imports.map(([, , source]) => source)];
  }

  get symbols(): Symbols {
    this.resolved ??= new Resolver(this).resolve();
    return this.resolved;
  }

  file(path = this.source.path): SourceFile {
    const text = this.sources.find((source) => source.path === path)?.text ?? "";
    return obtain(this.files, path, () => new SourceFile({ path, text }));
  }

  /** The same program, with other text in some of its files. */
  with(texts: ReadonlyMap<string, string>): Analysis {
    const changed = ({ path, text }: Source): Source => ({ path, text: texts.get(path) ?? text });
    const { readImport } = this;
    return new Analysis(
      changed(this.source),
      readImport && ((...request) => changed(readImport(...request))),
    );
  }

  /** A cursor at either end of a name is on it. In `Point { x }`, it is on the variable. */
  occurrenceAt(path: string, offset: number): Occurrence | undefined {
    return this.symbols.occurrences.findLast(
      ({ span }) => span.file.path === path && span.start <= offset && offset <= span.end,
    );
  }

  /** In a generic function there is one for each use. */
  typesOf({ file, start, end }: Span): Type[] {
    return [...(this.types.get(file)?.get(end)?.get(start) ?? [])];
  }

  /** Of the shortest expression that ends there. */
  typeBefore(file: SourceFile, end: number): Type | undefined {
    const start = Math.max(...(this.types.get(file)?.get(end)?.keys() ?? []));
    return this.typesOf({ file, start, end })[0];
  }

  overloadFor(name: Name): FunctionItem | undefined {
    return this.overloads.get(name);
  }

  private listener(): Listener {
    return {
      declared: (items, namespace, entry) => {
        Object.assign(this, { items, namespace });
        for (const file of [entry, ...items.map(({ span }) => span.file)]) this.files.set(file.path, file);
      },
      typed: ({ file, start, end }, type) => {
        if (file.isLibrary || type === ERROR || isOpen(type)) return;
        const byEnd = obtain(this.types, file, () => new Map());
        const byStart = obtain(byEnd, end, () => new Map());
        obtain(byStart, start, () => new Set()).add(type);
      },
      called: (name, overload) => void this.overloads.set(name, overload),
    };
  }
}
