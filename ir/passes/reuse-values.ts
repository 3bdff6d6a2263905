/**
 * Value numbering. It propagates copies, decides comparisons that earlier ones settle (which drops most index
 * checks), and, when asked, keeps a dear value in a cell for its next use and makes one `divmod` of `/` and `%`.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { isWorthKeeping } from "../analysis/cost.ts";
import { type Branch, ForwardFlow, type Loop, type Simple } from "../analysis/forward-flow.ts";
import { satisfying } from "../analysis/interval-flow.ts";
import { PersistentMap } from "../analysis/persistent-map.ts";
import { type Value, ValueTable } from "../analysis/value-table.ts";
import { forEachWrite, isCell, setCounts, type Variable } from "../analysis/variables.ts";
import { isLogic, rangeOf, toExpr } from "../expr.ts";
import { type Comparison, isComparison, MIRRORED, NEGATED } from "../ops.ts";
import type { ArrayVar, Body, Cell, Expr, Func, Program, Statement } from "../program.ts";
import { exactly, INT, type Range, spanning, UNBOUNDED, union, widthOf } from "../range.ts";
import type { TargetTraits } from "../target-traits.ts";
import { mapExprs, mapOperands, walkBody } from "../walk.ts";
import { KeptValues, type Site } from "./kept-values.ts";
import type { PassOptions } from "./options.ts";
import { promised } from "./rewrite.ts";

export function propagateValues(program: Program): void {
  const calls = new CallGraph(program);
  for (const func of calls.functions) new Numbering(func, calls, undefined).run();
}

export function reuseValues(program: Program, { target }: PassOptions): void {
  const calls = new CallGraph(program);
  for (const func of calls.functions) new Numbering(func, calls, target).run();
}

/** For a cell, its value. For an array, its length and a number for its contents. */
interface Held {
  readonly value: Value;
  readonly contents?: Value;
}

interface Known {
  readonly held: PersistentMap<Variable, Held>;
  /** Bounds on one value minus another, by their pair. */
  readonly differences: PersistentMap<Value, Range>;
  readonly sites: PersistentMap<Value, Site>;
}

const MOST_HOLDERS = 4;

class Numbering extends ForwardFlow<Known> {
  private readonly table = new ValueTable();
  private readonly kept = new KeptValues();
  private readonly setCounts: ReadonlyMap<Cell, number>;
  /** The number of the expression that `expr` last gave. */
  private value = this.table.constant(0);

  constructor(
    private readonly func: Func,
    private readonly calls: CallGraph,
    /** Present if dear values are to be kept. */
    private readonly target: TargetTraits | undefined,
  ) {
    super();
    this.setCounts = setCounts(func);
  }

  run(): void {
    const { func } = this;
    this.state = { held: new PersistentMap(), differences: new PersistentMap(), sites: new PersistentMap() };
    for (const param of func.params) this.heldBy(param);
    func.body = this.kept.materialize(this.body(func.body));
  }

  private get known(): Known {
    return this.state as Known;
  }

  protected merge(a: Known, b: Known): Known {
    return {
      held: a.held.intersection(b.held, (mine, theirs) => {
        if (mine.value !== theirs.value) return undefined;
        return mine.contents === theirs.contents ? mine : { value: mine.value, contents: this.table.fresh() };
      }),
      differences: a.differences.intersection(b.differences, union),
      sites: a.sites.intersection(b.sites, (mine, theirs) => (mine === theirs ? mine : undefined)),
    };
  }

  protected test(condition: Expr, always: boolean): Branch<Known> {
    if (condition.kind !== "binary" || !isComparison(condition.op)) {
      const result = this.expr(condition, always);
      return this.sides(result, "ne", this.value, this.table.constant(0));
    }
    const values: Value[] = [];
    const result = this.operands(condition, always, values);
    return this.sides(result, condition.op, values[0], values[1]);
  }

  protected repeat(loop: Loop): Statement {
    const written = new Set<Variable>();
    const resized = new Set<Variable>();
    let { held } = this.known;
    walkBody([loop], (statement) => {
      forEachWrite(statement, (variable) => (statement.kind === "store" ? written : resized).add(variable));
      if (statement.kind === "call") held = held.minus(this.calls.effectsOf(statement.callee).writes);
    });
    for (const variable of resized) held = held.without(variable);
    this.state = { ...this.known, held };
    for (const array of written) if (!resized.has(array)) this.scramble(array as ArrayVar);
    const head = this.state;
    if (loop.kind === "each") this.heldBy(loop.cell);
    const body = this.body(loop.body);
    this.state = loop.kind === "each" ? head : undefined;
    return body === loop.body ? loop : { ...loop, body };
  }

  protected step(statement: Simple): Statement | Body {
    const values: Value[] = [];
    const result = mapExprs(statement, (expr) => {
      const operand = this.expr(expr, true);
      values.push(this.value);
      return operand;
    });
    switch (statement.kind) {
      case "set":
        if (this.known.held.get(statement.cell)?.value === values[0]) return [];
        this.hold(statement.cell, { value: values[0] });
        break;
      case "divmod":
        this.hold(statement.quotient, { value: this.table.of("div", values[0], values[1]) });
        this.hold(statement.remainder, { value: this.table.of("rem", values[0], values[1]) });
        break;
      case "store":
        this.table.define("load", this.scramble(statement.array), values[0], values[1]);
        break;
      case "push":
      case "pop": {
        const length = this.heldBy(statement.array).value;
        const value = this.table.plus(length, statement.kind === "push" ? 1 : -1);
        this.hold(statement.array, { value, contents: this.table.fresh() });
        if (statement.kind === "pop" && statement.cell) this.renew(statement.cell);
        break;
      }
      case "call": {
        const { writes } = this.calls.effectsOf(statement.callee);
        this.state = { ...this.known, held: this.known.held.minus(writes) };
        if (statement.cell) this.renew(statement.cell);
        break;
      }
      default:
        forEachWrite(statement, (variable) => this.renew(variable));
    }
    return result;
  }

