import { randomInt } from "node:crypto";
import { TARGETS, type Target } from "../../../backends/backend.ts";
import type { BrainfuckMachine } from "../../../runtime/brainfuck-machine.ts";
import type { Dialect } from "../../../runtime/types.ts";
import { chooseDialect, chooseMachine, chooseName, targetOfDialect } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { jobsFor } from "../../support/threads/pool.ts";
import type { Finding } from "./finding.ts";
import type { Profile } from "./probes/profile.ts";

export const GENERATORS = ["eso", "corpus", "native"] as const;
export type Generator = (typeof GENERATORS)[number];
/** With neither `runs` nor `seconds`, a run ends at whichever of these comes first. */
export const DEFAULT_BOUNDS = { runs: 2000, seconds: 60 } as const;
export const DEFAULT_MAX_FINDINGS = 20;

/** With no choice of the Brainfuck machine, programs are spread over several, or suit the one that `against` has. */
export interface FuzzOptions extends BrainfuckMachine {
  /** The default is every target. `against` needs one. */
  readonly target?: Target | "all";
  /** The default is every dialect, or with `against`, `standard`. */
  readonly dialect?: Dialect;
  /** An outside interpreter's shell command, in which `{}` stands for the program's file. */
  readonly against?: string;
  /** Stop once the outside interpreter has been probed. */
  readonly probeOnly?: boolean;
  /** The default is all. `eso` is generated programs and variations of the corpus, and `corpus` only those. */
  readonly generator?: Generator;
  /** Files and folders of Eso programs to vary. The default is the package's examples, and `[]` is none. */
  readonly corpus?: readonly string[];
  /** A folder for every program that is tried, with its cases. */
  readonly keep?: string;
  /** The default is a random one, which the report gives. */
  readonly seed?: number;
  /** How many programs to generate. */
  readonly runs?: number;
  /** Bounds the whole run, shrinking included. */
  readonly seconds?: number;
  /** How long one program may take before it counts as a hang. */
  readonly timeout?: number;
  readonly maxFindings?: number;
  /** A folder for the findings. Without one, nothing is written. */
  readonly out?: string;
  readonly jobs?: number;
  /** Ends the run early. What has been found is still saved and reported. */
  readonly signal?: AbortSignal;
  readonly onProfile?: (profile: Profile) => void;
  readonly onFinding?: (finding: Finding) => void;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Progress {
  readonly programs: number;
  readonly findings: number;
  readonly shrinking: boolean;
}

/** The options, checked and with their defaults. With `against`, there is one target and one dialect. */
export interface Settings extends FuzzOptions {
  readonly target: Target | "all";
  readonly seed: number;
  readonly runs: number;
  readonly maxFindings: number;
  readonly jobs: number;
}

const MOST_JOBS = 256;

/** Throws `UsageError`. */
export function settingsOf(options: FuzzOptions): Settings {
  checkBounds(options);
  const { against, seed = randomInt(1_000_000), maxFindings = DEFAULT_MAX_FINDINGS } = options;
  const target = chooseName(
    "target",
    [...TARGETS, "all"] as const,
    options.target ?? targetOfDialect(options.dialect) ?? "all",
  );
  if (against !== undefined && target === "all") {
    throw new UsageError(`--against needs the interpreter's language as --target: ${TARGETS.join(", ")}`);
  }
  if (options.probeOnly && against === undefined) {
    throw new UsageError("--probe-only needs an interpreter to probe; name its command with --against");
  }
  const everyDialect = options.dialect === undefined && against === undefined;
  const dialect = everyDialect
    ? undefined
    : chooseDialect(options.dialect, target === "all" ? undefined : target);
  const generator = options.generator && chooseName("generator", GENERATORS, options.generator);
  checkCorpus(options.corpus, generator);
  const bounded = options.runs !== undefined || options.seconds !== undefined;
  const { runs = Number.POSITIVE_INFINITY, seconds } = bounded ? options : DEFAULT_BOUNDS;
  return {
    ...options,
    ...chooseMachine(options),
    target,
    dialect,
    generator,
    seed,
    runs,
    seconds,
    maxFindings,
    jobs: jobsFor(options.jobs),
  };
}

function checkCorpus(corpus: FuzzOptions["corpus"], generator: Generator | undefined): void {
  if (corpus === undefined) return;
  if (!Array.isArray(corpus) || corpus.some((path) => typeof path !== "string")) {
    throw new UsageError("the corpus is a list of paths");
  }
  if (corpus.length === 0 && generator === "corpus")
    throw new UsageError("--generator corpus needs a corpus");
  if (corpus.length > 0 && generator === "native") {
    throw new UsageError("a corpus is of Eso programs, which --generator native leaves out");
  }
}

/** An unusable bound must not pass for no bound. */
export function checkBounds({ seed, runs, maxFindings, seconds, timeout, jobs = 1 }: FuzzOptions): void {
  if (seed !== undefined && !Number.isSafeInteger(seed)) {
    throw new UsageError(`the seed must be a whole number, not ${seed}`);
  }
  for (const [name, count] of Object.entries({ runs, "the most findings": maxFindings })) {
    if (count === undefined || (Math.floor(count) === count && count >= 1)) continue;
    throw new UsageError(`${name} must be 1 or more, not ${count}`);
  }
  for (const [name, time] of Object.entries({ seconds, timeout })) {
    if (time === undefined || (typeof time === "number" && time > 0)) continue;
    throw new UsageError(`${name} must be above 0, not ${time}`);
  }
  if (jobs > MOST_JOBS) throw new UsageError(`jobs must be at most ${MOST_JOBS}, not ${jobs}`);
}
