import type { Program } from "../program.ts";
import type { OptimizationLevel, TargetTraits } from "../target-traits.ts";

/** With neither, a program stops at a fault, but may carry on with the exact value after an overflow. */
export interface FaultOptions {
  /** Stop at every fault, just where the reference evaluator does. */
  readonly checked?: boolean;
  /** Test for no fault. The program may do anything at one. */
  readonly unchecked?: boolean;
}

export interface PassOptions extends FaultOptions {
  readonly level: OptimizationLevel;
  readonly target: TargetTraits;
  /** Verify the program after every pass. */
  readonly verify?: boolean;
  /** Is shown the program after every pass, and must not change it. */
  afterPass?(name: string, program: Program): void;
}
