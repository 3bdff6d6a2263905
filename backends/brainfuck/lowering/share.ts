/**
 * Outlines long operations that occur several times, such as a division or a load from one array, into functions.
 * A site keeps its own copy where the call would add a greater share to the program's steps than it takes off its bytes.
 */
import { Builder } from "../../../ir/builder.ts";
import { binary, exact, load, type Operand, rangeOf, toExpr, unary } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { isBitOp, isComparison, READ_RANGES, readsNumber } from "../../../ir/ops.ts";
import { inPlaceOf, lowerExprs, promised } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Body, Cell, Expr, ExprOf, Func, Program, Statement } from "../../../ir/program.ts";
import { type Range, UNBOUNDED, union } from "../../../ir/range.ts";
import { RoutinePlace } from "../../../ir/runtime-place.ts";
import { exprsOf, functionsOf, mapBodies, mapStatements, walkBody, walkExpr } from "../../../ir/walk.ts";
import { endOf, indexEnd, lengthTests } from "../arrays/ends.ts";
import { fitsCell } from "../numbers/representation.ts";
import { bytesOf, COPY_BYTES, totalsOf } from "./costs.ts";
import type { CursorLoops } from "./cursor-loops.ts";
import { wholeRowOperation } from "./each.ts";
import { estimateFrequencies, type Frequencies } from "./frequencies.ts";
import type { Tuning } from "./tuning.ts";

/** What a call costs beside its copies, in the units of ./costs.ts. */
const CALL_BYTES = 80;

/** One occurrence of an operation. Those with the same name and array can share a function. */
interface Site {
  readonly name: string;
  readonly array?: ArrayVar;
  readonly operands: readonly Expr[];
  readonly result?: Range;
  /** How many more wide values a call copies or moves than the operation itself would. */
  readonly copies: number;
  /** Writes the operation, and gives its result. */
  build(b: Builder, operands: readonly Cell[]): Operand | undefined;
}

interface Routine {
  readonly site: Site;
  /** What the sites that may call it would save, less its own size. */
  saving: number;
  readonly place: RoutinePlace;
  func?: Func;
}

export function shareOperations(program: Program, cursorLoops: CursorLoops, tuning: Tuning): void {
  const frequencies = estimateFrequencies(program);
  const functions = functionsOf(program);
  const sharer = new Sharer(frequencies, cursorLoops, tuning);
  for (const { body } of functions) sharer.survey(body);
  for (const func of functions) func.body = sharer.rewrite(func.body);
  sharer.define();
}

function nameOf({ name, array }: Site): string {
  return array ? `${name} ${array.name}` : name;
}

class Sharer {
  private readonly routines = new Map<ArrayVar | undefined, Map<string, Routine>>();
  private readonly totals;

  constructor(
    private readonly frequencies: Frequencies,
    private readonly cursorLoops: CursorLoops,
    private readonly tuning: Tuning,
  ) {
    this.totals = totalsOf(frequencies);
  }

  survey(body: Body): void {
    const skipped = new Set<Statement>();
    walkBody(body, (statement) => {
      if (this.isOpaque(statement)) walkBody([statement], (inner) => skipped.add(inner));
      if (skipped.has(statement)) return;
      const note = (node: Expr | Statement): void => {
        const found = this.candidate(node, statement);
        if (found) found.routine.saving += found.saving;
      };
      for (const root of exprsOf(statement)) walkExpr(root, note);
      note(statement);
    });
  }

  rewrite(body: Body): Body {
    return mapStatements(body, (original) => {
      if (this.isOpaque(original)) return original;
      return inPlaceOf(original, (b) => {
        const statement = lowerExprs(b, original, (_, expr) => this.call(b, expr, original)?.cell ?? expr);
        const target = statement.kind === "pop" || statement.kind === "read" ? statement.cell : undefined;
        if (!this.call(b, statement, original, target))
          b.add(mapBodies(statement, (inner) => this.rewrite(inner)));
      });
    });
  }

  /** Writes the functions' bodies, now that their parameters have the ranges of all their arguments. */
  define(): void {
    for (const { site, func, place } of [...this.routines.values()].flatMap((byName) => [
      ...byName.values(),
    ])) {
      if (!func) continue;
      const b = new Builder(place);
      func.body = b.capture(() => {
        const result = site.build(b, func.params);
        if (result !== undefined && func.result) b.return(promised(toExpr(result), func.result));
      });
    }
  }

  private isOpaque(statement: Statement): boolean {
    return (
      (statement.kind === "each" && !!wholeRowOperation(statement)) ||
      ("body" in statement && this.cursorLoops.has(statement.label))
    );
  }

