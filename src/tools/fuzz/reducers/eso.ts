import { compileSource } from "../../../../frontend/index.ts";
import { evaluate } from "../../../../ir/evaluate.ts";
import { STANDARD_LIBRARY } from "../../../../stdlib/sources.generated.ts";
import { bytesOf } from "../../../support/compare.ts";
import { utf8Of } from "../../../support/literal.ts";
import type { EsoFeature } from "../eso/features.ts";
import type { Case } from "../lanes.ts";
import { esoCuts } from "./eso-cuts.ts";
import { type Reduction, withoutRuns } from "./reducer.ts";

const MOST_STEPS = 20_000;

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

export function esoReductions({ program, input, features }: Case): Reduction[] {
  const [whole, typed] = [program, input].map((bytes) => new TextDecoder().decode(bytes));
  const vetted = (text: string, given: Uint8Array): Case | undefined => {
    // Only valid UTF-8 passes through every target.
    const printed = utf8Of(outputOf(text, given) ?? Uint8Array.of(255));
    if (printed === undefined || (/[^\0-\x7f]/.test(printed) && !features.includes("high bytes")))
      return undefined;
    const left = features.filter(
      (feature) =>
        SIGNS[feature as EsoFeature]?.test(text) ?? (text.includes(feature) || !whole.includes(feature)),
    );
    return { program: bytesOf(text), input: given, features: left };
  };
  return [
    ...esoCuts(whole).map((cut) => () => vetted(cut(), input)),
    ...withoutRuns(typed.split(/(?<=\s)(?=\S)/), 2).map((cut) => () => vetted(whole, bytesOf(cut()))),
  ];
}

/** Gives nothing for a text that does not compile, or that breaks the front end or the evaluator. */
function outputOf(text: string, input: Uint8Array): Uint8Array | undefined {
  const readImport = (): never => {
    throw new Error("a generated program imports nothing");
  };
  try {
    const { program } = compileSource({ path: "main.eso", text }, { library: STANDARD_LIBRARY, readImport });
    return program && evaluate(program, { input, maxSteps: MOST_STEPS }).output;
  } catch {
    return undefined;
  }
}
