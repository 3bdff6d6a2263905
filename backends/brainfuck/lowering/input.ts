/**
 * The input protocol (ir/primitives/input.ts) in the form that is cheapest on a tape.
 * A byte that was read too early waits in `ahead`, and `held` says so; so
 * does the end of input. Bytes are tested in rising order, since each test counts the cell down to its value.
 */
import type { Builder } from "../../../ir/builder.ts";
import { exact, isCellExpr, negation, rangeOf, toExpr, unary } from "../../../ir/expr.ts";
import { isRawRead, READ_RANGES, type ReadKind, readsNumber } from "../../../ir/ops.ts";
import { inPlaceOf, rewriteProgram, rewriteProgramBodies, withRange } from "../../../ir/passes/rewrite.ts";
import { add, any, eq, mul, ne, sub } from "../../../ir/primitives/definitions.ts";
import {
  CR,
  forEachLineByte,
  isDigit,
  LF,
  MINUS,
  NINE,
  PLUS,
  SPACE,
  TAB,
  ZERO,
} from "../../../ir/primitives/input.ts";
import type { Body, Cell, Expr, Label, Program, Statement } from "../../../ir/program.ts";
import { BOOL, BYTE, isWithin, type Range } from "../../../ir/range.ts";
import {
  cellsSetBy,
  functionsOf,
  mapExprs,
  mapStatements,
  rewriteBody,
  rewriteExpr,
  someStatement,
  walkBody,
} from "../../../ir/walk.ts";

/** What can stand before the digits of a number. */
const [BLANK, MINUS_SIGN, PLUS_SIGN, JUNK] = [0, 1, 2, 3];
const ENDINGS: Range = { min: BLANK, max: JUNK };

export interface Lookahead {
  readonly ahead?: Cell;
  /** The program peeks, so `ahead` is also where `char` reads to, and keeps the byte after it is taken. */
  readonly peeks: boolean;
}

/** Makes a loop of each `read_line`, for the rewrites of arrays to see. */
export function lowerLines(program: Program): void {
  rewriteProgram(program, (statement) => {
    if (statement.kind !== "read_line") return statement;
    return inPlaceOf(statement, (b) => {
      b.clear(statement.array);
      forEachLineByte(b, (byte) => b.push(statement.array, withRange(toExpr(byte), { min: 1, max: 255 })));
    });
  });
}

export function lowerInput(program: Program, compact: boolean): Lookahead {
  const kinds = new Set<ReadKind>();
  for (const { body } of functionsOf(program)) {
    walkBody(body, (statement) => statement.kind === "read" && kinds.add(statement.what));
  }
  const input = new Input(kinds, compact);
  const { ahead } = input;
  if (ahead && input.peeks) rewriteProgramBodies(program, (body) => withBytesInPlace(body, ahead));
  rewriteProgram(program, (statement) => {
    if (statement.kind !== "read") return statement;
    const { what, cell } = statement;
    if (isRawRead(what)) return statement;
    return inPlaceOf(statement, (b) =>
      readsNumber(what) ? input.number(b, cell, what) : input[what](b, cell),
    );
  });
  return input;
}

/** After `c = peek` or `c = char`, and up to the next read, `ahead` can stand for `c`. That saves a copy. */
function withBytesInPlace(body: Body, ahead: Cell): Body {
  let alias: Cell | undefined;
  const replace = (expr: Expr): Expr =>
    alias && isCellExpr(expr, alias) ? withRange(toExpr(ahead), rangeOf(expr)) : expr;
  const substitute = (statement: Statement): Statement =>
    mapExprs(statement, (expr) => rewriteExpr(expr, replace));
  const ends = (statement: Statement): boolean =>
    statement.kind === "read" ||
    statement.kind === "call" ||
    cellsSetBy(statement).some((cell) => cell === alias);
  return mapStatements(body, (statement) => {
    if (alias && !someStatement([statement], ends)) return rewriteBody([statement], substitute);
    const last = substitute(statement);
    alias = last.kind === "read" && (last.what === "peek" || last.what === "char") ? last.cell : undefined;
    return last;
  });
}

class Input implements Lookahead {
  readonly peeks: boolean;
  private readonly held: Cell = { name: "input held", global: true, range: BOOL };
  readonly ahead?: Cell;
  /** With numbers alone, it is enough to know what kind of byte ended the last one, as in `1-2`. */
  private readonly ending?: Cell;

  constructor(
    kinds: ReadonlySet<ReadKind>,
    private readonly compact: boolean,
  ) {
    const only = (kind: ReadKind): boolean => kinds.size === 1 && kinds.has(kind);
    this.peeks = kinds.has("peek");
    if (only("valid_int")) this.ending = { name: "minus ahead", global: true, range: BOOL };
    else if (only("exact_int")) this.ending = { name: "sign ahead", global: true, range: ENDINGS };
    else if (!only("char")) this.ahead = { name: "input ahead", global: true, range: BYTE };
  }

  char(b: Builder, cell: Cell): void {
    const byte = this.peeks ? this.fill(b) : this.take(b);
    if (this.peeks) b.set(this.held, 0);
    b.if(eq(byte, 0), () => b.set(this.held, 1));
    b.set(cell, byte);
  }

  peek(b: Builder, cell: Cell): void {
    const byte = this.fill(b);
    b.set(this.held, 1);
    b.set(cell, byte);
  }

  line_char(b: Builder, cell: Cell): void {
    const byte = this.take(b);
    cases(b, [
      [eq(byte, 0), () => b.set(this.held, 1)],
      [eq(byte, LF), () => b.set(byte, 0)],
      [eq(byte, CR), () => this.takeLineFeed(b, () => b.set(byte, 0))],
    ]);
    b.set(cell, byte);
  }

