/**
 * Value numbering. It propagates copies, decides comparisons that earlier ones settle (which drops most index
 * checks), and, when asked, keeps an expensive value in a cell for its next use and makes one `divmod` of `/` and `%`.
 */
import { CallGraph } from "../analysis/call-graph.ts";
import { isWorthKeeping } from "../analysis/cost.ts";
import { Differences } from "../analysis/differences.ts";
import type { Effects } from "../analysis/effects.ts";
import { type Branch, ForwardFlow, type Loop, type Simple } from "../analysis/forward-flow.ts";
import { afterCountdown, atHead, type Induction } from "../analysis/induction.ts";
import { satisfying } from "../analysis/interval-flow.ts";
import { PersistentMap } from "../analysis/persistent-map.ts";
import { TripCounts } from "../analysis/trip-count.ts";
import { type Value, ValueTable } from "../analysis/value-table.ts";
import { forEachWrite, isCell, setCounts, type Variable } from "../analysis/variables.ts";
import { isLogic, rangeOf, toExpr } from "../expr.ts";
import { type Comparison, isComparison, NEGATED } from "../ops.ts";
import type { ArrayVar, Body, Cell, Expr, ExprOf, Func, Program, Statement } from "../program.ts";
import { exactly, INT, type Range, spanning, UNBOUNDED, widthOf } from "../range.ts";
import type { TargetTraits } from "../target-traits.ts";
import { mapExprs, mapOperands } from "../walk.ts";
import { KeptValues, type Site } from "./kept-values.ts";
import type { PassOptions } from "./options.ts";
import { changeBodies, withRange } from "./rewrite.ts";

export function propagateValues(program: Program): boolean {
  return numberValues(program, undefined);
}

export function reuseValues(program: Program, { target }: PassOptions): boolean {
  return numberValues(program, target);
}

function numberValues(program: Program, target: TargetTraits | undefined): boolean {
  const calls = new CallGraph(program);
  const trips = new TripCounts(calls);
  return changeBodies(calls.functions, (func) => new Numbering(func, calls, trips, target).run());
}

/** For a cell, its value. For an array, its length and a number for its contents. */
interface Held {
  readonly value: Value;
  readonly contents?: Value;
}

interface Known {
  readonly held: PersistentMap<Variable, Held>;
  readonly differences: Differences;
  readonly sites: PersistentMap<Value, Site>;
}

const MOST_HOLDERS = 4;
const MOST_INDUCTIONS = 6;

class Numbering extends ForwardFlow<Known> {
  private readonly table = new ValueTable();
  private readonly kept = new KeptValues();
  private readonly setCounts: ReadonlyMap<Cell, number>;
  /** The number of the expression that `expr` last gave. */
  private value = this.table.constant(0);

  constructor(
    private readonly func: Func,
    private readonly calls: CallGraph,
    private readonly trips: TripCounts,
    /** Present if expensive values are to be kept. */
    private readonly target: TargetTraits | undefined,
  ) {
    super();
    this.setCounts = setCounts(func);
  }

  run(): Body {
    const { func } = this;
    this.state = { held: new PersistentMap(), differences: new Differences(), sites: new PersistentMap() };
    for (const param of func.params) this.heldBy(param);
    return this.kept.materialize(this.body(func.body));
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
      differences: a.differences.merged(b.differences),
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
    const source = loop.kind === "each" ? this.heldBy(loop.array).value : undefined;
    const starts = [...this.trips.incrementsOf(loop)]
      .filter(([, { min, max }]) => min >= 0 !== max <= 0)
      .slice(0, MOST_INDUCTIONS)
      .map(([variable, step]) => ({ variable, step, start: this.heldBy(variable).value }));
    this.forget(this.calls.effectsOfBody([loop]));
    const inductions: Induction[] = starts.map(({ variable, ...known }) => ({
      ...known,
      head: this.heldBy(variable).value,
    }));
    const zero = this.table.constant(0);
    const index = this.table.fresh();
    if (source) inductions.push({ step: exactly(1), start: zero, head: index });
    this.state = { ...this.known, differences: atHead(this.known.differences, inductions) };
    const head = this.state;
    if (source && loop.kind === "each") {
      this.heldBy(loop.cell);
      this.relate(index, source, { ...UNBOUNDED, max: -1 });
    }
    const body = this.body(loop.body);
    const left = this.exits.get(loop.label);
    if (left)
      this.exits.set(loop.label, {
        ...left,
        differences: afterCountdown(left.differences, inductions, zero),
      });
    this.state = source && { ...head, differences: head.differences.with(index, source, exactly(0)) };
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
      case "clear":
        this.hold(statement.array, { value: this.table.constant(0), contents: this.table.fresh() });
        break;
      case "call":
        this.forget(this.calls.effectsOf(statement.callee));
        if (statement.cell) this.renew(statement.cell);
        break;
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
      return holder && holder !== cell ? withRange(toExpr(holder), rangeOf(expr)) : expr;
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
      if (expr.op === "sub") result = withRange(result, this.known.differences.of(values[0], values[1]));
      this.relateResult(expr, values);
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
    if (holder) return withRange(toExpr(holder), rangeOf(expr));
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

  private forget({ writes, assigns }: Effects): void {
    this.state = { ...this.known, held: this.known.held.minus(assigns) };
    for (const array of writes.minus(assigns).keys()) this.scramble(array as ArrayVar);
  }

  private relate(a: Value, b: Value, range: Range): void {
    this.state = { ...this.known, differences: this.known.differences.with(a, b, range) };
  }

  /** Notes how the result of an operator stands to its operands, where their signs tell. */
  private relateResult({ op, left, right }: ExprOf<"binary">, [a, b]: readonly Value[]): void {
    if (op === "add" || op === "sub") {
      if (right.kind === "const") return;
      const other = signOf(rangeOf(right));
      this.relate(this.value, a, op === "add" ? other : spanning(-other.min, -other.max));
      if (op === "add") this.relate(this.value, b, signOf(rangeOf(left)));
    } else if ((op === "div" || op === "rem") && rangeOf(right).min > 0) {
      if (rangeOf(left).min >= 0) this.relate(this.value, a, { ...UNBOUNDED, max: 0 });
      if (op === "rem" && right.kind !== "const") this.relate(this.value, b, { ...UNBOUNDED, max: -1 });
    }
  }

  private sides(condition: Expr, op: Comparison, a: Value, b: Value): Branch<Known> {
    const { known } = this;
    const difference = known.differences.of(a, b);
    const supposing = (holds: Comparison): Known | undefined => {
      const range = satisfying(holds, difference, exactly(0));
      return range && { ...known, differences: known.differences.with(a, b, range) };
    };
    return { condition, yes: supposing(op), no: supposing(NEGATED[op]) };
  }
}

/** Just the end of the range that is on the side of 0, since the other is seldom of use. */
function signOf({ min, max }: Range): Range {
  return min >= 0 ? { ...UNBOUNDED, min } : max <= 0 ? { ...UNBOUNDED, max } : UNBOUNDED;
}

/** Whether one division gives the target both results, or the remainder only from the quotient. */
function dividesInPairs({ native }: TargetTraits): boolean {
  return native.has("divmod") || !native.has("div") || !native.has("rem");
}
