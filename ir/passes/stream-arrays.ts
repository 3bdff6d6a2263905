/**
 * An array that is filled and then scanned once needs no memory: the scan's body runs on each element as it
 * is made. The pushes stay, and go later if nothing asks for the length.
 *
 * Output never moves after a read. It moves before one only within a line of input, which a terminal hands
 * over whole.
 */
import { type ArrayUses, arrayUses } from "../analysis/array-uses.ts";
import { bothEffects, CallGraph, type Effects, isInput } from "../analysis/call-graph.ts";
import { isSmall } from "../analysis/cost.ts";
import { escapes } from "../analysis/counted-loop.ts";
import { readsOneLine } from "../analysis/one-line.ts";
import { replacesArray } from "../analysis/variables.ts";
import type { Builder } from "../builder.ts";
import { isCellExpr, toExpr } from "../expr.ts";
import { eq } from "../primitives/definitions.ts";
import { forEachLineByte } from "../primitives/input.ts";
import type { ArrayVar, Body, Label, Program, Statement, StatementOf } from "../program.ts";
import { BYTE, contains } from "../range.ts";
import { copyOf } from "../rename.ts";
import { bodiesOf, rewriteBodies, rewriteBody, someStatement, walkBody } from "../walk.ts";
import { inPlaceOf, promised } from "./rewrite.ts";

/** The most statements between the start of an array's life and its scan. */
const MOST_DISTANCE = 100;
/** The largest body that is copied to several pushes. */
const SMALL_BODY = 8;

type Each = StatementOf<"each">;

export function streamArrays(program: Program): void {
  const calls = new CallGraph(program);
  const uses = arrayUses(calls.functions);
  for (const [array, { statements, loads }] of uses) {
    if (loads > 0 || statements.filter(({ kind }) => kind === "each").length !== 1) uses.delete(array);
  }
  if (uses.size === 0) return;
  const streamer = new Streamer(calls, uses, lastInput(program, calls));
  for (const func of calls.functions) func.body = rewriteBodies(func.body, (body) => streamer.body(body));
}

class Streamer {
  constructor(
    private readonly calls: CallGraph,
    private readonly uses: ReadonlyMap<ArrayVar, ArrayUses>,
    private readonly lastInput: Statement | undefined,
  ) {}

  /** The last scan goes first, so that in a chain each filling is still free of input. */
  body(original: Body): Body {
    let body = original;
    for (let index = body.length - 1; index > 0; index--) {
      const scan = leadingScan(body[index]);
      if (!scan || !this.uses.has(scan.array)) continue;
      const from = Math.max(0, index - MOST_DISTANCE);
      const before = body.slice(from, index);
      const start = before.findLastIndex(
        (other) => "array" in other && other.array === scan.array && replacesArray(other),
      );
      const region = before.slice(start);
      const fused = start >= 0 && (this.streamLine(region, scan) ?? this.streamPushes(region, scan));
      if (!fused) continue;
      const replacement = withLeading(body[index], fused);
      body = [...body.slice(0, from + start), ...replacement, ...body.slice(index + 1)];
      index = from + start + replacement.length;
    }
    return body;
  }

  /** Reads the line where it is scanned. */
  private streamLine([fill, ...gap]: Body, scan: Each): Body | undefined {
    if (fill.kind !== "read_line") return undefined;
    const { array, label, cell } = scan;
    const [between, inside] = [this.calls.effectsOfBody(gap), this.calls.effectsOfBody(scan.body)];
    if ([between, inside].some((effects) => effects.input || names(effects, array)) || escapes(gap))
      return undefined;
    const leaves = escapes(scan.body);
    const { statements, lengths } = this.uses.get(array) as ArrayUses;
    const measured = lengths > 0 || statements.length > 2;
    if (leaves && measured) return undefined;
    return inPlaceOf(fill, (b) => {
      const byte = b.cell("byte", BYTE);
      // What is printed before the scan must still wait for the line to come.
      const waits = between.output || between.halts;
      if (measured) b.clear(array);
      if (waits) b.read("line_char", byte);
      b.append(gap);
      const body = b.capture(() => {
        if (!waits) b.read("line_char", byte);
        b.exitIf(eq(byte, 0), label);
        if (measured) b.push(array, byte);
        b.set(cell, promised(toExpr(byte), array.range));
        b.append(leaves && fill !== this.lastInput ? finishingLine(scan.body) : scan.body);
        if (waits) b.read("line_char", byte);
      });
      b.append([{ kind: "loop", label, body, at: scan.at }]);
    });
  }

