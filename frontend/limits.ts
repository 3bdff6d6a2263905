/** What the front end refuses. docs/language.md states each limit. */
export const LIMITS = {
  /** Characters of source, in all of a program's files. */
  sourceLength: 4_000_000,
  files: 1000,
  /** Blocks, brackets and prefix operators inside each other. */
  nesting: 128,
  /** Operations that each work on the result of the last, as in `a + b + c`. */
  chain: 1000,
  /** The same without the left sides of operators, as in `a.f().g()`, which take more of the host's stack. */
  callChain: 256,
  /** Arrays, structs, tuples and enums inside each other. */
  typeDepth: 16,
  /** Fields of a struct, with those of the structs inside it. */
  fields: 1000,
  parameters: 255,
  globals: 10_000,
  /** Functions of one name. */
  overloads: 100,
  /** Numbers in the arrays that constants are worked out from, in all. */
  constantSize: 1_000_000,
  /** Constants, globals or structs that each need a later one. */
  definitionDepth: 64,
  /** Lists of types that one generic function is used with. */
  instantiations: 256,
  /** Closures, with one more for each copy of the function that writes it. */
  closures: 10_000,
  /** Rows of patterns that are looked at to see whether one `match` covers every case. */
  matchWork: 2_000_000,
  /** Statements of IR. */
  statements: 1_000_000,
  errors: 50,
} as const;
