/** Runs a program to its end. */
import { type IoOptions, interpret } from "../../../api/interpret.ts";
import { evaluateLowered, findingFault } from "../../../api/run.ts";
import { lower } from "../../../api/source.ts";
import type { Job, Result, Tasks } from "../protocol.ts";
import { runWasm } from "./wasm.ts";

const OUTPUT_BYTES = 1 << 20;
const PROFILE_SECONDS = 5;

export const run: Tasks["run"] = async (job, report) => {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const onOutput = (bytes: Uint8Array): void => report(decoder.decode(bytes, { stream: true }));
  const options = { input: job.input, onOutput, limits: { outputBytes: OUTPUT_BYTES } };
  const { verdict, error, steps, exitCode } = await execute(job, options, () => report(""));
  report(decoder.decode());
  return { verdict, error, steps, exitCode };
};

async function execute(
  { tab, dialect, code, source }: Job,
  options: IoOptions,
  onStart: () => void,
): Promise<Result> {
  if (tab === "ir") {
    const lowered = await lower(new TextDecoder().decode(code));
    onStart();
    return evaluateLowered(lowered, options);
  }
  const runCode = (io: IoOptions): Promise<Result> => {
    onStart();
    return tab === "wasm" ? runWasm(code, io) : interpret(code, { ...io, language: tab, dialect });
  };
  if (source === undefined) return runCode(options);
  return findingFault(await lower(source), { ...options, target: tab, dialect }, runCode);
}

/** A second run, since counting by instruction is far slower than running. */
export const profile: Tasks["profile"] = async ({ tab, dialect, code, input }) => {
  if (tab === "ir" || tab === "wasm") return undefined;
  const limits = { outputBytes: OUTPUT_BYTES, seconds: PROFILE_SECONDS };
  const outcome = await interpret(code, { language: tab, dialect, input, limits, profile: true });
  return outcome.error?.limit === "seconds" ? undefined : outcome.profile;
};