  /** Scans each element where it is pushed. */
  private streamPushes(region: Body, scan: Each): Body | undefined {
    const { array, cell } = scan;
    const inside = this.calls.effectsOfBody(scan.body);
    if (escapes(scan.body) || escapes(region) || names(inside, array)) return undefined;
    const { early, filling } = this.separated(region.flatMap((statement) => spelledOut(statement, array)));
    const outside = this.calls.effectsOfBody(filling);
    if (outside.halts || outside.reads.has(cell) || outside.writes.has(cell)) return undefined;
    if (!commute(outside, inside, () => readsOneLine(filling, this.calls))) return undefined;
    const [only] = scan.body;
    const prints = scan.body.length === 1 && only.kind === "write_byte" && isCellExpr(only.value, cell);
    let copies = 0;
    let possible = true;
    walkBody(filling.slice(1), (statement) => {
      if (statement.kind === "call") possible &&= !this.calls.effectsOf(statement.callee).writes.has(array);
      if (!("array" in statement) || statement.array !== array) return;
      if (statement.kind === "push") copies++;
      else
        possible &&=
          prints && statement.kind === "extend" && statement.values.every((value) => contains(BYTE, value));
    });
    if (!possible || (copies > 1 && !isSmall(scan.body, SMALL_BODY))) return undefined;
    const fused = rewriteBody(filling, (statement) => {
      if ((statement.kind !== "push" && statement.kind !== "extend") || statement.array !== array)
        return statement;
      return inPlaceOf(statement, (b) => scanPushed(b, statement, scan));
    });
    return [...early, ...fused];
  }

  /** Takes out what can run before the filling starts, such as the start of a tally. */
  private separated([clear, ...rest]: Body): { early: Body; filling: Body } {
    const early: Statement[] = [];
    const filling = [clear];
    let passed = this.calls.effectsOfBody(filling);
    for (const statement of rest) {
      const effects = this.calls.effectsOfBody([statement]);
      if (!effects.halts && commute(passed, effects, () => false)) early.push(statement);
      else {
        filling.push(statement);
        passed = bothEffects(passed, effects);
      }
    }
    return { early, filling };
  }
}

function scanPushed(b: Builder, statement: StatementOf<"push" | "extend">, scan: Each): void {
  if (statement.kind === "extend") {
    b.add(statement);
    b.add({ kind: "write_text", bytes: statement.values });
    for (const value of statement.values.slice(-1)) b.set(scan.cell, value);
    return;
  }
  b.set(scan.cell, statement.value);
  b.push(statement.array, scan.cell);
  b.append(copyOf(scan.body));
}

function spelledOut(statement: Statement, array: ArrayVar): Body {
  if (statement.kind !== "read_line" || statement.array !== array) return [statement];
  return inPlaceOf(statement, (b) => {
    b.clear(array);
    forEachLineByte(b, (byte) => b.push(array, promised(toExpr(byte), array.range)));
  });
}

/** The body, reading on to the end of the line wherever it leaves the scan. */
function finishingLine(body: Body): Body {
  const inside = new Set<Label>();
  walkBody(body, (statement) => "body" in statement && inside.add(statement.label));
  return rewriteBody(body, (statement) => {
    if (statement.kind !== "return" && (statement.kind !== "exit" || inside.has(statement.label)))
      return statement;
    return [...inPlaceOf(statement, (b) => forEachLineByte(b, () => {})), statement];
  });
}

/** The `each` that the statement is, or that it opens with. */
function leadingScan(statement: Statement | undefined): Each | undefined {
  if (statement?.kind === "block") return leadingScan(statement.body[0]);
  return statement?.kind === "each" ? statement : undefined;
}

function withLeading(statement: Statement, replacement: Body): Body {
  if (statement.kind !== "block") return replacement;
  const [first, ...rest] = statement.body;
  return [{ ...statement, body: [...withLeading(first, replacement), ...rest] }];
}

/** The statement after which no more is read, if there is one. */
function lastInput({ main }: Program, calls: CallGraph): Statement | undefined {
  const reads = (statement: Statement): boolean =>
    statement.kind === "call" ? calls.effectsOf(statement.callee).input : isInput(statement);
  for (let body = main.body; ; ) {
    const last = body.findLast((statement) => someStatement([statement], reads));
    if (last?.kind !== "block" && last?.kind !== "if") return last;
    body = bodiesOf(last).flat();
  }
}

function names(effects: Effects, array: ArrayVar): boolean {
  return effects.reads.has(array) || effects.writes.has(array);
}

/** Whether `later` may run before or amid `earlier`. */
function commute(earlier: Effects, later: Effects, withinLine: () => boolean): boolean {
  if (earlier.writes.meets(later.reads.union(later.writes)) || earlier.reads.meets(later.writes))
    return false;
  const shows = (effects: Effects): boolean => effects.output || effects.halts;
  if (later.input) return !earlier.input && !shows(earlier);
  return !shows(later) || (!shows(earlier) && (!earlier.input || withinLine()));
}
