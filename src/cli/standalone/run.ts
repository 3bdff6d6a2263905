/** A kit's local interpreter. It holds one language, and nothing of the compiler. */
import { parseArgs } from "node:util";
import type { Interpreter } from "../../../runtime/interpreter.ts";
import { runWith } from "../../../runtime/run.ts";
import { messageOf, UsageError } from "../../support/errors.ts";
import { readBytes } from "../../support/files/read.ts";
import { print, printError, streamedInput } from "../../support/streams.ts";
import { dialect } from "./kit.ts";

const USAGE = `usage: node run.mjs FILE [--input TEXT] [--timeout SECONDS] [--stats]
Without --input, the program reads standard input. The default timeout is 10 seconds.
`;
const OUTPUT_BYTES = 16 * 1024 * 1024;

export function runLocally(interpreter: Interpreter): void {
  try {
    process.exitCode = run(interpreter);
  } catch (thrown) {
    printError(`error: ${messageOf(thrown)}\n${USAGE}`);
    process.exitCode = 2;
  }
}

function run(interpreter: Interpreter): number {
  const options = {
    input: { type: "string", short: "i" },
    timeout: { type: "string", default: "10" },
    stats: { type: "boolean" },
    help: { type: "boolean", short: "h" },
  } as const;
  // Strict parsing would take the input `-5` for an option.
  const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
  const unknown = Object.keys(values).find((name) => !Object.hasOwn(options, name));
  if (unknown) throw new UsageError(`unknown option --${unknown}`);
  if (values.help) {
    print(USAGE);
    return 0;
  }
  if (positionals.length !== 1) throw new UsageError("name one program");
  if (typeof values.input === "boolean") throw new UsageError("--input needs its text");
  const seconds = Number(String(values.timeout));
  if (!(seconds > 0)) throw new UsageError("the timeout must be a number of seconds above 0");
  const [file] = positionals;
  const { verdict, steps, exitCode, error } = runWith(interpreter, readBytes(file), {
    dialect,
    input: values.input ?? streamedInput(seconds),
    onOutput: print,
    limits: { seconds, outputBytes: OUTPUT_BYTES },
  });
  if (error) {
    const place = error.line === undefined ? file : `${file}:${error.line}:${error.column}`;
    printError(`${place}: ${verdict.replace("_", " ")}: ${error.message}\n`);
  }
  if (values.stats) printError(`steps: ${steps}\n`);
  return verdict === "ok" ? exitCode & 0xff : 1;
}
