/**
 * Replaces each primitive that the target lacks with its definition. A definition may use those that are
 * expanded after it.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { isOutput } from "../analysis/effects.ts";
import type { Builder } from "../builder.ts";
import { sameBody } from "../compare.ts";
import { binary, type Operand, rangeOf, toExpr } from "../expr.ts";
import { BIT_OPS, type BinaryOp, type BitOp, isRawRead, type ProtocolRead, READ_RANGES } from "../ops.ts";
import { division, product } from "../primitives/arithmetic.ts";
import { BitOperations } from "../primitives/bits.ts";
import { CodePointSink } from "../primitives/code-points.ts";
import { add, Definitions, div, lt, mul, named, sub } from "../primitives/definitions.ts";
import { indexLoop } from "../primitives/each.ts";
import { InputProtocol, ZERO } from "../primitives/input.ts";
import { WRITE_INT_BY_POWERS, WRITE_INT_BY_RECURSION } from "../primitives/write-int.ts";
import type { Expr, ExprOf, Func, Program, Statement, StatementOf } from "../program.ts";
import { isWithin } from "../range.ts";
import type { InputFacts, Primitive, TargetTraits } from "../target-traits.ts";
import { InvalidIr } from "../verify.ts";
import { exprsOf, functionsOf, someStatement, walkBody, walkExprs } from "../walk.ts";
import type { PassOptions } from "./options.ts";
import { inPlaceOf, lowerExprs, rewriteProgram, withRange } from "./rewrite.ts";

/** The program holds what only another target can do. */
export class ForeignIr extends InvalidIr {}

export function expandPrimitives(program: Program, { target, unchecked }: PassOptions): boolean {
  const before = functionsOf(program).map((func) => ({ func, body: func.body }));
  const expander = new Expander(program, target, !unchecked);
  expander.foreignInput();
  expander.input();
  expander.codePoints();
  expander.numbers();
  expander.loops();
  expander.bits();
  expander.divisions();
  expander.products();
  return before.some(({ func, body }) => !sameBody(body, func.body));
}

/** These come last, since the passes understand them better whole. */
export function expandConstants(
  program: Program,
  { target }: { target: Pick<TargetTraits, "native"> },
): boolean {
  return rewriteProgram(program, (statement) => {
    if (statement.kind === "write_text" && !target.native.has("write_text")) {
      return statement.bytes.map((byte) => ({ kind: "write_byte", value: toExpr(byte), at: statement.at }));
    }
    if (statement.kind !== "extend" || target.native.has("extend")) return statement;
    const { array, at } = statement;
    return statement.values.map((value) => ({ kind: "push", array, value: toExpr(value), at }));
  });
}

class Expander {
  private readonly definitions = new Definitions();

  private readonly native: ReadonlySet<Primitive>;
  private readonly facts: InputFacts;

  constructor(
    private readonly program: Program,
    private readonly target: TargetTraits,
    private readonly checked: boolean,
  ) {
    this.native = target.native;
    this.facts = target.input ?? { read: "raw" };
  }

  /** IR that was prepared for another target reads and prints as that one does. */
  foreignInput(): void {
    const own = this.facts.read;
    this.statements(["read", "write_code_point"], (b, statement) => {
      const kind = statement.kind === "read" ? statement.what : "code_point";
      if (kind === "code_point" && own !== kind) {
        throw new ForeignIr("this IR was prepared for Shakespeare; no other target has code points", b.at);
      }
      if (statement.kind !== "read" || kind === own || !isRawRead(kind)) b.append([statement]);
      else if (own !== "signed") b.read(own === "raw" ? own : "char", statement.cell);
      else {
        const byte = b.cell("byte", READ_RANGES[own]);
        b.read(own, byte);
        b.if(lt(byte, 0), () => b.set(byte, 0));
        b.set(statement.cell, byte);
      }
    });
  }

  input(): void {
    if (this.native.has("input")) return;
    const { facts } = this;
    const kinds = new Set<ProtocolRead>();
    for (const func of functionsOf(this.program)) {
      walkBody(func.body, (statement) => {
        if (statement.kind === "read" && !isRawRead(statement.what)) kinds.add(statement.what);
        if (statement.kind === "read_line") kinds.add("line_char");
      });
    }
    if (kinds.size === 0 || (facts.readsNumbers && kinds.size === 1 && kinds.has("valid_int"))) return;
    const protocol = new InputProtocol(this.definitions, facts, kinds, this.checked);
    this.statements(["read", "read_line"], (b, statement) => {
      if (statement.kind === "read") protocol.read(b, statement.what as ProtocolRead, statement.cell);
      else protocol.readLine(b, statement.array);
    });
    this.aroundMain((b) => protocol.start(b));
  }

