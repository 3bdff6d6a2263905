/** The reference evaluator alone, where there is no machine to step. A step goes to the next stop. */
import { endingOf } from "../../../../runtime/run.ts";
import { failureAt } from "../../../api/faults.ts";
import type { Lowered } from "../../../api/source.ts";
import type { Reporting } from "../debug/instrument.ts";
import { type Arrival, SourceRun } from "../debug/source-run.ts";
import type { Frame, Job } from "../protocol.ts";
import { runOptionsOf } from "./run.ts";
import { Printed, type Walk } from "./walk.ts";

/** A step ends after this many statements of IR, since a loop may have no stop in it. */
const LONGEST_STEP = 100_000;

export class SourceWalk implements Walk {
  ending?: Frame["ending"];
  readonly lines: readonly number[];
  private readonly run: SourceRun;
  private readonly printed = new Printed();
  private steps = 0;

  constructor(
    private readonly job: Job,
    private readonly lowered: Lowered,
    private readonly reporting: Reporting,
  ) {
    this.lines = reporting.lines;
    this.run = new SourceRun(reporting, {
      ...runOptionsOf(job),
      onOutput: (bytes) => this.printed.add(bytes),
    });
  }

  step(): Arrival | undefined {
    const { run } = this;
    let left = LONGEST_STEP;
    this.steps++;
    try {
      run.advance(() => left-- > 0);
      if (run.ending)
        this.ending = run.ending === "ok" ? { verdict: "ok" } : failureAt(this.lowered, run.ending);
    } catch (thrown) {
      this.ending = endingOf(thrown, new Uint8Array(0));
    }
    return run.takeArrival();
  }

  back(): Walk {
    const walk = new SourceWalk(this.job, this.lowered, this.reporting);
    while (walk.steps < this.steps - 1) walk.step();
    return walk;
  }

  async frame(): Promise<Frame> {
    const { run, steps, ending } = this;
    const line = ending && !ending.error ? 0 : (ending?.error?.line ?? run.stop?.line ?? 0);
    return { steps, line, ending, printed: this.printed.text, snapshot: run.inspect() };
  }
}
