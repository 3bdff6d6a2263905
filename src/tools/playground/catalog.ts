/** The page's menu of examples. */
import { casesIn } from "../../api/cases.ts";
import { stemOf } from "../../api/names.ts";
import { findFiles } from "../../support/files/find.ts";
import { packagePath } from "../../support/files/package.ts";
import { readText } from "../../support/files/read.ts";

export interface Example {
  readonly group: string;
  readonly name: string;
  /** The first sentence of its opening comment. */
  readonly summary: string;
  readonly source: string;
  readonly input: string;
}

const TIERS = { E: "easy", M: "medium", H: "hard", X: "extra hard" };

export function makeCatalog(): Example[] {
  const benchmark = esoFiles("examples/esolang-bench");
  return [
    ...esoFiles("examples/sum.eso", "examples/tour").map((path) => exampleAt(path, "A tour")),
    ...esoFiles("examples/programs").map((path) => exampleAt(path, "Programs")),
    ...Object.entries(TIERS).flatMap(([letter, tier]) =>
      benchmark
        .filter((path) => stemOf(path).startsWith(letter))
        .map((path) => exampleAt(path, `EsoLang-Bench: ${tier}`)),
    ),
  ];
}

function esoFiles(...paths: string[]): string[] {
  return findFiles(paths.map(packagePath), (path) => path.endsWith(".eso"));
}

/** The first case gives the input. The cases themselves would only be in the way. */
function exampleAt(path: string, group: string): Example {
  const text = readText(path).replaceAll("\r\n", "\n");
  const cases = casesIn(text);
  const source = text
    .split("\n")
    .filter((_, index) => !cases.some(({ line }) => line === index + 1))
    .join("\n");
  const summary = /^\/\/ (.*?)\.?(?:\. |$)/m.exec(source)?.[1] ?? "";
  return { group, name: stemOf(path), summary, source, input: Buffer.from(cases[0]?.input ?? "").toString() };
}