  codePoints(): void {
    const needed = ({ body }: Func): boolean => someStatement(body, CodePointSink.isNeededFor);
    if (this.facts.read !== "code_point" || !functionsOf(this.program).some(needed)) return;
    const sink = new CodePointSink(this.definitions, this.checked);
    const { main } = this.program;
    rewriteProgram(this.program, (statement, func) => {
      const { kind } = statement;
      const ends =
        kind === "halt" ||
        (kind === "return" && func === main) ||
        (kind === "fault" && statement.fault !== "text");
      if (!ends && !isOutput(statement)) return statement;
      return inPlaceOf(statement, (b) => {
        if (!CodePointSink.isNeededFor(statement)) {
          sink.finish(b);
          b.append([statement]);
        } else if (kind === "write_text") for (const byte of statement.bytes) sink.write(b, byte);
        else sink.write(b, exprsOf(statement)[0]);
      });
    });
    this.aroundMain(
      (b) => sink.start(b),
      (b) => sink.finish(b),
    );
  }

  numbers(): void {
    if (this.native.has("write_int")) return;
    const definition = this.native.has("div") ? WRITE_INT_BY_POWERS : WRITE_INT_BY_RECURSION;
    this.statements(["write_int"], (b, { value }) => {
      if (isWithin(rangeOf(value), { min: 0, max: 9 })) b.writeByte(add(value, ZERO));
      else this.definitions.call(b, definition, value);
    });
  }

  loops(): void {
    if (this.native.has("each")) return;
    const calls = new CallGraph(this.program);
    this.statements(["each"], (b, each) =>
      indexLoop(b, each, calls.effectsOfBody(each.body).writes.has(each.array)),
    );
  }

  bits(): void {
    const bits = new BitOperations(this.definitions, this.target.wordArithmetic ?? false);
    this.operators(BIT_OPS, (b, { op, left, right }) => bits.apply(b, op as BitOp, left, right));
  }

  divisions(): void {
    this.operators(
      ["div", "rem"],
      (b, { op, left, right }) => this.divide(b, left, right)[op === "div" ? 0 : 1],
    );
    if (this.native.has("divmod")) return;
    this.statements(["divmod"], (b, statement) => {
      const [quotient, remainder] = this.divide(b, statement.left, statement.right);
      const rest = named(b, withRange(remainder, rangeOf(binary("rem", statement.left, statement.right))));
      b.set(statement.quotient, quotient);
      b.set(statement.remainder, rest);
    });
  }

  products(): void {
    this.operators(["mul"], (b, { left, right }) => product(b, this.definitions, left, right));
  }

  /** The quotient and the remainder, by whatever the target has. */
  private divide(b: Builder, dividend: Expr, divisor: Expr): [Expr, Expr] {
    if (this.native.has("divmod")) {
      const [quotient, remainder] = [b.cell("quotient"), b.cell("remainder")];
      b.add({ kind: "divmod", quotient, remainder, left: dividend, right: divisor });
      return [toExpr(quotient), toExpr(remainder)];
    }
    if (!this.native.has("div")) return division(b, this.definitions, dividend, divisor);
    const [left, right] = [named(b, dividend), named(b, divisor)];
    const quotient = div(left, right);
    return [quotient, this.native.has("rem") ? binary("rem", left, right) : sub(left, mul(quotient, right))];
  }

  private aroundMain(before: (b: Builder) => void, after?: (b: Builder) => void): void {
    const { main } = this.program;
    const ending = after ? inPlaceOf(main.body[main.body.length - 1], after) : [];
    main.body = [...inPlaceOf(main.body[0], before), ...main.body, ...ending];
  }

  private statements<Kind extends Statement["kind"]>(
    kinds: readonly Kind[],
    expand: (b: Builder, statement: StatementOf<Kind>) => void,
  ): void {
    rewriteProgram(this.program, (statement) => {
      if (!kinds.includes(statement.kind as Kind)) return statement;
      return inPlaceOf(statement, (b) => expand(b, statement as StatementOf<Kind>));
    });
  }

  private operators(
    ops: readonly (Primitive & BinaryOp)[],
    expand: (b: Builder, expr: ExprOf<"binary">) => Operand,
  ): void {
    const lacking = new Set<BinaryOp>(ops.filter((op) => !this.native.has(op)));
    const lacks = (expr: Expr): expr is ExprOf<"binary"> => expr.kind === "binary" && lacking.has(expr.op);
    const lowering = (b: Builder, expr: Expr): Operand => (lacks(expr) ? expand(b, expr) : expr);
    let needed = false;
    for (const func of lacking.size > 0 ? functionsOf(this.program) : []) {
      walkExprs(func.body, (expr) => {
        needed ||= lacks(expr);
      });
    }
    if (!needed) return;
    rewriteProgram(this.program, (statement) =>
      inPlaceOf(statement, (b) => b.add(lowerExprs(b, statement, lowering))),
    );
  }
}
