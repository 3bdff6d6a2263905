/** Times whole processes. Processor time is the figure to trust: the clock depends on what else is running. */
import { existsSync } from "node:fs";
import { UsageError } from "../src/support/errors.ts";
import { packagePath } from "../src/support/files/package.ts";
import { type CommandOptions, runCommand } from "../src/support/processes/shell.ts";

export interface Timed {
  /** User and system time, on all threads. */
  readonly cpuSeconds: number;
  readonly wallSeconds: number;
  readonly output: Uint8Array;
}

/** The built command, for a shell. */
export const ESOC = 'node "$ESOC_CLI"';
const LONGEST_SECONDS = 900;

/** Runs each command in turn, `rounds` times over, and gives the least times of each. */
export async function timeSideBySide(
  commands: readonly string[],
  rounds: number,
  options: CommandOptions = {},
): Promise<Timed[]> {
  const runs: Timed[][] = commands.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, command] of commands.entries()) runs[index].push(await timeOnce(command, options));
  }
  return runs.map((timings) => ({
    cpuSeconds: Math.min(...timings.map(({ cpuSeconds }) => cpuSeconds)),
    wallSeconds: Math.min(...timings.map(({ wallSeconds }) => wallSeconds)),
    output: timings[0].output,
  }));
}

async function timeOnce(command: string, options: CommandOptions): Promise<Timed> {
  const cli = packagePath("dist/esoc.cjs");
  if (!existsSync(cli)) throw new UsageError("there is no dist/esoc.cjs; run `npm run build` first");
  // Extra certificates can triple Node's own start-up, which would flatter ours beside it.
  const script = `unset NODE_EXTRA_CA_CERTS NODE_OPTIONS; (${command}) && times >&2`;
  const start = performance.now();
  const caps = { seconds: LONGEST_SECONDS, memoryBytes: Number.POSITIVE_INFINITY };
  const { status, output, errors } = await runCommand(script, {
    ...options,
    ...caps,
    env: { ESOC_CLI: cli },
  });
  const wallSeconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new UsageError(`\`${command}\` exited with status ${status}\n${errors}`.trim());
  return { cpuSeconds: cpuSecondsIn(errors), wallSeconds, output };
}

/** The last two figures that `times` prints are the user and system time of the shell's children. */
export function cpuSecondsIn(errors: string): number {
  const figures = [...errors.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return figures.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
}
