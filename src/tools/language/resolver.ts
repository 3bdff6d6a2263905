/** Finds what each name means, from the syntax tree, so that it works whatever errors of type there are. */
import { BUILT_INS } from "../../../frontend/check/built-ins.ts";
import type { Space } from "../../../frontend/check/namespace.ts";
import type { Span } from "../../../frontend/source.ts";
import type * as Ast from "../../../frontend/syntax/ast.ts";
import { allTokens } from "../../../frontend/syntax/lexer.ts";
import { childrenOf } from "../../../frontend/syntax/walk.ts";
import { obtain } from "../../../ir/obtain.ts";
import {
  type Declaration,
  type EsoSymbol,
  type Facts,
  type Local,
  type Occurrence,
  SYMBOL_KINDS,
  type SymbolKind,
  type Symbols,
} from "./symbols.ts";

type Member = Ast.TypedName | Ast.Variant;
/** The variables of one pattern. The sides of a `|` name the same ones. */
type Bindings = Map<string, EsoSymbol>;

export class Resolver {
  private readonly occurrences: Occurrence[] = [];
  private readonly locals: Local[] = [];
  private readonly doubtful = new Set<string>();
  private readonly known = new Map<Ast.Name | string, EsoSymbol>();
  /** The locals in scope, innermost last. */
  private readonly visible: Local[] = [];
  private typeParams: readonly Ast.Name[] = [];

  constructor(private readonly facts: Facts) {}

  resolve(): Symbols {
    for (const item of this.facts.items) this.inScope(() => this.item(item));
    return { occurrences: this.occurrences, locals: this.locals, doubtful: this.doubtful };
  }

  private item(item: Ast.Item): void {
    if (item.kind === "import") return;
    if (item.kind === "broken") return this.guess(item.span, item.span);
    const { name, span } = item;
    const all = item.kind === "fn" ? this.facts.namespace.find("function", name.text, span.file) : [];
    const isOverload = all.some((each) => each === item);
    const symbol = isOverload ? this.global("function", name) : this.symbol(SYMBOL_KINDS[item.kind], item);
    this.note(name, symbol, { overload: { name, node: item } });
    this.typeParams = "typeParams" in item ? item.typeParams : [];
    for (const param of this.typeParams)
      this.type({ kind: "named", name: param, args: [], span: param.span });
    if (item.kind === "struct") this.members("field", item.fields);
    else if (item.kind === "enum") this.members("variant", item.variants);
    else if (item.kind === "fn") this.function(item);
    else this.typeAndValue(item);
  }

  private members(kind: "field" | "variant", members: readonly Member[] = []): void {
    for (const member of members) {
      this.note(member.name, this.symbol(kind, member));
      if ("type" in member) this.type(member.type);
      else {
        for (const type of member.items ?? []) this.type(type);
        this.members("field", member.fields);
      }
    }
  }

  private function({ name, params, result, body, span }: Ast.FunctionItem): void {
    for (const param of params) {
      const symbol = this.symbol("variable", param);
      this.note(param.name, symbol);
      this.type(param.type);
      this.declare(symbol, span, param.type.kind === "function");
    }
    this.type(result);
    if (body) this.block(body);
    else
      this.guess({ ...span, start: (result ?? params.at(-1) ?? name).span.end }, { ...span, end: Infinity });
  }

  private type(type: Ast.TypeSyntax | undefined): void {
    if (type?.kind === "named") {
      const param = this.typeParams.find(({ text }) => text === type.name.text);
      this.note(type.name, param ? this.symbol("type", { name: param }) : this.global("type", type.name));
    }
    if (type) for (const child of childrenOf(type)) this.type(child as Ast.TypeSyntax);
  }

  private typeAndValue({ type, value }: Pick<Ast.Definition, "type" | "value">): void {
    this.type(type);
    this.expression(value);
  }

  private block({ statements, span }: Ast.Block): void {
    this.inScope(() => {
      for (const statement of statements) this.statement(statement, span.end);
    });
  }

  /** What it declares lasts up to `end`. */
  private statement(statement: Ast.Statement, end = statement.span.end): void {
    const rest = { ...statement.span, start: statement.span.end, end };
    switch (statement.kind) {
      case "let":
      case "const": {
        const { kind, name } = statement;
        const symbol = this.symbol(SYMBOL_KINDS[kind], kind === "const" ? statement : { name });
        this.note(name, symbol);
        this.typeAndValue(statement);
        return this.declare(symbol, rest);
      }
      case "unpack":
        this.typeAndValue(statement);
        if (statement.otherwise) this.block(statement.otherwise);
        return this.bind(statement.pattern, rest, statement.otherwise !== undefined);
      case "for":
        return this.branch({ ...statement, condition: statement.subject }, false);
      case "while":
        return this.branch(statement, true);
      case "broken":
        return this.guess(statement.span, { ...statement.span, end });
      default:
        for (const child of childrenOf(statement)) this.expression(child as Ast.Expression);
    }
  }