  number(b: Builder, cell: Cell, what: ReadKind): void {
    const checked = what !== "valid_int";
    const range = READ_RANGES[what];
    const free = (expr: Expr): Expr => (checked ? exact(expr) : expr);
    const sum = isWithin(range, cell.range) ? cell : b.cell("number", range);
    const size = withRange(toExpr(sum), { ...range, min: 0 });
    b.set(sum, 0);
    const { ending } = this;
    const sign = b.let("sign", ending ?? 0, checked ? ENDINGS : BOOL);
    const started = b.let("started", 0, BOOL);
    if (ending && !checked) b.set(ending, 0);
    b.loop((done) => {
      const byte = ending ? raw(b) : this.take(b);
      const digit = (): void => {
        const value = sub(withRange(toExpr(byte), { min: ZERO, max: NINE }), ZERO);
        b.set(sum, free(add(free(mul(size, 10)), value)));
        b.set(started, 1);
      };
      const number = { byte, sign, started, done, digit };
      if (!ending) this.amongText(b, number, checked);
      else if (checked) this.amongNumbers(b, number, ending);
      else this.amongValidNumbers(b, number, ending);
    });
    if (checked) b.faultIf(ending ? any(eq(started, 0), eq(sign, JUNK)) : eq(started, 0), "no number");
    b.if(
      checked ? eq(sign, MINUS_SIGN) : sign,
      () => b.set(cell, free(unary("neg", size))),
      () => b.set(cell, size),
    );
  }

  private amongNumbers(b: Builder, { byte, sign, started, done, digit }: NumberSoFar, ending: Cell): void {
    b.block((next) => {
      const digitThenNext = (): void => {
        digit();
        b.exit(next);
      };
      b.set(ending, BLANK);
      cases(b, [
        [any(eq(byte, TAB), eq(byte, LF), eq(byte, CR), eq(byte, SPACE)), () => {}],
        [eq(byte, PLUS), () => b.set(ending, PLUS_SIGN)],
        [eq(byte, MINUS), () => b.set(ending, MINUS_SIGN)],
        [isDigit(byte), digitThenNext],
        [toExpr(1), () => b.set(ending, JUNK)],
      ]);
      b.exitIf(any(toExpr(started), ne(sign, BLANK)), done);
      b.set(sign, ending);
    });
  }

  /** Anything before the digits may be skipped. */
  private amongValidNumbers(
    b: Builder,
    { byte, sign, started, done, digit }: NumberSoFar,
    minus: Cell,
  ): void {
    b.exitIf(eq(byte, 0), done);
    b.block((next) => {
      b.block((other) => {
        // Known bytes are quick to clear.
        if (!this.compact) b.exitIf(any(eq(byte, LF), eq(byte, SPACE)), other);
        b.if(eq(byte, MINUS), () => {
          b.if(
            started,
            () => b.set(minus, 1),
            () => b.set(sign, MINUS_SIGN),
          );
          b.exit(other);
        });
        b.exitIf(negation(isDigit(byte)), other);
        digit();
        b.exit(next);
      });
      b.exitIf(started, done);
    });
  }

  private amongText(b: Builder, { byte, sign, started, done, digit }: NumberSoFar, checked: boolean): void {
    const ends = checked ? any(toExpr(started), ne(sign, BLANK)) : toExpr(started);
    const ifEnds = (finish: () => void): void =>
      b.if(ends, () => {
        finish();
        b.exit(done);
      });
    const other = (): void => {
      ifEnds(() => {
        b.set(this.ahead as Cell, byte);
        b.set(this.held, 1);
      });
      const notMinus = (): void => {
        b.exitIf(ne(byte, PLUS), done);
        b.set(sign, PLUS_SIGN);
      };
      b.if(eq(byte, MINUS), () => b.set(sign, MINUS_SIGN), checked ? notMinus : undefined);
    };
    b.if(eq(byte, 0), () => {
      b.set(this.held, 1);
      b.exit(done);
    });
    cases(b, [
      [any(eq(byte, TAB), eq(byte, LF)), () => b.exitIf(ends, done)],
      [eq(byte, CR), () => ifEnds(() => this.takeLineFeed(b))],
      [eq(byte, SPACE), () => b.exitIf(ends, done)],
      [isDigit(byte), digit],
      [toExpr(1), other],
    ]);
  }

  /** The next byte, which leaves `held` and `ahead` at 0. */
  private take(b: Builder): Cell {
    const byte = b.cell("byte", BYTE);
    const waiting = (): void => {
      b.set(this.held, 0);
      b.set(byte, this.ahead ?? 0);
      if (this.ahead && !this.peeks) b.set(this.ahead, 0);
    };
    b.if(this.held, waiting, () => b.read("raw", byte));
    if (this.ahead && this.peeks) b.set(this.ahead, 0);
    return byte;
  }

  private fill(b: Builder): Cell {
    const ahead = this.ahead as Cell;
    b.if(unary("not", this.held), () => b.read("raw", ahead));
    return ahead;
  }

  /** After a CR. */
  private takeLineFeed(b: Builder, ifFound?: () => void): void {
    const ahead = this.ahead as Cell;
    const found = (): void => {
      b.set(ahead, 0);
      ifFound?.();
    };
    b.read("raw", ahead);
    b.if(eq(ahead, LF), found, () => b.set(this.held, 1));
  }
}

interface NumberSoFar {
  readonly byte: Cell;
  readonly sign: Cell;
  readonly started: Cell;
  readonly done: Label;
  digit(): void;
}

function raw(b: Builder): Cell {
  const byte = b.cell("byte", BYTE);
  b.read("raw", byte);
  return byte;
}

function cases(b: Builder, [first, ...rest]: readonly [Expr, () => void][]): void {
  if (first) b.if(first[0], first[1], () => cases(b, rest));
}
