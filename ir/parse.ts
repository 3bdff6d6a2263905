/**
 * Reads the text that `print.ts` writes. Sigils mark a `$cell`, an `#array` and a `'label`; `//` starts a
 * comment. The first function is the program's `main`. The grammar rule stands above each method.
 */
import { binary, exact, lengthOf, ROOM, toExpr, unary } from "./expr.ts";
import { obtain } from "./obtain.ts";
import { BINARY, type BinaryOp, FAULT_KINDS, READ_KINDS, UNARY, type UnaryOp } from "./ops.ts";
import { TEXT_VERSION } from "./print.ts";
import type {
  Access,
  Action,
  ArrayVar,
  Body,
  Cell,
  Expr,
  Func,
  Label,
  Position,
  Program,
} from "./program.ts";
import { INT, type Range, UNBOUNDED } from "./range.ts";
import { InvalidIr, verify } from "./verify.ts";

const MAX_NESTING = 600;
const TOKEN =
  /[ \t\r\ufeff]+|\/\/.*|("(?:[^"\\\n]|\\.)*"|-?\d+|[$#']?[A-Za-z_]\w*(?:\.\d+)?|\.\.|->|<<|>>|&&|\|\||[=!<>]=|[\s\S])/gy;
const OPERATORS = new Map(Object.entries(BINARY).map(([op, { symbol }]) => [symbol, op as BinaryOp]));

interface Token {
  readonly text: string;
  readonly at: Position;
}

/** Throws `InvalidIr`, with the place in the text, unless the text is a program that verifies. */
export function parseProgram(text: string, file = "program.ir"): Program {
  const program = new Parser(tokenize(text, file)).program();
  verify(program);
  return program;
}

function tokenize(text: string, file: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  let lineStart = 0;
  for (const match of text.matchAll(TOKEN)) {
    if (match[1] === "\n") {
      line++;
      lineStart = match.index + 1;
    } else if (match[1]) {
      tokens.push({ text: match[1], at: { file, line, column: match.index - lineStart + 1 } });
    }
  }
  tokens.push({ text: "", at: { file, line, column: text.length - lineStart + 1 } });
  return tokens;
}

class Parser {
  private next = 0;
  private depth = 0;
  private source: Pick<Position, "file" | "within"> = { file: "" };
  private readonly globals = new Map<string, Cell>();
  private locals = new Map<string, Cell>();
  private readonly arrays = new Map<string, ArrayVar>();
  private readonly labels = new Map<string, Label>();
  private readonly functions = new Map<string, Func>();
  private readonly undefinedCalls = new Map<Func, Token>();

  constructor(private readonly tokens: readonly Token[]) {}

  /** program = ["esoc_ir" VERSION] ["exact_ranges"] ("global" declaration | "array" declaration ["max" INTEGER] | function)+ */
  program(): Program {
    if (this.take("esoc_ir") && !this.take(String(TEXT_VERSION))) this.expected(`version ${TEXT_VERSION}`);
    const exactRanges = this.take("exact_ranges");
    let main: Func | undefined;
    while (this.peek().text !== "" || !main) {
      if (this.take("global")) {
        this.declare(this.globals, "$", { global: true });
      } else if (this.take("array")) {
        const array = this.declare(this.arrays, "#", {});
        if (this.take("max")) array.maxLength = this.integer();
      } else {
        const func = this.function();
        main ??= func;
      }
    }
    for (const token of this.undefinedCalls.values()) {
      throw new InvalidIr(`there is no function ${token.text}`, token.at);
    }
    return exactRanges ? { main, exactRanges } : { main };
  }

  /** declaration = NAME [":" range] */
  private declare<Thing extends Cell | ArrayVar>(
    scope: Map<string, Thing>,
    sigil: string,
    rest: Omit<Thing, keyof ArrayVar>,
  ): Thing {
    if (scope.has(this.peek().text)) this.expected("a name that is not yet declared");
    const text = this.name(sigil);
    const thing = { ...rest, name: text.slice(1), range: this.annotation() ?? INT } as Thing;
    scope.set(text, thing);
    return thing;
  }

  /** function = "fn" NAME "(" [declaration ("," declaration)*] ")" ["->" range] body */
  private function(): Func {
    this.expect("fn");
    const known = this.functions.get(this.peek().text);
    if (known && !this.undefinedCalls.has(known)) this.expected("a name that is not yet declared");
    const func = this.callee();
    this.undefinedCalls.delete(func);
    this.locals = new Map();
    func.params = this.list("(", ")", () => this.declare(this.locals, "$", { global: false }));
    if (this.take("->")) func.result = this.range();
    func.body = this.body();
    return func;
  }

