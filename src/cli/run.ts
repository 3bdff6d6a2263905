import type { Command } from "commander";
import { TARGETS, type Target } from "../../backends/backend.ts";
import { machineOf } from "../../runtime/brainfuck-machine.ts";
import { type IoOptions, interpret, type Outcome } from "../api/interpret.ts";
import {
  dialectOfFile,
  extensionOf,
  PROGRAM_EXTENSIONS,
  targetOfDialect,
  targetOfFile,
} from "../api/names.ts";
import { kindOfFile } from "../api/program-file.ts";
import { CompileError, UsageError } from "../support/errors.ts";
import { readBytes } from "../support/files/read.ts";
import { counted } from "../support/format.ts";
import { countRuns } from "../support/run-meter.ts";
import { print, printError, streamedInput } from "../support/streams.ts";
import {
  addBuildOptions,
  addLimitOptions,
  type BuildFlags,
  buildOptionsOf,
  checkMachineFlags,
  examples,
  type LimitFlags,
  limitsOf,
  nameOption,
  targetOption,
} from "./options.ts";
import {
  FAILURE_STATUS,
  failWith,
  printJson,
  reportDiagnostics,
  reportRunError,
  statusOf,
} from "./outcome.ts";
import { WIDER_CELLS_NOTE, WidthCheck } from "./wider-cells.ts";

interface Flags extends BuildFlags, LimitFlags {
  readonly target?: Target;
  readonly language?: Target;
  readonly input?: string;
  readonly strict?: boolean;
  readonly stats?: boolean;
  readonly json?: boolean;
}

interface Finished {
  readonly outcome: Outcome;
  /** What to call the text that ran. */
  readonly name: string;
  readonly bytes?: number;
  readonly seconds: number;
}

/** A shorter program has too few loops to repay the loading of `node:v8`. */
const LONG_BRAINFUCK_BYTES = 4096;

export function define(command: Command): void {
  command
    .argument("<file>", `Eso, IR, or a program: ${PROGRAM_EXTENSIONS.join(" ")}`)
    .addOption(targetOption("run Eso through this target, not on the reference evaluator"))
    .addOption(
      nameOption(
        "-l, --language <language>",
        "language",
        TARGETS,
        "the file's language, whatever its extension",
      ),
    )
    .option("-i, --input <text>", "the input, in place of standard input");
  addLimitOptions(addBuildOptions(command))
    .option("--strict", "stop at anything on which outside interpreters differ")
    .option("--stats", "print steps, bytes and time to standard error")
    .option("--json", "print the verdict, output and steps as JSON")
    .addHelpText(
      "after",
      examples(
        "echo 2 40 | esoc run sum.eso",
        "echo 2 40 | esoc run sum.eso --target brainfuck --stats",
        "esoc run answer.ws --dialect esolang-agentic --timeout 5 --json < input.txt",
      ),
    )
    .action(runFile);
}

/** The flags, with what the file and the dialect imply. */
function completed(file: string, flags: Flags): Flags {
  const { language, dialect, target } = flags;
  if (language)
    return { ...flags, dialect: dialect ?? (language === "befunge98" ? dialectOfFile(file) : undefined) };
  const named = targetOfFile(file);
  if (!named) return { ...flags, target: target ?? targetOfDialect(dialect) };
  if (named === "brainfuck" && dialect === "befunge93") return { ...flags, language: "befunge98" };
  const kind = target === named ? undefined : kindOfFile(file, () => readBytes(file));
  if (kind && kind.language !== named && !target) {
    printError(`warning: ${file} reads as Befunge, and runs as that; to choose, use --language\n`);
  }
  return {
    ...flags,
    language: kind?.language ?? named,
    dialect: dialect ?? kind?.dialect ?? dialectOfFile(file),
  };
}

