/** Reads and parses a program's files. Each is taken once, so files may import each other. */
import { LIMITS } from "./limits.ts";
import { Refusal, type Report, type Source, SourceFile, type Span } from "./source.ts";
import type { ImportItem, Item } from "./syntax/ast.ts";
import { parse } from "./syntax/parser.ts";

/** Gives the same path whenever it is the same file. Throws an Error whose message is the cause. */
export type ReadImport = (specifier: string, fromPath: string) => Source;

/** The file without a first line that starts with `#!/`. Throws `Refusal` if it is not text. */
export function codeOf(file: SourceFile): Span {
  const nul = file.text.indexOf("\0");
  if (nul >= 0) {
    const message = "this is not Eso source: it holds a NUL byte";
    throw new Refusal({ span: { file, start: nul, end: nul + 1 }, message, hint: "save it as UTF-8 text" });
  }
  return { file, start: /^#!\/.*/.exec(file.text)?.[0].length ?? 0, end: file.text.length };
}

/** The items of all files, each file's after those of the files it imports. Only failed imports are left. */
export function loadItems(entry: SourceFile, readImport: ReadImport | undefined, report: Report): Item[] {
  const paths = new Set<string>();
  const loaded: Item[] = [];
  let length = 0;

  function load(file: SourceFile): void {
    paths.add(file.path);
    length += file.text.length;
    const span = { file, start: 0, end: 0 };
    if (paths.size > LIMITS.files) {
      throw new Refusal({ span, message: `the program has more than ${LIMITS.files} files` });
    }
    if (length > LIMITS.sourceLength) {
      throw new Refusal({ span, message: `the program is longer than ${LIMITS.sourceLength} characters` });
    }
    const items = parse(codeOf(file), report);
    for (const item of items) {
      const source = item.kind === "import" && read(item);
      if (source && !paths.has(source.path)) load(new SourceFile(source));
    }
    for (const item of items) if (item.kind !== "import") loaded.push(item);
  }

  function read(item: ImportItem): Source | undefined {
    let cause = "there are no files here";
    try {
      if (readImport) return readImport(item.specifier, item.span.file.path);
    } catch (thrown) {
      cause = thrown instanceof Error ? thrown.message : String(thrown);
    }
    const hint = /\.eso$/i.test(item.specifier)
      ? undefined
      : 'write `import "./file.eso";`; the standard library needs no import';
    report(item.path, `cannot import ${JSON.stringify(item.specifier)}: ${cause}`, hint);
    loaded.push(item);
    return undefined;
  }

  load(entry);
  return loaded;
}