  private branch({ pattern, condition, body }: Ast.Branch, mayFail: boolean): void {
    this.expression(condition);
    this.inScope(() => {
      if (pattern) this.bind(pattern, body.span, mayFail);
      this.block(body);
    });
  }

  private expression(node: Ast.Expression): void {
    // A chain may be of any length, so its left side is walked with a loop.
    const operands: Ast.Expression[] = [];
    let expression = node;
    for (; expression.kind === "binary"; expression = expression.left) operands.push(expression.right);
    this.operand(expression);
    for (const operand of operands.reverse()) this.expression(operand);
  }

  private operand(node: Ast.Expression): void {
    switch (node.kind) {
      case "name":
        return this.note(node.name, this.value(node.name) ?? this.callee(node.name));
      case "call":
        this.call(node.name);
        break;
      case "field":
        this.field(node);
        break;
      case "record":
        this.note(node.name, this.global("type", node.name));
        return this.fieldValues(node.fields, this.fieldsOf(node.name));
      case "path": {
        this.type(node.owner);
        const variant = this.variant(node.owner.name, node.name);
        for (const arg of node.args ?? []) this.expression(arg);
        return this.fieldValues(node.fields ?? [], variant?.fields);
      }
      case "cast":
        return this.typeAndValue({ type: node.type, value: node.operand });
      case "closure":
        return this.inScope(() => {
          for (const { pattern, type } of node.params) {
            this.bind(pattern, node.span, false);
            this.type(type);
          }
          this.type(node.result);
          this.statement(node.body);
        });
      case "block":
      case "loop":
        return this.block(node.body);
      case "if":
        for (const branch of node.branches) this.branch(branch, true);
        return node.otherwise && this.block(node.otherwise);
      case "match":
        this.expression(node.subject);
        for (const arm of node.arms) this.inScope(() => this.arm(arm));
        return;
    }
    for (const child of childrenOf(node)) this.expression(child as Ast.Expression);
  }

  private arm({ pattern, guard, body, span }: Ast.Arm): void {
    this.bind(pattern, span, true);
    if (guard) this.expression(guard);
    this.statement(body);
  }

  private call(name: Ast.Name): void {
    const item = this.facts.overloadFor(name);
    const overload = item?.name.text === name.text ? { name: item.name, node: item } : undefined;
    this.note(name, this.callee(name), { overload });
  }

  private field({ record, name }: Ast.ExpressionOf<"field">): void {
    const typed = this.facts.typesOf(record.span).map((type) => type.kind === "struct" && type.template.item);
    // With no type to go by, it is the field of any struct that has one of that name.
    const owners = [
      ...new Set<Ast.Item | false | undefined>(typed.length > 0 ? typed : this.facts.items),
    ].flatMap((item) =>
      item && item.kind === "struct" && item.fields.some((field) => field.name.text === name.text)
        ? item
        : [],
    );
    if (owners.length > 1) this.doubtful.add(`.${name.text}`);
    else this.member("field", name, owners[0]?.fields);
  }

  private fieldValues(values: readonly Ast.FieldValue[], fields: readonly Ast.TypedName[] | undefined): void {
    for (const { name, value } of values) {
      const isShorthand = value.span.start === name.span.start;
      this.member("field", name, fields, isShorthand);
      if (isShorthand) this.note(name, this.value(name), { isShorthand });
      else this.expression(value);
    }
  }

  private bind(pattern: Ast.Pattern, scope: Span, mayFail: boolean): void {
    const bindings: Bindings = new Map();
    this.pattern(pattern, bindings, mayFail);
    for (const symbol of bindings.values()) this.declare(symbol, scope);
  }

