import { existsSync, readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../src/support/files/package.ts";

export const pages = [
  "README.md",
  ...readdirSync(packagePath("docs"), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((page) => page.endsWith(".md") && existsSync(packagePath(page)))
  .sort();

export const textOf = (page) => readFileSync(packagePath(page), "utf8");

export const FENCE = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;
