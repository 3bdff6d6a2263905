/** The machine's own Chromium, for the playground's tests, benchmark and picture. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { UsageError } from "../src/support/errors.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** `ESOC_CHROMIUM`, or else one on the PATH. */
export function findChromium(): string | undefined {
  const { ESOC_CHROMIUM, PATH = "" } = process.env;
  const paths = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return ESOC_CHROMIUM || paths.find((path) => existsSync(path));
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new UsageError("there is no chromium on the PATH; set ESOC_CHROMIUM to one");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