  /** Leaves the expression's number in `value`. `always` is false where `&&` or `||` may skip it. */
  private expr(expr: Expr, always: boolean): Expr {
    if (expr.kind === "const") {
      this.value = this.table.constant(expr.value);
      return expr;
    }
    if (expr.kind === "cell") {
      const { cell } = expr;
      this.value = this.heldBy(cell).value;
      const holder = this.setCounts.get(cell) === 1 && !cell.global && this.holderOf(this.value, cell.range);
      return holder && holder !== cell ? promised(toExpr(holder), rangeOf(expr)) : expr;
    }
    if (isLogic(expr) || (expr.kind === "binary" && isComparison(expr.op))) {
      const before = this.state;
      const { condition, yes, no } = this.branch(expr, always);
      this.state = this.join(yes, no) ?? before;
      this.value = this.table.fresh();
      return condition;
    }
    const values: Value[] = [];
    let result = this.operands(expr, always, values);
    let place: Value | undefined;
    if (expr.kind === "length") this.value = this.heldBy(expr.array).value;
    else if (expr.kind === "load") this.value = this.table.of("load", this.contentsOf(expr.array), values[0]);
    else if (expr.kind === "unary") this.value = this.table.of(expr.op, values[0], values[0]);
    else {
      this.value = this.table.of(expr.op, values[0], values[1]);
      if (expr.op === "sub") result = promised(result, this.difference(values[0], values[1]));
      const divides = expr.op === "div" || expr.op === "rem";
      if (divides && this.target && dividesInPairs(this.target))
        place = this.table.of("divmod", values[0], values[1]);
    }
    return this.target && isWorthKeeping(expr, this.target)
      ? this.reused(result, place ?? this.value, always)
      : result;
  }

  private operands(expr: Expr, always: boolean, values: Value[]): Expr {
    return mapOperands(expr, (operand) => {
      const result = this.expr(operand, always);
      values.push(this.value);
      return result;
    });
  }

  private reused(expr: Expr, place: Value, always: boolean): Expr {
    const holder = this.holderOf(this.value, INT);
    if (holder) return promised(toExpr(holder), rangeOf(expr));
    const site = this.known.sites.get(place);
    if (site) return this.kept.use(site, expr);
    if (!always) return expr;
    const offered = this.kept.offer(expr);
    this.state = { ...this.known, sites: this.known.sites.with(place, offered) };
    return offered.expr;
  }

  private holderOf(value: Value, within: Range): Cell | undefined {
    const { held } = this.known;
    return value.holders.find(
      (cell) => held.get(cell)?.value === value && widthOf(cell.range) <= widthOf(within),
    );
  }

  private heldBy(variable: Variable): Held {
    return this.known.held.get(variable) ?? this.renew(variable);
  }

  private contentsOf(array: ArrayVar): Value {
    return this.heldBy(array).contents as Value;
  }

  private renew(variable: Variable): Held {
    const value = this.table.fresh();
    return this.hold(variable, isCell(variable) ? { value } : { value, contents: this.table.fresh() });
  }

  /** Forgets the array's contents but not its length, and gives their new number. */
  private scramble(array: ArrayVar): Value {
    const contents = this.table.fresh();
    this.hold(array, { value: this.heldBy(array).value, contents });
    return contents;
  }

  private hold(variable: Variable, held: Held): Held {
    const { holders } = held.value;
    if (isCell(variable) && holders.length < MOST_HOLDERS) holders.push(variable);
    const { differences, sites } = this.known;
    this.state = { held: this.known.held.with(variable, held), differences, sites };
    return held;
  }

  /** The bounds of `a - b`. */
  private difference(a: Value, b: Value): Range {
    const offset = a.offset - b.offset;
    if (a.base === b.base) return exactly(offset);
    const flipped = a.base > b.base;
    const { min, max } = this.known.differences.get(this.table.pair(a, b)) ?? UNBOUNDED;
    return flipped ? spanning(offset - max, offset - min) : spanning(offset + min, offset + max);
  }

  private sides(condition: Expr, op: Comparison, a: Value, b: Value): Branch<Known> {
    if (a.base > b.base) return this.sides(condition, MIRRORED[op], b, a);
    const { known } = this;
    const offset = a.offset - b.offset;
    const supposing = (holds: Comparison): Known | undefined => {
      const range = satisfying(holds, this.difference(a, b), exactly(0));
      if (!range || a.base === b.base) return range && known;
      const bounds = { min: range.min - offset, max: range.max - offset };
      return { ...known, differences: known.differences.with(this.table.pair(a, b), bounds) };
    };
    return { condition, yes: supposing(op), no: supposing(NEGATED[op]) };
  }
}

/** Whether one division gives the target both results, or the remainder only from the quotient. */
function dividesInPairs({ native }: TargetTraits): boolean {
  return native.has("divmod") || !native.has("div") || !native.has("rem");
}
