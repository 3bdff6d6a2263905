/**
 * Leaves calls with no arguments and no result, and functions with no `return`. Values pass through globals,
 * called channels. A function that calls others also takes a link: the number of the call to go back to.
 */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import { mentions, readCounts, setCounts, type Variable } from "../../../ir/analysis/variables.ts";
import { Builder } from "../../../ir/builder.ts";
import { isCellExpr, rangeOf, toExpr } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, rewriteProgram, withRange } from "../../../ir/passes/rewrite.ts";
import type { Body, Cell, Expr, Func, Program, Statement, StatementOf } from "../../../ir/program.ts";
import type { Range } from "../../../ir/range.ts";
import { renameBody } from "../../../ir/rename.ts";
import { bodiesOf, mapExprs, rewriteBodies, rewriteBody, rewriteExpr } from "../../../ir/walk.ts";
import { countingFor } from "../flow/counting.ts";
import { caseDigits, SWITCH_RADIX } from "../flow/switch.ts";
import { fitsCell } from "../numbers/representation.ts";
import { keepAlive } from "./keep-alive.ts";
import { PASSED_RANGES, passingOf } from "./passing.ts";
import type { Tuning } from "./tuning.ts";

/** The last parameters of each function that has a link: its digits, the highest first. One call needs none. */
export type Links = Map<Func, readonly Cell[]>;

export interface Linkage {
  /** For each function that has a link, the channels that hold its digits when it ends. */
  readonly links: ReadonlyMap<Func, readonly Cell[]>;
  /** The number of each call of such a function. */
  readonly numbers: ReadonlyMap<Statement, number>;
  readonly linkChannels: readonly Cell[];
  readonly channels: readonly Cell[];
}

/** Gives a link to the wanted functions that have none yet. */
export function addLinks(
  program: Program,
  links: Links,
  isWanted: (func: Func, calls: CallGraph) => boolean,
): void {
  const calls = new CallGraph(program);
  const counts = new Map<Func, number>();
  for (const func of calls.functions) {
    if (func === program.main || links.has(func) || !isWanted(func, calls)) continue;
    const digits: Cell[] = [];
    for (let last = calls.callCount(func) - 1; last > 0; last = Math.floor(last / SWITCH_RADIX))
      digits.unshift({
        name: `${func.name} link`,
        global: false,
        range: { min: 0, max: Math.min(last, SWITCH_RADIX - 1) },
      });
    links.set(func, digits);
    func.params = [...func.params, ...digits];
    counts.set(func, 0);
  }
  rewriteProgram(program, (statement) => {
    const number = statement.kind === "call" ? counts.get(statement.callee) : undefined;
    if (statement.kind !== "call" || number === undefined) return statement;
    counts.set(statement.callee, number + 1);
    const digits = caseDigits(number, (links.get(statement.callee) as Cell[]).length, SWITCH_RADIX);
    return { ...statement, args: [...statement.args, ...digits.map(toExpr)] };
  });
}

export function lowerCalls(program: Program, links: Links, { wraps }: Tuning): Linkage {
  addLinks(program, links, (func, calls) => calls.calleesOf(func).length > 0);
  const calls = new CallGraph(program);
  const lowering = new CallLowering(calls, links, wraps);
  for (const func of calls.functions) lowering.lowerCallsIn(func);
  for (const func of calls.functions) {
    if (func !== program.main) lowering.lowerFunction(func);
    else
      func.body = rewriteBody(func.body, (statement) =>
        statement.kind === "return" ? { kind: "halt", at: statement.at } : statement,
      );
  }
  return lowering.linkage();
}

class CallLowering {
  private readonly channels = new Map<string, Cell>();
  private readonly linkChannels: Cell[] = [];
  private readonly numbers = new Map<Statement, number>();

  constructor(
    private readonly calls: CallGraph,
    private readonly links: Links,
    private readonly wraps: boolean,
  ) {
    for (const func of calls.functions) {
      this.channelsOf(func);
      if (func.result) this.channel(0, func.result);
    }
  }

  linkage(): Linkage {
    const { numbers, linkChannels } = this;
    const links = new Map(
      [...this.links].map(([func, digits]) => [func, linkChannels.slice(0, digits.length)]),
    );
    return { links, numbers, linkChannels, channels: [...this.channels.values()] };
  }

  lowerCallsIn(func: Func): void {
    const [reads, sets] = [readCounts(func.body), setCounts(func)];
    func.body = rewriteBodies(func.body, (original) => {
      const body = [...original];
      return body.flatMap((_, position) => {
        const call = body[position];
        if (call.kind !== "call") return call;
        const { cell, callee } = call;
        return inPlaceOf(call, (b) => {
          this.writeCall(b, call);
          if (!cell || !callee.result) return;
          const result = withRange(
            passingOf(callee.result).decode(toExpr(this.channel(0, callee.result))),
            cell.range,
          );
          const uses = !cell.global && sets.get(cell) === 1 ? reads.get(cell) : undefined;
          if (!uses || !forward(body, position + 1, cell, uses, result)) b.set(cell, result);
        });
      });
    });
  }

