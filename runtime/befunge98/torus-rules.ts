import type { Dialect, Verdict } from "../types.ts";

/** How the two harnesses' interpreters differ. Both are Befunge-93 on a torus of the source's size. */
export interface TorusRules {
  readonly stepCap: number;
  /** Whether the cap is tested after a step rather than before it, and is then a runtime error. */
  readonly capIsAfterStep: boolean;
  /** Its instructions beyond Befunge-93's. */
  readonly extras: string;
  readonly refusesControlCharacters: boolean;
  /** Whether `\` on fewer than two values pushes 0, rather than failing. */
  readonly shortSwapPushesZero: boolean;
  /** Whether `k` jumps by its count, rather than repeating. */
  readonly kJumps: boolean;
  readonly afterNumber: string;
  readonly endOfInput: bigint;
  /** What `&` gives where there is no number; without it, that is an error. */
  readonly noNumber?: bigint;
  /** The verdict when Python itself gives up on a huge number. */
  readonly hostFailure: Exclude<Verdict, "ok">;
}

export const TORUS_RULES: Partial<Record<Dialect, TorusRules>> = {
  "esolang-bench": {
    stepCap: 200_000,
    capIsAfterStep: true,
    extras: "'k",
    refusesControlCharacters: true,
    shortSwapPushesZero: true,
    kJumps: true,
    afterNumber: "",
    endOfInput: 0n,
    noNumber: 0n,
    hostFailure: "internal_error",
  },
  "esolang-agentic": {
    stepCap: 10_000_000,
    capIsAfterStep: false,
    extras: "'kabcdefABCDEFn[]rxjs;q",
    refusesControlCharacters: false,
    shortSwapPushesZero: false,
    kJumps: false,
    afterNumber: " ",
    endOfInput: -1n,
    hostFailure: "runtime_error",
  },
};
