import type { Integer } from "./integers.ts";
import type { BinaryOperator, UnaryOperator } from "./words.ts";

/** An index into `CHARACTERS`. */
export type Character = number;

export type Expression =
  | { kind: "constant"; value: Integer }
  | { kind: "character"; character: Character }
  | { kind: "listener" }
  | { kind: "unary"; operator: UnaryOperator; operand: Expression }
  | { kind: "binary"; operator: BinaryOperator; left: Expression; right: Expression };

export type Comparison = "<" | ">" | "==" | "<=" | ">=" | "!=";

export type Sentence =
  | { kind: "assign" | "remember"; value: Expression }
  | { kind: "question"; comparison: Comparison; left: Expression; right: Expression }
  | { kind: "goto"; scene: string }
  | { kind: "recall" | "readNumber" | "readCharacter" | "writeNumber" | "writeCharacter" };

export type Direction =
  { kind: "enter" | "exit"; characters: readonly Character[] } | { kind: "exeunt" | "pause" };

export interface Speech {
  kind: "speech";
  speaker: Character;
  /** The answer to the last question that the sentence waits for, if it starts with "If". */
  condition: boolean | undefined;
  sentence: Sentence;
}

export interface Scene {
  act: string;
  numeral: string;
  /** Where each scene of the same act starts, by its numeral. Under spl2c, also each act that it goes to, as `act II`. */
  siblings: ReadonlyMap<string, number>;
}

/** One step of a play. */
export type Operation = (Speech | Direction) & { offset: number; scene: Scene };

export interface Play {
  cast: ReadonlySet<Character>;
  operations: readonly Operation[];
}
