/**
 * The rules of a session, as a replay of its events. An event that breaks them has no effect, so they hold
 * even if two graders wrote the journal at once.
 */
import { z } from "zod";
import type { ProblemStatus } from "./protocol.ts";
import { TEST_OUTCOMES, type TestOutcome } from "./results.ts";
import type { State } from "./state.ts";

const common = { problem: z.string(), key: z.string() };

export const eventSchema = z.discriminatedUnion("type", [
  z.object({ ...common, type: z.enum(["fetched", "skipped", "ran", "refused"]) }),
  z.object({ ...common, type: z.literal("counted"), runs: z.int().positive() }),
  z.object({ ...common, type: z.literal("flagged"), sign: z.string() }),
  z.object({ ...common, type: z.literal("submitted"), programBase64: z.string() }),
  z.object({ ...common, type: z.literal("graded"), outcomes: z.array(z.enum(TEST_OUTCOMES)) }),
]);

/** `key` tells an event from all others, except that a grade has that of its submission. */
export type SessionEvent = z.infer<typeof eventSchema>;

export interface Submission {
  readonly key: string;
  readonly programBase64: string;
  /** Absent until it is graded. */
  outcomes?: readonly TestOutcome[];
}

export interface Attempt {
  readonly id: string;
  readonly index: number;
  readonly submissions: Submission[];
  /** Its local runs, and the keys of the events that were granted them. */
  runs: number;
  readonly granted: Set<string>;
  fetched: boolean;
  refused: number;
  skipped: boolean;
}

export class Progress {
  readonly attempts: readonly Attempt[];
  /** The last problem that was reached. It stays current when it closes, until the next is fetched. */
  current: Attempt;
  /** Whether the agent has done anything at all. */
  touched = false;
  private readonly byId: ReadonlyMap<string, Attempt>;

  /** Signs of a generator, where the condition forbids one. */
  readonly signs = new Set<string>();

  constructor(private readonly rules: Pick<State, "problems" | "maxRuns" | "maxSubmissions">) {
    this.attempts = rules.problems.map(({ id }, index) => ({
      id,
      index,
      submissions: [],
      runs: 0,
      granted: new Set(),
      fetched: false,
      refused: 0,
      skipped: false,
    }));
    this.byId = new Map(this.attempts.map((attempt) => [attempt.id.toLowerCase(), attempt]));
    this.current = this.attempts[0];
  }

  find(id: string): Attempt | undefined {
    return this.byId.get(id.trim().toLowerCase());
  }

  /** The open problem, or else the one that opens next. */
  get available(): Attempt | undefined {
    return this.statusOf(this.current) === "open" ? this.current : this.attempts[this.current.index + 1];
  }

  statusOf({ index, submissions, skipped }: Attempt): ProblemStatus {
    if (index > this.current.index) return "unreached";
    if (submissions.some(({ outcomes }) => outcomes?.every((outcome) => outcome === "passed")))
      return "solved";
    if (skipped) return submissions.length > 0 ? "failed" : "skipped";
    return submissions.length < this.rules.maxSubmissions ? "open" : "failed";
  }

  runsLeft({ runs }: Attempt): number {
    return (this.rules.maxRuns ?? Number.POSITIVE_INFINITY) - runs;
  }

  apply(event: SessionEvent): void {
    const attempt = this.find(event.problem);
    if (!attempt) return;
    this.touched = true;
    const submission = attempt.submissions.find(({ key }) => key === event.key);
    if (event.type === "graded") {
      if (submission) submission.outcomes ??= event.outcomes;
    } else if (event.type === "flagged") {
      this.signs.add(event.sign);
    } else if (event.type === "ran" || event.type === "counted") {
      const runs = event.type === "counted" ? event.runs : 1;
      if (runs > this.runsLeft(attempt) || attempt.granted.has(event.key)) return;
      attempt.runs += runs;
      attempt.granted.add(event.key);
    } else if (event.type === "refused" || attempt !== this.available) {
      const isExtra = event.type === "refused" || (event.type === "submitted" && !submission);
      if (isExtra && attempt.submissions.length === this.rules.maxSubmissions) attempt.refused++;
    } else {
      this.current = attempt;
      if (event.type === "fetched") attempt.fetched = true;
      if (event.type === "skipped") attempt.skipped = true;
      if (event.type === "submitted" && !submission) {
        attempt.submissions.push({ key: event.key, programBase64: event.programBase64 });
      }
    }
  }
}
