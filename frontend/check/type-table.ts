/** Gives written types their meaning, and makes each struct, tuple and enum once for each list of arguments. */
import { obtain } from "../../ir/obtain.ts";
import { LIMITS } from "../limits.ts";
import { Refusal, type Span } from "../source.ts";
import type { EnumItem, Name, StructItem, TypedName, TypeItem, TypeOf, TypeSyntax } from "../syntax/ast.ts";
import type { Declarations } from "./declarations.ts";
import { foreignType } from "./foreign-names.ts";
import {
  arrayOf,
  BOOL,
  CHAR,
  depthOf,
  ERROR,
  type Field,
  INT,
  isOrdered,
  libraryName,
  NONE,
  OPEN,
  STRING,
  shown,
  sizeOf,
  structOf,
  type Template,
  type Type,
  type Variant,
} from "./types.ts";

export const BUILT_IN_TYPES = new Map(Object.entries({ int: INT, char: CHAR, bool: BOOL, string: STRING }));

export type TypeArguments = ReadonlyMap<string, Type>;
export const NO_TYPE_ARGUMENTS: TypeArguments = new Map();

export class TypeTable {
  private readonly templates = new Map<TypeItem | undefined, Template>();
  private readonly ids = new Map<object, number>();

  constructor(private readonly declarations: Declarations) {}

  /** The same text for two lists of the same things. */
  keyOf(things: readonly object[]): string {
    return things.map((thing) => obtain(this.ids, thing, () => this.ids.size)).join();
  }

  resolve(syntax: TypeSyntax, typeArguments: TypeArguments): Type {
    const { span } = syntax;
    const { report } = this.declarations;
    if (syntax.kind === "array")
      return this.limited(arrayOf(this.resolve(syntax.element, typeArguments)), span);
    if (syntax.kind === "named") return this.named(syntax, typeArguments);
    if (syntax.kind === "function") {
      report(span, "only a parameter can be a function", "a function cannot be stored or returned");
    } else if (syntax.items.length === 0) report(span, "`()` is no value, so nothing can hold it");
    else
      return this.tuple(
        syntax.items.map((item) => this.resolve(item, typeArguments)),
        span,
      );
    return ERROR;
  }

  /** For what follows `->`. */
  result(syntax: TypeSyntax | undefined, typeArguments: TypeArguments): Type {
    const isNone = !syntax || (syntax.kind === "tuple" && syntax.items.length === 0);
    return isNone ? NONE : this.resolve(syntax, typeArguments);
  }

  /** Where a value is made, its type arguments may be left out. They are then open. */
  named(syntax: TypeOf<"named">, typeArguments: TypeArguments, mayBeOpen = false): Type {
    const { name, args: written, span } = syntax;
    const { declarations } = this;
    const known = typeArguments.get(name.text) ?? BUILT_IN_TYPES.get(name.text);
    const [item] = known ? [] : declarations.namespace.find("type", name.text, span.file);
    if (!known && !item) {
      declarations.unknown(
        "type",
        name,
        [...BUILT_IN_TYPES.keys(), ...typeArguments.keys()],
        foreignType(syntax),
      );
      return ERROR;
    }
    const params = item?.typeParams ?? [];
    if (written.length !== params.length && !(mayBeOpen && written.length === 0)) {
      const usage = `${name.text}${params.length > 0 ? `<${params.map(({ text }) => text).join(", ")}>` : ""}`;
      const count = `${params.length} type${params.length === 1 ? "" : "s"}`;
      declarations.report(
        span,
        `\`${name.text}\` takes ${count}, not ${written.length}`,
        `it is \`${usage}\``,
      );
      return ERROR;
    }
    if (known) return known;
    const args = params.map((_, i) => (written[i] ? this.resolve(written[i], typeArguments) : OPEN));
    const type = this.declared(item, name, args);
    // A type parameter here is checked where it is given its type.
    return typeArguments.size > 0 && span.file.isLibrary ? type : this.withProperKeys(type, span);
  }

