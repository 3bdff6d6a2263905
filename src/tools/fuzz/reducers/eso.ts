import { bytesOf } from "../../../support/compare.ts";
import { utf8Of } from "../../../support/literal.ts";
import { rehearsalOf } from "../corpus/rehearse.ts";
import { ESO_FEATURES, type EsoFeature } from "../eso/features.ts";
import { MOST_STEPS } from "../eso-program.ts";
import type { Case } from "../lanes.ts";
import { esoCuts } from "./eso-cuts.ts";
import { syntaxCuts } from "./eso-syntax-cuts.ts";
import { type Reduction, withoutRuns } from "./reducer.ts";

/** What a source must say to have a feature. A built-in or an operator is its own sign; the rest last. */
const SIGNS: Partial<Record<EsoFeature, RegExp>> = {
  struct: /^struct /m,
  global: /^let /m,
  constant: /^const /m,
  function: /^fn (?!main)/m,
  "array parameter": /^fn .*: (?:\[|string|S)/m,
  array: /\[|read_ints/,
  "nested array": /\[(?:\[|"|string|S|[a-z])/,
  string: /"|string|read_line|read_word/,
  "for range": /\.\./,
  "for each": /\bfor /,
  cast: / as /,
};

export function esoReductions({ program, input, features, mostSteps }: Case): Reduction[] {
  const [whole, typed] = [program, input].map((bytes) => new TextDecoder().decode(bytes));
  const isGenerated = features.every((feature) => ESO_FEATURES.includes(feature as EsoFeature));
  const isAscii = isGenerated && !features.includes("high bytes");
  const vetted = (text: string, given: Uint8Array): Case | undefined => {
    // Only valid UTF-8 passes through every target.
    const printed = utf8Of(outputOf(text, given, mostSteps ?? MOST_STEPS) ?? Uint8Array.of(255));
    if (printed === undefined || (/[^\0-\x7f]/.test(printed) && isAscii)) return undefined;
    const left = features.filter(
      (feature) =>
        SIGNS[feature as EsoFeature]?.test(text) ??
        (text.includes(feature) || (/\w/.test(feature) && !whole.includes(feature))),
    );
    return { program: bytesOf(text), input: given, features: isGenerated ? left : features, mostSteps };
  };
  return [
    ...[...syntaxCuts(whole), ...esoCuts(whole)].map((cut) => () => vetted(cut(), input)),
    ...withoutRuns(typed.split(/(?<=\s)(?=\S)/), 2).map((cut) => () => vetted(whole, bytesOf(cut()))),
  ];
}

/** Gives nothing for a text that does not compile. One that breaks the compiler is as good as any. */
function outputOf(text: string, input: Uint8Array, steps: number): Uint8Array | undefined {
  try {
    const rehearse = rehearsalOf(text);
    return typeof rehearse === "string" ? undefined : rehearse(input, steps).output;
  } catch {
    return new Uint8Array(0);
  }
}
