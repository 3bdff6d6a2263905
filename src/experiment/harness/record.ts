/** A session as its folder has it: settings, and the progress that its journal adds up to. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { limitsFor } from "../../api/judge.ts";
import { sameOutput, sameWhenStripped } from "../../support/compare.ts";
import { Journal } from "./journal.ts";
import { type Attempt, Progress, type SessionEvent } from "./progress.ts";
import type { TestOutcome } from "./results.ts";
import type { RunProgram } from "./run-program.ts";
import { JOURNAL_FILE, readState, type State } from "./state.ts";

const MAX_SIGNS = 20;

export class SessionRecord {
  readonly state: State;
  readonly progress: Progress;
  private readonly journal: Journal;

  /** Throws `UsageError`. */
  constructor(
    folder: string,
    readonly runProgram: RunProgram,
  ) {
    this.state = readState(folder);
    this.progress = new Progress(this.state);
    this.journal = new Journal(join(folder, JOURNAL_FILE));
    this.catchUp();
  }

  /** Whether the event took effect is for the replay to say. */
  add(event: SessionEvent): void {
    this.journal.append(event);
    this.catchUp();
  }

  /** Adds an event that has no details. */
  note(type: "fetched" | "skipped" | "refused", { id }: Attempt): void {
    this.add({ type, problem: id, key: randomUUID() });
  }

  /** Gives whether the cap allows so many more local runs on the current problem. */
  takeRuns(runs: number): boolean {
    const { current } = this.progress;
    const key = randomUUID();
    if (runs <= this.progress.runsLeft(current))
      this.add({ type: "counted", problem: current.id, key, runs });
    return current.granted.has(key);
  }

  /** Records signs of a generator. `look` is called only if the condition forbids one. */
  flag(look: (state: State) => readonly string[]): void {
    const { signs, current } = this.progress;
    if (this.state.condition !== "direct") return;
    for (const sign of look(this.state)) {
      if (signs.size < MAX_SIGNS && !signs.has(sign))
        this.add({ type: "flagged", problem: current.id, key: randomUUID(), sign });
    }
  }

  /** Grades every submission that has no grade yet, such as one that a kill interrupted. */
  async settle(): Promise<void> {
    this.catchUp();
    for (const { id, index, submissions } of this.progress.attempts) {
      for (const { key, programBase64 } of submissions.filter(({ outcomes }) => !outcomes)) {
        const outcomes = await this.grade(Buffer.from(programBase64, "base64"), index);
        this.add({ type: "graded", problem: id, key, outcomes });
      }
    }
  }

  private catchUp(): void {
    for (const event of this.journal.readNew()) this.progress.apply(event);
  }

  private async grade(program: Uint8Array, index: number): Promise<TestOutcome[]> {
    const { language, dialect, testSeconds, problems, protocol } = this.state;
    const isRight = protocol === "study" ? sameWhenStripped : sameOutput;
    const outcomes: TestOutcome[] = [];
    for (const test of problems[index].cases) {
      const limits = limitsFor(test, { seconds: testSeconds });
      // A program that brings down its thread must not stay ungraded for ever.
      const result = await this.runProgram({ program, language, dialect, input: test.input, limits }).catch(
        () => undefined,
      );
      if (!result) outcomes.push("internal_error");
      else if (result.verdict !== "ok") outcomes.push(result.verdict);
      else outcomes.push(isRight(test.output, result.output) ? "passed" : "wrong_output");
    }
    return outcomes;
  }
}
