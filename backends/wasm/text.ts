/** The program in WebAssembly's text format. Every name is a number, so none of the user's text is in it. */
import { obtain } from "../../ir/obtain.ts";
import type { BinaryOp } from "../../ir/ops.ts";
import type { ArrayVar, Body, Cell, Expr, Func, Position, Program, Statement } from "../../ir/program.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "../../ir/walk.ts";
import { CONSTANTS, supportText } from "./support.ts";

const INSTRUCTIONS: Readonly<Record<Exclude<BinaryOp, "and" | "or">, string>> = {
  add: "add",
  sub: "sub",
  mul: "mul",
  div: "div_s",
  rem: "rem_s",
  bit_and: "and",
  bit_or: "or",
  bit_xor: "xor",
  shl: "shl",
  shr: "shr_s",
  eq: "eq",
  ne: "ne",
  lt: "lt_s",
  le: "le_s",
  gt: "gt_s",
  ge: "ge_s",
};

export interface ModuleText {
  readonly text: string;
  /** A debug location with line N stands for the Nth of these, from 1. */
  readonly places: readonly Position[];
}

export function moduleText(program: Program, flushesOften: boolean): ModuleText {
  const writer = new Writer(program, flushesOften ? ["call $tick"] : []);
  for (const cell of globalsOf(program)) writer.global(writer.name(cell));
  for (const array of arraysOf(program)) writer.array(array);
  for (const func of functionsOf(program)) writer.func(func);
  const text = `(module ${supportText(writer.constants)}\n${writer.lines.join("\n")})`;
  return { text, places: writer.places };
}

class Writer {
  readonly lines: string[] = [];
  readonly constants: number[] = [];
  readonly places: Position[] = [];
  private readonly names = new Map<object, string>();
  private readonly addresses = new Map<string, number>();
  /** Goes before each instruction, since binaryen gives a location only to the next one. */
  private location = "";

  /** `tick` starts each function, and each turn of a loop. */
  constructor(
    program: Program,
    private readonly tick: readonly string[],
  ) {
    this.names.set(program.main, "$main");
  }

  name(thing: object): string {
    return obtain(this.names, thing, () => `$n${this.names.size}`);
  }

  global(name: string): void {
    this.write(`(global ${name} (mut i32) (i32.const 0))`);
  }

  /** Its three globals, and the function that adds elements and gives the address of the first. */
  array(array: ArrayVar): void {
    const name = this.name(array);
    for (const part of ["start", "length", "room"]) this.global(`${name}.${part}`);
    this.write(`(func ${name}.add (param $count i32) (result i32)
      (global.set ${name}.length (i32.add (global.get ${name}.length) (local.get $count)))
      (if (i32.gt_u (global.get ${name}.length) (global.get ${name}.room))
        (then
          (global.set ${name}.start
            (call $enlarge
              (global.get ${name}.start)
              (global.get ${name}.room)
              (i32.shl (global.get ${name}.length) (i32.const 1))))
          (global.set ${name}.room (i32.shl (global.get ${name}.length) (i32.const 1)))))
      (i32.add
        (global.get ${name}.start)
        (i32.shl (i32.sub (global.get ${name}.length) (local.get $count)) (i32.const 2))))`);
  }

  func(func: Func): void {
    this.write(`(func ${this.name(func)}`);
    for (const param of func.params) this.write(`(param ${this.name(param)} i32)`);
    if (func.result) this.write("(result i32)");
    for (const local of localsOf(func).slice(func.params.length))
      this.write(`(local ${this.name(local)} i32)`);
    this.write("(local $element i32)", ...this.tick);
    this.body(func.body);
    this.write(func.result ? "unreachable)" : ")");
  }

  private write(...lines: string[]): void {
    for (const line of lines) this.lines.push(this.location + line);
  }

  private body(body: Body): void {
    const outer = this.location;
    for (const statement of body) {
      this.locate(statement.at);
      this.statement(statement);
    }
    this.location = outer;
  }

