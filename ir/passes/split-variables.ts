/**
 * Live range splitting. A web is a set of writes and the reads that they reach. Each web of a variable gets a
 * variable of its own, and so its own range, and more cells are then set only once. It takes locals, and the arrays
 * that only `main` names.
 *
 * It walks backward. A read starts a web or joins the open one, a write closes it, and webs that are open on both
 * sides of a branch are one.
 */
import { DisjointSets } from "../analysis/disjoint-sets.ts";
import { PersistentMap } from "../analysis/persistent-map.ts";
import { forEachRead, isCell, isLocal, replacesArray, type Variable } from "../analysis/variables.ts";
import { obtain } from "../obtain.ts";
import type { ArrayVar, Body, Func, Label, Program, Statement } from "../program.ts";
import { replaced } from "../rename.ts";
import {
  arraysIn,
  cellsSetBy,
  functionsOf,
  mapBodies,
  mapExprs,
  mapStatements,
  rewriteExpr,
  walkBody,
} from "../walk.ts";
import { changeBodies } from "./rewrite.ts";

type Web = object;
type Open = PersistentMap<Variable, Web>;

const NONE_OPEN: Open = new PersistentMap();

export function splitVariables(program: Program): boolean {
  const functions = functionsOf(program);
  const shared = new Set<ArrayVar>();
  for (const func of functions) if (func !== program.main) arraysIn(func.body, shared);
  return changeBodies(functions, (func) => {
    const starts = new Set<Variable>(func.params);
    const candidates = new Set<Variable>();
    walkBody(func.body, (statement) => {
      for (const variable of replacedBy(statement)) {
        const own = isCell(variable) ? isLocal(variable) : !shared.has(variable);
        if (own) (starts.has(variable) ? candidates : starts).add(variable);
      }
    });
    return candidates.size > 0 ? new Splitter(candidates).split(func) : func.body;
  });
}

function replacedBy(statement: Statement): readonly Variable[] {
  return "array" in statement && replacesArray(statement) ? [statement.array] : cellsSetBy(statement);
}

class Splitter {
  private readonly webs = new DisjointSets<Web>();
  private readonly atExit = new Map<Label, Open>();
  private readonly reading = new Map<Statement, Open>();
  private readonly writing = new Map<Statement, Open>();
  private readonly names = new Map<Web, Variable>();
  private readonly taken = new Set<Variable>();

  constructor(private readonly candidates: ReadonlySet<Variable>) {}

  split(func: Func): Body {
    const entry = this.flow(func.body, NONE_OPEN, true);
    for (const param of func.params) this.nameIn(entry, param);
    return this.renamed(func.body);
  }

  private flow(body: Body, after: Open, record: boolean): Open {
    let open = after;
    const read = (variable: Variable): void => {
      if (this.candidates.has(variable) && !open.has(variable)) open = open.with(variable, {});
    };
    for (let index = body.length - 1; index >= 0; index--) {
      const statement = body[index];
      open = this.through(statement, open, record);
      forEachRead(statement, read);
      if (record) this.reading.set(statement, open);
    }
    return open;
  }

  private through(statement: Statement, after: Open, record: boolean): Open {
    switch (statement.kind) {
      case "if":
        return this.join(this.flow(statement.yes, after, record), this.flow(statement.no, after, record));
      case "block":
        this.atExit.set(statement.label, after);
        return this.flow(statement.body, after, record);
      case "loop":
      case "each": {
        this.atExit.set(statement.label, after);
        let leaving = statement.kind === "each" ? after : NONE_OPEN;
        if (
          statement.kind === "each" &&
          this.candidates.has(statement.array) &&
          !after.has(statement.array)
        ) {
          leaving = leaving.with(statement.array, {});
        }
        const iterate = (end: Open, recorded: boolean): Open =>
          this.join(this.written(statement, this.flow(statement.body, end, recorded), recorded), leaving);
        const again = iterate(leaving, false);
        return record ? this.join(again, iterate(again, true)) : again;
      }
      case "exit":
        return this.atExit.get(statement.label) as Open;
      case "return":
      case "halt":
      case "fault":
        return NONE_OPEN;
      default:
        return this.written(statement, after, record);
    }
  }

  private written(statement: Statement, after: Open, record: boolean): Open {
    if (record) this.writing.set(statement, after);
    let open = after;
    for (const variable of replacedBy(statement))
      if (this.candidates.has(variable)) open = open.without(variable);
    return open;
  }

  private join(a: Open, b: Open): Open {
    return a.union(b, (mine, theirs) => {
      this.webs.unite(mine, theirs);
      return mine;
    });
  }

  /** The first web keeps the variable. A write that nothing reads is a web by itself. */
  private nameIn<Kind extends Variable>(open: Open | undefined, variable: Kind): Kind {
    if (!this.candidates.has(variable)) return variable;
    return obtain(this.names, this.webs.find(open?.get(variable) ?? {}), () => {
      if (this.taken.has(variable)) return { ...variable };
      this.taken.add(variable);
      return variable;
    }) as Kind;
  }

  private renamed(body: Body): Body {
    return mapStatements(body, (original) => {
      const [reading, writing] = [this.reading.get(original), this.writing.get(original)];
      let statement = mapExprs(original, (root) =>
        rewriteExpr(root, (expr) => {
          if (expr.kind === "cell") return replaced(expr, "cell", this.nameIn(reading, expr.cell));
          return "array" in expr ? replaced(expr, "array", this.nameIn(reading, expr.array)) : expr;
        }),
      );
      if ("array" in statement) {
        const array = this.nameIn(replacesArray(statement) ? writing : reading, statement.array);
        statement = replaced(statement, "array", array);
      }
      if (statement.kind === "divmod") {
        statement = replaced(statement, "quotient", this.nameIn(writing, statement.quotient));
        statement = replaced(statement, "remainder", this.nameIn(writing, statement.remainder));
      } else if ("cell" in statement && statement.cell) {
        statement = replaced(statement, "cell", this.nameIn(writing, statement.cell));
      }
      return mapBodies(statement, (inner) => this.renamed(inner));
    });
  }
}
