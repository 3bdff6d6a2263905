/** One function of the standard library, compiled for one list of types. */
export interface CompiledFunction {
  readonly name: string;
  /** Types as Eso spells them, but with `[char]` for `string`. */
  readonly params: readonly string[];
  readonly result?: string;
  /** How many cells and arrays hold each parameter, and then the result. */
  readonly sizes: readonly number[];
  /** IR text. Its `main` opens with one statement that sets each of those, in order, and then makes the call. */
  readonly ir: string;
}
