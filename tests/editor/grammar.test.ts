// The TextMate grammar, on the engine that VS Code uses.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { KEYWORDS } from "../../frontend/syntax/lexer.ts";
import { TARGETS } from "../../src/index.ts";
import { packagePath } from "../../src/support/files/package.ts";

const require = createRequire(import.meta.url);
const [oniguruma, textmate] = [require("vscode-oniguruma"), require("vscode-textmate")];
const json = (name) => JSON.parse(readFileSync(packagePath(`editors/vscode/${name}`), "utf8"));

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => json("eso.tmLanguage.json"),
});
const grammar = await registry.loadGrammar("source.eso");

function scopeOf(line, word) {
  const at = line.lastIndexOf(word);
  return grammar
    .tokenizeLine(line, textmate.INITIAL)
    .tokens.find(({ endIndex }) => at < endIndex)
    .scopes.at(-1);
}

test("colours every keyword", () => {
  for (const word of KEYWORDS) expect(scopeOf(word, word), word).toMatch(/^(?:keyword|storage|constant)\./);
});

test.each([
  ["match n {", "match", "keyword.control"],
  ["let match = 1;", "match", "variable.other"],
  ['f"{if a { b } else { c }} and {{d}}"', "c", "variable.other"],
  ['f"{if a { b } else { c }} and {{d}}"', "d", "string.interpolated"],
  ["'\"' + x // \"", "x", "variable.other"],
  ['"//" + 0xff', "0xff", "constant.numeric"],
  ["fn least<T>(", "least", "entity.name.function"],
])("in %s, %s is %s", (line, word, scope) => expect(scopeOf(line, word)).toBe(`${scope}.eso`));

test("the extension offers every target", () => {
  expect(json("package.json").contributes.configuration.properties["eso.target"].enum).toEqual([
    "none",
    ...TARGETS,
  ]);
});
