/** A shell script as a process group, of which nothing is left running. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { messageOf, UsageError } from "../errors.ts";
import { untilExit } from "./cleanup.ts";

export interface GroupOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string | Uint8Array;
  readonly onOutput: (chunk: Buffer) => void;
  readonly onErrors: (chunk: Buffer) => void;
  /** A watchdog ends the group even if esoc is killed outright, and gives it time to clean up. */
  readonly watched?: boolean;
}

export interface Group {
  /** As a shell reports it: 128 and the signal's number, if a signal ended it. Rejects if it cannot start. */
  readonly status: Promise<number>;
  /** Ends whatever is left of the group, and waits for the last of its output. */
  stop(): Promise<void>;
}

/** How long to wait for the pipes, which a process that left the group can hold open. */
const DRAIN_MILLISECONDS = 1000;

/**
 * Waits for its input to close, which the system does for esoc when esoc dies. The group then has three
 * seconds to clean up, as a container's client needs.
 */
const WATCHDOG = `read _
kill -s TERM -- "-$1" || exit
for _ in ${"1 ".repeat(30)}; do sleep 0.1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`;

export function startGroup(script: string, options: GroupOptions): Group {
  const { cwd, env, input = "", watched } = options;
  const child = spawn("sh", ["-c", script], { cwd, env: { ...process.env, ...env }, detached: true });
  const end = watched && child.pid !== undefined ? watch(child) : untilExit(() => kill(child));
  const closed = new Promise((resolve) => child.on("close", resolve));
  child.stdout.on("data", options.onOutput);
  child.stderr.on("data", options.onErrors);
  // A program need not read all of its input.
  child.stdin.on("error", () => {}).end(input);
  return {
    status: once(child, "exit").then(
      ([code, signal]) => code ?? 128 + constants.signals[signal as NodeJS.Signals],
      (cause) => {
        throw new UsageError(`cannot start \`sh\` in ${cwd ?? "this folder"}: ${messageOf(cause)}`, {
          cause,
        });
      },
    ),
    async stop() {
      await end();
      const closePipes = (): void => void [child.stdout, child.stderr].map((pipe) => pipe.destroy());
      const timer = setTimeout(() => setImmediate(closePipes), DRAIN_MILLISECONDS);
      await closed;
      clearTimeout(timer);
    },
  };
}

function kill({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
}

/** Gives the function that has the watchdog end the group. */
function watch(child: ChildProcess): () => Promise<unknown> {
  const watchdog = spawn("sh", ["-c", WATCHDOG, "sh", `${child.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = once(watchdog, "exit").catch(() => kill(child));
  watchdog.stdin.on("error", () => {});
  return () => {
    watchdog.stdin.end();
    return ended;
  };
}
