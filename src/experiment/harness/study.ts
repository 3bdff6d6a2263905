/** The rules of the study that the ablation repeats, where they differ from ours. docs/ablation.md lists them. */
import type { Dialect } from "../../../runtime/types.ts";
import type { Condition, Protocol } from "../kit/settings.ts";

export const DEFAULT_SUBMISSIONS = 3;
/** The study limits only steps. These times are beyond any that it would reach, and still end a hang. */
export const STUDY_TEST_SECONDS = 600;
export const STUDY_RUN_SECONDS = 7 * 24 * 60 * 60;

export function isStudy({ protocol }: { readonly protocol?: Protocol }): boolean {
  return protocol?.toLowerCase() === "study";
}

export function dialectFor(options: {
  readonly protocol?: Protocol;
  readonly dialect?: Dialect;
}): Dialect | undefined {
  return options.dialect ?? (isStudy(options) ? "esolang-agentic" : undefined);
}

export function defaultSubmissions(protocol: Protocol, condition: Condition): number {
  return protocol === "study" && ["direct", "text", "library"].includes(condition) ? 1 : DEFAULT_SUBMISSIONS;
}
