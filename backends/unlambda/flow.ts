/** Where control can go from a statement. */
import { obtain } from "../../ir/obtain.ts";
import type { Body, Label, Statement } from "../../ir/program.ts";

export interface Flow {
  /** The next statement can follow it. */
  readonly continues: boolean;
  /** The ways out of it to anywhere else. To end the program is none, since `e` does that from any place. */
  readonly escapes: ReadonlySet<Label | "return">;
}

const NONE: Flow["escapes"] = new Set();

export class Flows {
  private readonly known = new Map<Statement, Flow>();

  /** In `main`, to return is to end the program. */
  constructor(private readonly isMain: boolean) {}

  of(statement: Statement): Flow {
    return obtain(this.known, statement, () => this.find(statement));
  }

  private ofBody(body: Body): Flow {
    const flows = body.map((statement) => this.of(statement));
    return { continues: flows.every((flow) => flow.continues), escapes: escapesOf(flows) };
  }

  private find(statement: Statement): Flow {
    switch (statement.kind) {
      case "if": {
        const flows = [this.ofBody(statement.yes), this.ofBody(statement.no)];
        return { continues: flows.some((flow) => flow.continues), escapes: escapesOf(flows) };
      }
      case "block":
      case "loop": {
        const inner = this.ofBody(statement.body);
        const escapes = new Set(inner.escapes);
        const exits = escapes.delete(statement.label);
        return { continues: exits || (statement.kind === "block" && inner.continues), escapes };
      }
      case "exit":
        return { continues: false, escapes: new Set([statement.label]) };
      case "return":
        return { continues: false, escapes: this.isMain ? NONE : new Set(["return"]) };
      default:
        return { continues: statement.kind !== "halt" && statement.kind !== "fault", escapes: NONE };
    }
  }
}

function escapesOf(flows: readonly Flow[]): Flow["escapes"] {
  return new Set(flows.flatMap((flow) => [...flow.escapes]));
}
