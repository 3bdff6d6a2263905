/** Writes bodies: branches, blocks, loops and calls. It tells the machine what is live at each statement. */
import type { Liveness } from "../../ir/analysis/liveness.ts";
import type { VariableSet } from "../../ir/analysis/variables.ts";
import { obtain } from "../../ir/obtain.ts";
import type { ArrayVar, Body, Cell, Label, Statement, StatementOf } from "../../ir/program.ts";
import { calleesIn, cellsIn, cellsSetBy, exprsOf, walkExpr } from "../../ir/walk.ts";
import { Cursor, type SlotPairs } from "./arrays/cursor.ts";
import type { Rows } from "./arrays/rows.ts";
import type { Elements } from "./arrays/walk.ts";
import { condition } from "./conditions.ts";
import { Expressions } from "./expressions.ts";
import type { Path } from "./flow/flow.ts";
import { Machine } from "./flow/machine.ts";
import type { Functions } from "./functions.ts";
import type { CursorLoops, Loop } from "./lowering/cursor-loops.ts";
import { wholeRowOperation } from "./lowering/each.ts";
import type { Frequencies } from "./lowering/frequencies.ts";
import { type Surroundings, writeStatement } from "./statements.ts";
import { newSlot, type Slot } from "./tape/code.ts";
import type { Verbatim } from "./verbatim.ts";

/** What is known of the whole program. */
export interface Plan extends Surroundings {
  readonly liveness: Liveness;
  readonly frequencies: Frequencies;
  readonly rows: Rows;
  readonly cursorLoops: CursorLoops;
  readonly ported: Verbatim["ported"];
  readonly functions: Functions;
}

export class Control {
  private readonly m: Machine;
  private walkDepth = 0;
  private readonly exits = new Map<Label, Path[]>();

  constructor(
    private readonly x: Expressions,
    private readonly plan: Plan,
  ) {
    this.m = x.m;
  }

  body(body: Body): void {
    for (const statement of body) {
      if (!this.m.flow.reachable) return;
      this.moveTo(statement);
      this.statement(statement);
    }
  }

  private moveTo(statement: Statement): void {
    const { writer } = this.m;
    writer.at = statement.at;
    writer.weight = this.plan.frequencies.get(statement) ?? 1;
  }

  private statement(statement: Statement): void {
    const { m, plan } = this;
    const { flow } = m;
    switch (statement.kind) {
      case "if":
        return this.branch(statement);
      case "block":
        return this.labelled(statement.label, () => this.body(statement.body));
      case "loop":
      case "each":
        if (plan.cursorLoops.has(statement.label)) return this.cursorLoop(statement);
        return statement.kind === "each" ? this.each(statement) : this.loop(statement);
      case "exit":
        return void this.exits.get(statement.label)?.push(...flow.leave());
      case "halt":
        return flow.halt();
      case "fault":
        return flow.fault(statement.fault);
      case "call":
        return m.writer.doing("call", () => plan.functions.call(statement));
    }
    const after = plan.liveness.after(statement);
    const set = cellsSetBy(statement);
    this.begin(statement, (cell) => after.has(cell) && !set.includes(cell));
    writeStatement(this.x, plan, statement, (cell) => after.has(cell));
  }

  private begin(statement: Statement, survives: (cell: Cell) => boolean): void {
    const operands: Cell[] = [];
    for (const expr of exprsOf(statement))
      walkExpr(expr, (part) => part.kind === "cell" && operands.push(part.cell));
    this.m.begin(this.m.allocated(this.plan.liveness.before(statement)), operands, survives);
  }

  private branch(statement: StatementOf<"if">): void {
    const { yes, no } = statement;
    const { liveness } = this.plan;
    if (yes.length === 0 && no.length === 0) return;
    const starts = [yes, no].map((body) => (body[0] ? liveness.before(body[0]) : liveness.after(statement)));
    this.begin(statement, (cell) => starts.some((live) => live.has(cell)));
    this.m.flow.branch(
      this.m.writer.doing(yes[0]?.kind === "fault" ? "check" : "compare", () =>
        condition(this.x, statement.condition),
      ),
      () => this.body(yes),
      () => this.body(no),
    );
  }

  /** Afterwards, the current paths are those that `write` left and those that exit to the label. */
  private labelled(label: Label, write: (exits: Path[]) => void): void {
    const exits: Path[] = [];
    this.exits.set(label, exits);
    write(exits);
    this.m.flow.paths = [...exits, ...this.m.flow.paths];
  }

