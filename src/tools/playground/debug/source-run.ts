/** The reference evaluator, going from stop to stop. */
import { typeName } from "../../../../frontend/check/types.ts";
import { type Fault, type Stepping, startOn } from "../../../../ir/evaluate.ts";
import type { Integer } from "../../../../ir/integers.ts";
import { Session } from "../../../../runtime/session.ts";
import type { RunOptions } from "../../../../runtime/types.ts";
import { HOOKS, readValue } from "./hooks.ts";
import type { Named, Reporting, Stop } from "./instrument.ts";
import { showValue } from "./show.ts";

export interface Variable {
  readonly name: string;
  readonly type: string;
  readonly value: string;
}

/** The program as it was at a stop. */
export interface Snapshot {
  readonly line: number;
  readonly within: string;
  readonly locals: readonly Variable[];
  readonly globals: readonly Variable[];
  /** The calls that are waiting, innermost first. */
  readonly callers: readonly { readonly within: string; readonly line: number }[];
}

/** Where a run has come to. A stop further along the same line is no arrival, unless it has new variables. */
export interface Arrival {
  readonly line: number;
  /** It has come back from a call, which no breakpoint stops. */
  readonly isReturn?: boolean;
}

export class SourceRun {
  readonly session: Session;
  /** The latest. */
  stop?: Stop;
  ending?: Fault | "ok";
  private arrival?: Arrival;
  private readonly evaluator: Stepping;
  private stopsPassed = 0;
  private globalsSet = 0;
  private isAtStop = false;
  /** Present while a report is being made. */
  private reported?: Integer[];
  private snapshot?: Snapshot;

  constructor(
    private readonly reporting: Reporting,
    private readonly options: RunOptions,
  ) {
    this.session = new Session(options, 0);
    const functions = new Map<string, (args: Integer[]) => Integer>([
      [HOOKS.stop, ([id]) => this.stopAt(reporting.stops[Number(id)])],
      [HOOKS.isAsked, () => Number(this.reported !== undefined)],
      [HOOKS.report, ([number]) => this.reported?.push(number) ?? 0],
    ]);
    this.evaluator = startOn(reporting.program, Object.assign(this.session, { functions }));
  }

  /** Goes on to the next stop, for as long as `goesOn` holds, and says whether it got there. Throws at a limit. */
  advance(goesOn: () => boolean = () => true): boolean {
    this.isAtStop = false;
    while (!this.isAtStop && !this.ending && goesOn()) {
      this.ending = this.evaluator.step();
      this.session.flush();
    }
    return this.isAtStop;
  }

  /** The arrival since the last call, if there was one. */
  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival;
  }

  /** Of the latest stop. If the run has left that, as it has at a fault, another run goes there. */
  inspect(): Snapshot | undefined {
    if (!this.stop || this.snapshot) return this.snapshot;
    let run: SourceRun = this;
    if (!this.isAtStop) {
      run = new SourceRun(this.reporting, { ...this.options, onOutput() {} });
      while (run.stopsPassed < this.stopsPassed) run.advance();
    }
    this.snapshot = run.report(this.stop);
    return this.snapshot;
  }

  private stopAt(stop: Stop): Integer {
    this.isAtStop = true;
    if (this.reported) return 0;
    const { line, column, isReturn, locals } = stop;
    const before = this.stop;
    const goesAlong =
      line === before?.line &&
      (isReturn || (column > before.column && locals.length <= before.locals.length));
    if (!goesAlong) this.arrival = { line, isReturn };
    this.stop = stop;
    this.stopsPassed++;
    this.globalsSet = stop.globalsSet ?? this.globalsSet;
    this.snapshot = undefined;
    return 0;
  }

  private report({ line, within, locals }: Stop): Snapshot {
    const reported: Integer[] = [];
    this.reported = reported;
    this.advance();
    this.reported = undefined;
    const numbers = reported.values();
    const read = ({ name, type }: Named): Variable => ({
      name,
      type: typeName(type),
      value: showValue(readValue(type, numbers), type),
    });
    const { file } = this.reporting;
    return {
      line,
      within,
      locals: locals.map(read),
      globals: this.reporting.globals
        .slice(0, this.globalsSet)
        .map(read)
        .filter(({ name }) => !locals.some((local) => local.name === name)),
      callers: this.evaluator
        .sites()
        .filter((site) => site.file === file)
        .map(({ within = "", line }) => ({ within, line })),
    };
  }
}
