/** Joins the modules of stdlib/helper/python into the one file esolib.py. */
import { readFileSync } from "node:fs";
import { packagePath } from "../src/support/files/package.ts";

const FUTURE = "from __future__ import annotations\n";
const DEFINITION = /(?<=^def |^class )\w+|^\w+(?=(?:: .*)? = )/gm;
const SIBLING = /^from \.(\w+) import (?:\([^)]*\)|.*)\n/gm;

const sourceOf = (name: string): string =>
  readFileSync(packagePath(`stdlib/helper/python/${name}.py`), "utf8").replaceAll("\r\n", "\n");

export function bundlePython(): string {
  const bodies = new Map<string, string>();
  const add = (name: string): void => {
    if (bodies.has(name)) return;
    const source = sourceOf(name);
    for (const [, needed] of source.matchAll(SIBLING)) add(needed);
    bodies.set(name, source.replace(SIBLING, "").replace(FUTURE, ""));
  };
  add("prelude");
  // It runs converted, so it goes in as text.
  const prelude = `PRELUDE_SOURCE = r'''${bodies.get("prelude")}'''`;
  add("__init__");
  const names = [...bodies.values()].flatMap((body) => body.match(DEFINITION) ?? []);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new Error(`two modules of esolib.py define ${twice}`);
  bodies.delete("prelude");
  const [docstring] = sourceOf("__init__").split(FUTURE);
  return [docstring + FUTURE, ...bodies.values()].join("\n").replace('PRELUDE_SOURCE = ""', () => prelude);
}
