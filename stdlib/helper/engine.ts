/**
 * The engine behind both faces of the helper library. A face turns each thing that a script does into
 * `call(operation, arguments, place)`. The operations come from parts, which write IR through this class;
 * it keeps the blocks that are open, and checks each operand.
 */
import type { Backend } from "../../backends/backend.ts";
import { Builder, NOWHERE } from "../../ir/builder.ts";
import { toExpr, unary } from "../../ir/expr.ts";
import type { Cell, Expr, Label, Position, Program, Statement } from "../../ir/program.ts";
import { BYTE, contains, INT } from "../../ir/range.ts";
import { Misuse } from "./errors.ts";
import type { Item, Role } from "./item.ts";
import { GAP, link } from "./link.ts";
import { overloaded } from "./overloads.ts";
import { allocate, cellOf, copy, NONE, type Place, type Sequence, textLiteral, unwrap } from "./places.ts";
import type { Scope } from "./scope.ts";
import {
  isScalar,
  isText,
  joinAll,
  kindOf,
  type ScalarType,
  type SequenceType,
  STRING,
  type Type,
  tupleOf,
  typeName,
} from "./types.ts";

export type Operation = (engine: Engine, ...args: unknown[]) => unknown;
export type Part = Readonly<Record<string, Operation>>;

export interface Setup {
  readonly parts: readonly Part[];
  readonly backends: readonly Backend[];
  /** What `emit` assumes when it is not told. */
  readonly target?: string;
  readonly dialect?: string;
  /** Is called before each `run`, and may refuse it. */
  readonly beforeRun?: (engine: Engine) => void;
}

export interface Scalar {
  readonly type: ScalarType;
  readonly expr: Expr;
}

/** A face writes a list as an array, and its other collections like this. */
export type HostCollection = Partial<Record<"tuple" | "set" | "map", readonly unknown[]>>;

const MAX_DEPTH = 200;

const owners = new WeakMap<object, Engine>();

export class Engine {
  /** The script's line that is being carried out. */
  at: Position = NOWHERE;
  readonly scopes: Scope[] = [
    { at: NOWHERE, depth: 0, statements: [], items: [], closed: false, finish() {} },
  ];
  /** Labels that have been jumped to, and whose blocks have not ended. */
  readonly unplaced = new Set<Label>();
  private readonly operations: Map<string, Operation>;
  private readonly backlog: (() => void)[] = [];

  constructor(
    readonly setup: Setup,
    readonly host: "javascript" | "python",
  ) {
    this.operations = new Map(setup.parts.flatMap((part) => Object.entries(part)));
  }

  get scope(): Scope {
    return this.scopes[this.scopes.length - 1];
  }

  call(name: string, args: readonly unknown[], at = this.at): unknown {
    this.at = at;
    const special = overloaded(this, name, args);
    if (special) return special;
    const operation = this.operations.get(name);
    if (operation) return operation(this, ...args);
    const spelled = this.spell(
      name,
      name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    );
    return this.fail(`this kit's library does not have \`${spelled}\`. GUIDE.md lists what it has`);
  }

  has(name: string): boolean {
    return this.operations.has(name);
  }

  fail(problem: string, at = this.at): never {
    throw new Misuse(problem, at);
  }

  /** Chooses the wording for the language of the script. */
  spell(javascript: string, python: string): string {
    return this.host === "python" ? python : javascript;
  }

  write(build: (b: Builder) => void): void {
    const b = new Builder(this.at);
    for (const statement of b.capture(() => build(b))) this.scope.statements.push(statement);
  }

  /** Leaves a gap, for code that is written later. */
  gap(statements = this.scope.statements): Statement[] {
    const body: Statement[] = [];
    statements.push({ kind: "block", label: { name: GAP }, body, at: this.at });
    return body;
  }

  /** Writes into the gap once the item is used, and not at all if it never is. */
  whenUsed(item: Item, gap: Statement[], build: (b: Builder) => void): void {
    const b = new Builder(this.at);
    const fill = (): void => {
      for (const statement of b.capture(() => build(b))) gap.push(statement);
    };
    if (item.pending) item.pending.push(fill);
    else fill();
  }

  /** Writes the code that the item has waited with, and that of the items which it needs in turn. */
  realize(item: Item): Item {
    const { backlog } = this;
    const isOutermost = backlog.length === 0;
    for (const fill of item.pending ?? []) backlog.push(fill);
    item.pending = undefined;
    if (!isOutermost) return item;
    try {
      for (const fill of backlog) fill();
    } finally {
      backlog.length = 0;
    }
    return item;
  }

