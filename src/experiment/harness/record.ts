/** A session as its folder has it: settings, and the progress that its journal adds up to. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { judge, limitsFor } from "../../api/judge.ts";
import { Journal } from "./journal.ts";
import { type Attempt, Progress, type SessionEvent } from "./progress.ts";
import type { TestOutcome } from "./results.ts";
import type { RunProgram } from "./run-program.ts";
import { JOURNAL_FILE, readState, type State } from "./state.ts";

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
    const ids = this.state.problems.map(({ id }) => id);
    this.progress = new Progress(ids, this.state.maxRuns);
    this.journal = new Journal(join(folder, JOURNAL_FILE));
    this.catchUp();
  }

  /** Whether the event took effect is for the replay to say. */
  add(event: SessionEvent): void {
    this.journal.append(event);
    this.catchUp();
  }

  /** Adds an event that has no details, and gives its key. */
  note(type: "fetched" | "skipped" | "ran" | "refused", { id }: Attempt): string {
    const key = randomUUID();
    this.add({ type, problem: id, key });
    return key;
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
    const { language, dialect, testSeconds, problems } = this.state;
    const outcomes: TestOutcome[] = [];
    for (const test of problems[index].cases) {
      const limits = limitsFor(test, { seconds: testSeconds });
      // A program that brings down its thread must not stay ungraded for ever.
      const result = await this.runProgram({ program, language, dialect, input: test.input, limits }).catch(
        () => undefined,
      );
      if (!result) outcomes.push("internal_error");
      else if (result.verdict !== "ok") outcomes.push(result.verdict);
      else outcomes.push(judge(test, result).passed ? "passed" : "wrong_output");
    }
    return outcomes;
  }
}
