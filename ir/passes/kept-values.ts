/** The second half of `reuse-values.ts`: gives a cell to each value that turned out to be wanted again. */
import { binary, rangeOf, toExpr } from "../expr.ts";
import type { Body, Cell, Expr, Position, Statement } from "../program.ts";
import { mapBodies, mapExprs, mapOperands, mapStatements } from "../walk.ts";
import { withRange } from "./rewrite.ts";

/** Where a value is first computed. A division's site serves both `/` and `%`. */
export interface Site {
  readonly expr: Expr;
  /** The cells that hold it, by operator. */
  readonly cells: Map<string, Cell>;
  readonly wanted: Set<string>;
}

export class KeptValues {
  /** The keys are fresh copies of nodes, so that each stands in just one place of the program. */
  private readonly sites = new Map<Expr, Site>();
  private readonly uses = new Map<Expr, Site>();

  offer(expr: Expr): Site {
    const site = { expr: { ...expr }, cells: new Map(), wanted: new Set<string>() };
    this.sites.set(site.expr, site);
    return site;
  }

  use(site: Site, expr: Expr): Expr {
    const node = { ...expr };
    site.wanted.add(roleOf(site, expr));
    this.uses.set(node, site);
    return node;
  }

  /** A site that has since been dropped gets no cell, and its uses compute the value themselves. */
  materialize(body: Body): Body {
    if (this.uses.size === 0) return body;
    return mapStatements(body, (original) => {
      const before: Statement[] = [];
      const statement = mapExprs(original, (expr) => this.replaced(expr, before, original.at));
      return [...before, mapBodies(statement, (inner) => this.materialize(inner))];
    });
  }

  private replaced(original: Expr, before: Statement[], at: Position): Expr {
    const used = this.uses.get(original);
    const held = used?.cells.get(roleOf(used, original));
    if (held) return withRange(toExpr(held), rangeOf(original));
    const site = this.sites.get(original);
    const expr = mapOperands(original, (operand) => this.replaced(operand, before, at));
    if (!site || site.wanted.size === 0) return expr;
    const keep = (role: string, name: string, value: Expr): Cell => {
      const cell = { name, range: rangeOf(value), global: false };
      site.cells.set(role, cell);
      return cell;
    };
    const cell = keep(SAME, expr.kind === "binary" || expr.kind === "unary" ? expr.op : expr.kind, expr);
    if (expr.kind === "binary" && site.wanted.has(OTHER)) {
      const { op, left, right } = expr;
      const otherOp = op === "div" ? "rem" : "div";
      const other = keep(OTHER, otherOp, { ...binary(otherOp, left, right), exact: expr.exact });
      const [quotient, remainder] = op === "div" ? [cell, other] : [other, cell];
      before.push({ kind: "divmod", quotient, remainder, left, right, at });
    } else before.push({ kind: "set", cell, value: expr, at });
    return toExpr(cell);
  }
}

const SAME = "same";
const OTHER = "other";

function roleOf({ expr: first }: Site, expr: Expr): string {
  if (first.kind !== "binary" || expr.kind !== "binary") return SAME;
  const ops = [first.op, expr.op];
  return ops.includes("div") && ops.includes("rem") ? OTHER : SAME;
}
