import type { Arbitrary } from "fast-check";
import type { BrainfuckMachine } from "../../../../runtime/brainfuck-machine.ts";
import type { Dialect } from "../../../../runtime/types.ts";

export interface NativeCase {
  program: Uint8Array;
  input: Uint8Array;
  /** The instructions or constructs in the program, by the names in `NativeGenerator.features`. */
  features: readonly string[];
}

/** Programs in an esolang itself. A case that does not end `ok` on our own interpreter is discarded. */
export interface NativeGenerator {
  features(dialect: Dialect): readonly string[];
  /** Features that shrinking takes out of a program unless they matter. */
  readonly corners?: readonly string[];
  /**
   * Programs that end, and rely only on what the dialect defines. They use no feature in `without`, so
   * that a fuzzer can look past a fault that it has found, or a choice that the language leaves open.
   */
  cases(dialect: Dialect, without: ReadonlySet<string>, machine?: BrainfuckMachine): Arbitrary<NativeCase>;
}
