/**
 * Calls, in a program that has any. The rest of the program is then the dispatcher: a loop round two switches.
 *
 *     state[- switch (state) { … }  leaf[- switch (leaf) { … } ] ]
 *
 * A call to a function that calls no other selects it as the leaf, and the code after the call as the next state.
 * Any other function is a state, and ends with a switch on its link that has the code after each of its calls.
 */
import type { Liveness } from "../../ir/analysis/liveness.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Cell, Func, StatementOf } from "../../ir/program.ts";
import type { Content } from "./flow/contents.ts";
import type { Machine } from "./flow/machine.ts";
import { type Case, SWITCH_RADIX, Switch, writeSwitch } from "./flow/switch.ts";
import type { Linkage } from "./lowering/calls.ts";
import { type Op, type Slot, spot } from "./tape/code.ts";

export class Functions {
  private readonly leaves: Switch;
  private readonly entries = new Map<Func, Case>();
  /** The code after each call of a function that has a link, by the number of the call. */
  private readonly continuations = new Map<Func, Op[][]>();

  constructor(
    private readonly m: Machine,
    private readonly liveness: Liveness,
    private readonly linkage: Linkage,
  ) {
    this.leaves = new Switch(m.storage.space);
  }

  /** Writes a function, whose statements `body` writes. */
  define(func: Func, body: () => void): void {
    const { m, liveness } = this;
    const { flow } = m;
    const link = this.linkage.links.get(func);
    flow.paths = [flow.start(this.entryOf(func).ops, m.atRest(m.allocated(liveness.atEntry(func))))];
    flow.hasSelected = !link;
    body();
    if (!flow.reachable) return;
    m.writer.doing("call", () => {
      this.prepareToJump([...this.liveAtReturn(func), ...(link ?? [])]);
      const digits = (link ?? []).map((cell) => spot(m.storage.slotOf(cell)));
      if (link) writeSwitch(flow.code, digits, SWITCH_RADIX, this.continuationsOf(func));
    });
    flow.leave();
  }

  call(call: StatementOf<"call">): void {
    const { m, liveness } = this;
    const { flow } = m;
    const { callee } = call;
    const { reads, writes } = liveness.calls.effectsOf(callee);
    const kept = m.allocated(liveness.after(call)).filter((cell) => !reads.has(cell) && !writes.has(cell));
    const keptContents = this.prepareToJump(m.allocated(liveness.atEntry(callee)), kept);
    const number = this.linkage.numbers.get(call);
    // The dispatcher runs a state before it runs a leaf.
    if (number === undefined) flow.enterDispatcher();
    const next = number === undefined ? flow.states.add() : undefined;
    next?.select(flow.code);
    flow.jump(this.entryOf(callee));
    const ops = next ? next.ops : this.continuationsOf(callee)[number as number];
    flow.paths = [flow.start(ops, new Map([...m.atRest(this.liveAtReturn(callee)), ...keptContents]))];
  }

  /** Writes a loop that has a call in it, and so cannot be a pair of brackets. */
  loop(live: readonly Cell[], body: () => void): void {
    const { m } = this;
    const { flow } = m;
    const head = flow.states.add();
    const jump = (): void => {
      m.storage.keepOnly(live);
      flow.joinWithinCases();
      flow.arrange(m.atRest(live));
      flow.jump(head);
    };
    jump();
    flow.paths = [flow.start(head.ops, m.atRest(live))];
    flow.loopDepth++;
    body();
    jump();
    flow.loopDepth--;
  }

  /** It must come after all other code has been written. */
  writeDispatcher(): void {
    const w = this.m.writer;
    w.doing("call", () => this.m.flow.states.write(w, () => this.leaves.write(w)));
  }

  /** Leaves `live` as the convention says, `kept` as they are, and all else at 0. It gives what `kept` hold. */
  private prepareToJump(live: readonly Cell[], kept: readonly Cell[] = []): Map<Slot, Content> {
    const { m } = this;
    m.storage.keepOnly([...live, ...kept]);
    const { contents } = m.flow.join();
    const keptContents = new Map([...m.atRest(kept).keys()].map((slot) => [slot, contents.get(slot)]));
    m.flow.arrange(new Map([...m.atRest(live), ...keptContents]));
    return keptContents;
  }

  private liveAtReturn(func: Func): Cell[] {
    const { linkChannels } = this.linkage;
    return this.m.allocated(this.liveness.atReturn(func)).filter((cell) => !linkChannels.includes(cell));
  }

  private entryOf(func: Func): Case {
    return obtain(this.entries, func, () =>
      (this.linkage.links.has(func) ? this.m.flow.states : this.leaves).add(),
    );
  }

  private continuationsOf(func: Func): Op[][] {
    return obtain(this.continuations, func, () =>
      Array.from({ length: this.liveness.calls.callCount(func) }, () => []),
    );
  }
}
