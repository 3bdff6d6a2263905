/**
 * The engine behind both faces of the helper library. A face turns each thing that a script does into
 * `call(operation, arguments, place)`. The operations come from parts, which write IR through this class;
 * it keeps the blocks that are open, and checks each operand.
 */
import type { Backend } from "../../backends/backend.ts";
import type { Variable } from "../../ir/analysis/variables.ts";
import { Builder, NOWHERE } from "../../ir/builder.ts";
import { toExpr, unary } from "../../ir/expr.ts";
import type { Cell, Expr, Position, Program } from "../../ir/program.ts";
import { BYTE, contains, INT } from "../../ir/range.ts";
import { Misuse } from "./errors.ts";
import { elementOf, type Item, isScalar, RANGES, type Role, type ScalarType, typeName } from "./item.ts";
import type { Scope } from "./scope.ts";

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

const MAX_DEPTH = 200;

/** On a big integer or a list of strings, these go to the standard library, which alone knows the layout. */
const COMPOUND_OPERATIONS =
  "set add sub mul div rem neg eq ne array len get store push pop clear copyFrom equals".split(" ");

const owners = new WeakMap<object, Engine>();

export class Engine {
  /** The script's line that is being carried out. */
  at: Position = NOWHERE;
  readonly scopes: Scope[] = [
    { at: NOWHERE, depth: 0, statements: [], items: [], closed: false, finish() {} },
  ];
  private readonly operations: Map<string, Operation>;

  constructor(
    readonly setup: Setup,
    private readonly host: "javascript" | "python",
  ) {
    this.operations = new Map(setup.parts.flatMap((part) => Object.entries(part)));
  }

  get scope(): Scope {
    return this.scopes[this.scopes.length - 1];
  }

  call(name: string, args: readonly unknown[], at = this.at): unknown {
    this.at = at;
    const [first] = args;
    const compound = this.isItem(first) && !isScalar(first.type) && !elementOf(first.type);
    if (compound && COMPOUND_OPERATIONS.includes(name)) {
      return this.call("std", [name, ...(name === "array" ? [first] : args)]);
    }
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

  declare(type: string, storage: readonly Variable[], role: Role, name?: string): Item {
    const used = role === "variable" || role === "counter";
    const item: Item = { type, storage, role, name, at: this.at, scope: this.scope, used };
    owners.set(item, this);
    this.scope.items.push(item);
    return item;
  }

  /** A new scalar, which `build` must set. */
  cell(type: ScalarType, role: Role, build: (b: Builder, cell: Cell) => void, name?: string): Item {
    const cell: Cell = { name: name ?? "value", range: RANGES[type], global: false };
    this.write((b) => build(b, cell));
    return this.declare(type, [cell], role, name);
  }

  result(type: ScalarType, value: Expr, role: Role = "result"): Item {
    return this.cell(type, role, (b, cell) => b.set(cell, value));
  }

  open(block: Pick<Scope, "finish" | "loop">, depth = this.scope.depth + 1): void {
    if (depth > MAX_DEPTH) this.fail(`blocks and else-branches may nest ${MAX_DEPTH} deep at most`);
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
    return { main: { name: "main", params: [], body: [...this.scope.statements] }, exactRanges: true };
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
    return item;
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
    if (this.isItem(value) && isScalar(value.type)) {
      return { type: value.type, expr: toExpr(this.use(value).storage[0] as Cell) };
    }
    return this.fail(`expected an int, one ASCII character or a bool, but got ${this.describe(value)}`);
  }

  /** A `char` serves as an `int`, and an `int` as a `char` if it fits. */
  convert(value: unknown, wanted: ScalarType): Expr {
    const { type, expr } = this.scalar(value);
    if (wanted === "bool" && type !== "bool") {
      const example = this.spell("x.ne(0)", "x != 0");
      this.fail(`expected a bool, but got ${this.describe(value)}. Compare it, as in \`${example}\``);
    }
    if (wanted !== "bool" && type === "bool") {
      const example = this.spell("x.asInt()", "x.as_int()");
      const hint = this.isItem(value) ? `\`${example}\` gives 0 or 1` : "Write 0 or 1";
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
    if (value === undefined || value === null) return undefined;
    if (typeof value === "string") return value;
    return this.fail('the first value comes first and the name second, as in `p.int(0, "total")`');
  }

  describe(value: unknown): string {
    if (this.isItem(value)) {
      const type = typeName(value.type);
      return value.name ? `the ${type} \`${value.name}\`` : `the ${type} from line ${value.at.line}`;
    }
    if (value === undefined || value === null) return "nothing";
    if (typeof value === "boolean") return this.spell(`${value}`, value ? "True" : "False");
    if (typeof value === "string")
      return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
    if (typeof value === "function") return "a function";
    if (Array.isArray(value)) return this.spell("a JavaScript array", "a Python list");
    return typeof value === "object" ? "an object" : String(value);
  }

  private checkUsed(scope: Scope): void {
    const idle = scope.items.find((item) => !item.used);
    if (!idle) return;
    const hint =
      idle.type === "bool"
        ? this.spell(
            "JavaScript's own `if`, `while`, `!`, `&&` and `||` cannot see run-time values: " +
              "write `p.if(c, () => {...})`, `c.not()`, `c.and(d)` or `c.or(d)`",
            "To branch on it, write `with p.if_(c):`",
          )
        : `Working out a value changes nothing: store it with \`x.set(...)\`, not with \`x = ...\``;
    this.fail(`the ${typeName(idle.type)} made here is never used. ${hint}`, idle.at);
  }
}
