// Runs the samples in README.md and docs/, each page in a scratch folder that holds examples/. By fence:
//   eso          compiles, as a program, as top-level items or as statements; its `// test:` cases pass
//   eso error    does not compile; `eso fragment` is not checked
//   ... file=F   is also saved as F, for later samples
//   console      each `$ ` line prints the lines below it, in which `...` stands for anything
//   js, ts       runs as a module, and prints what an `output` fence just after it holds
import { cpSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { casesIn, check, readSource, renderDiagnostic, test as testFiles } from "../../src/index.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { hasSandbox } from "../support/outside.ts";
import { installedPackage } from "../support/package.ts";
import { FENCE, pages, textOf } from "./pages.ts";

const { workspace } = await installedPackage({ kits: true });

function samplesOf(page) {
  const text = textOf(page);
  return [...text.matchAll(FENCE)].map(({ 1: indent, 3: info, 4: body, index }) => {
    const [language, ...tags] = info.trim().split(/\s+/);
    const file = tags.find((tag) => tag.startsWith("file="))?.slice("file=".length);
    const line = text.slice(0, index).split("\n").length;
    return { language, tags, file, line, body: body.replace(new RegExp(`^${indent}`, "gm"), "") };
  });
}

function expectPrinted(printed, shown, what) {
  const tidy = (text) => text.replace(/[ \t]+$/gm, "").trimEnd();
  // Columns of figures move when a figure that is left out changes its width.
  const spacing = shown.includes("...") ? " +" : "$&";
  const parts = tidy(shown).split(/\s*\.\.\.\s*/);
  const pattern = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ +/g, spacing));
  if (!new RegExp(`^${pattern.join("[^]*")}$`).test(tidy(printed)))
    expect(tidy(printed), what).toBe(tidy(shown));
}

async function checkEso({ body, tags, file = "sample.eso" }, space) {
  if (tags.includes("fragment")) return;
  const forms = /\bfn main\b/.test(body) ? [body] : [`${body}\nfn main() {}`, `fn main() {\n${body}\n}`];
  const path = join(space.folder, file);
  space.write(file, body);
  const reports = await Promise.all(forms.map((text) => check({ ...readSource(path), text })));
  const errors = reports.map((found) =>
    found.filter(({ severity }) => severity === "error").map(renderDiagnostic),
  );
  const compiles = errors.some((found) => found.length === 0);
  expect(compiles, errors.flat().join("\n")).toBe(!tags.includes("error"));
  if (casesIn(body).length === 0) return;
  const { results } = await testFiles(path);
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
}

function checkConsole({ body }, space) {
  for (const exchange of body.split(/^\$ /m).slice(1)) {
    const [, command, shown] = /^((?:.*\\\n)*.*)\n([\s\S]*)$/.exec(exchange);
    const { status, stdout } = space.sh(`exec 2>&1\n${command.replace(/\bnpx esoc\b/g, "esoc")}`);
    expectPrinted(stdout, shown, command);
    if (shown.trim() === "" || shown.trim() === "...") expect(status, `${command}\n${stdout}`).toBe(0);
  }
}

function checkScript({ body, language }, space, next) {
  space.write("sample.mjs", transformSync(body, { loader: language, format: "esm" }).code);
  const { status, stdout, stderr } = space.sh("node sample.mjs");
  expect(status, stderr).toBe(0);
  if (next?.language === "output") expectPrinted(stdout, next.body);
}

const CHECKS = { eso: checkEso, console: checkConsole, js: checkScript, ts: checkScript };

const isUsed = ({ file, language }) => file || CHECKS[language];

describe.each(pages.filter((page) => samplesOf(page).some(isUsed)))("%s", (page) => {
  const samples = samplesOf(page);
  let space = null;
  for (const [index, sample] of samples.entries()) {
    if (!isUsed(sample)) continue;
    const cannotRun = /^\$ esoc ablate --agent/m.test(sample.body) && !hasSandbox();
    test.skipIf(cannotRun)(`the ${sample.language} at line ${sample.line}`, async () => {
      if (!space) {
        space = workspace();
        cpSync(packagePath("examples"), join(space.folder, "examples"), { recursive: true });
      }
      if (sample.file) space.write(sample.file, sample.body);
      // A script that is saved is for a later command to run.
      if (!sample.file || sample.language === "eso")
        await CHECKS[sample.language](sample, space, samples[index + 1]);
    });
  }
});
