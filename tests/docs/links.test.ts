// The manual hangs together: what a page points to exists, and the README leads to every page.
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import extension from "../../editors/vscode/package.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { packagePath } from "../../src/support/files/package.ts";
import { FENCE, pages, textOf } from "./pages.ts";

const SOURCE_PATH =
  /`((?:backends|bench|examples|frontend|ir|runtime|scripts|src|stdlib|tests)\/[a-z\d/-]*(?:\.(?:ts|eso|py|json))?)`/g;

const proseOf = (page) => textOf(page).replace(FENCE, "");
const captured = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

function linksOf(page) {
  return captured(proseOf(page).replace(/(`+).*?\1/g, ""), /\]\((?!\w+:)([^)\s]+)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? posix.join(posix.dirname(page), path) : page };
  });
}

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return captured(proseOf(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

describe.each(pages)("%s", (page) => {
  test("links to files and headings that exist", () => {
    const broken = linksOf(page).filter(
      ({ file, anchor }) =>
        !existsSync(packagePath(file)) ||
        (anchor && file.endsWith(".md") && !anchorsOf(file).includes(anchor)),
    );
    expect(broken.map(({ link }) => link)).toEqual([]);
  });

  test("names source files and scripts that exist", () => {
    expect(captured(proseOf(page), SOURCE_PATH).filter((path) => !existsSync(packagePath(path)))).toEqual([]);
    const scripts = captured(textOf(page), /npm run (?:--silent )?([a-z][\w:-]*\w)/g);
    expect(scripts.filter((name) => !(name in manifest.scripts || name in extension.scripts))).toEqual([]);
  });
});

test("the README leads to every page", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached) {
    for (const { file } of linksOf(page)) if (pages.includes(file)) reached.add(file);
  }
  expect(pages.filter((page) => !reached.has(page))).toEqual([]);
});
