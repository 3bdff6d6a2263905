/**
 * A run's files. The results get a row when a problem ends. Until then each reply is kept in a journal beside
 * them, from which a later run replays the problem without asking again.
 */
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { conform } from "../../support/files/stored.ts";
import { appendLine, writeAtomically } from "../../support/files/write.ts";
import { takeLock } from "../../support/processes/lock.ts";
import { readLog } from "./log.ts";
import { type EvalRow, isEvalRow, parseEvalRow, type Reply, replySchema, type Setup } from "./results.ts";

const entrySchema = z.object({
  version: z.literal(1),
  setup: z.string(),
  problem_id: z.string(),
  step: z.string(),
  reply: replySchema,
});
type Entry = z.infer<typeof entrySchema>;

export type Finished = Pick<EvalRow, "problem_id" | "outcome" | "attempts" | "tokens" | "cost" | "error">;

export class Store {
  /** The latest row of each problem. */
  readonly finished = new Map<string, Finished>();
  private readonly journal: string;
  private readonly setupHash: string;
  private readonly entries = new Map<string, Entry>();
  private readonly release: () => void;

  /** Throws `UsageError` if the file is in use, damaged, or holds grades of another setup. */
  constructor(
    private readonly file: string,
    private readonly setup: Setup,
    notify: (message: string) => void,
  ) {
    const beside = (extension: string): string =>
      join(dirname(file), `.${basename(file, "jsonl")}${extension}`);
    this.journal = beside("journal");
    this.setupHash = sha256(JSON.stringify(factsOf(setup))).slice(0, 16);
    this.release = takeLock(beside("lock"), file);
    try {
      this.tidyResults(notify);
      for (const { value, place } of existsSync(this.journal) ? readLog(this.journal) : []) {
        if (value !== undefined) this.remember(conform(value, entrySchema, place));
      }
      this.tidyJournal();
    } catch (thrown) {
      this.release();
      throw thrown;
    }
  }

  /** The reply that an earlier run got at this step, or else that of `ask`. */
  async replay(problem: string, step: string, ask: () => Promise<Reply>): Promise<Reply> {
    const place = { setup: this.setupHash, problem_id: problem, step };
    const known = this.entries.get(keyOf(place));
    if (known) return known.reply;
    const entry: Entry = { version: 1, ...place, reply: await ask() };
    appendLine(this.journal, JSON.stringify(entry));
    this.remember(entry);
    return entry.reply;
  }

  add(row: EvalRow): void {
    appendLine(this.file, JSON.stringify(row));
    this.note(row);
  }

  close(): void {
    try {
      this.tidyResults(() => {});
      this.tidyJournal();
    } finally {
      this.release();
    }
  }

  private remember(entry: Entry): void {
    this.entries.set(keyOf(entry), entry);
  }

  private note({ problem_id, outcome, attempts, tokens, cost, error }: EvalRow): void {
    this.finished.set(problem_id, { problem_id, outcome, attempts, tokens, cost, error });
  }

  /** Leaves whole lines of UTF-8, fit to append to, and no failure of the service that was since made good. */
  private tidyResults(notify: (message: string) => void): void {
    if (!existsSync(this.file)) return;
    const lines = new Set<{ text: string }>();
    const failures = new Map<string, { text: string }>();
    let foreign = 0;
    for (const { value, place, text } of readLog(this.file)) {
      if (value === undefined) {
        notify(`${place}: the last line was cut short, and is dropped`);
        continue;
      }
      const line = { text };
      lines.add(line);
      if (!isEvalRow(value)) {
        foreign++;
        continue;
      }
      const row = parseEvalRow(value, place);
      lines.delete(failures.get(row.problem_id) ?? { text: "" });
      if (row.outcome === "service_error") failures.set(row.problem_id, line);
      else this.checkSetup(row, place);
      this.note(row);
    }
    if (foreign > 0) notify(`${this.file} has rows that esoc did not write; they are kept, but not resumed`);
    writeAtomically(this.file, [...lines].map(({ text }) => `${text}\n`).join(""));
  }

  private tidyJournal(): void {
    const unfinished = [...this.entries.values()].filter(
      ({ problem_id: id }) => (this.finished.get(id)?.outcome ?? "service_error") === "service_error",
    );
    if (unfinished.length === 0) rmSync(this.journal, { force: true });
    else writeAtomically(this.journal, unfinished.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  }

  private checkSetup(row: EvalRow, place: string): void {
    const [then, now] = [factsOf(row), factsOf(this.setup)];
    const name = Object.keys({ ...now, ...then }).find((name) => then[name] !== now[name]);
    if (name === undefined) return;
    const change =
      name === "dataset"
        ? `on another dataset (${row.dataset.source}, as it was then)`
        : `with ${name} ${then[name] ?? "unset"}, not ${now[name] ?? "unset"}`;
    throw new UsageError(
      `${place}: this was graded ${change}; resume with the same settings, or name another folder with --results`,
    );
  }
}

/** A dataset may move, so only its hash counts. */
function factsOf({ regime, model, language, dialect, dataset, settings }: Setup): Record<string, unknown> {
  return { regime, model, language, dialect, dataset: dataset.sha256, max_steps: undefined, ...settings };
}

function keyOf({ setup, problem_id, step }: Pick<Entry, "setup" | "problem_id" | "step">): string {
  return JSON.stringify([setup, problem_id, step]);
}
