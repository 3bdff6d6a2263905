/** The constructs that a generated program can hold. Any of them can be left out by name. */
// biome-ignore format: a line for each kind of construct
export const ESO_FEATURES = [
  "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "negation",
  "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!", "cast",
  "assignment", "compound assignment", "shadowing", "global", "constant",
  "if", "while", "for range", "for each", "break", "continue", "return",
  "function", "array parameter", "aliasing", "recursion", "mutual recursion", "generic",
  "array", "string", "struct", "nested array",
  "index", "len", "push", "pop", "repeat literal", "concatenation", "deep comparison",
  "read_int", "read_char", "peek_char", "read_line", "read_word", "read_ints", "skip_space", "eof",
  "block value", "tuple and enum", "closure and slice", "collection",
  "library", "big integer", "high bytes",
] as const;

export type EsoFeature = (typeof ESO_FEATURES)[number];

/** Only some programs may use each of these, so that most stay small, and each gets programs to itself. */
export const SHARE_OF_PROGRAMS: readonly (readonly [share: number, features: readonly EsoFeature[]])[] = [
  [0.3, ["&", "|", "^", "<<", ">>"]],
  [0.7, ["*"]],
  [0.8, ["/", "%"]],
  [0.55, ["array"]],
  [0.45, ["string"]],
  [0.25, ["struct"]],
  [0.35, ["nested array"]],
  [0.55, ["function"]],
  [0.5, ["recursion"]],
  [0.4, ["global"]],
  [0.3, ["constant"]],
  [0.25, ["generic"]],
  [0.25, ["library"]],
  [0.05, ["big integer"]],
  [0.2, ["high bytes"]],
];
