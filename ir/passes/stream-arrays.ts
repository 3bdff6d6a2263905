/**
 * An array that is filled and then scanned once needs no memory: the scan's body runs on each element as it
 * is made. The pushes stay, and go later if nothing asks for the length.
 */
import { type ArrayUses, arrayUses } from "../analysis/array-uses.ts";
import { CallGraph } from "../analysis/call-graph.ts";
import { isSmall } from "../analysis/cost.ts";
import { escapes } from "../analysis/counted-loop.ts";
import { alsoSetting, bothEffects, commute, isInput, touches } from "../analysis/effects.ts";
import { readsOneLine } from "../analysis/one-line.ts";
import { mentions, readCounts, replacesArray, type Variable } from "../analysis/variables.ts";
import { isCellExpr, toExpr } from "../expr.ts";
import { eq } from "../primitives/definitions.ts";
import { forEachLineByte } from "../primitives/input.ts";
import type { ArrayVar, Body, Label, Program, Statement, StatementOf } from "../program.ts";
import { BYTE, contains } from "../range.ts";
import { copyOf } from "../rename.ts";
import { bodiesOf, rewriteBody, someStatement, walkBody } from "../walk.ts";
import { inPlaceOf, rewriteProgramBodies, withRange } from "./rewrite.ts";

/** The most statements between the start of an array's life and its scan. */
const MOST_DISTANCE = 100;
/** The largest body that is copied to several pushes. */
const SMALL_BODY = 8;

type Each = StatementOf<"each">;

export function streamArrays(program: Program): boolean {
  const calls = new CallGraph(program);
  const uses = arrayUses(calls.functions);
  for (const [array, { statements, loads }] of uses) {
    if (loads > 0 || statements.filter(({ kind }) => kind === "each").length !== 1) uses.delete(array);
  }
  if (uses.size === 0) return false;
  const reads = readCounts(calls.functions.flatMap(({ body }) => body));
  const streamer = new Streamer(calls, uses, reads, lastInput(program, calls));
  return rewriteProgramBodies(program, (body) => streamer.body(body));
}

class Streamer {
  constructor(
    private readonly calls: CallGraph,
    private readonly uses: ReadonlyMap<ArrayVar, ArrayUses>,
    private readonly reads: ReadonlyMap<Variable, number>,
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
    if ([between, inside].some((effects) => effects.input || touches(effects, array)) || escapes(gap))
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
        b.set(cell, withRange(toExpr(byte), array.range));
        b.append(leaves && fill !== this.lastInput ? finishingLine(scan.body) : scan.body);
        if (waits) b.read("line_char", byte);
      });
      b.append([{ kind: "loop", label, body, at: scan.at }]);
    });
  }

  /** Scans each element where it is pushed. */
  private streamPushes(region: Body, scan: Each): Body | undefined {
    const { array, cell } = scan;
    const inside = alsoSetting(this.calls.effectsOfBody(scan.body), cell);
    if (escapes(scan.body) || escapes(region) || touches(inside, array)) return undefined;
    const { early, filling } = this.separated(region.flatMap((statement) => spelledOut(statement, array)));
    const outside = this.calls.effectsOfBody(filling);
    if (!commute(outside, inside, () => readsOneLine(filling, this.calls))) return undefined;
    const passesOn = this.reads.get(cell) === 1 && sinkOf(scan);
    let copies = 0;
    let possible = true;
    walkBody(filling.slice(1), (statement) => {
      if (statement.kind === "call") possible &&= !this.calls.effectsOf(statement.callee).writes.has(array);
      if (!("array" in statement) || statement.array !== array) return;
      if (statement.kind === "push") copies++;
      else possible &&= passesOn !== false && passedOn(statement, passesOn) !== undefined;
    });
    if (!possible || (copies > 1 && !isSmall(scan.body, SMALL_BODY))) return undefined;
    const fused = rewriteBody(filling.slice(1), (statement) => {
      if (!("array" in statement) || statement.array !== array) return statement;
      if (statement.kind !== "push") return [passedOn(statement, passesOn as Sink) as Statement, statement];
      return inPlaceOf(statement, (b) => {
        b.set(cell, statement.value);
        b.push(array, cell);
        b.append(copyOf(scan.body));
      });
    });
    return [...early, filling[0], ...fused];
  }

  /** Takes out what can run before the filling starts, such as the start of a tally. */
  private separated([clear, ...rest]: Body): { early: Body; filling: Body } {
    const early: Statement[] = [];
    const filling = [clear];
    let passed = this.calls.effectsOfBody(filling);
    for (const statement of rest) {
      const effects = this.calls.effectsOfBody([statement]);
      if (!effects.halts && commute(passed, effects)) early.push(statement);
      else {
        filling.push(statement);
        passed = bothEffects(passed, effects);
      }
    }
    return { early, filling };
  }
}

/** Where a scan sends each element unchanged. */
type Sink = ArrayVar | "output";

function sinkOf({ body, cell }: Each): Sink | false {
  const [only] = body;
  if (body.length !== 1 || (only.kind !== "write_byte" && only.kind !== "push")) return false;
  return isCellExpr(only.value, cell) && (only.kind === "push" ? only.array : "output");
}

/** The statement that sends to the sink all that this one pushes. */
function passedOn(statement: Statement, sink: Sink): Statement | undefined {
  const { at } = statement;
  if (statement.kind === "push_int") {
    if (sink === "output") return { kind: "write_int", value: statement.value, at };
    return mentions(statement.value, (variable) => variable === sink)
      ? undefined
      : { ...statement, array: sink };
  }
  if (statement.kind !== "extend") return undefined;
  if (sink !== "output") return { ...statement, array: sink };
  const bytes = statement.values;
  return bytes.every((value) => contains(BYTE, value)) ? { kind: "write_text", bytes, at } : undefined;
}

function spelledOut(statement: Statement, array: ArrayVar): Body {
  if (statement.kind !== "read_line" || statement.array !== array) return [statement];
  return inPlaceOf(statement, (b) => {
    b.clear(array);
    forEachLineByte(b, (byte) => b.push(array, withRange(toExpr(byte), array.range)));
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