async function runFile(file: string, given: Flags): Promise<void> {
  const flags = completed(file, given);
  const { language } = flags;
  if (language && flags.target && flags.target !== language) {
    throw new UsageError(`${file} is taken for ${language}; to run it as ${flags.target}, use --language`);
  }
  checkMachineFlags(flags, language ?? flags.target);
  try {
    finish(await (language ? runProgram(file, language, flags) : runEso(file, flags)), flags);
  } catch (thrown) {
    if (!(thrown instanceof CompileError && flags.json)) throw thrown;
    const { message, line, column } = thrown.diagnostics[0];
    const error = { message, line, column };
    printJson({
      verdict: "compile_error",
      output: "",
      steps: 0,
      exitCode: 0,
      error,
      diagnostics: thrown.diagnostics,
    });
    failWith(FAILURE_STATUS);
  }
}

async function runProgram(file: string, language: Target, flags: Flags): Promise<Finished> {
  const program = readBytes(file);
  if (language === "brainfuck" && program.length > LONG_BRAINFUCK_BYTES) {
    (await import("./engine.ts")).suitEngineToBrainfuck();
  }
  const { dialect, strict } = flags;
  const machine = machineOf(flags);
  const mayBeWide = language === "brainfuck" && !machine.cellBits && (dialect ?? "standard") === "standard";
  let check: WidthCheck | undefined;
  const run = await timed(flags, (io) => {
    if (mayBeWide) check = new WidthCheck(io);
    return interpret(program, { ...(check?.io ?? io), ...machine, language, dialect, strict });
  });
  if (await check?.differsWhenWide(program, run.outcome, machine))
    printError(`note: ${file} ${WIDER_CELLS_NOTE}\n`);
  if (run.outcome.error) {
    const { withMappedLine } = await import("../tools/files/source-map.ts");
    run.outcome = withMappedLine(run.outcome, file, program);
  }
  return { ...run, name: file, bytes: program.length };
}

/** The compiler is loaded only here, so that an esolang file starts sooner. */
async function runEso(file: string, flags: Flags): Promise<Finished> {
  const [{ readSource }, { lower }, { buildLowered }, { evaluateLowered, runBuilt }] = await Promise.all([
    import("../tools/files/source.ts"),
    import("../api/source.ts"),
    import("../api/build.ts"),
    import("../api/run.ts"),
  ]);
  const source = readSource(file);
  if (!["", ".eso", ".ir"].includes(extensionOf(file)) && !/\bfn\s+main\b/.test(source.text)) {
    throw new UsageError(`cannot tell the language of ${file} from its extension; name it with --language`);
  }
  const lowered = await lower(source);
  reportDiagnostics(lowered.warnings);
  const { target, strict } = flags;
  if (!target) return { ...(await timed(flags, async (io) => evaluateLowered(lowered, io))), name: file };
  const built = await buildLowered(lowered, { ...buildOptionsOf(flags), target });
  const run = await timed(flags, (io) =>
    runBuilt(lowered, built, { ...io, ...machineOf(flags), strict, memory: flags.memory }),
  );
  return { ...run, name: `<${target}>`, bytes: built.code.length };
}

async function timed(
  flags: Flags,
  run: (io: IoOptions) => Promise<Outcome>,
): Promise<{ outcome: Outcome; seconds: number }> {
  countRuns(1);
  const start = performance.now();
  const input = flags.input ?? streamedInput(flags.timeout);
  const outcome = await run({ input, limits: limitsOf(flags), onOutput: flags.json ? undefined : print });
  return { outcome, seconds: (performance.now() - start) / 1000 };
}

function finish({ outcome, name, bytes, seconds }: Finished, flags: Flags): void {
  const { verdict, output, steps, exitCode, error, fault, diagnostic } = outcome;
  if (flags.json) {
    printJson({
      verdict,
      output,
      steps,
      bytes,
      exitCode,
      error,
      fault,
      diagnostics: diagnostic && [diagnostic],
    });
  } else {
    reportRunError(outcome, name);
  }
  if (flags.stats) {
    const size = bytes === undefined ? "" : `${counted(bytes, "byte")}, `;
    printError(`${counted(steps, "step")}, ${size}${seconds.toFixed(3)} s\n`);
  }
  failWith(statusOf(outcome));
}
