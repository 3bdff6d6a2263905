/**
 * Where range analysis knows, on a way out of one statement, how the `if` after it will go, the chosen side
 * moves there. That does away with the flags that inlined functions return.
 */
import { isSmall } from "../analysis/cost.ts";
import type { Bounds } from "../analysis/interval-flow.ts";
import type { Body, Label, Program, Statement, StatementOf } from "../program.ts";
import { areSame, functionsOf, mapBodies, mapStatements } from "../walk.ts";
import { type Findings, findRanges } from "./infer-ranges.ts";
import { changeBodies } from "./rewrite.ts";
import { endsInJump } from "./simplify-exits.ts";
import { isJump } from "./simplify-statements.ts";

/** The largest side that is copied, and the most ways that it is copied to. */
const SMALL_SIDE = 4;
const MOST_COPIES = 4;
const MOST_DEPTH = 30;

interface Way {
  readonly state: Bounds | undefined;
  /** Inside a loop, or deep down: no place for a large side. */
  readonly remote: boolean;
}

/** Gives the statements to put on the way. */
type Visit = (way: Way) => Body;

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
      const threaded = statement.kind === "if" && last && hasWays(last) && this.thread(last, statement);
      if (threaded) done.splice(-1, 1, ...threaded);
      else done.push(statement);
    }
    return areSame(done, body) ? body : done;
  }

  private thread(first: Statement, test: StatementOf<"if">): Body | undefined {
    const ways: (Way & { side: Body | undefined })[] = [];
    this.waysOut([first], undefined, 0, (way) => {
      const truth = way.state && this.findings.decide(test.condition, way.state);
      ways.push({ ...way, side: truth === undefined ? undefined : truth ? test.yes : test.no });
      return [];
    });
    const fits = (side: Body): boolean => {
      const users = ways.filter((way) => way.side === side);
      if (side.length === 0 || (users.length <= MOST_COPIES && isSmall(side, SMALL_SIDE))) return true;
      return users.length <= 1 && !users[0]?.remote;
    };
    const whole = ways.every((way) => way.side) && fits(test.yes) && fits(test.no);
    const leaps = (side: Body): boolean => isSmall(side, SMALL_SIDE) && endsInJump(side) && fits(side);
    const moving = whole ? [test.yes, test.no] : [test.yes, test.no].filter(leaps);
    if (!ways.some(({ side }) => side && moving.includes(side))) return undefined;
    let next = 0;
    const rebuilt = this.waysOut([first], undefined, 0, () => {
      const { side } = ways[next++];
      if (!side || !moving.includes(side)) return [];
      return isSmall(side, SMALL_SIDE) ? side.map((statement) => ({ ...statement })) : side;
    });
    return whole ? rebuilt : [...rebuilt, test];
  }

  /** Visits each way to the body's end. `start` is what holds at its start. */
  private waysOut(body: Body, start: Bounds | undefined, depth: number, visit: Visit): Body {
    const last = body.at(-1);
    if (last && isJump(last)) return body;
    if (!last || !hasWays(last) || depth > MOST_DEPTH) {
      const added = visit({
        state: last ? this.findings.after.get(last) : start,
        remote: depth > MOST_DEPTH,
      });
      return added.length === 0 ? body : [...body, ...added];
    }
    let rebuilt: Statement;
    if (last.kind === "if") {
      const sides = this.findings.sides.get(last);
      const yes = this.waysOut(last.yes, sides?.yes, depth + 1, visit);
      const no = this.waysOut(last.no, sides?.no, depth + 1, visit);
      rebuilt = yes === last.yes && no === last.no ? last : { ...last, yes, no };
    } else {
      // What is put at the end of a block leaves no label of the block, so the exits can come second.
      let inner = last.kind === "block" ? this.waysOut(last.body, undefined, depth + 1, visit) : last.body;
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

  /** A rebuilt `if` starts its sides as it did, but what held after it may no longer hold. */
  private inherit(old: Statement, rebuilt: Statement): Statement {
    const sides = this.findings.sides.get(old);
    if (sides) this.findings.sides.set(rebuilt, sides);
    return rebuilt;
  }
}

function hasWays(statement: Statement): statement is StatementOf<"if" | "block" | "loop"> {
  return statement.kind === "if" || statement.kind === "block" || statement.kind === "loop";
}
