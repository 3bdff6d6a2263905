/** The IR as text, which `parse.ts` reads back. That file has the grammar. */
import { obtain } from "./obtain.ts";
import { BINARY } from "./ops.ts";
import type { Access, Body, Cell, Expr, Func, Position, Program, Statement } from "./program.ts";
import { INT, type Range, sameRange } from "./range.ts";
import { arraysOf, functionsOf, globalsOf, localsOf } from "./walk.ts";

export const TEXT_VERSION = 1;

export function printProgram(program: Program, options: { positions?: boolean } = {}): string {
  const printer = new Printer(options.positions ?? true);
  printer.program(program);
  return `${printer.lines.join("\n")}\n`;
}

/** Gives each thing a distinct name, as near its own as the grammar allows. */
function namer(sigil: string): (thing: { name: string }) => string {
  const names = new Map<object, string>();
  const uses = new Map<string, number>();
  return (thing) =>
    obtain(names, thing, () => {
      const stem = thing.name
        .replace(/\.\d+$/, "")
        .replace(/\W+/g, "_")
        .replace(/^(?=\d|$)/, "_");
      const count = (uses.get(stem) ?? 0) + 1;
      uses.set(stem, count);
      return count === 1 ? `${sigil}${stem}` : `${sigil}${stem}.${count}`;
    });
}

function rangeText(range: Range): string {
  const end = (value: number): string => (Number.isFinite(value) ? String(value) : "any");
  return sameRange(range, INT) ? "int" : `${end(range.min)}..${end(range.max)}`;
}

function annotation(range: Range): string {
  return sameRange(range, INT) ? "" : `:${rangeText(range)}`;
}

class Printer {
  readonly lines: string[] = [];
  private readonly cell = namer("$");
  private readonly array = namer("#");
  private readonly label = namer("'");
  private readonly func = namer("");
  private source = JSON.stringify("");

  constructor(private readonly positions: boolean) {}

  program(program: Program): void {
    this.lines.push(`esoc_ir ${TEXT_VERSION}`);
    if (program.exactRanges) this.lines.push("exact_ranges");
    for (const cell of globalsOf(program)) this.lines.push(`global ${this.declared(cell)}`);
    for (const array of arraysOf(program)) {
      const limit = array.maxLength === undefined ? "" : ` max ${array.maxLength}`;
      this.lines.push(`array ${this.array(array)}${annotation(array.range)}${limit}`);
    }
    for (const func of functionsOf(program)) this.function(func);
  }

  private declared(cell: Cell): string {
    return this.cell(cell) + annotation(cell.range);
  }

  private function(func: Func): void {
    const params = func.params.map((cell) => this.declared(cell)).join(", ");
    const result = func.result ? ` -> ${rangeText(func.result)}` : "";
    this.lines.push("", `fn ${this.func(func)}(${params})${result} {`);
    for (const cell of localsOf(func).slice(func.params.length)) {
      this.lines.push(`  local ${this.declared(cell)}`);
    }
    this.body(func.body, "  ");
    this.lines.push("}");
  }

  private body(body: Body, indent: string): void {
    for (const statement of body) {
      const place = this.place(statement.at, indent);
      const opens = statement.kind === "if" || "body" in statement;
      this.lines.push(`${indent}${this.action(statement)}${place}${opens ? " {" : ""}`);
      if (!opens) continue;
      this.body(statement.kind === "if" ? statement.yes : statement.body, `${indent}  `);
      if (statement.kind === "if" && statement.no.length > 0) {
        this.lines.push(`${indent}} else {`);
        this.body(statement.no, `${indent}  `);
      }
      this.lines.push(`${indent}}`);
    }
  }

  private place(at: Position, indent: string): string {
    if (!this.positions || at.line === 0) return "";
    const source = JSON.stringify(at.file) + (at.within ? ` ${JSON.stringify(at.within)}` : "");
    if (source !== this.source) this.lines.push(`${indent}source ${source}`);
    this.source = source;
    return ` @${at.line}:${at.column}`;
  }

  private action(statement: Statement): string {
    const into = (cell: Cell | undefined): string => (cell ? `${this.cell(cell)} = ` : "");
    switch (statement.kind) {
      case "set":
        return into(statement.cell) + this.expr(statement.value);
      case "divmod": {
        const operands = `${this.expr(statement.left)}, ${this.expr(statement.right)}`;
        return `${this.cell(statement.quotient)}, ${into(statement.remainder)}divmod ${operands}`;
      }
      case "store":
        return `${this.accessed(statement)}[${this.expr(statement.index)}] = ${this.expr(statement.value)}`;
      case "push":
      case "push_int":
        return `${statement.kind} ${this.array(statement.array)}, ${this.expr(statement.value)}`;
      case "extend":
        return `extend ${this.array(statement.array)}, [${statement.values.join(", ")}]`;
      case "pop":
        return `${into(statement.cell)}pop ${this.accessed(statement)}`;
      case "clear":
      case "read_line":
        return `${statement.kind} ${this.array(statement.array)}`;
      case "read":
        return `${into(statement.cell)}read ${statement.what}`;
      case "write_byte":
      case "write_code_point":
      case "write_int":
        return `${statement.kind} ${this.expr(statement.value)}`;
      case "write_text":
        return `write_text ${quotedBytes(statement.bytes)}`;
      case "if":
        return `if ${this.expr(statement.condition)}`;
      case "block":
      case "loop":
      case "exit":
        return `${statement.kind} ${this.label(statement.label)}`;
      case "each":
        return `each ${this.label(statement.label)} ${this.cell(statement.cell)} in ${this.array(statement.array)}`;
      case "call": {
        const args = statement.args.map((arg) => this.expr(arg)).join(", ");
        return `${into(statement.cell)}call ${this.func(statement.callee)}(${args})`;
      }
      case "return":
        return statement.value ? `return ${this.expr(statement.value)}` : "return";
      case "fault":
        return `fault ${JSON.stringify(statement.fault)}`;
      case "halt":
        return statement.failed ? "halt failed" : "halt";
    }
  }

  private accessed({ array, inBounds }: Access): string {
    return this.array(array) + (inBounds ? "!" : "");
  }

  private expr(expr: Expr): string {
    return `${expr.exact ? "exact " : ""}${this.bareExpr(expr)}${expr.range ? `:${rangeText(expr.range)}` : ""}`;
  }

  private bareExpr(expr: Expr): string {
    switch (expr.kind) {
      case "const":
        return expr.isRoom ? "room" : String(expr.value);
      case "cell":
        return this.cell(expr.cell);
      case "length":
        return `len(${this.array(expr.array)})`;
      case "load":
        return `${this.accessed(expr)}[${this.expr(expr.index)}]`;
      case "unary":
        return `${expr.op}(${this.expr(expr.operand)})`;
      case "binary":
        return `(${this.expr(expr.left)} ${BINARY[expr.op].symbol} ${this.expr(expr.right)})`;
    }
  }
}

/** A JSON string in ASCII, with one character for each byte. */
function quotedBytes(bytes: readonly number[]): string {
  const json = JSON.stringify(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  return json.replace(/[\x7f-\xff]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}
