/** Proves that some statements stop reading at the end of a line. */
import type { ArrayVar, Body, Statement } from "../program.ts";
import { exactly, type Range } from "../range.ts";
import { walkBody } from "../walk.ts";
import type { CallGraph } from "./call-graph.ts";
import { isInput } from "./effects.ts";
import type { Loop } from "./forward-flow.ts";
import { type Bounds, declaredRange, IntervalFlow } from "./interval-flow.ts";
import { PersistentMap } from "./persistent-map.ts";
import type { Variable } from "./variables.ts";

const LINE_FEED = 10;

/** True if their one read is in a loop that cannot go round again once that read has met the line's end. */
export function readsOneLine(body: Body, calls: CallGraph): boolean {
  const reads: Statement[] = [];
  walkBody(body, (statement) => {
    if (statement.kind === "call" ? calls.effectsOf(statement.callee).input : isInput(statement))
      reads.push(statement);
  });
  const [read] = reads;
  if (reads.length !== 1 || read.kind !== "read" || (read.what !== "char" && read.what !== "line_char"))
    return false;
  const loop = body.find((statement) => statement.kind === "loop" && statement.body.includes(read));
  if (loop?.kind !== "loop") return false;
  const end = exactly(read.what === "char" ? LINE_FEED : 0);
  const state = new PersistentMap<Variable, Range>().with(read.cell, end);
  return !new Supposition(calls).reachesEnd(loop.body.slice(loop.body.indexOf(read) + 1), state);
}

/** Follows the branches, and forgets whatever is written. */
class Supposition extends IntervalFlow {
  constructor(private readonly calls: CallGraph) {
    super();
  }

  reachesEnd(body: Body, state: Bounds): boolean {
    this.state = state;
    this.body(body);
    return this.state !== undefined;
  }

  protected anywhere(variable: Variable): Range {
    return declaredRange(variable);
  }

  protected elements(array: ArrayVar): Range {
    return array.range;
  }

  protected repeat(loop: Loop): Statement {
    this.step(loop);
    const head = this.state;
    this.body(loop.body);
    this.state = head;
    return loop;
  }

  protected step(statement: Statement): Statement {
    this.state = this.state?.minus(this.calls.effectsOfBody([statement]).writes);
    return statement;
  }
}
