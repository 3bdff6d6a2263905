import { isatty } from "node:tty";
import type { Command } from "commander";
import type { Target } from "../../backends/backend.ts";
import { RUNTIME_FILE } from "../../ir/runtime-place.ts";
import { casesIn } from "../api/cases.ts";
import { targetOfDialect } from "../api/names.ts";
import { type Cost, type Profile, profile } from "../api/profile/index.ts";
import { counted, grouped, table } from "../support/format.ts";
import { quote } from "../support/literal.ts";
import { countRuns } from "../support/run-meter.ts";
import { print, printError, streamedInput } from "../support/streams.ts";
import { readSource } from "../tools/files/source.ts";
import {
  addBuildOptions,
  addLimitOptions,
  type BuildFlags,
  buildOptionsOf,
  checkMachineFlags,
  examples,
  type LimitFlags,
  limitsOf,
  targetOption,
} from "./options.ts";
import { failWith, printJson, reportDiagnostics, reportRunError, statusOf } from "./outcome.ts";

interface Flags extends BuildFlags, LimitFlags {
  readonly target?: Target;
  readonly input?: string;
  readonly json?: boolean;
}

const TEXT_WIDTH = 80;

export function define(command: Command): void {
  command
    .argument("<file>", "an Eso or IR file")
    .addOption(targetOption("what to compile to (default: count statements on the reference evaluator)"))
    .option(
      "-i, --input <text>",
      "the input (default: standard input; at a terminal, the file's first case)",
    );
  addLimitOptions(addBuildOptions(command))
    .option("--json", "print the profile as JSON")
    .addHelpText(
      "after",
      examples(
        `esoc profile sum.eso --target brainfuck --input "2 40"`,
        "esoc profile sum.eso --target befunge98 --json < input.txt",
      ),
    )
    .action(profileFile);
}

async function profileFile(file: string, flags: Flags): Promise<void> {
  const target = flags.target ?? targetOfDialect(flags.dialect);
  checkMachineFlags(flags, target);
  const source = readSource(file);
  const example = flags.input === undefined && isatty(0) ? casesIn(source)[0] : undefined;
  if (example) printError(`The input is that of the case on line ${example.line}: ${quote(example.input)}\n`);
  const input = flags.input ?? example?.input ?? streamedInput(flags.timeout);
  countRuns(1);
  const result = await profile(source, { ...buildOptionsOf(flags), target, input, limits: limitsOf(flags) });
  const { outcome, warnings, ...costs } = result;
  reportDiagnostics(warnings);
  if (flags.json) {
    printJson({ ...costs, verdict: outcome.verdict, output: outcome.output, error: outcome.error });
  } else {
    print(rendered(result));
    reportRunError(outcome, target ? `<${target}>` : file);
  }
  failWith(statusOf(outcome));
}

function rendered({ target, dialect, steps, bytes, lines, functions, operations, other }: Profile): string {
  const share = (part: number, whole: number): string =>
    whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "";
  const totals = { steps, bytes };
  const fields = (["steps", "bytes"] as const).filter(
    (field) => target !== (field === "steps" ? "wasm" : "evaluator"),
  );
  const figures = (cost: Cost): string[] =>
    fields.flatMap((field) => [grouped(cost[field]), share(cost[field], totals[field])]);
  const heading = fields.flatMap((field) => [field, ""]);
  const alignment = `${"rr".repeat(fields.length)}l`;
  const rest = other.steps > 0 || other.bytes > 0 ? [[...figures(other), "(no statement)"]] : [];
  const byLine = lines.map((cost) => [
    ...figures(cost),
    ...(cost.file === RUNTIME_FILE
      ? [RUNTIME_FILE, "routines that several lines share"]
      : [`${cost.file}:${cost.line}`, cost.text.trim().slice(0, TEXT_WIDTH)]),
  ]);
  const byFunction = functions.map((cost) => [
    ...figures(cost),
    ...figures(cost.total),
    cost.name,
    cost.file,
  ]);
  const byOperation = operations.map((cost) => [...figures(cost), cost.name]);
  const twice = (["own", "total"] as const).flatMap((kind) =>
    fields.flatMap((field) => [`${kind} ${field}`, ""]),
  );
  return [
    `${target} (${dialect}): ${fields.map((field) => counted(totals[field], field.slice(0, -1))).join(", ")}\n`,
    table([[...heading, "line"], ...byLine, ...rest], alignment),
    table([[...twice, "function"], ...byFunction], `${"rr".repeat(fields.length)}${alignment}`),
    table([[...heading, "operation"], ...byOperation, ...rest], alignment),
  ].join("\n");
}
