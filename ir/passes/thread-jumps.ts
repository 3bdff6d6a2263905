/**
 * Jump threading. Where range analysis knows, on one path out of a statement, which way the next `if` will go,
 * that side of the `if` moves onto the path. That removes the flags that inlined functions return.
 */
import { isSmall } from "../analysis/cost.ts";
import type { Bounds } from "../analysis/interval-flow.ts";
import type { Body, Label, Program, Statement, StatementOf } from "../program.ts";
import { areSame, functionsOf, mapBodies, mapStatements } from "../walk.ts";
import { type Findings, findRanges } from "./infer-ranges.ts";
import { changeBodies } from "./rewrite.ts";
import { endsInJump } from "./simplify-exits.ts";
import { isJump } from "./simplify-statements.ts";

/** The largest side that is copied, and the most paths that it is copied to. */
const SMALL_SIDE = 4;
const MOST_COPIES = 4;
const MOST_DEPTH = 30;

interface Path {
  readonly state: Bounds | undefined;
  /** Inside a loop, or deep down: no place for a large side. */
  readonly remote: boolean;
}

/** Gives the statements to put on the path. */
type Visit = (path: Path) => Body;

export function inferRangesAndThread(program: Program): boolean {
  const findings = findRanges(program);
  const threader = new Threader(findings);
  return changeBodies(functionsOf(program), ({ body }) => threader.body(body)) || findings.changed;
}

class Threader {
  constructor(private readonly findings: Findings) {}

  body(body: Body): Body {
    const done: Statement[] = [];
    for (const original of body) {
      const statement = this.inherit(
        original,
        mapBodies(original, (inner) => this.body(inner)),
      );
      const last = done.at(-1);
      const threaded = statement.kind === "if" && last && hasPaths(last) && this.thread(last, statement);
      if (threaded) done.splice(-1, 1, ...threaded);
      else done.push(statement);
    }
    return areSame(done, body) ? body : done;
  }

  private thread(first: Statement, test: StatementOf<"if">): Body | undefined {
    const paths: (Path & { side: Body | undefined })[] = [];
    this.pathsOut([first], undefined, 0, (path) => {
      const truth = path.state && this.findings.decide(test.condition, path.state);
      paths.push({ ...path, side: truth === undefined ? undefined : truth ? test.yes : test.no });
      return [];
    });
    const fits = (side: Body): boolean => {
      const users = paths.filter((path) => path.side === side);
      if (side.length === 0 || (users.length <= MOST_COPIES && isSmall(side, SMALL_SIDE))) return true;
      return users.length <= 1 && !users[0]?.remote;
    };
    const whole = paths.every((path) => path.side) && fits(test.yes) && fits(test.no);
    const leaps = (side: Body): boolean => isSmall(side, SMALL_SIDE) && endsInJump(side) && fits(side);
    const moving = whole ? [test.yes, test.no] : [test.yes, test.no].filter(leaps);
    if (!paths.some(({ side }) => side && moving.includes(side))) return undefined;
    let next = 0;
    const rebuilt = this.pathsOut([first], undefined, 0, () => {
      const { side } = paths[next++];
      if (!side || !moving.includes(side)) return [];
      return isSmall(side, SMALL_SIDE) ? side.map((statement) => ({ ...statement })) : side;
    });
    return whole ? rebuilt : [...rebuilt, test];
  }

  /** Visits each path to the body's end. `start` is what holds at its start. */
  private pathsOut(body: Body, start: Bounds | undefined, depth: number, visit: Visit): Body {
    const last = body.at(-1);
    if (last && isJump(last)) return body;
    if (!last || !hasPaths(last) || depth > MOST_DEPTH) {
      const added = visit({
        state: last ? this.findings.after.get(last) : start,
        remote: depth > MOST_DEPTH,
      });
      return added.length === 0 ? body : [...body, ...added];
    }
    let rebuilt: Statement;
    if (last.kind === "if") {
      const sides = this.findings.sides.get(last);
      const yes = this.pathsOut(last.yes, sides?.yes, depth + 1, visit);
      const no = this.pathsOut(last.no, sides?.no, depth + 1, visit);
      rebuilt = yes === last.yes && no === last.no ? last : { ...last, yes, no };
    } else {
      // Code added at a block's end cannot exit that block, so its exits can be visited afterwards.
      let inner = last.kind === "block" ? this.pathsOut(last.body, undefined, depth + 1, visit) : last.body;
      inner = this.exitsOf(inner, last.label, last.kind === "loop", depth + 1, visit);
      rebuilt = inner === last.body ? last : { ...last, body: inner };
    }
    return rebuilt === last ? body : [...body.slice(0, -1), this.inherit(last, rebuilt)];
  }

  private exitsOf(body: Body, label: Label, inLoop: boolean, depth: number, visit: Visit): Body {
    return mapStatements(body, (statement) => {
      if (statement.kind !== "exit") {
        const repeats = inLoop || statement.kind === "loop" || statement.kind === "each";
        const rebuilt = mapBodies(statement, (inner) =>
          this.exitsOf(inner, label, repeats, depth + 1, visit),
        );
        return this.inherit(statement, rebuilt);
      }
      if (statement.label !== label) return statement;
      const added = visit({
        state: this.findings.after.get(statement),
        remote: inLoop || depth > MOST_DEPTH,
      });
      return added.length === 0 ? statement : [...added, { ...statement }];
    });
  }

  /** Copies what is known at the start of each side to a rebuilt `if`. What was known after it may have changed. */
  private inherit(old: Statement, rebuilt: Statement): Statement {
    const sides = this.findings.sides.get(old);
    if (sides) this.findings.sides.set(rebuilt, sides);
    return rebuilt;
  }
}

function hasPaths(statement: Statement): statement is StatementOf<"if" | "block" | "loop"> {
  return statement.kind === "if" || statement.kind === "block" || statement.kind === "loop";
}