  /** body = "{" ("local" declaration | "source" FILE [FUNCTION] | statement)* "}" */
  private body(): Body {
    return this.nested(() => {
      const body: Body[number][] = [];
      this.expect("{");
      while (!this.take("}")) {
        if (this.take("local")) this.declare(this.locals, "$", { global: false });
        else if (!this.take("source")) body.push(this.statement());
        else this.source = { file: this.string(), ...(this.sees('"') && { within: this.string() }) };
      }
      return body;
    });
  }

  /** statement = (action | "if" expr | "block" LABEL | "loop" LABEL | "each" LABEL CELL "in" ARRAY) place body* */
  private statement(): Body[number] {
    const start = this.peek().at;
    if (this.take("if")) {
      const [condition, at, yes] = [this.expr(), this.place(start), this.body()];
      return { kind: "if", condition, yes, no: this.take("else") ? this.body() : [], at };
    }
    for (const kind of ["block", "loop"] as const) {
      if (this.take(kind)) return { kind, label: this.label(), at: this.place(start), body: this.body() };
    }
    if (!this.take("each")) return { ...this.action(), at: this.place(start) };
    const [label, cell] = [this.label(), this.cell()];
    this.expect("in");
    return { kind: "each", label, cell, array: this.array(), at: this.place(start), body: this.body() };
  }

  /** place = ["@" LINE ":" COLUMN] */
  private place(inText: Position): Position {
    if (!this.take("@")) return inText;
    const line = this.integer();
    this.expect(":");
    return { ...this.source, line, column: this.integer() };
  }

  /** action = CELL ["," CELL] "=" result | access "[" expr "]" "=" expr | KEYWORD operands */
  private action(): Action {
    if (this.sees("$")) return this.assignment();
    if (this.sees("#")) {
      const [access, index] = [this.access(), this.index()];
      this.expect("=");
      return { kind: "store", ...access, index, value: this.expr() };
    }
    const { text: kind, at } = this.peek();
    if (kind === "pop" || kind === "call") return this.result();
    this.next++;
    switch (kind) {
      case "push":
      case "push_int":
        return { kind, array: this.array(), value: this.afterComma(() => this.expr()) };
      case "extend":
        return {
          kind,
          array: this.array(),
          values: this.afterComma(() => this.list("[", "]", () => this.integer())),
        };
      case "clear":
      case "read_line":
        return { kind, array: this.array() };
      case "write_byte":
      case "write_code_point":
      case "write_int":
        return { kind, value: this.expr() };
      case "write_text":
        return { kind, bytes: [...this.string()].map((char) => char.charCodeAt(0)) };
      case "exit":
        return { kind, label: this.label() };
      case "return": {
        const ends = this.peek().at.line > at.line || this.sees("@") || this.sees("}");
        return ends ? { kind } : { kind, value: this.expr() };
      }
      case "fault":
        return { kind, fault: this.oneOf(FAULT_KINDS, JSON.stringify) };
      case "halt":
        return this.take("failed") ? { kind, failed: true } : { kind };
      default:
        this.next--;
        return this.expected("a statement");
    }
  }

  private assignment(): Action {
    const cell = this.cell();
    const remainder = this.take(",") ? this.cell() : undefined;
    this.expect("=");
    if (remainder) {
      this.expect("divmod");
      const [left, right] = [this.expr(), this.afterComma(() => this.expr())];
      return { kind: "divmod", quotient: cell, remainder, left, right };
    }
    if (this.take("read")) return { kind: "read", cell, what: this.oneOf(READ_KINDS, String) };
    const isResult = ["pop", "call"].includes(this.peek().text);
    return isResult ? { ...this.result(), cell } : { kind: "set", cell, value: this.expr() };
  }

  /** result = "pop" access | "call" NAME "(" [expr ("," expr)*] ")" | "read" KIND | "divmod" expr "," expr | expr */
  private result(): Extract<Action, { kind: "pop" | "call" }> {
    if (this.take("pop")) return { kind: "pop", ...this.access() };
    this.expect("call");
    return { kind: "call", callee: this.callee(), args: this.list("(", ")", () => this.expr()) };
  }

  /** expr = ["exact"] bare [":" range] */
  private expr(): Expr {
    const expr = this.nested(() => (this.take("exact") ? exact(this.bare()) : this.bare()));
    const range = this.annotation();
    return range ? { ...expr, range } : expr;
  }