  /** The node's site, if it would rather be a call. */
  private candidate(
    node: Expr | Statement,
    statement: Statement,
  ): { site: Site; routine: Routine; saving: number } | undefined {
    const site = siteOf(node);
    if (!site) return undefined;
    const overhead = CALL_BYTES + site.copies * COPY_BYTES;
    const saving = bytesOf(node) - overhead;
    const steps = (this.frequencies.get(statement) ?? 1) * overhead * this.tuning.stepShare;
    if (saving / this.totals.bytes <= steps / this.totals.steps) return undefined;
    const byName = obtain(this.routines, site.array, () => new Map<string, Routine>());
    return {
      site,
      saving,
      routine: obtain(byName, site.name, () => ({
        site,
        saving: -bytesOf(node),
        place: new RoutinePlace(nameOf(site)),
      })),
    };
  }

  private call(
    b: Builder,
    node: Expr | Statement,
    statement: Statement,
    target?: Cell,
  ): { cell?: Cell } | undefined {
    const found = this.candidate(node, statement);
    if (!found || found.routine.saving < this.tuning.leastSaving) return undefined;
    const { site, routine } = found;
    const { operands, result } = site;
    routine.func ??= {
      name: routine.place.within,
      params: operands.map((operand) => b.cell("operand", rangeOf(operand))),
      result,
      body: [],
    };
    const { func } = routine;
    routine.place.usedAt(b.at);
    for (const [index, param] of func.params.entries())
      param.range = union(param.range, rangeOf(operands[index]));
    if (result && func.result) func.result = union(func.result, result);
    const cell = result && (target ?? b.cell(site.name, result));
    b.call(func, operands, cell);
    return { cell };
  }
}

function siteOf(node: Expr | Statement): Site | undefined {
  const wide = (...ranges: Range[]): number => ranges.filter((range) => !fitsCell(range)).length;
  if (node.kind === "binary") return endOf(node) || lengthTests(node) ? undefined : operatorSite(node);
  if (node.kind === "read" && readsNumber(node.what)) {
    const result = READ_RANGES[node.what];
    const build = (b: Builder): Cell => {
      const cell = b.cell("number", result);
      b.read(node.what, cell);
      return cell;
    };
    return { name: `read ${node.what}`, operands: [], result, copies: 1, build };
  }
  if (!("array" in node) || ("index" in node && indexEnd(node.array, node.index))) return undefined;
  const { array } = node;
  const index = "index" in node ? [promised(node.index, { ...UNBOUNDED, min: 0 })] : [];
  const value = "value" in node ? [promised(node.value, array.range)] : [];
  const common = { name: node.kind, array, operands: [...index, ...value] };
  switch (node.kind) {
    case "load":
      return {
        ...common,
        result: rangeOf(node),
        copies: wide(array.range) / 2,
        build: (_, [at]) => load(array, at),
      };
    case "store":
      return { ...common, copies: 0, build: (b, [at, item]) => void b.store(array, at, item) };
    case "push":
      return { ...common, copies: 0, build: (b, [item]) => void b.push(array, item) };
    case "pop": {
      const build = (b: Builder): Cell => {
        const cell = b.cell("element", array.range);
        b.pop(array, cell);
        return cell;
      };
      return node.cell && { ...common, result: array.range, copies: wide(array.range), build };
    }
    default:
      return undefined;
  }
}

function operatorSite(expr: ExprOf<"binary">): Site | undefined {
  const { op, left, right } = expr;
  const result = rangeOf(expr);
  if (op === "add" || op === "sub") {
    const operands = [left, op === "add" ? right : exact(unary("neg", right))];
    return { name: "add", operands, result, copies: 2, build: (_, [a, b]) => exact(binary("add", a, b)) };
  }
  if (isComparison(op) && right.kind === "const")
    return {
      name: `${op} ${right.value}`,
      operands: [left],
      result,
      copies: 1,
      build: (_, [a]) => binary(op, a, right),
    };
  if (isComparison(op)) {
    const copies = [left, right].filter(({ kind }) => kind === "cell").length;
    return { name: op, operands: [left, right], result, copies, build: (_, [a, b]) => binary(op, a, b) };
  }
  if (op !== "mul" && op !== "div" && op !== "rem" && !isBitOp(op)) return undefined;
  if (right.kind === "const" && bytesOf(expr) < 1000)
    return {
      name: `${op} ${right.value}`,
      operands: [left],
      result,
      copies: 1,
      build: (_, [a]) => exact(binary(op, a, right)),
    };
  return {
    name: op,
    operands: [left, right],
    result,
    copies: 1.5,
    build: (_, [a, b]) => exact(binary(op, a, b)),
  };
}
