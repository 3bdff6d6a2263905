/**
 * Leaves three kinds of `each`: a copy into an empty array and a print of text, which are operations on whole
 * rows, and a walk along a row of digits that calls nothing. Every other becomes a loop with an index.
 */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import { valueBefore } from "../../../ir/analysis/counted-loop.ts";
import { Liveness } from "../../../ir/analysis/liveness.ts";
import type { Variable } from "../../../ir/analysis/variables.ts";
import type { Builder } from "../../../ir/builder.ts";
import {
  isCellExpr,
  isConstant,
  lengthOf,
  lengthRange,
  load,
  splitOffset,
  toExpr,
} from "../../../ir/expr.ts";
import { inPlaceOf } from "../../../ir/passes/rewrite.ts";
import { add, ge } from "../../../ir/primitives/definitions.ts";
import type { ArrayVar, Body, Cell, Expr, Program, Statement, StatementOf } from "../../../ir/program.ts";
import { NATURAL } from "../../../ir/range.ts";
import { calleesIn, functionsOf, mapBodies, mapStatements, walkBody } from "../../../ir/walk.ts";
import { canCopyCells, hasFixedFormat } from "../arrays/rows.ts";

type Each = StatementOf<"each">;

/** How many statements before a loop are searched for the start of its counter. */
const LOOK_BACK = 8;

/** What an `each` that is left does, unless it is a walk. */
export function wholeRowOperation({ array, cell, body }: Each): { copyTo: ArrayVar } | "print" | undefined {
  const [only] = body;
  if (body.length !== 1) return undefined;
  if (only.kind === "write_byte" && isCellExpr(only.value, cell) && hasFixedFormat(array)) return "print";
  if (only.kind !== "push" || only.array === array || !canCopyCells(array, only.array)) return undefined;
  const { min, max } = only.array.range;
  return min === max || isCellExpr(only.value, cell) ? { copyTo: only.array } : undefined;
}

/** The array that the statement copies another into, cell by cell, if it does. */
export function copyTarget(statement: Statement): ArrayVar | undefined {
  const whole = statement.kind === "each" && wholeRowOperation(statement);
  return typeof whole === "object" ? whole.copyTo : undefined;
}

export function copiesIn(program: Program): { from: ArrayVar; to: ArrayVar }[] {
  const copies: { from: ArrayVar; to: ArrayVar }[] = [];
  for (const { body } of functionsOf(program)) {
    walkBody(body, (statement) => {
      const to = copyTarget(statement);
      if (to) copies.push({ from: (statement as Each).array, to });
    });
  }
  return copies;
}

export function lowerEach(program: Program): void {
  const calls = new CallGraph(program);
  const liveness = new Liveness(program, calls);
  for (const func of calls.functions)
    func.body = new EachLowering(liveness, func === program.main).body(func.body);
}

class EachLowering {
  /** Whether each array is known to be empty here. */
  private readonly empty = new Map<Variable, boolean>();

  constructor(
    private readonly liveness: Liveness,
    private readonly startsEmpty: boolean,
  ) {}

  /** `before` is what runs just before the body, if that is known. */
  body(body: Body, before: Body = []): Body {
    return mapStatements(body, (statement, position) => {
      if (statement.kind === "clear") {
        const needless = this.isEmpty(statement.array);
        this.empty.set(statement.array, true);
        return needless ? [] : statement;
      }
      const preceding = position === 0 ? before : body.slice(Math.max(0, position - LOOK_BACK), position);
      const lower = statement.kind === "each" && this.choose(statement, preceding);
      const written = this.liveness.calls.effectsOfBody([statement]).writes.keys();
      const forget = (): void => {
        for (const variable of written) this.empty.set(variable, false);
      };
      if (statement.kind === "loop" || statement.kind === "each") forget();
      const result = mapBodies(statement, (inner) => {
        const lowered = this.body(inner, statement.kind === "block" ? preceding : []);
        forget();
        return lowered;
      });
      forget();
      return lower ? inPlaceOf(statement, (b) => lower(b, result as Each)) : result;
    });
  }

  private isEmpty(array: ArrayVar): boolean {
    return this.empty.get(array) ?? this.startsEmpty;
  }

  /** Gives what writes the loop in its place, or nothing if it stays. */
  private choose(each: Each, preceding: Body): ((b: Builder, each: Each) => void) | undefined {
    const { array } = each;
    const whole = !this.liveness.after(each).has(each.cell) && wholeRowOperation(each);
    if (whole === "print" || (whole && this.isEmpty(whole.copyTo))) return undefined;
    const resized = this.writes(each.body, array);
    if (!hasFixedFormat(array) && !resized && calleesIn(each.body).length === 0) {
      // Inside a block, an append cannot be taken for a copy.
      return (
        wholeRowOperation(each) &&
        ((b, walk) => b.append([{ ...walk, body: b.capture(() => b.block(() => b.append(walk.body))) }]))
      );
    }
    const ready = this.readyIndex(each, preceding);
    return (b, { label, cell, body }) => {
      const end = resized ? b.let("end", lengthOf(array), NATURAL) : lengthOf(array);
      const counter = ready ? undefined : b.let("index", 0, lengthRange(array));
      const index = ready ?? toExpr(counter as Cell);
      const iteration = b.capture(() => {
        b.exitIf(ge(index, end), label);
        b.set(cell, load(array, index));
        b.append(body);
        if (counter) b.set(counter, { ...add(counter, 1), range: counter.range });
      });
      b.add({ kind: "loop", label, body: iteration });
    };
  }

  /** What already counts the iterations: a variable, or the length of an array that gets one element in each. */
  private readyIndex(each: Each, preceding: Body): Expr | undefined {
    const isOnlyWrite = (statement: Statement, variable: Variable): boolean =>
      variable !== each.cell &&
      !this.writes(
        each.body.filter((other) => other !== statement),
        variable,
      );
    for (const statement of each.body) {
      if (statement.kind === "push" && hasFixedFormat(statement.array) && hasFixedFormat(each.array)) {
        if (this.isEmpty(statement.array) && isOnlyWrite(statement, statement.array))
          return lengthOf(statement.array);
      } else if (statement.kind === "set") {
        const { cell, value } = statement;
        const { base, offset } = splitOffset(value);
        const start =
          offset === 1 && isCellExpr(base, cell) && valueBefore(preceding, preceding.length, cell);
        if (start && isConstant(start, 0) && isOnlyWrite(statement, cell))
          return { kind: "cell", cell, range: { min: 0, max: cell.range.max } };
      }
    }
    return undefined;
  }

  private writes(body: Body, variable: Variable): boolean {
    return this.liveness.calls.effectsOfBody(body).writes.has(variable);
  }
}
