import type { Command } from "commander";
import { DIALECTS, LANGUAGES } from "../../runtime/types.ts";
import {
  type EvalEvent,
  type EvalOptions,
  type EvalSummary,
  evaluateModel,
} from "../experiment/eval/index.ts";
import { EVAL_OUTCOMES, REGIMES, TIERS } from "../experiment/eval/names.ts";
import { wilson } from "../experiment/interval.ts";
import { describeUsage, percent, range, spoken } from "../experiment/report/words.ts";
import { counted, printable, table } from "../support/format.ts";
import { print, printError } from "../support/streams.ts";
import { examples, nameOption, seconds, wholeNumber } from "./options.ts";
import { FAILURE_STATUS, failWith, printJson } from "./outcome.ts";
import { showProgress } from "./progress.ts";

interface Flags extends Omit<EvalOptions, "resultsDir" | "limits"> {
  readonly results?: string;
  readonly timeout?: number;
  readonly maxSteps?: number;
  readonly compileTimeout?: number;
  readonly json?: boolean;
}

const ENVIRONMENT = `
Environment:
  OPENROUTER_API_KEY           the key; a server named by --base-url may need none
  ESOLANG_MAX_PROBLEMS         take only the first so many problems
  MAX_ATTEMPTS_REGIME          attempts in an iterative regime (default: 5)
  MAX_TOKENS_[MODEL_]REGIME    the longest reply (default: 8192)

Run the same command again to resume.`;

export function define(command: Command): void {
  const required = (flags: string, kind: string, names: readonly string[], purpose: string): Command =>
    command.addOption(nameOption(flags, kind, names, purpose).makeOptionMandatory());
  command.requiredOption("-m, --model <model>", "the model's name on the server");
  required("-l, --language <language>", "language", LANGUAGES, "what is graded");
  required("-r, --regime <regime>", "regime", REGIMES, "how to ask")
    .option("-d, --difficulty <tier>", `which problems: all, ${TIERS.join(", ")}`, "all")
    .option("--short", "prompts for a small model")
    .option("--fix", "in eso, mend each program as `esoc check --fix` does")
    .option("--base-url <url>", "a server with OpenAI's chat completions (default: OpenRouter)")
    .option("--reasoning-effort <level>", "such as low, medium or high (default: the model's own)")
    .option("--price <in,out>", "dollars for a million tokens, if the service reports no cost", priceOf)
    .option("--dataset <file>", "JSON or JSON Lines (default: what `esoc cases` writes)")
    .addOption(nameOption("--dialect <dialect>", "dialect", DIALECTS, "whose rules").default("standard"))
    .option("--results <folder>", "where results go (default: $ESOLANG_RESULTS_DIR, or results)")
    .option("-j, --jobs <n>", "how many problems to work on at once (default: 1)", wholeNumber)
    .option("--retries <n>", "how often to repeat a request that fails (default: 6)", wholeNumber)
    .option("--timeout <seconds>", "time for each test (default: 5)", seconds)
    .option("--max-steps <n>", "steps for each test (default: the dialect's cap)", wholeNumber)
    .option("--compile-timeout <seconds>", "time to compile a model's Eso (default: 60)", seconds)
    .option("--json", "print the summary as JSON")
    .addHelpText("after", ENVIRONMENT)
    .addHelpText(
      "after",
      examples(
        "esoc eval -m openai/gpt-5.2 -l brainfuck -r self_scaffolding --jobs 8",
        "esoc eval -m openai/gpt-5.2 -l brainfuck -r eso -d easy",
        "esoc eval -m my-model -l whitespace -r few_shot --base-url http://localhost:8080/v1",
        "esoc report results",
      ),
    )
    .action(evaluate);
}

function priceOf(text: string): EvalOptions["price"] {
  const [, prompt, completion] = /^\$?([\d.]+), ?\$?([\d.]+)$/.exec(text.trim()) ?? [];
  return { prompt: Number(prompt), completion: Number(completion) };
}

async function evaluate({
  results,
  timeout,
  maxSteps,
  compileTimeout,
  json,
  ...flags
}: Flags): Promise<void> {
  const limits = { seconds: timeout, steps: maxSteps, compileSeconds: compileTimeout };
  const options = { ...flags, resultsDir: results, limits, onEvent: narrator() };
  const summary = await evaluateModel(options).finally(() => showProgress(""));
  if (json) printJson(summary);
  else print(describe(summary));
  if (summary.graded === summary.total) return;
  const left = counted(summary.total - summary.graded, "problem");
  printError(`the service failed on ${left}; run the same command to try again\n`);
  failWith(FAILURE_STATUS);
}

/** A line for each problem, which suits a log, and at a terminal the request under way besides. */
function narrator(): (event: EvalEvent) => void {
  let [done, total] = [0, 0];
  const say = (text: string): void => {
    showProgress("");
    printError(`${printable(text)}\n`);
  };
  return (event) => {
    switch (event.type) {
      case "start":
        [done, total] = [event.resumed, event.total];
        return say(`${event.file}: ${counted(total, "problem")}${done ? `, ${done} graded already` : ""}`);
      case "request":
        return showProgress(
          `[${done}/${total}] ${event.id}, attempt ${event.attempt}: asking the ${event.role}`,
        );
      case "retry":
        return say(`${event.id}: ${event.message}; trying again in ${event.seconds.toFixed(1)} s`);
      case "problem": {
        const detail = event.error ?? counted(event.attempts, "attempt");
        return say(`[${++done}/${total}] ${event.id} ${spoken(event.outcome)} (${detail})`);
      }
      case "traffic":
        return `${event.id} ${event.direction}:\n${event.text}`.split("\n").forEach(say);
      case "notice":
        return say(`warning: ${event.message}`);
    }
  };
}

function describe({ solved, graded, tokens, cost, problems }: EvalSummary): string {
  const share = graded ? `: ${percent(solved / graded)}, 95% interval ${range(wilson(solved, graded))}` : "";
  const kinds = EVAL_OUTCOMES.flatMap((kind) => {
    const count = problems.filter(({ outcome }) => outcome === kind).length;
    return kind === "solved" || count === 0 ? [] : [["", spoken(kind), `${count}`]];
  });
  const used = `tokens: ${describeUsage({ tokens, cost })}`;
  return `solved ${solved} of ${graded}${share}\n${table(kinds, "llr")}${used}\n`;
}
