import type { Target } from "../../../backends/backend.ts";
import { sameOutput } from "../../support/compare.ts";
import { type OutsideResult, runOutside } from "../testing/outside-interpreter.ts";

const FIRST_RUN_SECONDS = 10;
/** Time limits, as a least number of seconds and as a multiple of the time that the first run took. */
const PATIENT = { seconds: 5, times: 40 };
const HASTY = { seconds: 0.4, times: 6 };
/** Some interpreters parse slowly, so each this many bytes of program add the first run's multiple again. */
const BYTES_TO_A_SHARE = 4000;
const MOST_OUTPUT_BYTES = 1 << 17;
const FIRST_SIGNAL_STATUS = 129;

/** The command of `--against`, with time limits to suit its speed. */
export class OutsideCommand {
  /** The status with which it ends a good run. Not every interpreter takes care to give 0. */
  goodStatus = 0;
  private firstSeconds: number | undefined;

  constructor(
    readonly text: string,
    private readonly language: Target,
    private readonly timeout: number | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** The first run, of a program that does next to nothing. */
  async calibrate(program: Uint8Array, expected: Uint8Array): Promise<OutsideResult> {
    const start = performance.now();
    const run = await this.within(this.timeout ?? FIRST_RUN_SECONDS, program, new Uint8Array(0));
    if (run.error?.limit) return run;
    this.firstSeconds = (performance.now() - start) / 1000;
    if (this.wasKilled(run) || !sameOutput(expected, run.output)) return run;
    this.goodStatus = run.exitCode;
    return this.excused(run);
  }

  /** Throws the signal's reason if it is aborted. */
  async run(program: Uint8Array, input: Uint8Array, hasty = false): Promise<OutsideResult> {
    const share = (this.firstSeconds ?? 0) * (1 + program.length / BYTES_TO_A_SHARE);
    const [patient, short] = [PATIENT, HASTY].map(({ seconds, times }) => Math.max(seconds, times * share));
    const limit = this.timeout ?? patient;
    return this.excused(await this.within(hasty ? Math.min(short, limit) : limit, program, input));
  }

  wasKilled({ exitCode }: OutsideResult): boolean {
    return exitCode >= FIRST_SIGNAL_STATUS && exitCode < FIRST_SIGNAL_STATUS + 32;
  }

  private excused(run: OutsideResult): OutsideResult {
    const good = !run.error?.limit && run.exitCode === this.goodStatus;
    return good ? { verdict: "ok", output: run.output, exitCode: run.exitCode } : run;
  }

  private async within(seconds: number, program: Uint8Array, input: Uint8Array): Promise<OutsideResult> {
    const { text, language, signal } = this;
    signal.throwIfAborted();
    const limits = { seconds, outputBytes: MOST_OUTPUT_BYTES };
    const run = await runOutside(text, program, { language, input, limits, signal });
    signal.throwIfAborted();
    return run;
  }
}