  private loop(loop: Loop, elements?: Elements): void {
    const { m, plan } = this;
    const live = m.allocated(this.atIteration(loop));
    this.labelled(loop.label, (exits) => {
      const iteration = (): void => {
        m.begin(live, [], () => true);
        if (elements && loop.kind === "each") {
          const { value, ended } = m.writer.doing("load", () => elements.next(m.storage.slotOf(loop.cell)));
          exits.push(...ended);
          if (plan.liveness.atHead(loop).has(loop.cell)) this.x.assign(loop.cell, value);
        }
        this.body(loop.body);
        m.writer.at = loop.at;
        m.storage.keepOnly(live);
      };
      m.storage.keepOnly(live);
      if (calleesIn(loop.body).length > 0) plan.functions.loop(live, iteration);
      else m.flow.loop(m.atRest(live), iteration);
    });
  }

  /** What is live where an iteration begins. For `each`, that is before it has looked for an element. */
  private atIteration(loop: Loop): VariableSet {
    const { liveness } = this.plan;
    const head = liveness.atHead(loop);
    return loop.kind === "each" ? head.without(loop.cell).union(liveness.after(loop)) : head;
  }

  private each(each: StatementOf<"each">): void {
    const { m, plan } = this;
    const operation = wholeRowOperation(each);
    m.storage.keepOnly(m.allocated(operation ? plan.liveness.after(each) : this.atIteration(each)));
    if (typeof operation === "object")
      m.writer.doing("whole array", () => plan.access.copy(each.array, operation.copyTo));
    else if (operation === "print") m.writer.doing("print", () => plan.access.print(each.array));
    else {
      this.loop(each, plan.access.walk(each.array, this.walkDepth++));
      this.walkDepth--;
    }
  }

  /** To the code around it, a cursor loop is one straight piece. */
  private cursorLoop(loop: Loop): void {
    const { m, plan } = this;
    const { writer } = m;
    const [before, after] = [this.atIteration(loop), plan.liveness.after(loop)];
    m.storage.keepOnly(m.allocated(before));
    const away = new Machine(writer, { ...m.storage.space, host: plan.rows.carrier }, m.code.ops, m.compact);
    const base = plan.rows.of(plan.cursorLoops.get(loop.label) as ArrayVar);
    const ported = plan.ported.get(loop.label);
    const port = ported && { ...newSlot("cell", away.storage.space), pin: base.slot };
    const standIns = mirrorSlots(
      m,
      away,
      [...cellsIn([loop])].filter((cell) => !ported?.includes(cell)),
    );
    if (port) for (const cell of ported) away.storage.assign(cell, port);
    const pairsOf = (live: VariableSet): SlotPairs =>
      [...new Set(away.allocated(live).map((cell) => m.storage.slotOf(cell)))].map((slot) => [
        slot,
        standIns.get(slot) as Slot,
      ]);
    const [entering, leaving] = [pairsOf(before), pairsOf(after)];
    for (const [slot] of leaving) if (!entering.some(([other]) => other === slot)) m.clear(slot);

    const cursor = new Cursor(away, plan.rows, base, port);
    writer.doing("cursor", () => cursor.enter(m, entering, loop.kind === "each" ? "start" : "end"));
    away.storage.keepOnly(away.allocated(before));
    new Control(new Expressions(away, this.x.representation, cursor), plan).loop(loop, cursor);
    if (!away.flow.reachable) return void m.flow.leave();
    this.moveTo(loop);
    away.storage.keepOnly(away.allocated(after));
    writer.doing("cursor", () => cursor.leave(m, leaving));
  }
}

/** Gives the variables slots in a cursor's space, shared as their own are. It maps the one to the other. */
function mirrorSlots(home: Machine, away: Machine, cells: readonly Cell[]): Map<Slot, Slot> {
  const standIns = new Map<Slot, Slot>();
  for (const cell of cells) {
    const slot = home.storage.slotOf(cell);
    const standIn = obtain(standIns, slot, () =>
      away.storage.allocate(slot.kind === "lane" ? "lane" : "cell", []),
    );
    standIn.lookahead = slot.lookahead;
    away.storage.assign(cell, standIn);
  }
  away.storage.enterFunction(cells);
  return standIns;
}
