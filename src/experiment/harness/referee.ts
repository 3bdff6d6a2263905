/** Answers an agent's requests. A refusal is a `UsageError`, which says what to do instead. */
import { UsageError } from "../../support/errors.ts";
import { counted } from "../../support/format.ts";
import type { Attempt } from "./progress.ts";
import type { ActionReply, ProblemReport, ReplyOf, RequestOf, Standing } from "./protocol.ts";
import type { SessionRecord } from "./record.ts";
import type { TestOutcome } from "./results.ts";
import { signsInSubmission } from "./signs.ts";

const LOCAL_OUTPUT_BYTES = 1 << 16;

export class Referee {
  constructor(private readonly record: SessionRecord) {}

  fetch(): ReplyOf<"fetch"> {
    const { progress, state } = this.record;
    // In the study, to fetch again is to move on.
    if (state.protocol === "study" && progress.available?.fetched)
      this.record.note("skipped", progress.available);
    const attempt = progress.available;
    if (!attempt) return { ...this.standing(), problem: null };
    if (!attempt.fetched) this.record.note("fetched", attempt);
    const { title, difficulty, description } = state.problems[attempt.index];
    const problem = { ...this.report(attempt), number: attempt.index + 1, title, difficulty, description };
    return { ...this.standing(), problem };
  }

  status(): ReplyOf<"status"> {
    const { attempts, current } = this.record.progress;
    const problems = attempts.slice(0, current.index + 1).map((attempt) => this.report(attempt));
    return { ...this.standing(), problems };
  }

  /** Skipping a closed problem changes nothing, so a repeated request cannot cost the next one. */
  skip({ problem }: RequestOf<"skip">): ReplyOf<"skip"> {
    const attempt = this.named(problem);
    if (attempt === this.record.progress.available) this.record.note("skipped", attempt);
    return this.reply(attempt);
  }

  count({ runs }: RequestOf<"count">): ReplyOf<"count"> {
    const { progress, state } = this.record;
    const attempt = progress.current;
    if (this.record.takeRuns(runs)) return this.reply(attempt);
    const left = progress.runsLeft(attempt);
    const has = left > 0 ? counted(left, "local run") : "no local runs";
    const need = left > 0 ? `, and this needs ${runs}` : "";
    throw new UsageError(`${attempt.id} has ${has} left, of the ${state.maxRuns} for each problem${need}`);
  }

  async run({ program, input }: RequestOf<"run">): Promise<ReplyOf<"run">> {
    const { state, runProgram } = this.record;
    const reply = this.count({ runs: 1 });
    const { verdict, output, steps, exitCode, error } = await runProgram({
      program: Buffer.from(program, "base64"),
      input: Buffer.from(input, "base64"),
      language: state.language,
      dialect: state.dialect,
      limits: { seconds: state.testSeconds, outputBytes: LOCAL_OUTPUT_BYTES + 4 * input.length },
    });
    const encoded = Buffer.from(output).toString("base64");
    return {
      ...reply,
      verdict,
      output: encoded,
      steps,
      exitCode,
      error,
      ...(state.protocol === "study" && { quoted: true }),
    };
  }

  async submit({ problem, program, key }: RequestOf<"submit">): Promise<ReplyOf<"submit">> {
    const { progress, state } = this.record;
    const attempt = this.named(problem);
    const submission = () => attempt.submissions.find((earlier) => earlier.key === key);
    if (!submission()) {
      if (attempt !== progress.available) this.record.note("refused", attempt);
      else this.record.add({ type: "submitted", problem: attempt.id, key, programBase64: program });
      this.record.flag(() => signsInSubmission(attempt.id, Buffer.from(program, "base64")));
      await this.record.settle();
    }
    const outcomes = submission()?.outcomes;
    if (!outcomes) throw this.closed(attempt);
    const passed = outcomes.filter((outcome) => outcome === "passed").length;
    return {
      ...this.reply(attempt),
      passed,
      tests: outcomes.length,
      ...(state.protocol === "study" && { verdicts: outcomes.map(verdictOf) }),
    };
  }

  /** A problem that was reached or opens next; by default the current one. */
  private named(id: string | undefined): Attempt {
    const { progress } = this.record;
    const { current, available } = progress;
    const attempt = id === undefined ? current : progress.find(id);
    if (attempt && (attempt.index <= current.index || attempt === available)) return attempt;
    const fault = attempt ? `${attempt.id} is not open yet` : `there is no problem ${JSON.stringify(id)}`;
    throw new UsageError(`${fault}; the current problem is ${current.id}`);
  }

  private closed(attempt: Attempt): UsageError {
    const { progress, state } = this.record;
    let reason = attempt.skipped
      ? "was skipped"
      : `has had its ${counted(state.maxSubmissions, "submission")}`;
    if (progress.statusOf(attempt) === "solved") reason = "is solved already";
    const next = progress.available ? "fetch the problem to work on" : "no problem is left";
    return new UsageError(`${attempt.id} ${reason}, and there is no going back; ${next}`);
  }

  private reply(attempt: Attempt): ActionReply {
    return { ...this.standing(), problem: this.report(attempt) };
  }

  private standing(): Standing {
    const { progress, state } = this.record;
    const solved = progress.attempts.filter((attempt) => progress.statusOf(attempt) === "solved").length;
    return { language: state.language, solved, total: state.problems.length, finished: !progress.available };
  }

  private report(attempt: Attempt): ProblemReport {
    const { progress, state } = this.record;
    const status = progress.statusOf(attempt);
    return {
      id: attempt.id,
      status,
      submissions: attempt.submissions.length,
      submissionsLeft: status === "open" ? state.maxSubmissions - attempt.submissions.length : 0,
      localRuns: attempt.runs,
      ...(state.maxRuns !== undefined && { localRunsLeft: progress.runsLeft(attempt) }),
    };
  }
}

function verdictOf(outcome: TestOutcome): "pass" | "wrong answer" | "runtime error" {
  if (outcome === "passed") return "pass";
  return outcome === "wrong_output" ? "wrong answer" : "runtime error";
}
