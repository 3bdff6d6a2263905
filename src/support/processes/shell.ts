/** Runs a user's shell command under caps, and leaves nothing of it running. */
import { UsageError } from "../errors.ts";
import { startGroup } from "./group.ts";

export interface CommandOptions {
  readonly input?: string | Uint8Array;
  /** What `{}` stands for. It reaches the shell as data, however the command quotes it. */
  readonly file?: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** The defaults are 10 seconds, 16 MB of output and 4 GB of memory a process. */
  readonly seconds?: number;
  readonly outputBytes?: number;
  readonly memoryBytes?: number;
  /** Ends the command as if its time were up. */
  readonly signal?: AbortSignal;
}

export interface CommandResult {
  /** The cap at which it was stopped, if it was. */
  readonly limit?: "seconds" | "outputBytes";
  /** As a shell reports it: 128 and the signal's number, if a signal ended it. */
  readonly status: number;
  readonly output: Uint8Array;
  /** The end of its standard error. */
  readonly errors: string;
}

const FILE_VARIABLE = "ESOC_FILE";
const KEPT_ERROR_BYTES = 4096;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Throws `UsageError` if the shell cannot find or start the command. */
export async function runCommand(command: string, options: CommandOptions = {}): Promise<CommandResult> {
  if (command.trim() === "") throw new UsageError("the command is empty");
  const result = await runUnderCaps(
    options.file === undefined ? command : withFileVariable(command),
    options,
  );
  const { status, errors } = result;
  const complaint =
    /^sh: .*(?:not found|no such file|permission denied|syntax error|is a directory).*/im.exec(errors);
  if (complaint && [2, 126, 127].includes(status)) {
    throw new UsageError(
      `cannot run \`${command}\`: ${complaint[0].replace(/^sh: (?:line )?(?:\d+: )?/, "")}`,
    );
  }
  return result;
}

/** One word for `sh`, whatever it holds. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

async function runUnderCaps(script: string, options: CommandOptions): Promise<CommandResult> {
  const { seconds = 10, outputBytes = 1 << 24, memoryBytes = 2 ** 32, file = "", cwd, env } = options;
  // A cap on address space would refuse runtimes that reserve much and use little, so this caps data.
  const memory = Number.isFinite(memoryBytes) ? `ulimit -d ${Math.ceil(memoryBytes / 1024)};` : "";
  const chunks: Buffer[] = [];
  let written = 0;
  let errors = Buffer.alloc(0);
  let limit: CommandResult["limit"];
  const stopAt = (cap: CommandResult["limit"]): void => {
    if (!limit) void group.stop();
    limit ??= cap;
  };
  const group = startGroup(`{ ulimit -c 0; ${memory} } 2>/dev/null; ${script}`, {
    cwd,
    env: { ...env, [FILE_VARIABLE]: file },
    input: options.input,
    onOutput(chunk) {
      if (written < outputBytes) chunks.push(chunk.subarray(0, outputBytes - written));
      written += chunk.length;
      if (written > outputBytes) stopAt("outputBytes");
    },
    onErrors(chunk) {
      errors = Buffer.concat([errors, chunk]).subarray(-KEPT_ERROR_BYTES);
    },
  });
  const timeUp = (): void => stopAt("seconds");
  const timer = setTimeout(timeUp, Math.min(seconds * 1000, LONGEST_TIMER));
  options.signal?.addEventListener("abort", timeUp);
  const status = await group.status.finally(() => {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", timeUp);
    return group.stop();
  });
  const output = new Uint8Array(Buffer.concat(chunks));
  return { ...(limit && { limit }), status, output, errors: errors.toString() };
}

/** Puts a reference to the variable in place of each `{}`, quoted to suit where it stands. */
function withFileVariable(command: string): string {
  const reference = `\${${FILE_VARIABLE}}`;
  return command.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\{\}/gs, (piece) => {
    const quoted = piece[0] === "'" ? `'"${reference}"'` : piece[0] === '"' ? reference : `"${reference}"`;
    return piece.replaceAll("{}", () => quoted);
  });
}
