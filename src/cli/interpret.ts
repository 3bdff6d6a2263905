import { type Command, Option } from "commander";
import { type BrainfuckMachine, machineOf } from "../../runtime/brainfuck-machine.ts";
import { type Dialect, LANGUAGES, type Language } from "../../runtime/types.ts";
import { interpret } from "../api/interpret.ts";
import { dialectOfFile } from "../api/names.ts";
import { UsageError } from "../support/errors.ts";
import { readBytes } from "../support/files/read.ts";
import { countRuns } from "../support/run-meter.ts";
import { print } from "../support/streams.ts";
import {
  addMachineOptions,
  checkMachineFlags,
  dialectOption,
  examples,
  nameOption,
  seconds,
} from "./options.ts";
import { failWith, reportRunError, statusOf } from "./outcome.ts";

interface Flags extends BrainfuckMachine {
  readonly language: Language;
  readonly code?: string;
  readonly file?: string;
  readonly input?: string;
  readonly timeout: number;
  readonly dialect?: Dialect;
}

export function define(command: Command): void {
  command
    .addOption(
      nameOption("-l, --language <language>", "language", LANGUAGES, "the language").makeOptionMandatory(),
    )
    .addOption(new Option("-c, --code <code>", "the program").conflicts("file"))
    .option("-f, --file <file>", "the program's file; - is standard input")
    .option("-i, --input <text>", "the program's input (default: none)")
    .option("-t, --timeout <seconds>", "stop after this long", seconds, 5)
    .addOption(dialectOption());
  addMachineOptions(command)
    .addHelpText(
      "after",
      examples(
        `esoc interpret -l befunge98 -c '"!dlroW ,olleH">:#,_@'`,
        `esoc interpret -l brainfuck -f sum.bf -i "2 40" --dialect esolang-bench`,
      ),
    )
    .action(async (flags: Flags) => {
      const { language, code, file, input, timeout } = flags;
      const dialect = flags.dialect ?? (language === "befunge98" ? dialectOfFile(file ?? "") : undefined);
      checkMachineFlags(flags, language);
      const program = code ?? (file === undefined ? undefined : readBytes(file));
      if (program === undefined) throw new UsageError("give the program with --code or --file");
      const limits = { seconds: timeout };
      countRuns(1);
      const outcome = await interpret(program, {
        ...machineOf(flags),
        language,
        dialect,
        input,
        limits,
        onOutput: print,
      });
      reportRunError(outcome, file ?? "<code>");
      failWith(statusOf(outcome));
    });
}
