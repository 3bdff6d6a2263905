/** Turns each `fault` into its message and a `halt`. All the faults of one kind in a function share one exit. */
import { statementCost } from "../analysis/cost.ts";
import { Builder } from "../builder.ts";
import { obtain } from "../obtain.ts";
import { FAULT_PREFIX, type FaultKind, faultMessage } from "../ops.ts";
import { Definitions } from "../primitives/definitions.ts";
import type { Func, Label, Position, Program } from "../program.ts";
import type { TargetTraits } from "../target-traits.ts";
import { functionsOf, rewriteBody } from "../walk.ts";

type Handlers = Map<FaultKind, { label: Label; at: Position }>;

export function reportFaults(program: Program, { target }: { target: TargetTraits }): boolean {
  if (target.native.has("fault")) return false;
  const handlers = new Map(functionsOf(program).map((func) => [func, exitToHandlers(func)]));
  const kinds = [...handlers.values()].flatMap((each) => [...each.keys()]);
  const definitions = new Definitions();
  /** Writes the code, or a call of it if its uses are enough to pay for that. */
  const share = (b: Builder, name: string, uses: number, build: (b: Builder) => void): void => {
    const code = b.capture(() => build(b));
    const cost = code.reduce((sum, statement) => sum + statementCost(statement, target), 0);
    if ((uses - 1) * cost > uses * target.callCost) definitions.call(b, { name, build });
    else b.append(code);
  };
  const message = (b: Builder, kind: FaultKind): void => {
    const prefix = b.capture(() =>
      share(b, "report", new Set(kinds).size, (inner) => inner.writeText(FAULT_PREFIX)),
    );
    if (prefix[0].kind === "call") b.append(prefix);
    b.writeText(faultMessage(kind).slice(prefix[0].kind === "call" ? FAULT_PREFIX.length : 0));
    b.add({ kind: "halt", failed: true });
  };
  for (const [func, own] of handlers) {
    addHandlers(func, own, (b, kind) => {
      const uses = kinds.filter((other) => other === kind).length;
      const code = b.capture(() => share(b, `report ${kind}`, uses, (inner) => message(inner, kind)));
      b.append(code);
      if (code.at(-1)?.kind !== "halt") b.add({ kind: "halt" });
    });
  }
  return kinds.length > 0;
}

function exitToHandlers(func: Func): Handlers {
  const handlers: Handlers = new Map();
  func.body = rewriteBody(func.body, (statement) => {
    if (statement.kind !== "fault") return statement;
    const { at, fault } = statement;
    return { kind: "exit", label: obtain(handlers, fault, () => ({ label: { name: fault }, at })).label, at };
  });
  return handlers;
}

/** `block done { block index { block overflow { BODY; exit done } REPORT } REPORT }` */
function addHandlers(func: Func, handlers: Handlers, report: (b: Builder, kind: FaultKind) => void): void {
  if (handlers.size === 0) return;
  const done = { name: "done" };
  const b = new Builder(func.body[func.body.length - 1].at);
  let body = [...func.body, ...b.capture(() => b.exit(done))] as Func["body"];
  for (const [kind, { label, at }] of handlers) {
    b.at = at;
    body = b.capture(() => {
      b.add({ kind: "block", label, body });
      report(b, kind);
    });
  }
  func.body = b.capture(() => b.add({ kind: "block", label: done, body }));
}
