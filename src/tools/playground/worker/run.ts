/** Runs a program to its end. */
import { type IoOptions, interpret, type Outcome } from "../../../api/interpret.ts";
import { evaluateLowered, findingFault } from "../../../api/run.ts";
import { lower } from "../../../api/source.ts";
import { type Options, optionsOf } from "../flags.ts";
import type { Job, Result, Tasks } from "../protocol.ts";
import { runWasm } from "./wasm.ts";

const OUTPUT_BYTES = 1 << 20;
const PROFILE_SECONDS = 5;

export const run: Tasks["run"] = async (job, report) => {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const onOutput = (bytes: Uint8Array): void => report(decoder.decode(bytes, { stream: true }));
  const { verdict, error, steps, exitCode, diagnostic } = await execute(job, onOutput, () => report(""));
  report(decoder.decode());
  return { verdict, error, steps, exitCode, hint: diagnostic?.hint };
};

async function execute(
  job: Job,
  onOutput: IoOptions["onOutput"],
  onStart: () => void,
): Promise<Result & Pick<Outcome, "diagnostic">> {
  const { tab, code, source, language } = job;
  const options = { ...runOptionsOf(job), onOutput };
  if (tab === "ir") {
    const lowered = await lower(source);
    onStart();
    return evaluateLowered(lowered, options);
  }
  const runCode = (io: IoOptions): Promise<Result> => {
    onStart();
    return tab === "wasm" ? runWasm(code, io) : interpret(code, { ...options, ...io, language: tab });
  };
  if (language !== "eso") return runCode(options);
  return findingFault(await lower(source), { ...options, target: tab }, runCode);
}

/** A second run, since counting by instruction is far slower than running. */
export const profile: Tasks["profile"] = async (job) => {
  const { tab, code } = job;
  if (tab === "ir" || tab === "wasm") return undefined;
  const options = runOptionsOf(job, PROFILE_SECONDS);
  const outcome = await interpret(code, { ...options, language: tab, profile: true });
  return outcome.error?.limit === "seconds" ? undefined : outcome.profile;
};

export function runOptionsOf(job: Job, seconds?: number): Options & { readonly input: string } {
  const options = optionsOf(job);
  const limits = { ...options.limits, outputBytes: OUTPUT_BYTES, seconds };
  return { ...options, memory: job.room ?? options.memory, input: job.input, limits };
}
