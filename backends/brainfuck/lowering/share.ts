/**
 * Outlines long operations that occur several times, such as a division or a load from one array, into functions.
 * A site keeps its own copy where the call would add a greater share to the program's steps than it takes off its bytes.
 */
import { Builder } from "../../../ir/builder.ts";
import { rangeOf, toExpr } from "../../../ir/expr.ts";
import { obtain } from "../../../ir/obtain.ts";
import { inPlaceOf, lowerExprs, withRange } from "../../../ir/passes/rewrite.ts";
import type { ArrayVar, Body, Cell, Expr, Func, Program, Statement } from "../../../ir/program.ts";
import { union } from "../../../ir/range.ts";
import { RoutinePlace } from "../../../ir/runtime-place.ts";
import { exprsOf, functionsOf, mapBodies, mapStatements, walkBody, walkExpr } from "../../../ir/walk.ts";
import { fitsCell } from "../numbers/representation.ts";
import { bytesOf, COPY_BYTES, SEEK_BYTES, totalsOf } from "./costs.ts";
import type { CursorLoops } from "./cursor-loops.ts";
import { wholeRowOperation } from "./each.ts";
import { estimateFrequencies, type Frequencies } from "./frequencies.ts";
import { isUnary } from "./lengths.ts";
import { accessSite, type Positions, type Site, siteOf } from "./sites.ts";
import type { Tuning } from "./tuning.ts";

/** What a call costs beside its copies, in the units of ./costs.ts. */
const CALL_BYTES = 80;

interface Routine {
  readonly site: Site;
  /** What the sites that may call it would save, less its own size. */
  saving: number;
  readonly place: RoutinePlace;
  func?: Func;
}

export function shareOperations(program: Program, cursorLoops: CursorLoops, tuning: Tuning): Positions {
  const frequencies = estimateFrequencies(program);
  const functions = functionsOf(program);
  const sharer = new Sharer(frequencies, cursorLoops, tuning);
  for (const { body } of functions) sharer.survey(body);
  sharer.pairAccesses();
  for (const func of functions) func.body = sharer.rewrite(func.body);
  sharer.define();
  return sharer.positions;
}

function nameOf({ name, array }: Site): string {
  return array ? `${name} ${array.name}` : name;
}

class Sharer {
  readonly positions: Positions = new Map();
  private readonly routines = new Map<ArrayVar | undefined, Map<string, Routine>>();
  private readonly totals: { bytes: number; steps: number };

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

  /** Gives an array's loads and stores one function, where the seek that this saves makes it worth while. */
  pairAccesses(): void {
    for (const [array, byName] of this.routines) {
      const [loads, stores] = [byName.get("load"), byName.get("store")];
      if (!array || isUnary(array) || !loads || !stores) continue;
      const saving = loads.saving + stores.saving + SEEK_BYTES;
      const isWide = [loads, stores].every(({ site }) => !fitsCell(rangeOf(site.operands[0])));
      if (!isWide || saving < this.tuning.leastSaving) continue;
      const site = accessSite(loads.site, array, this.positions, this.tuning.wraps);
      const routine = { site, saving, place: new RoutinePlace(nameOf(site)) };
      byName.set("load", routine).set("store", routine);
    }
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
    const routines = new Set([...this.routines.values()].flatMap((byName) => [...byName.values()]));
    for (const { site, func, place } of routines) {
      if (!func) continue;
      const b = new Builder(place);
      func.body = b.capture(() => {
        const result = site.build(b, func.params);
        if (result !== undefined && func.result) b.return(withRange(toExpr(result), func.result));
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
    const { routine } = found;
    const { name, array } = routine.site;
    const site =
      name === "access" && array
        ? accessSite(found.site, array, this.positions, this.tuning.wraps)
        : found.site;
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
    const cell = result && found.site.result && (target ?? b.cell(site.name, result));
    b.call(func, operands, cell);
    return { cell };
  }
}
