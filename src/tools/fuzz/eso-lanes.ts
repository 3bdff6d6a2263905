/** The lanes of Eso programs. Each program goes to every target, in one of its dialects and at one level. */
import { constant } from "fast-check";
import type { Target } from "../../../backends/backend.ts";
import { OPTIMIZATION_LEVELS } from "../../../ir/target-traits.ts";
import type { Dialect } from "../../../runtime/types.ts";
import { bytesOf } from "../../support/compare.ts";
import { Dice } from "../../support/dice.ts";
import type { Specimen } from "./corpus/specimen.ts";
import { someVariant } from "./corpus/vary.ts";
import { ESO_FEATURES, esoCases } from "./eso/index.ts";
import { someVariations, type Variation } from "./eso/variations.ts";
import { MOST_STEPS } from "./eso-program.ts";
import { type Case, type Draw, drawOf, type Lane } from "./lanes.ts";
import { PAIRS, type Pair } from "./reach/constructs.ts";
import { Steering } from "./reach/steering.ts";
import { reachOf } from "./reach/trace.ts";
import type { Setup } from "./trial.ts";

export type Machines = ReadonlyMap<Target, readonly Dialect[]>;

const CR = 13;
const FAULTY_SHARE = 0.3;
/** A back end's searches take most of its time, and any effort must give a right program. */
const LOW_EFFORT = 0.01;
const FULL_EFFORT_SHARE = 0.02;
const VARIATIONS = 6;
const SIZES = [2, 3, 4, 4, 6, 8, 12];
/** Of the statements beside those that a program's aim needs. */
const AIMED_SIZES = [1, 1, 2, 3, 6];
const AIMED_SHARE = 0.45;
const MODES = ["default", "default", "default", "unchecked", "unchecked", "checked"];
/** Unoptimised builds go through the fewest passes, so they get the fewest programs. */
const LEVELS = [...OPTIMIZATION_LEVELS, "speed", "size"] as const;

/** `portable` programs get only ASCII with no CR, which is all that reaches an interpreter that reads text. */
export function esoLane(machines: Machines, portable = false): Lane {
  const steering = new Steering();
  const aims = new Map<string, Pair | undefined>();
  const drawAt = (seed: readonly number[], aim?: Pair): Draw => {
    const dice = new Dice(...seed);
    const [faults, size] = [dice.chance(FAULTY_SHARE), dice.pick(aim ? AIMED_SIZES : SIZES)];
    const cases: Draw["cases"] = (without) =>
      esoCases({ size, faults, aim, without: [...without, ...(portable ? ["high bytes"] : [])] }).map(
        ({ source, input, features }) => ({
          program: bytesOf(source),
          input: fitted(input, portable),
          features,
        }),
      );
    const variations = (drawn: Case): Variation[] => (portable ? [] : otherInputs(seed, drawn));
    return { ...drawOf(dice, setupsFor(machines, seed, faults), cases), variations };
  };
  return {
    generator: "eso",
    language: "eso",
    features: ESO_FEATURES,
    corners: [],
    draw(seed, index) {
      if (index === undefined) return drawAt([seed]);
      const dice = new Dice(seed, index, "aim");
      const key = `${seed} ${index}`;
      if (aims.has(key)) return drawAt([seed, index], aims.get(key));
      // Steering follows what is drawn with no feature left out, so that it does not depend on the findings.
      const aim = dice.chance(AIMED_SHARE) ? steering.choose(dice) : undefined;
      aims.set(key, aim === undefined ? undefined : PAIRS.get(aim));
      const draw = drawAt([seed, index], aims.get(key));
      steering.record(reachOf(draw.first(new Set()).value), aim);
      return draw;
    },
  };
}

/** A variation's one feature is the name of the program that it was made from. */
export function corpusLane(machines: Machines, specimens: readonly Specimen[], portable = false): Lane {
  return {
    generator: "corpus",
    language: "eso",
    features: [...new Set(specimens.map(({ name }) => name))],
    corners: [],
    draw(...given) {
      const seed = given as number[];
      const dice = new Dice(...seed);
      const faults = dice.chance(FAULTY_SHARE);
      const cases: Draw["cases"] = (without) => {
        const left = specimens.filter(({ name }) => !without.has(name));
        const varying = new Dice(...seed, "edits");
        const { specimen, text, input, mostSteps } = someVariant(
          varying,
          left.length > 0 ? left : specimens,
          faults,
        );
        const features = [specimen.name];
        const long = mostSteps > MOST_STEPS && { mostSteps };
        return constant({ program: bytesOf(text), input: fitted(input, portable), features, ...long });
      };
      const variations = (drawn: Case): Variation[] => {
        if (portable || drawn.mostSteps) return [];
        const { runs = [] } = specimens.find(({ name }) => name === drawn.features[0]) ?? {};
        const own = runs.slice(0, VARIATIONS).map(({ input }) => constantly(input));
        return [...own, ...otherInputs(seed, drawn).slice(0, VARIATIONS / 2)];
      };
      return { ...drawOf(dice, setupsFor(machines, seed, faults), cases), variations };
    },
  };
}

function constantly(input: Uint8Array): Variation {
  return () => input;
}

function setupsFor(machines: Machines, seed: readonly number[], faults: boolean): Setup[] {
  return [...machines].map(([target, dialects]) => {
    const dice = new Dice(...seed, target);
    const optimize = dice.pick(LEVELS);
    const effort = dice.chance(FULL_EFFORT_SHARE) ? 1 : LOW_EFFORT;
    // An unchecked build may do anything at a fault, so a program that is likely to meet one would be wasted.
    const mode = dice.pick(faults ? ["default", "default", "checked"] : MODES);
    const build = { optimize, checked: mode === "checked", unchecked: mode === "unchecked", effort };
    return { target, dialect: dice.pick(dialects), build };
  });
}

function fitted(input: Uint8Array, portable: boolean): Uint8Array {
  return portable ? input.filter((byte) => byte !== CR && byte < 128) : input;
}

function otherInputs(seed: readonly number[], { program, input }: Case): Variation[] {
  return someVariations(new Dice(...seed, "input"), new TextDecoder().decode(program), input, VARIATIONS);
}