  lowerFunction(func: Func): void {
    const { params, result } = func;
    const channels = this.channelsOf(func);
    const link = this.links.get(func);
    // A leaf keeps its numbers where they arrive, since it makes no call that would overwrite them.
    const inPlace = new Map(
      link
        ? []
        : params.flatMap((param, index) =>
            passingOf(param.range).kind === "number" ? [[param, channels[index]] as const] : [],
          ),
    );
    const b = new Builder(func.body[0]?.at);
    const resultChannel = result && this.channel(0, result);
    func.body = b.capture(() => {
      for (const [index, param] of params.entries())
        if (!inPlace.has(param)) b.set(param, passingOf(param.range).decode(toExpr(channels[index])));
      b.block((end) => {
        const lower = (statement: Statement): Statement | Body => {
          if (statement.kind !== "return") return statement;
          return inPlaceOf(statement, (inner) => {
            if (statement.value && result && resultChannel)
              inner.set(resultChannel, passingOf(result).encode(statement.value));
            inner.exit(end);
          });
        };
        b.append(rewriteBody(substituted(func.body, inPlace), lower));
      });
      if (this.calls.isRecursive(func)) this.resetChannels(b, resultChannel ? [resultChannel] : []);
      for (const [index, digit] of (link ?? []).entries()) b.set(this.linkChannels[index], digit);
      for (const channel of this.linkChannels.slice(0, link?.length ?? 0)) keepAlive(b, channel);
    });
    func.params = [];
    func.result = undefined;
  }

  /** An argument that reads the last call's result is passed first, before its channel is overwritten. */
  private writeCall(b: Builder, { callee, args, at }: StatementOf<"call">): void {
    const channels = this.channelsOf(callee);
    const all = new Set<Variable>(this.channels.values());
    const readsChannel = (index: number): number => +mentions(args[index], (variable) => all.has(variable));
    const order = [...args.keys()].sort((x, y) => readsChannel(y) - readsChannel(x));
    for (const index of order)
      b.set(channels[index], passingOf(callee.params[index].range).encode(args[index]));
    if (this.calls.isRecursive(callee)) this.resetChannels(b, channels);
    else if (callee.result && !channels.includes(this.channel(0, callee.result)))
      b.set(this.channel(0, callee.result), 0);
    const bare: Statement = { kind: "call", callee, args: [], at };
    const link = this.links.get(callee);
    if (link)
      this.numbers.set(
        bare,
        args
          .slice(args.length - link.length)
          .reduce((number, digit) => number * SWITCH_RADIX + rangeOf(digit).min, 0),
      );
    b.append([bare]);
  }

  /**
   * Liveness does not know that a call replaces a channel, and takes all that a recursive function reads to be live
   * at its entry and return. A set to the value that an empty slot stands for tells it
   * that the old value is dead, and costs nothing.
   */
  private resetChannels(b: Builder, except: readonly Cell[]): void {
    for (const channel of [...this.channels.values(), ...this.linkChannels])
      if (!except.includes(channel))
        b.set(channel, fitsCell(channel.range) ? countingFor(channel.range, this.wraps).origin : 0);
  }

  /** One for each parameter. */
  private channelsOf(func: Func): Cell[] {
    const taken = { count: 0, byte: 0, number: 0 };
    const link = this.links.get(func) ?? [];
    return func.params.map((param) => {
      const digit = link.indexOf(param);
      if (digit < 0) return this.channel(taken[passingOf(param.range).kind]++, param.range);
      this.linkChannels[digit] ??= { name: "link", global: true, range: { min: 0, max: SWITCH_RADIX - 1 } };
      return this.linkChannels[digit];
    });
  }

  private channel(position: number, range: Range): Cell {
    const { kind } = passingOf(range);
    const name = `${kind} argument ${position}`;
    return obtain(this.channels, name, () => ({ name, global: true, range: PASSED_RANGES[kind] }));
  }
}

/** The body with other cells in the place of some, which keep their ranges as annotations. */
function substituted(body: Body, cells: ReadonlyMap<Cell, Cell>): Body {
  const annotate = (expr: Expr): Expr =>
    expr.kind === "cell" && cells.has(expr.cell) ? { ...expr, range: rangeOf(expr) } : expr;
  const annotated = rewriteBody(body, (original) => {
    const statement = mapExprs(original, (root) => rewriteExpr(root, annotate));
    return statement.kind === "set"
      ? { ...statement, value: withRange(statement.value, statement.cell.range) }
      : statement;
  });
  return cells.size === 0 ? body : renameBody(annotated, { cell: (cell) => cells.get(cell) ?? cell });
}

/**
 * Puts a call's result, which is in a channel, in the place of all `uses` reads of the cell. It does so only if they
 * are in the statements from `start` on that run before the next call or branch, and gives whether it did.
 */
function forward(body: Statement[], start: number, cell: Cell, uses: number, result: Expr): boolean {
  let left = uses;
  const replace = (expr: Expr): Expr => {
    if (!isCellExpr(expr, cell)) return expr;
    left--;
    return withRange(result, rangeOf(expr));
  };
  const rewritten: Statement[] = [];
  for (let position = start; position < body.length && left > 0; position++) {
    const statement = body[position];
    const before = left;
    rewritten.push(mapExprs(statement, (root) => rewriteExpr(root, replace)));
    // Arguments are set one by one, and each may overwrite the channel.
    if (statement.kind === "call" && before - left > 1) return false;
    if (
      statement.kind === "call" ||
      bodiesOf(statement).some((inner) => inner.some(({ kind }) => kind !== "fault"))
    )
      break;
  }
  if (left === 0) body.splice(start, rewritten.length, ...rewritten);
  return left === 0;
}