  /** Where a pattern may fail, the name of a constant stands for its value. */
  private pattern(pattern: Ast.Pattern, bindings: Bindings, mayFail: boolean, isShorthand = false): void {
    const inner = (each: Ast.Pattern, short = false): void => this.pattern(each, bindings, mayFail, short);
    if (pattern.kind === "name") {
      const { name } = pattern;
      const meaning = mayFail && !pattern.inner ? (this.value(name) ?? this.optionVariant(name)) : undefined;
      const fresh = (): EsoSymbol => obtain(bindings, name.text, () => this.symbol("variable", { name }));
      if (name.text !== "_")
        this.note(name, meaning && meaning.kind !== "variable" ? meaning : fresh(), { isShorthand });
      if (pattern.inner) inner(pattern.inner);
    } else if (pattern.kind === "variant") {
      const { owner, name } = pattern;
      this.note(owner ?? name, (!owner && this.optionVariant(name)) || this.global("type", owner ?? name));
      const fields = owner ? this.variant(owner, name)?.fields : this.fieldsOf(name);
      for (const item of pattern.items ?? []) inner(item);
      for (const field of pattern.fields ?? []) {
        const isShort = field.pattern.span.start === field.name.span.start;
        this.member("field", field.name, fields, isShort);
        inner(field.pattern, isShort);
      }
    } else {
      const holdsValues = pattern.kind === "literal" || pattern.kind === "range";
      for (const child of childrenOf(pattern)) {
        if (holdsValues) this.expression(child as Ast.Expression);
        else inner(child as Ast.Pattern);
      }
    }
  }

  /** In text that did not parse, a name is taken for what its neighbours suggest. */
  private guess(span: Span, scope: Span): void {
    const tokens = allTokens(span);
    for (const [index, { kind, text, start, end }] of tokens.entries()) {
      if (kind !== "name") continue;
      const name = { text, span: { ...span, start, end } };
      const [before, after] = [tokens[index - 1]?.text, tokens[index + 1]?.text];
      this.doubtful.add(text);
      if (["let", "mut", "for", "|"].includes(before) && text !== "mut")
        this.declare(this.symbol("variable", { name }), { ...scope, start: end });
      if (after === "(") this.note(name, this.callee(name));
      else if (before !== ".") this.note(name, this.value(name) ?? this.global("type", name));
    }
  }

  private local({ text }: Ast.Name): Local | undefined {
    return this.visible.findLast(({ symbol }) => symbol.name === text);
  }

  private value(name: Ast.Name): EsoSymbol | undefined {
    return this.local(name)?.symbol ?? this.global("variable", name);
  }

  private callee(name: Ast.Name): EsoSymbol | undefined {
    const local = this.local(name);
    return (local?.isFunction ? local.symbol : this.global("function", name)) ?? this.optionVariant(name);
  }

  private global(space: Space, { text, span }: Ast.Name): EsoSymbol | undefined {
    const items = this.facts.namespace.find(space, text, span.file);
    if (space !== "function") return items[0] && this.symbol(SYMBOL_KINDS[items[0].kind], items[0]);
    if (items.length === 0 && !BUILT_INS.has(text)) return undefined;
    const declarations = items.map((item): Declaration => ({ name: item.name, node: item }));
    return obtain(this.known, text, () => ({ kind: "function", name: text, declarations }));
  }

  private optionVariant({ text, span }: Ast.Name): EsoSymbol | undefined {
    if (text !== "Some" && text !== "None") return undefined;
    const { namespace } = this.facts;
    const variant = [
      ...namespace.find("type", "Option", span.file),
      ...namespace.findInLibrary("type", "Option"),
    ]
      .flatMap((item) => (item.kind === "enum" ? item.variants : []))
      .find(({ name }) => name.text === text);
    return variant && this.symbol("variant", variant);
  }

  private fieldsOf({ text, span }: Ast.Name): readonly Ast.TypedName[] | undefined {
    const [item] = this.facts.namespace.find("type", text, span.file);
    return item?.kind === "struct" ? item.fields : undefined;
  }

  private variant(owner: Ast.Name, name: Ast.Name): Ast.Variant | undefined {
    const [item] = this.facts.namespace.find("type", owner.text, owner.span.file);
    return this.member("variant", name, item?.kind === "enum" ? item.variants : undefined);
  }

  private member<Found extends Member>(
    kind: SymbolKind,
    name: Ast.Name,
    members: readonly Found[] | undefined,
    isShorthand = false,
  ): Found | undefined {
    const found = members?.find((member) => member.name.text === name.text);
    this.note(name, found && this.symbol(kind, found), { isShorthand });
    return found;
  }

  private symbol(kind: SymbolKind, node: { readonly name: Ast.Name; readonly span?: Span }): EsoSymbol {
    const { name } = node;
    const declaration = { name, node: node.span && (node as Declaration["node"]) };
    return obtain(this.known, name, () => ({ kind, name: name.text, declarations: [declaration] }));
  }

  private note({ span }: Ast.Name, symbol: EsoSymbol | undefined, more?: Partial<Occurrence>): void {
    if (symbol) this.occurrences.push({ span, symbol, ...more });
  }

  private declare(symbol: EsoSymbol, scope: Span, isFunction = false): void {
    const local = { symbol, scope, isFunction };
    this.visible.push(local);
    this.locals.push(local);
  }

  private inScope(walk: () => void): void {
    const outer = this.visible.length;
    walk();
    this.visible.length = outer;
  }
}