  /** bare = INTEGER | "room" | CELL | access "[" expr "]" | "len" "(" ARRAY ")" | UNARY "(" expr ")" | "(" expr OP expr ")" */
  private bare(): Expr {
    if (this.sees("$")) return toExpr(this.cell());
    if (this.sees("#")) return { kind: "load", ...this.access(), index: this.index() };
    if (this.take("room")) return ROOM;
    if (this.take("len")) return this.between("(", ")", () => lengthOf(this.array()));
    const word = this.peek().text;
    if (Object.hasOwn(UNARY, word) && this.take(word)) {
      return this.between("(", ")", () => unary(word as UnaryOp, this.expr()));
    }
    if (!this.sees("(")) return toExpr(this.integer("an expression"));
    return this.between("(", ")", () => {
      const left = this.expr();
      const op = OPERATORS.get(this.peek().text) ?? this.expected("an operator");
      this.next++;
      return binary(op, left, this.expr());
    });
  }

  /** access = ARRAY ["!"], where the mark says that it is in bounds */
  private access(): Access {
    return { array: this.array(), ...(this.take("!") && { inBounds: true }) };
  }

  private index(): Expr {
    return this.between("[", "]", () => this.expr());
  }

  private annotation(): Range | undefined {
    return this.take(":") ? this.range() : undefined;
  }

  /** range = "int" | (INTEGER | "any") ".." (INTEGER | "any") */
  private range(): Range {
    if (this.take("int")) return INT;
    const min = this.take("any") ? UNBOUNDED.min : this.integer();
    this.expect("..");
    return { min, max: this.take("any") ? UNBOUNDED.max : this.integer() };
  }

  private cell(): Cell {
    const { text } = this.peek();
    return this.taken(this.locals.get(text) ?? this.globals.get(text), "a declared cell");
  }

  private array(): ArrayVar {
    return this.taken(this.arrays.get(this.peek().text), "a declared array");
  }

  private label(): Label {
    const text = this.name("'");
    return obtain(this.labels, text, () => ({ name: text.slice(1) }));
  }

  private callee(): Func {
    const token = this.peek();
    return obtain(this.functions, this.name(""), () => {
      const func = { name: token.text, params: [], body: [] };
      this.undefinedCalls.set(func, token);
      return func;
    });
  }

  private name(sigil: string): string {
    const { text } = this.peek();
    const fits = text.startsWith(sigil) && /^[A-Za-z_]/.test(text.slice(sigil.length));
    return this.taken(fits ? text : undefined, `a name such as ${sigil}x`);
  }

  private integer(what = "an integer"): number {
    const { text } = this.peek();
    return this.taken(/^-?\d+$/.test(text) ? Number(text) + 0 : undefined, what);
  }

  private string(): string {
    let value: string | undefined;
    try {
      value = this.sees('"') ? JSON.parse(this.peek().text) : undefined;
    } catch {
      // A bad escape is reported below, as any other token that is no string.
    }
    return this.taken(value, "a JSON string");
  }

  private oneOf<Word extends string>(words: readonly Word[], spell: (word: Word) => string): Word {
    const found = words.find((word) => spell(word) === this.peek().text);
    return this.taken(found, `one of ${words.map((word) => spell(word)).join(", ")}`);
  }

  private list<Item>(open: string, close: string, item: () => Item): Item[] {
    return this.between(open, close, () => {
      const items = this.sees(close) ? [] : [item()];
      while (this.take(",")) items.push(item());
      return items;
    });
  }

  private between<Inner>(open: string, close: string, inner: () => Inner): Inner {
    this.expect(open);
    const result = inner();
    this.expect(close);
    return result;
  }

  private afterComma<Item>(item: () => Item): Item {
    this.expect(",");
    return item();
  }

  private nested<Inner>(inner: () => Inner): Inner {
    if (++this.depth > MAX_NESTING) {
      throw new InvalidIr(`nesting is deeper than the limit of ${MAX_NESTING}`, this.peek().at);
    }
    const result = inner();
    this.depth--;
    return result;
  }

  private peek(): Token {
    return this.tokens[this.next];
  }

  private sees(start: string): boolean {
    return this.peek().text.startsWith(start);
  }

  private take(text: string): boolean {
    const found = this.peek().text === text;
    if (found) this.next++;
    return found;
  }

  private taken<Value>(value: Value | undefined, what: string): Value {
    if (value === undefined) return this.expected(what);
    this.next++;
    return value;
  }

  private expect(text: string): void {
    if (!this.take(text)) this.expected(`\`${text}\``);
  }

  private expected(what: string): never {
    const { text, at } = this.peek();
    throw new InvalidIr(`expected ${what}, but found ${text ? `\`${text.slice(0, 40)}\`` : "the end"}`, at);
  }
}
