import { describe, expect, test } from "vitest";
import { MEANINGS } from "./meanings.ts";
import { plainMeaning } from "./plain-meaning.ts";
import { compile, outputOf } from "./support.ts";

describe.each(Object.entries(MEANINGS))("%s", (_, cases) => {
  test.each(cases.map(([body, output, items = ""]) => [body, output, items]))("%s", (body, output, items) => {
    const source = `${items}\nfn main() { ${body} }`;
    // These print their numbers side by side, to be short.
    expect(compile(source).diagnostics.filter(({ message }) => !message.includes("nothing between"))).toEqual(
      [],
    );
    expect(outputOf(source)).toBe(output);
    const plain = plainMeaning(source, new Uint8Array());
    // The plain meaning builds every range, however long.
    if (plain.ending !== "limit")
      expect(Buffer.from(plain.output) + (plain.ending === "ok" ? "" : `!${plain.ending}`)).toBe(output);
  });
});
