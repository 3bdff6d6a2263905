// A case is a list of wishes. The writer grants each one against a model of the machine, supplying
// operands that are missing and dropping a wish that the dialect leaves undefined. So any list is a
// valid program, and shrinking the list shrinks the program.
import fc from "fast-check";
import { MNEMONICS } from "../../../../runtime/whitespace/instructions.ts";
import type { NativeGenerator } from "./generator.ts";
import { CORNERS, type Wish, writeCase } from "./whitespace-writer.ts";

const PLAIN_WISHES = [
  ...["push", "dup", "swap", "discard", "copy", "slide", "add", "sub", "mul", "div", "mod"],
  ...["store", "retrieve", "printc", "printi", "readc", "readi", "end of input"],
] as const;
const NESTING_WISHES = ["jump", "jz", "jn", "call", "loop", "recursion", "repeated label"] as const;
const DEEPEST = 3;

const value = fc.oneof(
  { withCrossShrink: true },
  { weight: 6, arbitrary: fc.bigInt(-9n, 9n) },
  { weight: 3, arbitrary: fc.bigInt(-300n, 300n) },
  { weight: 1, arbitrary: fc.bigInt(-(2n ** 31n), 2n ** 31n - 1n) },
  { weight: 1, arbitrary: fc.bigInt(-(2n ** 70n), 2n ** 70n) },
);

function wishes(depth: number): fc.Arbitrary<Wish[]> {
  const fields = {
    values: fc.tuple(value, value),
    label: fc.string({ unit: fc.constantFrom("0", "1"), maxLength: 2 }),
    spelling: fc.nat(15),
  };
  const plain = fc.record({ kind: fc.constantFrom(...PLAIN_WISHES), ...fields });
  if (depth === DEEPEST) return fc.array(plain, { maxLength: 4 });
  const nesting = fc.record({ kind: fc.constantFrom(...NESTING_WISHES), ...fields, body: wishes(depth + 1) });
  const wish = fc.oneof(
    { withCrossShrink: true },
    { weight: 4, arbitrary: plain },
    { weight: 1, arbitrary: nesting },
  );
  return fc.array(wish, { maxLength: depth === 0 ? 24 : 8, size: "max" });
}

export const whitespaceGenerator: NativeGenerator = {
  features: (dialect) => [...MNEMONICS, ...CORNERS[dialect]],
  corners: Object.values(CORNERS).flat(),
  cases: (dialect, without) =>
    fc.tuple(wishes(0), fc.boolean()).map(([list, omitEnd]) => writeCase(list, omitEnd, dialect, without)),
};