  declare(place: Place, role: Role, name?: string): Item {
    // Python's face makes results of its own, and sees for itself which ones a script drops.
    const used = role === "variable" || role === "counter" || this.host === "python";
    const item: Item = { place, role, name, at: this.at, scope: this.scope, used };
    owners.set(item, this);
    this.scope.items.push(item);
    return item;
  }

  /** A new scalar, which `build` must set. */
  cell(type: ScalarType, role: Role, build: (b: Builder, cell: Cell) => void, name?: string): Item {
    const place = allocate(type, name);
    this.write((b) => build(b, cellOf(place)));
    return this.declare(place, role, name);
  }

  result(type: ScalarType, value: Expr, role: Role = "result"): Item {
    return this.cell(type, role, (b, cell) => b.set(cell, value));
  }

  /** The value that `build` gives, as the script gets it. A row of a list stays that row, but a string is a copy. */
  compute(role: Role, build: (b: Builder) => Place | undefined): unknown {
    const keep = (b: Builder, place: Place, isOnly = true): unknown => {
      if (place.type === "none") return undefined;
      if (place.type === "never") this.fail("this takes an element of a collection that is always empty");
      if ("parts" in place && place.type.kind === "tuple") {
        return { tuple: place.parts.map((part) => keep(b, part, false)) };
      }
      const isSettled = "column" in place && !(place.row && isText(place.type));
      const item = this.declare(isSettled ? place : copy(b, place), role);
      item.used ||= !isOnly;
      return item;
    };
    let value: unknown;
    this.write((b) => {
      value = keep(b, build(b) ?? NONE);
    });
    return value;
  }

  open(block: Pick<Scope, "finish" | "loop">, depth = this.scope.depth + 1): void {
    if (depth > MAX_DEPTH) {
      const hint = this.spell(". For recursion, write `const f = p.function((n) => {...})`", "");
      this.fail(`blocks and else-branches may nest ${MAX_DEPTH} deep at most${hint}`);
    }
    this.scopes.push({ ...block, at: this.at, depth, statements: [], items: [], closed: false });
  }

  close(): void {
    const scope = this.abandon();
    this.checkUsed(scope);
    this.at = scope.at;
    scope.finish(scope.statements);
  }

  /** Drops the innermost block, which the script left by an exception. */
  abandon(): Scope {
    const scope = this.scope;
    this.scopes.pop();
    scope.closed = true;
    return scope;
  }

  program(): Program {
    if (this.scopes.length > 1) {
      this.fail(`the block from line ${this.scope.at.line} is still open: run or emit after it`);
    }
    this.checkUsed(this.scope);
    return link(this.scope.statements, this.unplaced);
  }

  isItem(value: unknown): value is Item {
    return owners.has(value as object);
  }

  use(item: Item): Item {
    if (owners.get(item) !== this) this.fail(`${this.describe(item)} belongs to another Program`);
    if (item.scope.closed) {
      this.fail(
        `${this.describe(item)} was made inside the block from line ${item.scope.at.line}, which has ended. ` +
          "Make a variable before the block, and change it inside with `x.set(...)`, not with `x = ...`",
      );
    }
    item.used = true;
    return this.realize(item);
  }

  /** Any value: an item, a constant, or a collection of the host language. `touch` is called with each item. */
  place(value: unknown, touch = (item: Item): Item => this.use(item)): Place {
    if (this.isItem(value)) return touch(value).place;
    if (value === undefined || value === null) return NONE;
    if (typeof value === "string" && !(value.length === 1 && value < "\x80")) return textLiteral(value);
    if (typeof value !== "object") return this.scalar(value);
    const { tuple, set, map }: HostCollection = Array.isArray(value) ? {} : value;
    const given = Array.isArray(value) ? value : (tuple ?? set ?? map);
    if (!Array.isArray(given)) return this.scalar(value);
    const parts = Array.from(given, (part) => this.place(part, touch));
    const types = parts.map(({ type }) => type);
    if (tuple) return { type: tupleOf(...types), parts };
    const kind: SequenceType["kind"] = set ? "set" : map ? "map" : "list";
    const of = joinAll(map ? [tupleOf("never", "never"), ...types] : types);
    if (of) return { type: { kind, of }, elements: parts };
    const names = [...new Set(types.map(typeName))].join(" and ");
    return this.fail(
      `a collection of the built program holds one type, but this has ${names}. Use a tuple, or one for each`,
    );
  }

  typeOf(value: unknown): Type {
    return this.place(value, (item) => item).type;
  }

  /** The same, but the built program faults here if the value is None. */
  definite(value: unknown): Place {
    let place = this.place(value);
    this.write((b) => {
      place = unwrap(b, place);
    });
    return place;
  }

