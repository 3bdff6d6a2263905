/** What the generator knows at a point of the program that it is writing. */
import { BYTE, INT, type Range } from "../../../../ir/range.ts";
import type { Dice } from "../../../support/dice.ts";
import { type Code, featuresOf } from "./code.ts";
import type { EsoFeature } from "./features.ts";
import { ASCII, type Shape, type StructShape } from "./shapes.ts";

export interface Variable {
  readonly name: string;
  readonly shape: Shape;
  readonly assignable: boolean;
  /** The block that declares it. Only an assignment there is sure to replace its value. */
  readonly home?: Scope;
  /** For a loop's counter: the array whose positions it runs through. */
  readonly indexes?: Shape;
}

export interface Signature {
  readonly name: string;
  readonly params: readonly Shape[];
  readonly result?: Shape;
  /** It takes a depth before the other parameters, and calls nothing once that is used up. */
  readonly recursive: boolean;
}

/** One program, while it is being written. */
export class Writer {
  readonly items = new Map<string, Code>();
  readonly globals: Variable[] = [];
  readonly structs: StructShape[] = [];
  /** Functions that are complete, so that a call cannot lead back to its caller. */
  readonly functions: Signature[] = [];
  /** What the tail of the input holds: numbers in this range, or else any text. */
  tailNumbers: Range | undefined = INT;
  /** About how many numbers or lines will be read from the tail. */
  tailReads = 0;
  /** A type that most of its variables have, or are parts of, so that they are often assigned to one another. */
  theme: Shape | undefined;
  private readonly counts = new Map<string, number>();

  constructor(
    readonly dice: Dice,
    private readonly banned: ReadonlySet<string>,
    private readonly wantsFaults: boolean,
    /** How many more statements may be written. */
    public budget: number,
  ) {}

  allows(...features: readonly EsoFeature[]): boolean {
    return features.every((feature) => !this.banned.has(feature));
  }

  /** Whether to leave out a guard against a fault. */
  reckless(): boolean {
    return this.wantsFaults && this.dice.chance(0.12);
  }

  /** Without high bytes every `char` is ASCII, whatever the input, and so can be printed as it is. */
  get chars(): Range {
    return this.allows("high bytes") ? BYTE : ASCII;
  }

  fresh(prefix: string): string {
    const count = (this.counts.get(prefix) ?? 0) + 1;
    this.counts.set(prefix, count);
    return `${prefix}${count}`;
  }

  /** Tries the makers in a weighted random order, until one gives code that this program may hold. */
  choose<T extends Code | { readonly code: Code }>(makers: readonly Maker<T>[]): T | undefined {
    const left = makers.filter(([weight, , ...needs]) => weight > 0 && this.allows(...needs));
    while (left.length > 0) {
      const index = this.dice.weighted(left.map(([weight], i) => [weight, i] as const));
      const made = left.splice(index, 1)[0][1]();
      if (made && this.allows(...featuresOf("code" in made ? made.code : (made as Code)))) return made;
    }
    return undefined;
  }
}

/** A maker gives nothing where it cannot be used. */
export type Maker<T> = readonly [weight: number, make: () => T | undefined, ...needs: EsoFeature[]];

export interface Scope {
  readonly writer: Writer;
  readonly dice: Dice;
  readonly locals: Variable[];
  /** About how many times this code runs. */
  readonly repeats: number;
  /** The blocks and calls round this code. */
  readonly nesting: number;
  readonly inLoop: boolean;
  /** Arrays that a loop is walking, and which must not get shorter. */
  readonly walked: readonly string[];
  /** Absent in `main`. */
  readonly within?: Signature;
  /** The unfinished recursive functions that may be called with `depth - 1`, and how many more times. */
  readonly recursion?: { readonly callees: readonly Signature[]; callsLeft: number };
  /** What the next block that is opened must hold, among its random statements. */
  planted?: Planted;
}

export type Planted = (scope: Scope) => Code[];

export function inner(scope: Scope, changes: Partial<Scope> = {}): Scope {
  return { ...scope, locals: [...scope.locals], nesting: scope.nesting + 1, ...changes };
}

/** A local hides whatever came before it with the same name. */
export function visible(scope: Scope): Variable[] {
  const all = [...scope.writer.globals, ...scope.locals];
  return [...new Map(all.map((variable) => [variable.name, variable])).values()];
}
