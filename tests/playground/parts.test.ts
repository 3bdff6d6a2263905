// The parts of the playground that need no browser.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { build, LANGUAGES, test as testFiles } from "../../src/index.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { carrierOf } from "../../src/tools/playground/carrier.ts";
import { makeCatalog } from "../../src/tools/playground/catalog.ts";
import { guessKind } from "../../src/tools/playground/page/guess-language.ts";
import { fragmentOf, settingsIn } from "../../src/tools/playground/page/link.ts";
import { BLANK, MAX_SOURCE_BYTES } from "../../src/tools/playground/page/settings.ts";
import { listingOf } from "../../src/tools/playground/worker/listing.ts";

const examples = makeCatalog();
const guessLanguage = (text) => guessKind(text)?.language;

describe("a link", () => {
  const holding = (value) => `#${deflateSync(JSON.stringify(value)).toString("base64url")}`;

  test("holds every setting", async () => {
    const settings = {
      ...BLANK,
      source: "\t→😀\0\n",
      input: "\r\n",
      tab: "ir",
      passes: "wasm",
      checked: true,
      tape: "both",
      highBytes: true,
    };
    expect(await settingsIn(await fragmentOf(settings))).toEqual(settings);
  });

  test("of version 1 opens", async () => {
    const sample = readFileSync(new URL("link-version-1.txt", import.meta.url), "utf8").trim();
    expect(await settingsIn(sample)).toMatchObject({ tab: "wasm", input: "-60" });
    expect(await settingsIn(holding({ version: 1, source: "x" }))).toEqual({ ...BLANK, source: "x" });
  });

  test.each([
    ["text", "#hello!", /damaged/],
    ["null", holding(null), /damaged/],
    ["an unknown target", holding({ version: 1, tab: "cobol" }), /damaged/],
    ["a source that is not text", holding({ version: 1, source: 7 }), /damaged/],
    ["too much", holding({ version: 1, source: " ".repeat(MAX_SOURCE_BYTES) }), /damaged/],
    ["a later version", holding({ version: 3 }), /another version/],
  ])("is refused if it holds %s", async (_what, fragment, message) => {
    await expect(settingsIn(fragment)).rejects.toThrow(message);
  });

  test("is not made if it could not be opened", async () => {
    await expect(fragmentOf({ ...BLANK, source: " ".repeat(MAX_SOURCE_BYTES) })).rejects.toThrow(/too large/);
  });
});

describe("a pasted program", () => {
  test.each(LANGUAGES)("is known as %s", async (target) => {
    expect(guessLanguage((await build(examples[0].source, { target })).text)).toBe(target);
  });

  test.each([
    ['"!dlroW ,olleH">:#,_@', "befunge98"],
    ["&&+.0q", "befunge98"],
    ['"fn f(",,,,,@', "befunge98"],
    ["12345+++++.[\n           @", undefined],
    ["+[.]", "brainfuck"],
    ["v  counts down from nine and prints every number\n>9>:.1-:v\n  ^     _@", "befunge98"],
    [">1+:.v\n^    <", "befunge98"],
  ])("%j is %s", (text, language) => expect(guessLanguage(text)).toBe(language));

  test("is known as Eso, and other text is left alone", () => {
    expect(new Set(examples.map(({ source }) => guessLanguage(source)))).toEqual(new Set(["eso"]));
    for (const text of [
      "",
      "  \n",
      "let x = a[0] + 1;",
      "write to me@example.org",
      "```eso\nprint(1);\n```",
    ]) {
      expect(guessLanguage(text), text).toBeUndefined();
    }
  });
});

test("a listing knows where each byte is", () => {
  const of = (code, tab) => {
    const { text, positions } = listingOf(Buffer.from(code), tab, "standard");
    return [text, [...positions]];
  };
  expect(of("é😀\r\n+", "brainfuck")).toEqual(["é😀␍\n+", [0, 0, 1, 1, 1, 1, 3, 4, 5, 6]]);
  expect(of([46, 0xe9, 105], "unlambda")).toEqual([".éi", [0, 1, 2, 3]]);
  const [text, positions] = of(" x\n \n\n\n", "whitespace");
  expect(text).toMatch(/^·↵· +dup\n↵↵↵ +end$/);
  const second = text.indexOf("↵↵↵");
  expect(positions).toEqual([0, 0, 0, 0, second, second, second, text.length]);
});

test("a carrier hands over its code exactly", () => {
  const code = `\`$\{1}\\n\r\n\r\0\u2028é\\`;
  const document = { currentScript: {} };
  runInNewContext(carrierOf(code), { document });
  expect(document.currentScript.cargo).toBe(code);
});

test("the menu has every example, and the tour's are right", async () => {
  expect(examples.filter(({ group }) => group.startsWith("EsoLang-Bench"))).toHaveLength(80);
  expect(examples.filter(({ source, summary }) => source.includes("// test:") || !summary)).toEqual([]);
  expect(await testFiles(packagePath("examples/tour"), { jobs: 1 })).toMatchObject({ passed: 5, failed: 0 });
});
