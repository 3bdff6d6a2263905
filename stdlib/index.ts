/** The helper library, `esoc/stdlib`: a builder for generator scripts. docs/helper-library.md describes it. */
import { ProgramBuilder } from "./helper/program.ts";
import { WHOLE } from "./helper/whole.ts";

export { LibraryError, Misuse, RunFailure } from "./helper/errors.ts";
export type { Branches, BuildOptions, StandardLibrary } from "./helper/program.ts";
export type { ArrayValue, Elements, KeyedValue, Operand, Value } from "./helper/values.ts";

/** A program that is being built. Each call adds to it. */
export class Program extends ProgramBuilder {
  constructor() {
    super(WHOLE);
  }
}
