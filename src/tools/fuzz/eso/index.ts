/** Random Eso programs with their input: well typed, small, and sure to end. */
import { Arbitrary, type Random, Stream, Value } from "fast-check";
import { Dice } from "../../../support/dice.ts";
import type { Pair } from "../reach/constructs.ts";
import { type Draft, featuresOf, inputOf, sourceOf } from "./code.ts";
import { ESO_FEATURES, type EsoFeature } from "./features.ts";
import { type DraftOptions, someDraft } from "./program.ts";
import { editsOf } from "./shrink.ts";

export { ESO_FEATURES, type EsoFeature };

export interface EsoCase {
  readonly source: string;
  /** Valid UTF-8, as is all that the program prints. Without `high bytes` among the features, ASCII. */
  readonly input: Uint8Array;
  readonly features: readonly EsoFeature[];
}

export interface EsoCaseOptions {
  /** The most statements, about, besides the opening reads and the closing prints. The default is 8. */
  readonly size?: number;
  /** Makes faults of every kind common. Otherwise they are rare. */
  readonly faults?: boolean;
  /** Features that no program may have. */
  readonly without?: Iterable<string>;
  /** A pair of constructs to build the program round. */
  readonly aim?: Pair;
}

/** Shrunk cases are well typed and end too, but they may fault. */
export function esoCases(options: EsoCaseOptions = {}): Arbitrary<EsoCase> {
  const { size = 8, faults = false, without = [], aim } = options;
  return new EsoArbitrary({ size, faults, without: new Set(without), aim });
}

interface Progress {
  readonly draft: Draft;
  /** The edit to try first. Those before it have just failed, and are tried again only at the end. */
  readonly resume: number;
}

class EsoArbitrary extends Arbitrary<EsoCase> {
  constructor(private readonly options: DraftOptions) {
    super();
  }

  generate(random: Random): Value<EsoCase> {
    const dice = new Dice(random.nextInt(), random.nextInt());
    return valueAt({ draft: someDraft(dice, this.options), resume: 0 });
  }

  canShrinkWithoutContext(_value: unknown): _value is EsoCase {
    return false;
  }

  shrink(_value: EsoCase, context: unknown): Stream<Value<EsoCase>> {
    return context ? new Stream(shrunk(context as Progress)) : Stream.nil();
  }
}

function* shrunk({ draft, resume }: Progress): Generator<Value<EsoCase>> {
  const edits = editsOf(draft);
  const tried = new Set([sourceOf(draft) + inputOf(draft)]);
  for (let offset = 0; offset < edits.length; offset++) {
    const index = (resume + offset) % edits.length;
    const edited = edits[index]();
    const key = edited && sourceOf(edited) + inputOf(edited);
    if (!edited || !key || tried.has(key)) continue;
    tried.add(key);
    yield valueAt({ draft: edited, resume: Math.max(0, index - 1) });
  }
}

function valueAt(progress: Progress): Value<EsoCase> {
  const { draft } = progress;
  const input = new TextEncoder().encode(inputOf(draft));
  const found = new Set([...draft.items.values()].flatMap(featuresOf));
  if (input.some((byte) => byte > 127)) found.add("high bytes");
  const features = ESO_FEATURES.filter((feature) => found.has(feature));
  return new Value({ source: sourceOf(draft), input, features }, progress);
}
