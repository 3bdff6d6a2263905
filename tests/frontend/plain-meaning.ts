import { checked } from "../../src/tools/fuzz/tree/check.ts";
import { evaluateTree } from "../../src/tools/fuzz/tree/evaluate.ts";

/** What the checked tree gives, which lowering has no part in. The ending is `ok`, `limit` or a kind of fault. */
export function plainMeaning(text: string, bytes: Uint8Array, budget = 200_000) {
  const { output, ending } = evaluateTree(checked(text), bytes, budget);
  return { output: [...output], ending };
}
