/** The top-level names. Functions, types and values each have their own. */
import { obtain } from "../../ir/obtain.ts";
import { LIMITS } from "../limits.ts";
import { Refusal, type Report, type Source, SourceFile, type Span } from "../source.ts";
import type { Declaration, Definition, FunctionItem, TypeItem } from "../syntax/ast.ts";
import { parse } from "../syntax/parser.ts";

interface Spaces {
  function: FunctionItem;
  type: TypeItem;
  variable: Definition;
}

export type Space = keyof Spaces;

const SPACES = { fn: "function", struct: "type", enum: "type", let: "variable", const: "variable" } as const;

export function spaceOf(kind: Declaration["kind"]): Space {
  return SPACES[kind];
}

/** A library's item opens in the first column, so it can be found without parsing. */
const ITEM_START = /^(fn|struct|enum|const) +(\w+)/gm;

export class Namespace {
  private readonly own = new Map<string, Declaration[]>();
  private readonly unparsed = new Map<string, Span[]>();
  private readonly library = new Map<string, Declaration[]>();

  constructor(
    library: readonly Source[],
    private readonly report: Report,
  ) {
    for (const source of library) {
      const file = new SourceFile(source, true);
      const starts = [...file.text.matchAll(ITEM_START)];
      starts.forEach((match, i) => {
        const key = `${spaceOf(match[1] as Declaration["kind"])} ${match[2]}`;
        const end = starts[i + 1]?.index ?? file.text.length;
        obtain(this.unparsed, key, () => []).push({ file, start: match.index, end });
      });
    }
  }

  declare(item: Declaration): void {
    const { text, span } = item.name;
    if (obtain(this.own, `${spaceOf(item.kind)} ${text}`, () => []).push(item) <= LIMITS.overloads) return;
    throw new Refusal({ span, message: `more than ${LIMITS.overloads} functions are named \`${text}\`` });
  }

  /** What the name means in a file. A program's own names hide the library's, but not from the library. */
  find<S extends Space>(space: S, name: string, file: SourceFile): readonly Spaces[S][] {
    const own = this.findOwn(space, name, file);
    if (own) return own;
    return file.isLibrary || !name.startsWith("_") ? this.findInLibrary(space, name) : [];
  }

  findOwn<S extends Space>(space: S, name: string, file: SourceFile): readonly Spaces[S][] | undefined {
    return file.isLibrary ? undefined : (this.own.get(`${space} ${name}`) as Spaces[S][] | undefined);
  }

  /** The name of an enum of the program's own that has this variant. */
  enumWith(variant: string): string | undefined {
    const hasIt = (item: Declaration): boolean =>
      item.kind === "enum" && item.variants.some(({ name }) => name.text === variant);
    return [...this.own.values()].flat().find(hasIt)?.name.text;
  }

  /** An item is parsed when it is first asked for. */
  findInLibrary<S extends Space>(space: S, name: string): readonly Spaces[S][] {
    const key = `${space} ${name}`;
    const items = obtain(this.library, key, () =>
      (this.unparsed.get(key) ?? [])
        .flatMap((span) => parse(span, this.report))
        .filter((item) => "name" in item),
    );
    return items as Spaces[S][];
  }

  /** The names that a program can use. */
  names(space: Space): string[] {
    const keys = [...this.own.keys(), ...[...this.unparsed.keys()].filter((key) => !key.includes(" _"))];
    return keys.filter((key) => key.startsWith(space)).map((key) => key.slice(space.length + 1));
  }
}