  private statement(statement: Statement): void {
    switch (statement.kind) {
      case "set":
        this.expr(statement.value);
        this.set(statement.cell);
        break;
      case "store":
        this.address(statement.array, statement.index);
        this.expr(statement.value);
        this.write("i32.store");
        break;
      case "push":
        // The value may read the array, so it comes first.
        this.expr(statement.value);
        this.write("local.set $element", "i32.const 1", `call ${this.name(statement.array)}.add`);
        this.write("local.get $element", "i32.store");
        break;
      case "extend": {
        const { array, values } = statement;
        const bytes = values.flatMap((value) => [0, 8, 16, 24].map((shift) => (value >> shift) & 255));
        this.write(`i32.const ${values.length}`, `call ${this.name(array)}.add`);
        this.write(`i32.const ${this.constant(bytes)}`, `i32.const ${bytes.length}`, "memory.copy");
        break;
      }
      case "pop": {
        const { array, cell } = statement;
        const length = `${this.name(array)}.length`;
        this.write(`global.get ${length}`, "i32.const 1", "i32.sub", `global.set ${length}`);
        if (!cell) break;
        this.expr({ kind: "load", array, index: { kind: "length", array } });
        this.set(cell);
        break;
      }
      case "clear":
        this.write("i32.const 0", `global.set ${this.name(statement.array)}.length`);
        break;
      case "read":
        this.write("call $read_byte");
        this.set(statement.cell);
        break;
      case "write_byte":
        this.expr(statement.value);
        this.write("call $write_byte");
        break;
      case "write_text": {
        const start = this.constant(statement.bytes);
        this.write(`i32.const ${start}`, `i32.const ${start + statement.bytes.length}`, "call $write_text");
        break;
      }
      case "if":
        this.expr(statement.condition);
        this.write("if");
        this.body(statement.yes);
        if (statement.no.length > 0) this.write("else");
        this.body(statement.no);
        this.write("end");
        break;
      case "block":
        this.write(`block ${this.name(statement.label)}`);
        this.body(statement.body);
        this.write("end");
        break;
      case "loop":
        this.write(`block ${this.name(statement.label)}`, "loop", ...this.tick);
        this.body(statement.body);
        this.write("br 0", "end", "end");
        break;
      case "exit":
        this.write(`br ${this.name(statement.label)}`);
        break;
      case "call":
        for (const arg of statement.args) this.expr(arg);
        this.write(`call ${this.name(statement.callee)}`);
        if (statement.cell) this.set(statement.cell);
        else if (statement.callee.result) this.write("drop");
        break;
      case "return":
        if (statement.value) this.expr(statement.value);
        this.write("return");
        break;
      case "halt":
        this.write(`i32.const ${statement.failed ? 1 : 0}`, "call $exit", "unreachable");
        break;
      default:
        throw new Error(`the WebAssembly back end was given \`${statement.kind}\``);
    }
  }

  private expr(expr: Expr): void {
    const outer = this.location;
    if (expr.at) this.locate(expr.at);
    this.evaluate(expr);
    this.location = outer;
  }

  private locate(at: Position): void {
    this.location = `;;@ eso:${this.places.push(at)}:0\n`;
  }

  private evaluate(expr: Expr): void {
    if (expr.kind === "const") this.write(`i32.const ${expr.value}`);
    else if (expr.kind === "cell") this.write(`${scopeOf(expr.cell)}.get ${this.name(expr.cell)}`);
    else if (expr.kind === "length") this.write(`global.get ${this.name(expr.array)}.length`);
    else if (expr.kind === "load") {
      this.address(expr.array, expr.index);
      this.write("i32.load");
    } else if (expr.kind === "unary") {
      this.write("i32.const 0");
      this.expr(expr.operand);
      this.write(expr.op === "neg" ? "i32.sub" : "i32.eq");
    } else {
      this.expr(expr.left);
      if (expr.op === "and") this.write("if (result i32)");
      if (expr.op === "or") this.write("if (result i32)", "i32.const 1", "else");
      this.expr(expr.right);
      if (expr.op === "and") this.write("else", "i32.const 0");
      this.write(expr.op === "and" || expr.op === "or" ? "end" : `i32.${INSTRUCTIONS[expr.op]}`);
    }
  }

  private set(cell: Cell): void {
    this.write(`${scopeOf(cell)}.set ${this.name(cell)}`);
  }

  private address(array: ArrayVar, index: Expr): void {
    this.expr(index);
    this.write("i32.const 2", "i32.shl", `global.get ${this.name(array)}.start`, "i32.add");
  }

  /** The address of these bytes among the constants. */
  private constant(bytes: readonly number[]): number {
    return obtain(this.addresses, bytes.join(), () => {
      const address = CONSTANTS + this.constants.length;
      for (const byte of bytes) this.constants.push(byte);
      return address;
    });
  }
}

function scopeOf(cell: Cell): string {
  return cell.global ? "global" : "local";
}
