/** A lane is a generator of programs, with the machines that they are tried on. */
import { Arbitrary, type Random, Stream, sample, Value } from "fast-check";
import type { Target } from "../../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../../ir/target-traits.ts";
import type { Dialect, Language } from "../../../runtime/types.ts";
import { Dice } from "../../support/dice.ts";
import { ESO_FEATURES, esoCases } from "./eso/index.ts";
import { someVariations, type Variation } from "./eso/variations.ts";
import { befunge98Generator } from "./native/befunge98.ts";
import { brainfuckGenerator } from "./native/brainfuck.ts";
import type { NativeCase, NativeGenerator } from "./native/generator.ts";
import { shakespeareGenerator } from "./native/shakespeare.ts";
import { unlambdaGenerator } from "./native/unlambda.ts";
import { whitespaceGenerator } from "./native/whitespace.ts";
import type { Setup } from "./trial.ts";

export const NATIVE_GENERATORS: Readonly<Record<Language, NativeGenerator>> = {
  brainfuck: brainfuckGenerator,
  befunge98: befunge98Generator,
  whitespace: whitespaceGenerator,
  shakespeare: shakespeareGenerator,
  unlambda: unlambdaGenerator,
};

export type Case = NativeCase;

/** What one seed chooses. */
export interface Draw {
  readonly setups: readonly Setup[];
  cases(without: ReadonlySet<string>): Arbitrary<Case>;
  /** The seed's own case. Leaving a feature out changes it as little as the generator allows. */
  first(without: ReadonlySet<string>): Value<Case>;
  /** Ways to give a case other input. */
  variations(drawn: Case): Variation[];
}

export interface Lane {
  readonly language: Language | "eso";
  readonly features: readonly string[];
  readonly corners: readonly string[];
  draw(...seed: number[]): Draw;
}

const CR = 13;
const CHECKED_SHARE = 0.25;
/** A back end's searches take most of its time, and any effort must give a right program. */
const LOW_EFFORT = 0.01;
const FULL_EFFORT_SHARE = 0.02;
const VARIATIONS = 6;
const ESO_SIZES = [2, 3, 4, 4, 6, 8, 12];
/** Plain builds go through the fewest passes, so they get the fewest programs. */
const LEVELS = [...OPTIMIZATION_LEVELS, "speed", "size"] as const;
/** One in this many of fast-check's choices is a small or extreme value. */
const BIASES = [2, 3, 6, undefined];

/**
 * Each program goes to every target, in one of the target's dialects and at one level. `portable` programs get
 * only ASCII with no CR, which is all that reaches an interpreter that reads text.
 */
export function esoLane(dialectsOf: ReadonlyMap<Target, readonly Dialect[]>, portable = false): Lane {
  const unportable = portable ? ["high bytes"] : [];
  return {
    language: "eso",
    features: ESO_FEATURES,
    corners: [],
    draw(...seed) {
      const dice = new Dice(...seed);
      const [checked, size] = [dice.chance(CHECKED_SHARE), dice.pick(ESO_SIZES)];
      const setups = [...dialectsOf].map(([target, dialects]) => {
        const own = new Dice(...seed, target);
        const build = {
          optimize: own.pick(LEVELS),
          checked,
          effort: own.chance(FULL_EFFORT_SHARE) ? 1 : LOW_EFFORT,
        };
        return { target, dialect: own.pick(dialects), build };
      });
      const cases: Draw["cases"] = (without) =>
        esoCases({ size, faults: checked, without: [...without, ...unportable] }).map((drawn) => {
          const input = portable ? drawn.input.filter((byte) => byte !== CR) : drawn.input;
          return { program: new TextEncoder().encode(drawn.source), input, features: drawn.features };
        });
      const variations: Draw["variations"] = ({ program, input }) =>
        someVariations(
          new Dice(...seed, "input"),
          new TextDecoder().decode(program),
          input,
          portable ? 0 : VARIATIONS,
        );
      return { ...drawOf(dice, setups, cases), variations };
    },
  };
}

export function nativeLane(target: Language, dialects: readonly Dialect[]): Lane {
  const generator = NATIVE_GENERATORS[target];
  // Putting an arbitrary together costs more than drawing from it.
  const made = new Map<string, Arbitrary<Case>>();
  return {
    language: target,
    features: [...new Set(dialects.flatMap((dialect) => generator.features(dialect)))],
    corners: generator.corners ?? [],
    draw(...seed) {
      const dice = new Dice(...seed);
      const dialect = dice.pick(dialects);
      return drawOf(dice, [{ target, dialect }], (without) => {
        const key = JSON.stringify([dialect, ...without]);
        const cases = made.get(key) ?? generator.cases(dialect, new Set(without));
        made.set(key, cases);
        return cases;
      });
    },
  };
}

function drawOf(dice: Dice, setups: readonly Setup[], cases: Draw["cases"]): Draw {
  const [seed, bias] = [dice.int(0, 2 ** 31 - 1), dice.pick(BIASES)];
  const first: Draw["first"] = (without) =>
    sample(new WithContext(cases(without), bias), { seed, numRuns: 1 })[0];
  return { setups, cases, first, variations: () => [] };
}

/** Lets `sample` give a value together with the context that shrinking needs. */
class WithContext extends Arbitrary<Value<Case>> {
  constructor(
    private readonly cases: Arbitrary<Case>,
    private readonly bias: number | undefined,
  ) {
    super();
  }

  generate(random: Random): Value<Value<Case>> {
    return new Value(this.cases.generate(random, this.bias), undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Value<Case> {
    return false;
  }

  shrink(): Stream<Value<Value<Case>>> {
    return Stream.nil();
  }
}
