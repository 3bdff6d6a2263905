import { describe, expect, test } from "vitest";
import { MEANINGS } from "./meanings.ts";
import { plainMeaning } from "./plain-meaning.ts";
import { errorsIn, outputOf } from "./support.ts";

describe.each(Object.entries(MEANINGS))("%s", (_, cases) => {
  test.each(cases.map(([body, output, items = ""]) => [body, output, items]))("%s", (body, output, items) => {
    const source = `${items}\nfn main() { ${body} }`;
    expect(errorsIn(source)).toBe("");
    expect(outputOf(source)).toBe(output);
    const plain = plainMeaning(source, new Uint8Array());
    // The plain meaning builds every range, however long.
    if (plain.ending !== "limit")
      expect(Buffer.from(plain.output) + (plain.ending === "ok" ? "" : `!${plain.ending}`)).toBe(output);
  });
});