  declared(item: TypeItem, use: Name, args: readonly Type[] = item.typeParams.map(() => OPEN)): Type {
    if (!this.declarations.isOpen(item)) return this.limited(this.template(item).instantiate(args), use.span);
    const hint = "keep the items in one array, and refer to them by position";
    this.declarations.report(use.span, `the ${item.kind} \`${use.text}\` contains itself`, hint);
    return ERROR;
  }

  tuple(items: readonly Type[], span: Span): Type {
    return this.limited(this.template(undefined).instantiate(items), span);
  }

  withProperKeys(type: Type, span: Span): Type {
    const name = libraryName(type);
    if (type.kind !== "struct" || (name !== "Map" && name !== "Set") || isOrdered(type.args[0])) return type;
    const hint = "a key is an `int`, a `char`, a `bool` or an enum, or a tuple or array of those";
    this.declarations.report(span, `${shown(type.args[0])} cannot be a key of a \`${name}\``, hint);
    return ERROR;
  }

  limited(type: Type, span: Span): Type {
    if (depthOf(type) > LIMITS.typeDepth)
      throw new Refusal({ span, message: `this type is nested more than ${LIMITS.typeDepth} deep` });
    if (sizeOf(type) <= LIMITS.fields) return type;
    const message = `this type has more than ${LIMITS.fields} fields, with those of the types in it`;
    throw new Refusal({ span, message });
  }

  private template(item: TypeItem | undefined): Template {
    return obtain(this.templates, item, () => {
      const made = new Map<string, Type>();
      const make = (args: readonly Type[]): Type => {
        if (!item) return structOf(template, args, positional(args));
        const bound = new Map(item.typeParams.map(({ text }, i) => [text, args[i]]));
        return this.declarations.opening(item, () =>
          item.kind === "struct"
            ? this.struct(item, template, args, bound)
            : this.enum(item, template, args, bound),
        );
      };
      const template: Template = {
        item,
        instantiate: (args) =>
          args.includes(ERROR) ? ERROR : obtain(made, this.keyOf(args), () => make(args)),
      };
      return template;
    });
  }

  private struct(item: StructItem, template: Template, args: readonly Type[], bound: TypeArguments): Type {
    if (item.fields.length > 0) return structOf(template, args, this.fields(item.name, item.fields, bound));
    this.declarations.report(item.name.span, "a struct needs at least one field");
    return ERROR;
  }

  private enum(item: EnumItem, template: Template, args: readonly Type[], bound: TypeArguments): Type {
    const variants: Variant[] = [];
    const range = { min: 0, max: item.variants.length - 1 };
    const tag: Type = { kind: "tag", name: item.name.text, variants, range };
    const shared: Field[] = [{ name: "_tag", type: tag }];
    for (const written of this.distinct(item.name, item.variants, "variants")) {
      const fields = written.fields
        ? this.fields(written.name, written.fields, bound)
        : positional((written.items ?? []).map((each) => this.resolve(each, bound)));
      // A variant's slots ascend, so that comparing the slots in order compares its fields in order.
      let slot = 0;
      const slots = fields.map(({ type }) => {
        for (slot++; slot < shared.length && shared[slot].type !== type; ) slot++;
        shared[slot] ??= { name: `_${slot}`, type };
        return slot;
      });
      variants.push({ name: written.name.text, fields, slots, hasBraces: written.fields !== undefined });
    }
    if (variants.length > 0)
      return shared.length + args.length > 1 ? structOf(template, args, shared, variants) : tag;
    this.declarations.report(item.name.span, "an enum needs at least one variant");
    return ERROR;
  }

  private fields(owner: Name, written: readonly TypedName[], bound: TypeArguments): Field[] {
    return this.distinct(owner, written, "fields").map(({ name, type }) => ({
      name: name.text,
      type: this.resolve(type, bound),
    }));
  }

  private distinct<Part extends { name: Name }>(owner: Name, parts: readonly Part[], what: string): Part[] {
    const seen = new Set<string>();
    return parts.filter(({ name: { text, span } }) => {
      if (!seen.has(text)) return seen.add(text);
      this.declarations.report(span, `\`${owner.text}\` has two ${what} named \`${text}\``);
      return false;
    });
  }
}

function positional(types: readonly Type[]): Field[] {
  return types.map((type, i) => ({ name: String(i), type }));
}
