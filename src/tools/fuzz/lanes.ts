/** A lane is a generator of programs, with the machines that they are tried on. */
import { Arbitrary, type Random, Stream, sample, Value } from "fast-check";
import { obtain } from "../../../ir/obtain.ts";
import type { Dialect, Language } from "../../../runtime/types.ts";
import { Dice } from "../../support/dice.ts";
import type { Variation } from "./eso/variations.ts";
import type { BrainfuckMachines } from "./machines.ts";
import { befunge98Generator } from "./native/befunge98.ts";
import { brainfuckGenerator } from "./native/brainfuck.ts";
import type { NativeCase, NativeGenerator } from "./native/generator.ts";
import { shakespeareGenerator } from "./native/shakespeare.ts";
import { unlambdaGenerator } from "./native/unlambda.ts";
import { whitespaceGenerator } from "./native/whitespace.ts";
import type { Generator } from "./options.ts";
import type { Setup, Trial } from "./trial.ts";

export const NATIVE_GENERATORS: Readonly<Record<Language, NativeGenerator>> = {
  brainfuck: brainfuckGenerator,
  befunge98: befunge98Generator,
  whitespace: whitespaceGenerator,
  shakespeare: shakespeareGenerator,
  unlambda: unlambdaGenerator,
};

export type Case = NativeCase & Pick<Trial, "mostSteps">;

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
  readonly generator: Generator;
  readonly language: Language | "eso";
  readonly features: readonly string[];
  readonly corners: readonly string[];
  /** Within a run, a program may depend on those before it, so indexes must first come in order. */
  draw(seed: number, index?: number): Draw;
}

/** One in this many of fast-check's choices is a small or extreme value. */
const BIASES = [2, 3, 6, undefined];

export function nativeLane(
  target: Language,
  dialects: readonly Dialect[],
  machines: BrainfuckMachines = [undefined],
): Lane {
  const generator = NATIVE_GENERATORS[target];
  // Putting an arbitrary together costs more than drawing from it.
  const made = new Map<string, Arbitrary<Case>>();
  return {
    generator: "native",
    language: target,
    features: [...new Set(dialects.flatMap((dialect) => generator.features(dialect)))],
    corners: generator.corners ?? [],
    draw(...seed) {
      const dice = new Dice(...(seed as number[]));
      const dialect = dice.pick(dialects);
      const machine = new Dice(...(seed as number[]), "machine").pick(machines);
      return drawOf(dice, [{ target, dialect, ...(machine && { machine }) }], (without) => {
        const key = JSON.stringify([dialect, machine, ...without]);
        const cases = made.get(key) ?? generator.cases(dialect, new Set(without), machine);
        made.set(key, cases);
        return cases;
      });
    },
  };
}

/** The same Eso programs, with each one's Brainfuck built for one of these machines. */
export function onMachines(lane: Lane, machines: BrainfuckMachines): Lane {
  return {
    ...lane,
    draw(...seed) {
      const draw = lane.draw(...seed);
      const machine = new Dice(...(seed as number[]), "machine").pick(machines);
      const setups = draw.setups.map((setup) =>
        setup.target === "brainfuck" && machine ? { ...setup, machine } : setup,
      );
      return { ...draw, setups };
    },
  };
}

export function drawOf(dice: Dice, setups: readonly Setup[], cases: Draw["cases"]): Draw {
  const [seed, bias] = [dice.int(0, 2 ** 31 - 1), dice.pick(BIASES)];
  const drawn = new Map<string, Value<Case>>();
  const first: Draw["first"] = (without) =>
    obtain(drawn, JSON.stringify([...without]), () => {
      return sample(new WithContext(cases(without), bias), { seed, numRuns: 1 })[0];
    });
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
