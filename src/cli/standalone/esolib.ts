/** A kit's esolib.mjs: the helper library with the kit's parts, which also serves esolib.py. */
import { createInterface } from "node:readline";
import { CORE } from "../../../stdlib/helper/core.ts";
import type { Part, Setup } from "../../../stdlib/helper/engine.ts";
import { LibraryError } from "../../../stdlib/helper/errors.ts";
import { ProgramBuilder } from "../../../stdlib/helper/program.ts";
import { createService } from "../../../stdlib/helper/remote.ts";
import { messageOf } from "../../support/errors.ts";
import { print, printError } from "../../support/streams.ts";
import { dialect, target } from "./kit.ts";
import { countRuns } from "./run-meter.ts";

export { LibraryError, Misuse, RunFailure } from "../../../stdlib/helper/errors.ts";

/** `esoc kit` declares this. Each part is bundled apart, so that a kit has no code of those that it lacks. */
declare const KIT_PARTS: readonly Part[];

const setup: Setup = {
  ...CORE,
  parts: [...CORE.parts, ...KIT_PARTS],
  target,
  dialect,
  beforeRun(engine) {
    try {
      countRuns(1);
    } catch (thrown) {
      engine.fail(messageOf(thrown));
    }
  },
};

export class Program extends ProgramBuilder {
  constructor() {
    super(setup);
  }
}

// Node would show a line of this bundle, and a stack.
process.on("uncaughtExceptionMonitor", (error) => {
  if (!(error instanceof LibraryError) || process.listenerCount("uncaughtException") > 0) return;
  printError(`${error.name}: ${error.message}\n`);
  process.exit(1);
});

if (process.argv[2] === "--serve-python") {
  const answer = createService(setup);
  createInterface({ input: process.stdin }).on("line", (request) => print(`${answer(request)}\n`));
}
