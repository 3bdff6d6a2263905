/** Runs a user's shell command under caps, and leaves nothing of it running. */
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { UsageError } from "../errors.ts";
import { untilExit } from "./cleanup.ts";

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
/** How long to wait for the pipes, which a process that left the group can hold open. */
const DRAIN_MILLISECONDS = 1000;

/** Throws `UsageError` if the shell cannot find or start the command. */
export async function runCommand(command: string, options: CommandOptions = {}): Promise<CommandResult> {
  if (command.trim() === "") throw new UsageError("the command is empty");
  const result = await runInGroup(options.file === undefined ? command : withFileVariable(command), options);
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

function runInGroup(script: string, options: CommandOptions): Promise<CommandResult> {
  const { seconds = 10, outputBytes = 1 << 24, memoryBytes = 2 ** 32, file = "", cwd, env } = options;
  // A cap on address space would refuse runtimes that reserve much and use little, so this caps data.
  const memory = Number.isFinite(memoryBytes) ? `ulimit -d ${Math.ceil(memoryBytes / 1024)};` : "";
  const child = spawn("sh", ["-c", `{ ulimit -c 0; ${memory} } 2>/dev/null; ${script}`], {
    cwd,
    env: { ...process.env, ...env, [FILE_VARIABLE]: file },
    detached: true,
  });
  const killGroup = untilExit(() => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group has ended already.
    }
  });
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let written = 0;
    let errors = Buffer.alloc(0);
    let limit: CommandResult["limit"];
    const stopAt = (cap: CommandResult["limit"]): void => {
      limit ??= cap;
      killGroup();
    };
    let timer = setTimeout(() => stopAt("seconds"), Math.min(seconds * 1000, LONGEST_TIMER));
    const onAbort = (): void => stopAt("seconds");
    options.signal?.addEventListener("abort", onAbort);
    child.on("close", () => options.signal?.removeEventListener("abort", onAbort));
    child.stdout.on("data", (chunk: Buffer) => {
      if (written < outputBytes) chunks.push(chunk.subarray(0, outputBytes - written));
      written += chunk.length;
      if (written > outputBytes) stopAt("outputBytes");
    });
    child.stderr.on("data", (chunk: Buffer) => {
      errors = Buffer.concat([errors, chunk]).subarray(-KEPT_ERROR_BYTES);
    });
    // A program need not read all of its input.
    child.stdin.on("error", () => {}).end(options.input ?? "");
    child.on("error", (cause) => {
      clearTimeout(timer);
      killGroup();
      reject(new UsageError(`cannot start \`sh\` to run the command: ${cause.message}`, { cause }));
    });
    child.on("exit", () => {
      killGroup();
      clearTimeout(timer);
      const closePipes = (): void => void [child.stdout, child.stderr].map((pipe) => pipe.destroy());
      timer = setTimeout(() => setImmediate(closePipes), DRAIN_MILLISECONDS);
    });
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      const status = code ?? 128 + constants.signals[signal ?? "SIGKILL"];
      const output = new Uint8Array(Buffer.concat(chunks));
      resolve({ ...(limit && { limit }), status, output, errors: errors.toString() });
    });
  });
}

/** Puts a reference to the variable in place of each `{}`, quoted to suit where it stands. */
function withFileVariable(command: string): string {
  const reference = `\${${FILE_VARIABLE}}`;
  return command.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\{\}/gs, (piece) => {
    const quoted = piece[0] === "'" ? `'"${reference}"'` : piece[0] === '"' ? reference : `"${reference}"`;
    return piece.replaceAll("{}", () => quoted);
  });
}