  /** An array, a string or another collection. A character serves as a string. */
  sequence(value: unknown): Sequence {
    const place = this.definite(value);
    if (place.type === "char") return { type: STRING, elements: [place] };
    if (!("expr" in place || "parts" in place) && kindOf(place.type) !== "mixed") return place;
    return this.fail(`expected an array or a string, but got ${this.describe(value)}`);
  }

  /** A run-time scalar, or a constant of the host language. */
  scalar(value: unknown): Scalar {
    if (typeof value === "boolean") return { type: "bool", expr: toExpr(Number(value)) };
    if (typeof value === "number" || typeof value === "bigint") {
      if (!Number.isInteger(Number(value)))
        this.fail(`${value} is not an integer, and there are no fractions`);
      if (!contains(INT, Number(value))) {
        this.fail(`${value} is out of range: an int is from ${INT.min} to ${INT.max}`);
      }
      return { type: "int", expr: toExpr(Number(value)) };
    }
    if (typeof value === "string" && value.length === 1 && value < "\x80") {
      return { type: "char", expr: toExpr(value.charCodeAt(0)) };
    }
    const place = this.isItem(value) && this.definite(value.number ?? value);
    if (place && isScalar(place.type)) return place as Scalar;
    const parse = this.spell("text.toInt()", "int(text)");
    const hint = (place ? isText(place.type) : typeof value === "string")
      ? `. \`${parse}\` gives the number that a text spells`
      : "";
    return this.fail(
      `expected an int, one ASCII character or a bool, but got ${this.describe(value)}${hint}`,
    );
  }

  /** A `char` serves as an `int`, and an `int` as a `char` if it fits. */
  convert(value: unknown, wanted: ScalarType): Expr {
    const { type, expr } = this.scalar(value);
    if (wanted === "bool" && type !== "bool") {
      const example = this.spell("x.ne(0)", "x != 0");
      this.fail(`expected a bool, but got ${this.describe(value)}. Compare it, as in \`${example}\``);
    }
    if (wanted !== "bool" && type === "bool" && this.host !== "python") {
      const hint = this.isItem(value) ? "`x.asInt()` gives 0 or 1" : "Write 0 or 1";
      this.fail(`expected a number, but got ${this.describe(value)}. ${hint}`);
    }
    if (wanted !== "char" || type === "char") return expr;
    if (expr.kind !== "const") return unary("to_char", expr);
    if (!contains(BYTE, expr.value)) this.fail(`${expr.value} is out of range: a char is from 0 to 255`);
    return expr;
  }

  /** A bool that is only known at run time. */
  condition(value: unknown): Expr {
    if (typeof value === "boolean") {
      this.fail(
        `this condition is ${this.describe(value)} already, while the script runs. ` +
          this.spell(
            "Write `a.eq(b)` for `a === b`, `c.not()` for `!c`, and `p.loop(...)` for an endless loop",
            "Write `a == b` for `a is b`, and `with p.loop():` for an endless loop",
          ),
      );
    }
    return this.convert(value, "bool");
  }

  /** The optional last argument of a declaration. */
  name(value: unknown): string | undefined {
    if (value === undefined || value === null || (this.isItem(value) && isText(value.place.type)))
      return undefined;
    if (typeof value === "string") return value;
    return this.fail('the first value comes first and the name second, as in `p.int(0, "total")`');
  }

  describe(value: unknown): string {
    if (this.isItem(value)) {
      const type = typeName(value.place.type);
      return value.name ? `the ${type} \`${value.name}\`` : `the ${type} from line ${value.at.line}`;
    }
    if (value === undefined || value === null) return this.spell("nothing", "None");
    if (typeof value === "boolean") return this.spell(`${value}`, value ? "True" : "False");
    if (typeof value === "string")
      return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
    if (typeof value === "function") return "a function";
    if (Array.isArray(value)) return this.spell("a JavaScript array", "a Python list");
    if (typeof value !== "object") return String(value);
    return "tuple" in value ? "a tuple" : "set" in value ? "a set" : "map" in value ? "a map" : "an object";
  }

  private checkUsed(scope: Scope): void {
    const idle = scope.items.find((item) => !item.used);
    if (!idle) return;
    const { type } = idle.place;
    const hint =
      type === "bool"
        ? "JavaScript's own `if`, `while`, `!`, `&&` and `||` cannot see run-time values: " +
          "write `p.if(c, () => {...})`, `c.not()`, `c.and(d)` or `c.or(d)`"
        : "Working out a value changes nothing: store it with `x.set(...)` or `a.copyFrom(...)`, not with `x = ...`";
    this.fail(`the ${typeName(type)} made here is never used. ${hint}`, idle.at);
  }
}
