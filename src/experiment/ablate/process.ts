/** An agent's command, as a process group that ends with esoc even if esoc is killed outright. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, statSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UsageError } from "../../support/errors.ts";

export interface AgentProcess {
  /** The command's status as a shell reports it, or `undefined` if it is still running after this long. */
  wait(milliseconds: number): Promise<number | undefined>;
  /** Ends whatever is left of the group. */
  stop(): Promise<void>;
}

export interface StartOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly input: string;
  /** Both output streams are appended to this file. */
  readonly log: string;
}

const MAX_LOG_BYTES = 256 * 1024 * 1024;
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

export async function startAgent(command: string, options: StartOptions): Promise<AgentProcess> {
  const { cwd, env, input, log } = options;
  const agent = spawn("sh", ["-c", command], { cwd, env: { ...process.env, ...env }, detached: true });
  if (agent.pid === undefined) {
    const [cause] = await once(agent, "error");
    throw new UsageError(`cannot start the agent in ${cwd}: ${messageOf(cause)}`, { cause });
  }
  const watchdog = spawn("sh", ["-c", WATCHDOG, "sh", `${agent.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const groupEnded = once(watchdog, "exit").catch(() => agent.kill("SIGKILL"));
  const drained = once(agent, "close");
  const status = (): number | undefined =>
    agent.signalCode ? 128 + constants.signals[agent.signalCode] : (agent.exitCode ?? undefined);
  const write = logWriter(log);
  for (const stream of [agent.stdout, agent.stderr]) stream.on("data", write);
  for (const stream of [agent.stdin, watchdog.stdin]) stream?.on("error", () => {});
  agent.stdin.end(input);
  return {
    async wait(milliseconds) {
      if (status() === undefined) {
        await once(agent, "exit", { signal: AbortSignal.timeout(milliseconds) }).catch(() => {});
      }
      return status();
    },
    async stop() {
      watchdog.stdin?.end();
      await groupEnded;
      await Promise.race([drained, sleep(DRAIN_MILLISECONDS, undefined, { ref: false })]);
      for (const stream of [agent.stdout, agent.stderr]) stream.destroy();
    },
  };
}

function logWriter(path: string): (chunk: Buffer) => void {
  let room = MAX_LOG_BYTES - (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  return (chunk) => {
    if (room <= 0) return;
    room -= chunk.length;
    try {
      appendFileSync(path, room > 0 ? chunk : "\n[the log is full]\n");
    } catch {
      // A log that cannot be written is no reason to stop a run that is being paid for.
      room = 0;
    }
  };
}
